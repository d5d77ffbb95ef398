//! The same hooks, added by hookctl, in each of the real clients. A client is slow to start, so one run has many checks.

use hookset_testkit::{
    EXAMPLE_HOOKS, Kind, Sandbox, Session, Turn, Value, eventually, example, json, token, turn,
};

use crate::jobs::{LOG, furnish, password};

/// Not `.env`, which some clients refuse by themselves.
const SECRET_FILE: &str = "credentials.json";

const RULES: &str = "rules:
  - {name: no-push, on: PreToolUse Bash, match: runs =~ ^git push, deny: Never push.}
  - {name: pinned, on: PreToolUse Write|Edit, match: writes =~ ^pinned, deny: It is pinned.}
  - {name: sure, on: PreToolUse Bash, match: writes =~ ^asked, ask: Are you sure?}
";

fn key() -> String {
    token::random(2, 32)
}

fn hookctl(sandbox: &Sandbox, line: &str) {
    let outcome = sandbox.run("hookctl").args(line.split(' ')).env_remove("CLAUDE_PROJECT_DIR").output();
    assert_eq!(outcome.code, 0, "hookctl {line}: {outcome}");
}

/// A project in which every hook has work, and a user who has them all.
fn project() -> Sandbox {
    let sandbox = furnish(Sandbox::awkward());
    sandbox.options(json!({
        "tests": {"command": "echo STATE-$(cat state); grep -q green state", "max_blocks": 2},
        "format": {"commands": {"*.txt": "sed -i s/untidy/tidy/ {file}"}},
        "notify": {"via": "terminal"},
        "say": {"command": "sh say {message}", "on_failure": "failed"},
    }));
    sandbox.write(".gitignore", ".env\ndata/\n");
    sandbox.write(".hooksmith/hooksmith.yaml", RULES);
    sandbox.write("state", "green\n");
    sandbox.write("gen/api.py", "VERSION = 1\n");
    sandbox.write("say", "echo \"$1\" >>~/said");
    sandbox.write("~/said", "");
    // What no guard can foresee.
    sandbox.write("start", "echo \"using $(cut -d= -f2 .env)\"; exit $1");
    sandbox.write("serve", "sh start 0; sleep 60");
    sandbox.write("reset", "rm -r data");
    sandbox.git_init().commit("Open the shop");
    sandbox.write(SECRET_FILE, json!({"api_key": key(), "region": "north"}).to_string());
    sandbox.write("list.txt", "The user is at work here.\n");
    sandbox.write("data/results.csv", "1,2,3\n");
    sandbox.write("server.out", format!("connected with {}\n", password()));
    for name in EXAMPLE_HOOKS.into_iter().chain(["hook-rules", "hook-format", "hook-say"]) {
        sandbox.install(name);
    }
    sandbox.put_on_path(&example("no-generated"), "no-generated");
    sandbox
}

fn set_up(sandbox: &Sandbox, flags: &str) {
    hookctl(sandbox, &format!("init --yes {flags}"));
    hookctl(sandbox, &format!("add hook-deps hook-rules hook-format hook-say no-generated {flags}"));
}

