# shellcheck shell=sh disable=SC2154 # setup.sh sets $folder
# The formatters that hook-format is tested with. Projects pin theirs, so each comes twice: the newest
# and the oldest that is still common.

# npm_formatter LINK PACKAGE VERSION
npm_formatter() {
    once "${1%%-*}-$3" from_npm "$2@$3"
    link "$folder/node_modules/.bin/${1%%-*}" "bin/$1"
}

# black is Python code, which finds its modules only in an environment of its own.
in_venv() {
    python3 -m venv --without-pip "$folder"
    python3 -m pip --python "$folder/bin/python" install --quiet --root-user-action ignore "$@"
}

# pypi_formatter LINK INSTALLER VERSION
pypi_formatter() {
    once "${1%%-*}-$3" "$2" "${1%%-*}==$3"
    link "$folder/bin/${1%%-*}" "bin/$1"
}

npm_formatter biome @biomejs/biome 2.6.12
npm_formatter biome-2.3 @biomejs/biome 2.3.8
npm_formatter biome-old @biomejs/biome 1.9.4
npm_formatter prettier prettier 3.10.3
npm_formatter prettier-old prettier 2.8.8
pypi_formatter ruff from_pypi 0.17.8
pypi_formatter ruff-old from_pypi 0.1.15
pypi_formatter black-old in_venv 22.3.0
pypi_formatter black in_venv 26.12.0

# The old gofmt is Debian's, and the new rustfmt is the one of the toolchain in use.
debian golang-go
once go-1.26.3 from_conda --no-deps go=1.26.3
link "$folder/go/bin/gofmt" bin/gofmt-new
once rust-1.75.0 from_conda --no-deps rust=1.75.0
link "$folder/bin/rustfmt" bin/rustfmt-old
