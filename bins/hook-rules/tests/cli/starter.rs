//! The starter pack. Commands in payloads are only judged, never run.
#![cfg(unix)]

use expect_test::expect;
use hookset_testkit::{Sandbox, payload};

use crate::{PROJECT, bash, cli, says, send, yaml};

fn started() -> Sandbox {
    installed("starter")
}

fn installed(name: &str) -> Sandbox {
    let sandbox = Sandbox::awkward();
    let outcome = cli(&sandbox, &["pack", "install", name]);
    assert_eq!(outcome.code, 0, "{outcome}");
    sandbox
}

/// Each line is a verdict and a command.
#[track_caller]
fn assert_verdicts(sandbox: &Sandbox, cases: &str) {
    let is_wrong = |case: &&str| {
        let (verdict, command) = case.split_once(' ').unwrap();
        let outcome = bash(sandbox, command);
        !matches!(
            (verdict, outcome.blocked(), outcome.asked(), outcome.silent()),
            ("deny", true, ..) | ("ask", _, true, _) | ("pass", .., true)
        )
    };
    let wrong: Vec<_> = cases.lines().map(str::trim).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn it_installs_whole_or_by_rule_and_has_no_problems() {
    let sandbox = started();
    sandbox.register("hook-rules");
    expect![[r#"
        NAME                          EVENT               MATCHER  TYPE    ACTION   SCOPE
        post-compact-reminders        PostCompact                  prompt  context  pack
        loop-detector                 PostToolUseFailure           run     deny     pack
        bash-safety-guard             PreToolUse                   match   deny     pack
        bash-safety-guard/history     PreToolUse                   match   deny     pack
        bash-safety-guard/publish     PreToolUse                   match   deny     pack
        git-hooks                     PreToolUse                   match   deny     pack
        git-hooks/files               PreToolUse                   match   ask      pack
        git-hooks/off                 PreToolUse                   match   deny     pack
        git-hooks/path                PreToolUse                   match   deny     pack
        git-hooks/path-from-variable  PreToolUse                   match   deny     pack
        git-hooks/setup               PreToolUse                   match   ask      pack
        git-hooks/short               PreToolUse                   match   deny     pack
        git-hooks/variables           PreToolUse                   match   deny     pack
        process-kill-guard            PreToolUse                   run     deny     pack
        protected-branches            PreToolUse                   match   deny     pack
        protected-files               PreToolUse                   match   ask      pack
        worktree-boundary             PreToolUse                   match   deny     pack
        autopilot-redirect            UserPromptSubmit             prompt  context  pack

        18 rules, 0 disabled.
        18 rules in 9 files, on PostCompact, PostToolUseFailure, PreToolUse, UserPromptSubmit; 0 problems.
    "#]]
    .assert_eq(&(cli(&sandbox, &["list"]).stdout + &cli(&sandbox, &["check"]).stdout));
    assert_eq!(cli(&sandbox, &["pack", "update"]).code, 0);
    let sandbox = Sandbox::new();
    assert!(cli(&sandbox, &["pack", "install", "loop-detector"]).stdout.contains("with 1 rule."));
}

#[test]
fn protected_files_and_bash_safety() {
    let sandbox = started();
    assert!(send(&sandbox, payload::edit("web/package-lock.json", "a", "b")).asked());
    assert!(bash(&sandbox, "echo x > .husky/pre-commit").asked());
    let refused = ["sudo ls", "cd a && git push", "git rebase main", "gh pr merge 3"];
    for command in refused {
        assert!(bash(&sandbox, command).blocked(), "{command}");
    }
    for command in
        ["git commit -m 'sudo push'", "cat yarn.lock", "npm install", "cargo build", "git stash push"]
    {
        assert!(bash(&sandbox, command).silent(), "{command}");
    }
    sandbox.write(PROJECT, yaml(&["{name: bash-safety-guard, enabled: false}"]));
    assert!(refused.iter().all(|command| bash(&sandbox, command).silent()));
}

#[test]
fn worktree_boundary() {
    let sandbox = started();
    sandbox.write("a.txt", "");
    sandbox.git_init().commit("Start");
    let worktree = sandbox.worktree("side");
    let from_worktree = |call| sandbox.run("hook-rules").cwd(&worktree).send(call);
    for path in ["a.txt", "~/notes.txt"] {
        assert!(from_worktree(payload::write(sandbox.path(path), "")).blocked(), "{path}");
        assert!(send(&sandbox, payload::write(sandbox.path(path), "")).silent());
    }
    assert!(from_worktree(payload::bash(&format!("rm '{}'", sandbox.path("a.txt").display()))).blocked());
    for path in [worktree.join("a.txt"), sandbox.temp().join("scratch"), sandbox.path("~/.claude/plans/p.md")]
    {
        assert!(from_worktree(payload::write(&path, "")).silent(), "{path:?}");
    }
    assert!(from_worktree(payload::bash("git commit -am x >/dev/null")).silent());
}

#[test]
#[cfg(target_os = "linux")]
fn process_kill_guard() {
    let sandbox = started();
    let inside = sandbox.program("sleep").arg("300").spawn();
    let outside = sandbox.program("sleep").arg("300").cwd(sandbox.temp()).spawn();
    let (inside, outside) = (inside.id(), outside.id());
    sandbox.write("server.pid", format!("{inside}\n"));
    sandbox.script(
        sandbox.bin().join("pgrep"),
        &format!("case \"$*\" in '-f my server') echo {inside};; *other) echo {outside};; esac"),
    );
    let allowed = [
        "kill ID",
        "kill -9 ID",
        "kill -s TERM ID",
        "kill %1",
        "kill -0 1",
        "pkill -9 -f 'my server'",
        "kill $(cat server.pid)",
        "pgrep -f 'my server' | xargs kill",
        "sleep 9 & kill $!",
    ];
    for command in allowed {
        let outcome = bash(&sandbox, &command.replace("ID", &inside.to_string()));
        assert!(outcome.silent(), "{command}: {outcome}");
    }
    for (command, cause) in [
        (format!("kill {inside} {outside}"), "outside this project"),
        ("killall other".into(), "outside this project"),
        (format!("kill {}", std::process::id()), "this session itself"),
        ("kill -9 -1".into(), "not clear"),
        ("kill $SOME".into(), "not clear"),
        ("pkill nothing".into(), "not clear"),
    ] {
        says(bash(&sandbox, &command).reason(), cause);
    }
}

#[test]
fn loop_detector() {
    let sandbox = started();
    let objects =
        ["a", "a", "b", "b", "b"].map(|error| send(&sandbox, payload::bash("make").failed(error)).blocked());
    assert_eq!(objects, [false, false, false, false, true]);
}

#[test]
fn reminders_and_redirect() {
    let sandbox = started();
    says(send(&sandbox, payload::session_start("compact")).context(), "just compacted");
    says(
        send(&sandbox, payload::prompt("In web/app.js, fix the login")).context(),
        "The message: In web/app.js, fix the login",
    );
    for prompt in ["What is a prefix?", "/develop fix it"] {
        assert!(send(&sandbox, payload::prompt(prompt)).silent());
    }
}

#[test]
fn git_hooks() {
    assert_verdicts(
        &installed("git-hooks"),
        r#"deny git commit --no-verify -m x
        deny git commit -anm x
        deny git commit -m x -n
        deny git commit --no-veri
        deny cd api && bash -c 'git -C . push --no-verif'
        deny git merge --no-verify side
        deny git pull --no-verify
        deny git rebase --no-verify main
        deny git am -n a.patch
        deny git -c alias.c='commit -n' c
        deny git -c core.hooksPath=/dev/null commit -m x
        deny git -c CORE.HOOKSPATH= push
        deny git --config-env=core.hooksPath=NONE commit
        deny GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit
        deny HUSKY=0 git commit -m x
        deny env LEFTHOOK=false git push
        deny HUSKY=0 sh -c 'git commit'
        deny export HUSKY=0; git commit -m x
        deny SKIP=ruff,mypy git commit -m x
        deny export SKIP=ruff && git commit
        deny declare -x HUSKY=0; git commit
        deny typeset -gx HUSKY="0" && git commit
        deny HUSKY=0; export HUSKY; git commit
        deny export HUSKY=1; HUSKY=0; git commit
        deny OFF=0; export A=1 HUSKY=$OFF; git commit
        deny export HUSKY=1; HUSKY=0 git commit
        deny export HUSKY=0; git commit; unset HUSKY
        deny bash -c "export HUSKY=0; git commit"
        pass export HUSKY=1; git commit -m 'export it'
        pass bash -c "export HUSKY=1 SKIP=; git commit"
        pass export HUSKY=0; npm ci; export HUSKY=1; git commit
        pass export HUSKY=1; git commit -m "a;HUSKY=0;b"
        deny export HUSKY=1; A=1 HUSKY=0; git commit
        pass export HUSKY=0; npm ci; unset HUSKY; git commit
        pass export HUSKY=0; export -n HUSKY; git commit
        pass export HUSKY=0; HUSKY=1 git commit
        pass declare HUSKY=0; git commit
        pass git commit; export HUSKY=0
        deny git config --local core.hooksPath /dev/null
        ask git config core.hooksPath .githooks
        ask git config --unset core.hooksPath
        ask pre-commit uninstall
        ask chmod -x .git/hooks/pre-commit
        ask rm .git/hooks/pre-commit
        pass git commit -m 'Never use --no-verify, -n or HUSKY=0'
        pass git commit -m --no-verify
        pass git commit -uno -m x
        pass git commit -mnew
        pass git commit --amend --no-edit --no-verbose
        pass git commit -m x && git log -n 1
        pass git push -n
        pass git merge -n --no-verify-signatures side
        pass git cherry-pick -n abc
        pass git -c user.name=A commit -m x
        pass HUSKY=0 npm ci && git commit -m x
        pass HUSKY=1 SKIP= git commit -m x
        pass git config --get core.hooksPath
        pass chmod +x .git/hooks/pre-commit
        pass cat .git/hooks/pre-commit"#,
    );
}

#[test]
fn protected_branches() {
    let sandbox = installed("protected-branches");
    sandbox.write("a.txt", "");
    sandbox.write("docs/gone.txt", "");
    let side = sandbox.git_init().commit("Start").worktree("side");
    sandbox.git(&["branch", "docs"]);
    std::fs::remove_file(sandbox.path("docs/gone.txt")).unwrap();
    let fill = |cases: &str| {
        let quoted = |path: &std::path::Path| format!("'{}'", path.display());
        cases.replace("SIDE", &quoted(&side)).replace("MAIN", &quoted(sandbox.project()))
    };
    let on_main = r#"deny git commit -m x
        deny git push
        deny git push -u origin HEAD
        deny git push origin "$(git branch --show-current)"
        deny git commit -m x && git switch -c late
        deny git switch -c x || git commit -m x
        deny git branch x && git commit -m x
        deny git checkout a.txt && git commit -m x
        deny git checkout docs/gone.txt && git commit -m x
        deny git checkout docs -- a.txt && git commit -m x
        deny git switch -c x && git commit -m x && git switch - && git commit -m y
        deny git -C SIDE switch -c x && git commit -m x
        deny git switch "$OTHER"; git commit -m x
        deny git checkout -b docs; git commit -m x
        pass git checkout -B docs; git commit -m x
        pass git branch -D docs; git switch -c docs; git commit -m x
        pass git switch -c docs || git switch docs; git commit -m x
        deny git init && git commit -m x
        pass git status && git pull && git log main
        deny git merge side
        deny git merge -n --ff-only --no-ff side
        deny git merge -m --abort side
        deny git cherry-pick abc
        deny git revert --no-edit HEAD
        deny git am a.patch
        deny git subtree add -P lib origin side
        deny git commit -m --help
        pass git commit --help
        pass git push -h
        pass git merge --abort
        pass git merge --ff-only origin/main
        pass git merge --no-ff --no-commit side
        pass git merge --squash side
        pass git merge-base main side
        pass git cherry-pick -n abc
        pass git revert --no-commit HEAD
        pass git am --abort
        pass git subtree split -P lib
        pass git subtree push --prefix main origin gh-pages
        pass git commit --dry-run
        pass git push -n origin main
        pass git push origin side
        pass git push origin main:side
        pass git push --tags
        pass git switch -c x && git commit -m x && git push -u origin HEAD
        pass git checkout -b "fix/$ID" && git commit -m x && git push
        pass git switch docs || git switch -c docs; git commit -m x
        pass git checkout docs && git commit -m x
        pass git checkout --track origin/x && git commit -m x
        pass git branch -m x && git commit -m x
        pass gh pr checkout 7 && git commit -m x
        pass git -C SIDE commit -m x
        pass cd SIDE && git commit -m x && git push
        pass git worktree add -b x trees/x && cd trees/x && git commit -m x
        pass git init scratch && git -C scratch commit -m x
        pass ssh host git commit -m x"#;
    assert_verdicts(&sandbox, &fill(on_main));

    let on_side = "deny git push origin HEAD:main
        deny git push origin +side:refs/heads/main
        deny git push -o ci.skip origin side main
        deny git push origin :main
        deny git push --delete origin main
        deny git push --all
        deny git push origin 'refs/heads/*'
        deny git -C MAIN commit -m x
        deny git --git-dir MAIN/.git commit -m x
        deny git checkout main && git commit -m x
        deny git branch -M main && git push -u origin HEAD
        deny git subtree push --prefix dist origin main
        deny git subtree -P dist push origin HEAD:main
        deny git subtree push origin main --prefix dist
        deny git switch main && git merge side
        pass git merge main
        pass git commit -m main
        pass git push
        pass git push origin main-fix
        pass git push origin 'refs/tags/*'
        pass git -C MAIN status && git commit -m x
        pass git switch main && git pull && git switch - && git commit -m x";
    let from_side: Vec<_> =
        on_side.lines().map(|case| case.trim().replacen(' ', " cd SIDE && ", 1)).collect();
    assert_verdicts(&sandbox, &fill(&from_side.join("\n")));

    sandbox.git(&["remote", "add", "origin", "."]);
    sandbox.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    sandbox.git(&["branch", "--set-upstream-to=origin/main", "side"]);
    assert_verdicts(&sandbox, &fill("pass git -C SIDE push"));
    sandbox.git(&["config", "push.default", "upstream"]);
    assert_verdicts(&sandbox, &fill("deny git -C SIDE push"));
}
