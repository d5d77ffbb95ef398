# shellcheck shell=sh disable=SC2154 # setup.sh sets $folder
# The clients beside Claude Code.

CODEX=0.177.4
COPILOT=1.0.102
GEMINI=0.72.0
OPENCODE=1.19.5
OPENCODE2=2.2.5

# OpenCode would otherwise download it.
debian ripgrep

# Each program is in a package for this platform. Asked for by name, it comes without its variants.
platform=$(node --print 'process.platform + "-" + process.arch')

once "codex-$CODEX" from_npm "@openai/codex-$platform@npm:@openai/codex@$CODEX-$platform"
for program in "$folder/node_modules/@openai/codex-$platform"/vendor/*/bin/codex; do break; done
link "$program" bin/codex

once "gemini-$GEMINI" from_npm --omit optional "@google/gemini-cli@$GEMINI"
link "$folder/node_modules/.bin/gemini" bin/gemini

once "copilot-$COPILOT" from_npm "@github/copilot-$platform@$COPILOT"
link "$folder/node_modules/@github/copilot-$platform/copilot" bin/copilot

# Copilot unpacks itself at its first start. All tests share the result.
unpack_copilot() { mkdir "$folder" && env -i HOME="$folder" XDG_CACHE_HOME="$folder" COPILOT_OFFLINE=true "$cache/bin/copilot" --version >/dev/null; }
once "copilot-cache-$COPILOT" unpack_copilot
link "$folder" copilot-cache

once "opencode-$OPENCODE" from_npm "opencode-$platform@$OPENCODE"
link "$folder/node_modules/opencode-$platform/bin/opencode" bin/opencode

once "opencode-$OPENCODE2" from_npm "@opencode/cli-$platform@$OPENCODE2"
link "$folder/node_modules/@opencode/cli-$platform/bin/opencode" bin/opencode2
