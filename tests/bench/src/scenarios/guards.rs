//! The two guards, which meet the same calls.

use hookset_testkit::payload;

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
        }),
        Scenario::new("hook-destructive", "refusal")
            .setup(|sandbox| drop(sandbox.write("src/app.py", "changed")))
            .payload(payload::bash("git reset --hard"))
            .exits(2),
    ]);
    scenarios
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
            .times_empty(15.0),
        Scenario::tenfold(200, |commands| bash(&format!("pipeline of {commands}"), &pipeline(commands))),
        Scenario::tenfold(1_000_000, |bytes| {
            Scenario::new(guard, format!("Write, {}", size(bytes)))
                .payload(payload::write("src/new.py", &code(bytes)))
        }),
        Scenario::new(guard, "check").args(["check", EVERYDAY]).prints("grep"),
    ]
}
