# Switching off `git-hooks` switches off all of these.
rules:
  - name: git-hooks
    on: PreToolUse
    when: &runs-hooks runs =~ ^git (commit|push|merge|pull|rebase|am|cherry-pick|revert)( |$)
    match: flags =~ ^--no-veri(fy?)?$
    deny: &message Git's hooks must run. Fix what they report, or tell the user why you cannot.

  # For push, merge and cherry-pick, -n means something else.
  - name: git-hooks/short
    on: PreToolUse
    when: runs =~ ^git (commit|am)( |$)
    match: flags =~ ^-n$
    deny: *message

  - name: git-hooks/path
    on: PreToolUse
    when: *runs-hooks
    match: flags.-c =~ ^[Cc][Oo][Rr][Ee]\.[Hh][Oo][Oo][Kk][Ss][Pp][Aa][Tt][Hh]=
    deny: *message

  - name: git-hooks/path-from-variable
    on: PreToolUse
    when: *runs-hooks
    match: flags.--config-env =~ ^[Cc][Oo][Rr][Ee]\.[Hh][Oo][Oo][Kk][Ss][Pp][Aa][Tt][Hh]=
    deny: *message

  # The switches of husky, lefthook, pre-commit, prek, overcommit and simple-git-hooks.
  - name: git-hooks/variables
    on: PreToolUse
    when: *runs-hooks
    match: >-
      env =~ ^(HUSKY|LEFTHOOK)(=0|=false)?$|^(SKIP|PREK_SKIP|HUSKY_SKIP_HOOKS|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE|SKIP_SIMPLE_GIT_HOOKS)(=[^0].*)?$|^GIT_CONFIG_[A-Z_0-9]+=.*\.[Hh][Oo][Oo][Kk][Ss][Pp][Aa][Tt][Hh]
    deny: *message

  - name: git-hooks/off
    on: PreToolUse
    match: runs =~ ^git config .*\.[Hh][Oo][Oo][Kk][Ss][Pp][Aa][Tt][Hh] (/dev/null|''|NUL|nul)( |$)
    deny: *message

  # These are also how hooks are set up.
  - name: git-hooks/setup
    on: PreToolUse
    match: >-
      runs =~ ^git config (.*\.[Hh][Oo][Oo][Kk][Ss][Pp][Aa][Tt][Hh] [^-]|.*unset.*\.[Hh][Oo][Oo][Kk][Ss][Pp][Aa][Tt][Hh])|^(pre-commit|prek|lefthook|husky) uninstall|^chmod ([augo]*-[rw]*x|0?[0246][0-7][0-7] ).*\.(git/hooks|husky)
    ask: &question This changes which hooks git runs.

  - name: git-hooks/files
    on: PreToolUse
    match: writes =~ (^|/)\.git/hooks/
    ask: *question