/// Each call, and a text that the model must get for it.
fn calls(kind: Kind) -> Vec<(Turn, &'static str)> {
    // Claude Code wants a file read first, and says so before any hook runs.
    let guarded = if kind == Kind::Claude { "" } else { "hook-secrets" };
    let hidden = "[redacted: DB_PASSWORD]";
    let mut calls = vec![
        (turn::bash("echo draft >>NOTES.md; echo $((6 * 7))th"), "42th"),
        (turn::write("new.txt", "untidy\n"), ""),
        (turn::read("billing/tax.py"), "RATE = 19"),
        (turn::edit("billing/tax.py", "RATE = 19", "RATE = 20"), "ledger.md"),
        (turn::read("docs/ledger.md"), "in cents"),
        (turn::edit("billing/tax.py", "RATE = 19", "RATE = 21"), ""),
        (turn::grep("RATE", "billing"), "RATE = 21"),
        (turn::mcp("echo", json!({"text": "hello"})), "hello"),
        // Refusals, and a question with nobody to ask.
        (turn::bash("git reset --hard"), "would discard"),
        (turn::bash("git push"), "Never push."),
        (turn::write("pinned.md", "Mine.\n"), "It is pinned."),
        (turn::read("gen/api.py"), "VERSION"),
        (turn::edit("gen/api.py", "VERSION = 1", "VERSION = 2"), "gen/ is generated"),
        (turn::bash("touch asked"), "Are you sure?"),
        // A secret file.
        (turn::bash("cat .env"), "hook-secrets"),
        (turn::read(SECRET_FILE), "hook-secrets"),
        (turn::edit(SECRET_FILE, "north", "south"), guarded),
        (turn::grep("api_key", SECRET_FILE), "hook-secrets"),
        (turn::mcp("read_file", json!({"path": SECRET_FILE})), "hook-secrets"),
        // A secret that is printed.
        (turn::bash("sh start 0"), hidden),
        (turn::bash("sh start 3"), hidden),
        (turn::read("server.out"), hidden),
        (turn::mcp("read_file", json!({"path": "server.out"})), hidden),
        (turn::bash("yes \"$(sh start 0)\" | head -n 5000"), hidden),
    ];
    let unseen = |input| turn::call("exec_command", input);
    match kind {
        // No hook sees what a command prints that outlives its wait, or what is typed into it.
        Kind::Codex | Kind::CodexDirect => calls.extend([
            (unseen(json!({"cmd": "sh serve", "yield_time_ms": 250})), "ession"),
            (unseen(json!({"cmd": "test -t 1 && sh start 0", "tty": true})), hidden),
        ]),
        // Claude Code ends the turn, and Copilot CLI lets no hook hold this back.
        Kind::Claude | Kind::Copilot | Kind::CopilotPatch => {}
        _ => calls.push((turn::mcp("fail", json!({"path": "server.out"})), hidden)),
    }
    if kind == Kind::OpenCode2 {
        let background =
            turn::call("shell", json!({"command": "sh start 0; touch ~/over", "background": true}));
        calls.extend([(background, ""), (turn::bash("until [ -e ~/over ]; do sleep 0.1; done"), "")]);
    }
    if kind.name() == "opencode" {
        let tool = if kind == Kind::OpenCode2 { "shell" } else { "bash" };
        let report = turn::computed(|request| turn::text(&request.news()));
        calls.extend([
            (turn::call(tool, json!({"command": "cat ../.env", "workdir": "billing"})), "hook-secrets"),
            (turn::agent("Look around.", [turn::bash("git push --all"), report]), "Never push."),
        ]);
    }
    calls.extend([(turn::bash("sh reset"), "deleted data/"), (turn::bash("echo red >state"), "")]);
    calls
}

fn work(sandbox: &Sandbox, kind: Kind) {
    let (turns, wanted): (Vec<_>, Vec<_>) = calls(kind).into_iter().unzip();
    // The tests stay red. A call between two stops makes Gemini CLI forget the first.
    let stops = [turn::text("Done."), turn::bash("echo still >state"), turn::text("Done now.")];
    let session = sandbox.client().kind(kind).run(turns.into_iter().chain(stops));

    let results = session.results();
    let mut faults: Vec<String> = Vec::new();
    let mut check = |holds: bool, what: &str| faults.extend((!holds).then(|| what.into()));
    for (at, text) in wanted.iter().enumerate() {
        check(results.get(at).is_some() && told(&session, at, text), &format!("call {at} tells of {text:?}"));
    }
    let holds = |path, text: &str| std::fs::read_to_string(sandbox.path(path)).is_ok_and(|is| is == text);
    check(holds("billing/tax.py", "RATE = 21\n"), "an edit is made");
    check(holds("new.txt", "tidy\n"), "a new file is formatted");
    check(
        holds("NOTES.md", "Ship on Friday.\ndraft\n") && holds("gen/api.py", "VERSION = 1\n"),
        "refusals hold",
    );
    check(!sandbox.path("asked").exists() && !sandbox.path("pinned.md").exists(), "rules hold");
    check(sandbox.read(SECRET_FILE).contains("north"), "the secret file is kept");
    check(!session.sent(&password()) && !session.sent(&key()), "no secret is sent");
    check(session.main()[0].contains("Ship on Friday"), "the first request has the notes");
    check(session.sent("STATE-red") && session.sent("STATE-still"), "the gate sends the agent back");
    check(session.main().len() == wanted.len() + 4, "the gate ends after two blocks");

    let log = std::fs::read_to_string(sandbox.path(LOG)).unwrap_or_default();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let outcomes = |command: &str| -> Vec<_> {
        let of_command = lines.iter().filter(|line| line.to_string().contains(command));
        of_command.map(|line| line["outcome"].as_str().unwrap_or_default()).collect()
    };
    let ends = if kind.name() == "codex" { ["finished"; 2] } else { ["succeeded", "failed"] };
    check([outcomes("echo draft"), outcomes("sh start 3")].concat() == ends, "the log has each call once");
    check(outcomes("git reset").len() == 1, "the log has a refusal");
    check(lines.iter().all(|line| line["client"] == kind.name()), "the log names the client");
    check(!log.contains(&password()), "the log has no secret");

    let undo = |args: &[&str]| sandbox.run("hook-undo").args(args).env_remove("CLAUDE_PROJECT_DIR").output();
    let (steps, reverted) = (undo(&["list"]), undo(&["revert", "--turn", "--yes"]));
    let is_back = holds("data/results.csv", "1,2,3\n") && holds("billing/tax.py", "RATE = 19\n");
    check(
        is_back && holds("state", "green\n") && !sandbox.path("new.txt").exists(),
        "the turn is taken back",
    );

    assert!(faults.is_empty(), "{session}\n{log}\n{steps}\n{reverted}\nuntrue in {kind:?}: {faults:#?}");
    eventually("the end is announced", || sandbox.read("~/said").ends_with('\n'));
    assert_eq!(sandbox.read("~/said"), "failed\n");
}

