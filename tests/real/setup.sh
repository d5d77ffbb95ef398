#!/bin/sh
# Installs the real programs that tests, lints and benchmarks need, and skips what is there.
#
#   setup.sh [real] [lint] [platforms] [wine] [peers] [dist]     (default: real)
#
# Debian packages go to the system. Everything else goes to one folder that all checkouts share,
# with links in its bin/. `setup.sh where` prints that folder. The files in tools/ are part of `real`.
set -eu

CLIENT=2.1.358
CLIENT_TYPES=0.3.358
ACTIONLINT=1.7
BIOME=2.6.12
TYPESCRIPT=7.0.2
NODE_TYPES=26.6.6
# The release that `rust-version` names, so that checking the platforms checks that too.
RUST=1.94.0
CC_SAFETY_NET=2.4.5
CC_TOOLGATE=0.6.3
LONGLINE=0.21.3
DOOVER=0.2.3
WHEEL=0.48.0

cache=${HOOKSET_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hookset-tools}

# debian PACKAGE...
debian() {
    if ! command -v dpkg-query >/dev/null; then
        echo "setup.sh: this is not Debian, so install these yourself: $*" >&2
        return
    fi
    missing=
    for package; do
        [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "setup.sh: installing$missing" >&2
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086 # a list of names
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qqy -o DPkg::Lock::Timeout=300 --no-install-recommends $missing >/dev/null
}

# once FOLDER INSTALLER ARG...: fills a folder of the cache, and leaves its path in $folder.
once() {
    folder=$cache/$1
    shift
    [ ! -e "$folder/.complete" ] || return 0
    echo "setup.sh: installing $folder" >&2
    rm -rf "$folder"
    "$@"
    touch "$folder/.complete"
}

from_npm() { npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel error "$@"; }
from_pypi() { python3 -m pip install --quiet --root-user-action ignore --target "$folder" "$@"; }
from_conda() { micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"; }
from_crates() { nice -n 19 cargo install --quiet --locked --root "$folder" "$@"; }

# link TARGET NAME
link() {
    [ "$(readlink "$cache/$2")" = "$1" ] || ln -sfn "$1" "$cache/$2"
}

real() {
    debian bubblewrap dbus-daemon dbus-bin dunst espeak-ng fonts-dejavu-core iproute2 socat tmux xauth xvfb zsh

    # The program itself is in the package for this platform, so no install script is needed.
    once "client-$CLIENT" from_npm "@anthropic-ai/claude-code@$CLIENT"
    for program in "$folder"/node_modules/@anthropic-ai/claude-code-*/claude; do break; done
    link "$program" bin/claude

    once "client-types-$CLIENT_TYPES" from_npm --omit optional --omit peer "@anthropic-ai/claude-agent-sdk@$CLIENT_TYPES"
    link "$folder/node_modules/@anthropic-ai/claude-agent-sdk" client-types

    dist

    # shellcheck source=/dev/null
    for part in "$(dirname "$0")"/tools/*.sh; do . "$part"; done
}

lint() {
    debian shellcheck
    once "actionlint-$ACTIONLINT" from_conda "actionlint=$ACTIONLINT"
    link "$folder/bin/actionlint" bin/actionlint

    once "js-checks-$BIOME-$TYPESCRIPT-$NODE_TYPES" from_npm "@biomejs/biome@$BIOME" "typescript@$TYPESCRIPT" "@types/node@$NODE_TYPES"
    link "$folder/node_modules" js-checks
}

# A compiler that comes with the standard libraries of macOS and Windows.
platforms() {
    once "rust-$RUST" from_conda --no-deps "rust=$RUST" "rust-std-$(rustc --print host-tuple)=$RUST" \
        "rust-std-aarch64-apple-darwin=$RUST" "rust-std-x86_64-pc-windows-msvc=$RUST"
    link "$folder" rust
}

# conda-forge has no standard library for mingw, so cargo builds one from its sources. The two
# start-up objects are the part that cargo leaves out.
mingw_rust() {
    from_conda --no-deps "rust=$RUST" "rust-std-$(rustc --print host-tuple)=$RUST" "rust-src=$RUST"
    objects=$folder/lib/rustlib/x86_64-pc-windows-gnu/lib
    mkdir -p "$objects" "$folder/dll"
    for name in rsbegin rsend; do
        RUSTC_BOOTSTRAP=1 "$folder/bin/rustc" --target x86_64-pc-windows-gnu --emit obj -o "$objects/$name.o" \
            "$folder/lib/rustlib/src/rust/library/rtstartup/$name.rs"
    done
    # Rust's programs import one function that Wine 8 has only under an older name.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/dll/forward.def"
    x86_64-w64-mingw32-gcc -shared -o "$folder/dll/bcryptprimitives.dll" "$folder/dll/forward.def"
}

wine() {
    debian gcc-mingw-w64-x86-64-win32 wine wine64
    once "mingw-rust-$RUST" mingw_rust
    link "$folder" mingw-rust
}

dist() {
    once "wheel-$WHEEL" from_pypi "wheel==$WHEEL"
    link "$folder" wheel
}

peers() {
    debian time
    once "cc-safety-net-$CC_SAFETY_NET" from_npm "cc-safety-net@$CC_SAFETY_NET"
    link "$folder/node_modules/.bin/cc-safety-net" bin/cc-safety-net

    once "cc-toolgate-$CC_TOOLGATE" from_crates "cc-toolgate@$CC_TOOLGATE"
    link "$folder/bin/cc-toolgate" bin/cc-toolgate

    once "longline-$LONGLINE" from_crates "longline@$LONGLINE"
    link "$folder/bin/longline" bin/longline

    once "doover-$DOOVER" from_crates "doover@$DOOVER"
    link "$folder/bin/doover" bin/doover
}

[ $# -gt 0 ] || set -- real
mkdir -p "$cache/bin"
for group; do
    case $group in
    where) echo "$cache" ;;
    real | lint | platforms | wine | peers | dist)
        (
            # Two checkouts may run this at once.
            if command -v flock >/dev/null; then flock 9; fi
            "$group"
        ) 9>"$cache/.$group.lock"
        ;;
    *)
        echo "setup.sh: no group is called '$group'" >&2
        exit 1
        ;;
    esac
done
