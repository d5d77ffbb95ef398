# shellcheck shell=sh disable=SC2154 # setup.sh sets $folder
# The formatters that hook-format is tested with.

BIOME=2.6.12
PRETTIER=3.10.3
RUFF=0.17.8

debian black golang-go

once "biome-$BIOME" from_npm "@biomejs/biome@$BIOME"
link "$folder/node_modules/.bin/biome" bin/biome

once "prettier-$PRETTIER" from_npm "prettier@$PRETTIER"
link "$folder/node_modules/.bin/prettier" bin/prettier

once "ruff-$RUFF" from_pypi "ruff==$RUFF"
link "$folder/bin/ruff" bin/ruff
