#!/bin/sh
# package.sh BINARIES OUT: packs the built binaries in one folder into an archive and a Python wheel in the other.
set -eu
built=$(cd "$1" && pwd)
mkdir -p "$2"
out=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
host=$(rustc --print host-tuple)
processor=${host%%-*}
exe=
case $host in
# Static binaries need no C library of the system's.
*-linux-*) platforms="manylinux_2_17_$processor musllinux_1_1_$processor" ;;
aarch64-apple-darwin) platforms=macosx_11_0_arm64 ;;
x86_64-apple-darwin) platforms=macosx_10_12_x86_64 ;;
aarch64-pc-windows-*) platforms=win_arm64 exe=.exe ;;
x86_64-pc-windows-*) platforms=win_amd64 exe=.exe ;;
*)
    echo "package.sh: no wheel tag is known for $host" >&2
    exit 1
    ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# copy_binaries FOLDER
copy_binaries() {
    mkdir -p "$1"
    for package in bins/*; do cp "$built/${package#bins/}$exe" "$1"; done
}

name=hookset-$version-$host
copy_binaries "$scratch/$name"
cp -R LICENSE README.md CHANGELOG.md settings.json.example docs "$scratch/$name"
tar -cf - -C "$scratch" "$name" | gzip >"$out/$name.tar.gz"

# Installers put what lies in scripts/ on PATH as it is, so no Python starts before a hook.
copy_binaries "$scratch/wheel/hookset-$version.data/scripts"
info=$scratch/wheel/hookset-$version.dist-info
mkdir -p "$info/licenses"
cp LICENSE "$info/licenses"
cat - README.md >"$info/METADATA" <<END
Metadata-Version: 2.4
Name: hookset
Version: $version
Summary: Small, fast hook programs for coding agents
License-Expression: MIT
License-File: LICENSE
Description-Content-Type: text/markdown

END
printf 'Wheel-Version: 1.0\nGenerator: hookset\nRoot-Is-Purelib: false\n' >"$info/WHEEL"
for platform in $platforms; do echo "Tag: py3-none-$platform" >>"$info/WHEEL"; done
PYTHONPATH=$(tests/real/setup.sh where)/wheel python3 -m wheel pack --dest-dir "$out" "$scratch/wheel"
