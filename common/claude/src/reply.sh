# shellcheck shell=bash
# Replies from bash 3.2 or later.

deny() {
  _hooklib_reply '"permissionDecision":"deny","permissionDecisionReason"' "${*:-Blocked by hook rule}"
}

ask() {
  _hooklib_reply '"permissionDecision":"ask","permissionDecisionReason"' "${*:-Manual approval required}"
}

context() {
  _hooklib_reply '"additionalContext"' "${*:-}"
}

block_stop() {
  printf '{"decision":"block","reason":%s}\n' "$(_hooklib_json "${*:-Blocked}")"
  exit 0
}

_hooklib_reply() {
  printf '{"hookSpecificOutput":{"hookEventName":"%s",%s:%s}}\n' "${HOOK_EVENT:-PreToolUse}" "$1" "$(_hooklib_json "$2")"
  exit 0
}

_hooklib_json() {
  local LC_ALL=C text=$1 backslash=$'\\' quote='"' code hex character
  text=${text//"$backslash"/"$backslash$backslash"}
  text=${text//"$quote"/"$backslash$quote"}
  for ((code = 1; code < 32; code++)); do
    printf -v hex '%02x' "$code"
    printf -v character '%b' "\\x$hex"
    text=${text//"$character"/"${backslash}u00$hex"}
  done
  printf '"%s"' "$text"
}
