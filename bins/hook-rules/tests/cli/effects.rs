//! Rules on what a call does.

use hookset_testkit::{Payload, Sandbox, json, payload};

use crate::{bash, says, send, with};

fn guarding(condition: &str) -> Sandbox {
    with(&[&format!("name: r\non: PreToolUse\nmatch: {condition}\ndeny: No.")])
}

#[track_caller]
fn judge(sandbox: &Sandbox, caught: &[Payload], passed: &[Payload]) {
    for (calls, blocked) in [(caught, true), (passed, false)] {
        for call in calls {
            let outcome = send(sandbox, call.clone());
            assert!(if blocked { outcome.blocked() } else { outcome.silent() }, "{call:?}: {outcome}");
        }
    }
}

#[test]
fn runs_whatever_the_spelling() {
    let caught = ["cd api && /usr/bin/git -C . push", "bash -c 'env A=1 git \"push\"'", "git push; if"];
    let passed = ["git commit -m 'git push later'", "echo git push", "cat <<E\ngit push\nE"];
    judge(&guarding("runs =~ ^git push"), &caught.map(payload::bash), &passed.map(payload::bash));
}

#[test]
fn runs_of_a_command_that_does_not_parse() {
    let caught = ["echo 'open; git push", "echo \"$(ls; sudo git -C api push", "if a; then git push"];
    let passed = ["git commit -m \"a; git push --force later\"; if", "echo 'a; git push'; echo \"open"];
    judge(&guarding("runs =~ ^git push"), &caught.map(payload::bash), &passed.map(payload::bash));
}

#[test]
#[cfg(unix)]
fn writes_whatever_the_tool() {
    let sandbox = guarding("writes =~ ^gen/");
    sandbox.write("gen/a.rs", "");
    std::os::unix::fs::symlink("gen", sandbox.path("link")).unwrap();
    let commands = [
        "sed -i s/a/b/ gen/a.rs",
        "cd gen && echo x > b.rs",
        "rm -rf gen",
        "cp x link/",
        "find . -name a.rs -delete",
    ];
    let caught: Vec<_> =
        commands.map(payload::bash).into_iter().chain([payload::edit("gen/a.rs", "a", "b")]).collect();
    judge(
        &sandbox,
        &caught,
        &[payload::bash("cat gen/a.rs > out"), payload::write("src/gen/a.rs", ""), payload::read("gen/a.rs")],
    );
    assert!(sandbox.run("hook-rules").cwd("gen").send(payload::bash("touch c.rs")).blocked());

    sandbox.git_init().commit("Start");
    let worktree = sandbox.worktree("side");
    for (cwd, root) in
        [(&*worktree, &*worktree), (&worktree, sandbox.project()), (sandbox.project(), &worktree)]
    {
        assert!(sandbox.run("hook-rules").cwd(cwd).send(payload::write(root.join("gen/a.rs"), "")).blocked());
    }
}

#[test]
fn reads_inside_and_outside_the_project() {
    let caught =
        [payload::read("private/a"), payload::bash("head -1 private/a"), payload::bash("cat ~/diary")];
    judge(&guarding("reads =~ ^private/|^~/diary$"), &caught, &[payload::bash("ls private/a")]);
}

#[test]
fn what_lies_below_a_folder_is_deleted_or_read_with_it() {
    let sandbox = guarding(r"writes =~ ^src/gen/|\.lock$");
    for file in ["src/gen/a.rs", "api/deep/uv.lock", "docs/a.md", "web/node_modules/a/yarn.lock"] {
        sandbox.write(file, "");
    }
    let caught = ["rm -r src", "mv src old", "git rm -r .", "cd src && rm -rf ..", "rm -rf api"];
    let passed =
        ["rm -r docs", "rm -rf web", "rmdir src", "cp -r docs src", "find src -name '*.tmp' -delete"];
    judge(&sandbox, &caught.map(payload::bash), &passed.map(payload::bash));

    let sandbox = guarding("reads =~ ^data/private/");
    sandbox.write("data/private/a.csv", "");
    let caught = ["grep -r name .", "tar czf all.tgz data", "grep -r --include='*.csv' name ."];
    let passed = ["grep -r name src", "grep -r --include='*.rs' name .", "ls -R"];
    judge(&sandbox, &caught.map(payload::bash), &passed.map(payload::bash));
}

#[test]
fn a_command_past_a_limit_is_left_to_the_user() {
    let outcome =
        bash(&guarding("runs =~ ^git push"), &format!("{}ls{}", "echo $(".repeat(200), ")".repeat(200)));
    assert!(outcome.asked(), "{outcome}");
    says(outcome.reason(), "limit");
}

#[test]
fn field_shows_what_a_pattern_meets() {
    let sandbox = Sandbox::new();
    let shown =
        sandbox.run("hook-rules").args(["field", "runs"]).send(payload::bash("ls -l | /bin/grep 'a b'"));
    assert_eq!(shown.stdout, "ls -l\ngrep 'a b'\n");
}

