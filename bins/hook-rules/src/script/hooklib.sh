# shellcheck shell=bash
# The functions that a rule's script can use, beside those that reply. They need only bash 3.2.

read_input() {
  if [[ -z ${INPUT:-} ]]; then
    INPUT=$(</dev/stdin)
    export INPUT
  fi
}

get_field() {
  printf '%s' "${INPUT:-}" | "${HOOK_RULES:-hook-rules}" field -- "$1"
}

log() {
  printf '[hook-rules] %s\n' "$*" >&2
}

# bash calls this, from version 4 on. Its own message would be in the user's language.
command_not_found_handle() {
  printf '%s: command not found\n' "$1" >&2
  return 127
}