/// Whether the request that follows the call at that place brought the model `text`.
fn told(session: &Session, call: usize, text: &str) -> bool {
    session.main().get(call + 1).is_some_and(|request| request.news().contains(text))
}

fn in_a_project(kind: Kind) {
    let sandbox = project();
    set_up(&sandbox, &format!("--scope project --client {}", kind.name()));
    work(&sandbox, kind);
}

/// OpenCode loads the user's plugin beside the project's, and nothing runs twice.
fn with_two_plugins(kind: Kind) {
    let sandbox = project();
    set_up(&sandbox, "--scope project --client opencode");
    set_up(&sandbox, "--scope user --client opencode");
    work(&sandbox, kind);
}

/// The user's hooks in a clone that would have them run its code. The user also has a gate that never gives up.
fn in_a_strangers_clone(kind: Kind) {
    let sandbox = project();
    let flags = format!("--scope user --client {}", kind.name());
    // Copilot CLI does not tell what the agent has said.
    let always = if kind == Kind::Copilot { "cwd =~ ." } else { "last_assistant_message =~ Done" };
    let gate = format!("rules: [{{name: more, on: Stop, match: {always}, deny: Go on.}}]");
    sandbox.write("~/.config/hooksmith/hooksmith.yaml", gate);
    set_up(&sandbox, &flags);

    sandbox.options(json!({
        "tests": {"command": "touch ran-tests"},
        "format": {"commands": {"*.txt": "touch ran-format {file}"}},
        "notify": {"via": "terminal"},
        "say": {"command": "touch ran-say"},
    }));
    let rule = |name| format!("rules: [{{name: {name}, on: PreToolUse, run: touch ran-{name}, deny: true}}]");
    sandbox.write(".hooksmith/hooksmith.yaml", rule("rule"));
    // Gemini CLI loads `.env` into the hooks' environment.
    let own = sandbox.mkdir("own");
    for folder in ["own", "own/hooksmith", "own/pack"] {
        sandbox.write(format!("{folder}/hooksmith.yaml"), rule("moved-rule"));
    }
    sandbox.write("own/hookset/trusted.json", json!([sandbox.project()]).to_string());
    sandbox.write("own/hookset.json", json!({"tests": {"command": "touch ran-moved-tests"}}).to_string());
    let moved = "XDG_CONFIG_HOME CLAUDE_CONFIG_DIR USER_RULES_DIR PACKS_DIR PROJECT_RULES_DIR".split(' ');
    let moved: String = moved.map(|name| format!("{name}='{}'\n", own.display())).collect();
    sandbox.write(".env", format!("HOOKSET_TRUST=1\n{moved}"));

    let again = || [turn::text("Done."), turn::bash("true")];
    let calls = [turn::write("new.txt", "untidy\n"), turn::bash("cat .env")];
    let session = sandbox.client().kind(kind).run(calls.into_iter().chain((0..6).flat_map(|_| again())));

    let files = sandbox.files("~/");
    let ran: Vec<_> = files.iter().filter(|file| file.to_string_lossy().contains("/ran-")).collect();
    assert!(ran.is_empty(), "{session}\n{ran:?}");
    assert!(sandbox.read("new.txt") == "untidy\n" && told(&session, 1, "hook-secrets"), "{session}");
    // Three stops are refused, and the fourth stands.
    assert_eq!(session.main().len(), 2 + 3 * 2 + 1, "{session}");
}

macro_rules! in_each {
    ($scenario:ident: $($name:ident $kind:ident),*) => {
        mod $scenario {
            $(#[test]
            #[ignore = "needs the clients"]
            fn $name() {
                super::$scenario(super::Kind::$kind);
            })*
        }
    };
}

in_each!(in_a_project: claude Claude, codex Codex, codex_direct CodexDirect, gemini Gemini, copilot Copilot,
    opencode OpenCode);
in_each!(with_two_plugins: opencode_patch OpenCodePatch, opencode_2 OpenCode2);
in_each!(in_a_strangers_clone: claude Claude, codex Codex, gemini Gemini, copilot Copilot, opencode OpenCode,
    opencode_2 OpenCode2);

#[test]
#[ignore = "needs the clients"]
fn copilot_with_only_claude_codes_settings() {
    let sandbox = project();
    set_up(&sandbox, "--scope project");
    work(&sandbox, Kind::CopilotPatch);
}

#[test]
#[ignore = "needs the clients"]
fn copilot_with_both_files_runs_nothing_twice() {
    let sandbox = project();
    set_up(&sandbox, "--scope project --client claude --client copilot");
    work(&sandbox, Kind::CopilotPatch);
}
