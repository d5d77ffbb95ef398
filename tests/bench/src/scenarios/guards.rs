//! The two guards, which meet the same calls.

use hookset_testkit::{Payload, payload};

use crate::inputs::{EVERYDAY, code, heredoc, pipeline, size};
use crate::peers::GUARDS;
use crate::scenario::Scenario;

pub(super) fn scenarios() -> Vec<Scenario> {
    let mut scenarios: Vec<_> = GUARDS.into_iter().flat_map(shared).collect();
    scenarios.extend([
        Scenario::new("hook-secrets", "Read").payload(payload::read("src/app.py")).ordinary(1.3),
        Scenario::new("hook-secrets", "prompt").payload(payload::prompt("Explain @src/app.py")).ordinary(1.3),
        Scenario::new("hook-secrets", "refusal").payload(payload::bash("cat .env")).exits(2),
        Scenario::new("hook-secrets", "keys").args(["keys", ".env"]).prints("GITHUB_TOKEN"),
        Scenario::tenfold(100_000, |files| {
            let search = payload::bash("grep -rn 'def total' packages");
            Scenario::new("hook-secrets", format!("search, {files} files")).files(files).payload(search)
        }),
        Scenario::new("hook-secrets", "Edit").payload(payload::edit("src/app.py", "a", "b")).ordinary(1.3),
        Scenario::tenfold(100_000, |files| {
            Scenario::new("hook-secrets", format!("add and commit, {files} files"))
                .files(files)
                .setup(|sandbox| drop(sandbox.write("src/app.py", code(20_000))))
                .payload(payload::bash("git add -A && git commit -m Change"))
        }),
        Scenario::new("hook-destructive", "temp folder").payload(payload::bash("rm -rf /tmp/probe")),
        Scenario::tenfold(100_000, |files| {
            Scenario::new("hook-destructive", format!("build output, {files} files"))
                .files(files)
                .setup(|sandbox| drop(sandbox.write("dist/app.js", "built")))
                .payload(payload::bash("rm -rf dist"))
        })
        .millis(10.0),
        own_work("own folder, 10000 files", 0, 20).files(10_000),
        own_work("own folder, after 1000 calls", 1000, 20),
        own_work("own folder of 500 files", 0, 500),
        Scenario::new("hook-destructive", "reset, nothing to lose")
            .payload(payload::bash("git reset --hard")),
        Scenario::new("hook-destructive", "switch, 10000 files")
            .files(10_000)
            .setup(|sandbox| {
                sandbox.git(&["branch", "before"]);
                sandbox.write("src/app.py", "changed");
                sandbox.git(&["commit", "-am", "Change"]);
            })
            .payload(payload::bash("git switch before"))
            .millis(10.0),
        Scenario::tenfold(100_000, |files| {
            Scenario::new("hook-destructive", format!("stash, {files} files"))
                .files(files)
                .setup(|sandbox| drop(sandbox.write("src/app.py", "changed")))
                .payload(payload::bash("git stash"))
        })
        .millis(10.0),
        own_git("own edit", &[], "git checkout -- src/app.py"),
        own_git("own edit, 10000 files", &[], "git checkout -- src/app.py").files(10_000),
        own_git("own stash", &["stash"], "git stash drop"),
        own_git("own commit", &["commit", "-am", "Try"], "git reset --hard HEAD~1"),
        Scenario::new("hook-destructive", "repeat")
            .setup(|sandbox| {
                let first = payload::bash("rm -rf src").with("tool_use_id", "first");
                assert!(sandbox.program("hook-destructive").send(first).blocked());
            })
            .payload(payload::bash("rm -rf src"))
            .prints("asks for it again"),
        Scenario::new("hook-destructive", "prompt").payload(payload::prompt("Go on")).ordinary(1.3),
        Scenario::new("hook-destructive", "refusal")
            .setup(|sandbox| drop(sandbox.write("src/app.py", "changed")))
            .payload(payload::bash("git reset --hard"))
            .exits(2),
    ]);
    scenarios
}

/// The delete of a folder of `files` that the agent has made, after so many other `calls` in the same turn.
fn own_work(name: &str, calls: usize, files: usize) -> Scenario {
    let scenario = Scenario::new("hook-destructive", name).needs(["hook-undo"]).setup(move |sandbox| {
        let during = |call: Payload, work: &dyn Fn()| {
            sandbox.program("hook-undo").send(call.clone());
            work();
            sandbox.program("hook-undo").send(call.succeeded(""));
        };
        for file in (0..calls).map(|number| format!("notes/{number}.md")) {
            during(payload::write(&file, ""), &|| drop(sandbox.write(&file, &file)));
        }
        let fill = || {
            (0..files)
                .for_each(|number| drop(sandbox.write(format!("repro/{number}.py"), number.to_string())))
        };
        during(payload::bash("mkdir repro && ./fill repro"), &fill);
    });
    scenario.payload(payload::bash("rm -rf repro")).millis(10.0)
}

/// `command`, after the agent has edited a clean file and run git with `args`.
fn own_git(name: &str, args: &'static [&str], command: &str) -> Scenario {
    let scenario = Scenario::new("hook-destructive", name).needs(["hook-undo"]).setup(move |sandbox| {
        let call = payload::bash("./edit");
        sandbox.program("hook-undo").send(payload::session_start("startup"));
        sandbox.program("hook-undo").send(call.clone());
        sandbox.write("src/app.py", sandbox.root().to_string_lossy().as_bytes());
        if !args.is_empty() {
            sandbox.git(args);
        }
        sandbox.program("hook-undo").send(call.succeeded(""));
    });
    scenario.payload(payload::bash(command)).millis(10.0)
}

fn shared(guard: &'static str) -> [Scenario; 9] {
    let bash = |name: &str, command: &str| Scenario::new(guard, name).payload(payload::bash(command));
    [
        bash("Bash, one command", "git status").ordinary(1.3),
        bash("Bash, four commands", EVERYDAY).ordinary(1.3),
        bash("Bash, 100000 files", "cargo test && git diff").files(100_000).ordinary(1.3),
        bash("a package script", "npm test").setup(|sandbox| {
            sandbox.write("package.json", r#"{"scripts": {"pretest": "tsc", "test": "jest --ci"}}"#);
        }),
        bash("a script file", "python3 src/app.py"),
        Scenario::tenfold(1_000_000, |bytes| bash(&format!("heredoc, {}", size(bytes)), &heredoc(bytes)))
            .millis(4.5),
        Scenario::tenfold(200, |commands| bash(&format!("pipeline of {commands}"), &pipeline(commands))),
        Scenario::tenfold(1_000_000, |bytes| {
            Scenario::new(guard, format!("Write, {}", size(bytes)))
                .payload(payload::write("src/new.py", &code(bytes)))
        })
        .millis(3.5),
        Scenario::new(guard, "check").args(["check", EVERYDAY]).prints("grep"),
    ]
}
