# For other branches, write a rule with this name.
rules:
  - name: protected-branches
    on: PreToolUse
    when: runs =~ ^git (commit|push|merge|cherry-pick|revert|am|subtree)( |$)
    match: commits_to =~ ^(main|master|trunk|production)$
    deny: This branch is protected. Work on another one (`git switch -c NAME`), and push that.
