# shellcheck shell=sh disable=SC2154 # setup.sh sets $folder
# The test runners that hook-tests is tested with. Cargo is the one that builds the tests.

JEST=30.5.2
MOCHA=12.0.3
PNPM=10.34.11
PYTEST=9.2.0
UV=0.14.0
VITEST=4.1.12

debian golang-go make

once "js-runners-$JEST-$MOCHA-$PNPM-$VITEST" from_npm "jest@$JEST" "mocha@$MOCHA" "pnpm@$PNPM" "vitest@$VITEST"
for name in jest mocha pnpm vitest; do link "$folder/node_modules/.bin/$name" "bin/$name"; done

# Wheels, from which each test fills a virtualenv of its own without the network.
wheels() { python3 -m pip download --quiet --only-binary :all: --dest "$folder" "$@"; }
once "pytest-$PYTEST" wheels "pytest==$PYTEST"
link "$folder" wheels

once "uv-$UV" from_pypi "uv==$UV"
link "$folder/bin/uv" bin/uv