#[test]
fn flags_are_those_of_the_command_that_the_rule_names() {
    let sandbox = guarding("flags =~ ^(-n|--no-verify)$\nwhen: runs =~ ^git commit");
    let caught = ["git commit -nm x", "ls && git -C . commit -m x --no-verif", "git commit -n; if"];
    let passed = [
        "git commit -m 'never use --no-verify'",
        "git commit -m -n",
        "git commit -mn",
        "git commit -- -n",
        "git commit -m x && git push -n",
        "nice -n 5 git commit",
    ];
    judge(&sandbox, &caught.map(payload::bash), &passed.map(payload::bash));

    let sandbox = guarding("flags.-m =~ ^WIP\nwhen: [runs =~ ^git commit, env =~ ^CI=1$]");
    let passed = ["git commit -m WIP", "CI=1 ls; git commit -m WIP", "CI=1 git commit -m 'No WIP'"];
    judge(&sandbox, &[payload::bash("CI=1 git commit -amWIP")], &passed.map(payload::bash));

    let sandbox = guarding("runs =~ ^git push\nwhen: runs =~ ^git commit");
    judge(&sandbox, &[payload::bash("git commit && git push")], &[]);
}

#[test]
fn content_is_also_what_a_command_writes() {
    let caught = [
        "cat > a.js <<'E'\nlet a\nconsole.log(a)\nE",
        "cat <<E >> a.js\n$UNKNOWN\nconsole.log(1)\nE",
        "cat > \"$OUT\" <<E\nconsole.log(1)\nE",
        "cat > \"src/$NAME.js\" <<E\nconsole.log(1)\nE",
        "cat > new <<E\nconsole.log(1)\nE\nmv new a.js",
        "sudo tee a.js >/dev/null <<E\nconsole.log(1)\nE",
        "echo 'console.log(1)' | tee -a a.js",
        "printf 'console.%s(1)\\n' log > a.js",
        "{ date; echo \"console.log($A)\"; } > a.js",
        "cat > a.js <<< 'console.log(1)'",
    ];
    let passed = [
        "echo 'console.log(1)'",
        "grep 'console.log(' a.js > found",
        "node <<E\nconsole.log(1)\nE",
        "git commit -F - <<E > out\nDrop console.log(1)\nE",
    ];
    judge(&guarding(r"content =~ console\.log\("), &caught.map(payload::bash), &passed.map(payload::bash));

    let caught = [payload::bash("echo ok > a.md; echo TODO > a.py"), payload::write("a.py", "TODO")];
    let passed = [payload::bash("echo TODO > a.md; echo ok > a.py"), payload::write("a.md", "TODO")];
    judge(&guarding("content =~ ^TODO$\nwhen: writes =~ \\.py$"), &caught, &passed);

    let caught = ["echo TODO > a.md; mv a.md a.py", "printf TO > a.py; echo DO >> a.py"].map(payload::bash);
    let passed = [payload::bash("echo TODO > a.py; echo ok > a.py")];
    judge(&guarding("content =~ ^TODO$\nwhen: writes =~ \\.py$"), &caught, &passed);
}

#[test]
fn branch_is_that_of_the_file_or_the_folder_unless_the_tool_has_its_own() {
    let sandbox = guarding("branch =~ ^main$");
    judge(&sandbox, &[], &[payload::bash("ls")]);
    let worktree = sandbox.git_init().commit("Start").worktree("side");
    let tool = |branch: &str| payload::tool("mcp__github__push_files", json!({"branch": branch}));
    let caught = [payload::bash("ls"), payload::write("new/a", ""), tool("main")];
    judge(&sandbox, &caught, &[payload::write(worktree.join("a"), ""), tool("side")]);
    sandbox.git(&["checkout", "--quiet", "--detach"]);
    judge(&sandbox, &[], &[payload::bash("ls")]);

    let sandbox = with(&[
        "{name: a, on: UserPromptSubmit, match: branch =~ ^main$, context: On main.}",
        "{name: b, on: PreToolUse Bash, when: [flags =~ a, env =~ b], match: content =~ c, deny: No.}",
    ]);
    says(send(sandbox.git_init(), payload::prompt("Hello")).context(), "On main.");
    assert_eq!(crate::cli(&sandbox, &["check"]).code, 0);
}

#[test]
fn after_a_call_its_own_cd_counts_once() {
    let sandbox = with(&["name: r\non: PostToolUse\nmatch: writes =~ ^gen/a.txt$\ndeny: No."]);
    let call = payload::bash("cd gen && echo x > a.txt").succeeded("");
    assert!(sandbox.run("hook-rules").cwd(sandbox.mkdir("gen")).send(call.clone()).blocked());

    let rule = "name: r\non: PostToolUse\nmatch: content =~ ^x$\nwhen: writes =~ ^gen/a.txt$\ndeny: No.";
    let sandbox = with(&[rule]);
    assert!(sandbox.run("hook-rules").cwd(sandbox.mkdir("gen")).send(call).blocked());
}
