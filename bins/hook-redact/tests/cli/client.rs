//! Routes by which a value could reach the model, in the real client.

use hookset_testkit::{Layer, Sandbox, Session, Turn, eventually, json, token, turn};

use crate::{HOOK, assert_not_stored, planted, secret};

const HIDDEN: &str = "[redacted: API_KEY]";

fn registered() -> Sandbox {
    let sandbox = planted();
    sandbox.register(HOOK);
    sandbox.script("show.sh", ". ./.env; echo \"key is $API_KEY\"; exit \"${1:-0}\"");
    sandbox
}

fn prefixed() -> Sandbox {
    let sandbox = registered();
    sandbox.settings(Layer::Project, json!({"env": {"CLAUDE_CODE_SHELL_PREFIX": sandbox.bin().join(HOOK)}}));
    sandbox
}

fn assert_kept(sandbox: &Sandbox, session: &Session) {
    assert!(!session.sent(&secret()[..16]), "{session}");
    assert_not_stored(sandbox, &secret());
}

fn monitor(command: &str) -> Turn {
    turn::call(
        "Monitor",
        json!({"command": command, "description": "watch", "timeout_ms": 60_000, "persistent": false}),
    )
}

/// Reads the file that the last result names, once it holds `awaited`.
fn read_output_file(awaited: &'static str) -> Turn {
    turn::computed(move |request| {
        let result = request.results().pop().unwrap().text;
        let (_, rest) = result.split_once(" to: ").expect(&result);
        let path = rest.lines().next().unwrap().split(". ").next().unwrap();
        let written = || std::fs::read_to_string(path).is_ok_and(|text| text.contains(awaited));
        (0..1200)
            .take_while(|_| !written())
            .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(50)));
        turn::read(path)
    })
}

#[test]
#[ignore = "needs the client"]
fn successful_calls_are_rewritten() {
    let sandbox = registered();
    sandbox.write(
        "book.ipynb",
        json!({"cells": [{"cell_type": "code", "source": secret(), "outputs": []}], "metadata": {}})
            .to_string(),
    );
    sandbox.git_init().commit("Start");
    let routes = [
        turn::bash("./show.sh"),
        turn::bash("./show.sh >&2"),
        turn::bash("./show.sh 1 || true"),
        turn::bash("grep -rn KEY . --exclude-dir=.git"),
        turn::bash("cp .env notes.txt && cat notes.txt"),
        turn::read("notes.txt"),
        turn::read(".env"),
        turn::read("book.ipynb"),
        turn::call("Grep", json!({"pattern": "API_KEY=", "output_mode": "content"})),
        turn::bash("base64 < .env"),
        turn::bash("git show HEAD:.env"),
        turn::bash("diff /dev/null .env"),
        turn::bash("set -a; . ./.env; env | grep ^API"),
        turn::bash("bash -x ./show.sh > /dev/null"),
        turn::mcp("read_file", json!({"path": sandbox.path(".env")})),
        turn::bash("./show.sh; seq 20000; ./show.sh"),
    ];
    let count = routes.len();
    let session = sandbox.client().mcp().run(routes);
    assert_kept(&sandbox, &session);
    assert_eq!(session.results().len(), count);
    assert!(session.results().iter().all(|result| result.text.contains(HIDDEN)), "{session}");
    assert!(session.sent("stands for a secret"), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn output_files_and_subagents_are_covered() {
    let sandbox = registered();
    let session = sandbox.client().run([
        turn::bash("yes 'a line of ordinary text' | head -1400; ./show.sh"),
        read_output_file("key is"),
        turn::agent("Look around.", [turn::bash("./show.sh")]),
        turn::background_bash("./show.sh"),
        read_output_file("key is"),
    ]);
    assert_kept(&sandbox, &session);
    assert!([1, 4].iter().all(|&call| session.results()[call].text.contains(HIDDEN)), "{session}");
    assert!(session.subagent("Look around.")[1].contains(HIDDEN), "{session}");
}

/// A call whose error holds the secret, and which no filter reaches.
fn failing(sandbox: &Sandbox) -> Turn {
    turn::mcp("fail", json!({"path": sandbox.path(".env")}))
}

#[test]
#[ignore = "needs the client"]
fn an_mcp_error_is_held_back_until_the_user_decides() {
    let sandbox = registered();
    let ended = sandbox.client().mcp().run([failing(&sandbox)]);
    assert_kept(&sandbox, &ended);
    assert!(ended.main().len() == 1 && ended.shown("holds API_KEY"), "{ended}");

    let again = || sandbox.client().resume(&ended);
    let fork = || again().args(["--fork-session"]).run([]);
    let forked = fork();
    for held in [
        &forked,
        &sandbox.client().resume(&forked).run([]),
        &again().run([]),
        &again().prompt("/compact").run([]),
        &fork(),
    ] {
        assert!(held.requests.is_empty() && held.shown("would send API_KEY"), "{held}");
    }
    std::fs::remove_dir_all(sandbox.path("~/.local/state")).unwrap();
    assert!(again().run([]).requests.is_empty());

    let cleared = again().prompt("/clear").run([]);
    let fresh = sandbox.client().resume(&cleared).run([]);
    assert!(fresh.main().len() == 1 && !fresh.sent(&secret()), "{fresh}");
    assert!(again().prompt("send anyway").run([]).sent(&secret()));
}

#[test]
#[ignore = "needs the client"]
fn a_fork_of_another_conversation_is_not_held() {
    let sandbox = registered();
    // The scripted model's answers all have one size, so only their times tell them apart.
    let pause = || turn::bash("sleep 3");
    let before = sandbox.client().run([]);
    sandbox.client().mcp().run([pause(), failing(&sandbox)]);
    let after = sandbox.client().run([pause()]);
    for parent in [after, before] {
        let fork = sandbox.client().resume(&parent).args(["--fork-session"]).run([]);
        assert!(fork.main().len() == 1 && !fork.sent(&secret()), "{fork}");
    }
}

#[test]
#[ignore = "needs the client and tmux"]
fn the_users_own_command_is_filtered_and_a_rewind_frees_the_session() {
    let sandbox = registered();
    let turns = [turn::text("First answer"), failing(&sandbox), turn::text("Last answer")];
    let sent = sandbox.client().mcp().interactive(turns, |terminal| {
        terminal.on("for shortcuts", &["!"]).on("shell mode", &["cat .env"]).on("cat .env", &["Enter"]);
        terminal.on("First answer", &["Try it"]).on("Try it", &["Enter"]);
        terminal.on("stopped Claude", &["/rewind"]).on("❯\u{a0}/rewind", &["Enter"]).on("(current)", &["Up"]);
        terminal
            .on("❯ Try it", &["Enter"])
            .on("Restore conversation", &["Enter"])
            .on("❯\u{a0}Try it", &["Enter"]);
        terminal.on("once more", &[]);
        // The refusal reaches the transcript with a delay, which a person does not beat.
        std::thread::sleep(std::time::Duration::from_secs(2));
        terminal.on("❯\u{a0}Try it", &["Enter"]).on("Last answer", &[]);
    });
    assert!(sent.iter().any(|request| request.contains(&format!("API_KEY={HIDDEN}"))));
    assert!(!sent.iter().any(|request| request.contains(&secret())));
}

#[test]
#[ignore = "needs the client"]
fn a_subagents_failed_call_is_held_back() {
    let sandbox = registered();
    let resume = turn::computed(|request| {
        let result = request.results().pop().unwrap().text;
        let id = result.split("agentId: ").nth(1).and_then(|rest| rest.split(' ').next()).expect(&result);
        turn::call("SendMessage", json!({"to": id, "summary": "go on", "message": "Go on."}))
    });
    let session = sandbox.client().mcp().run([turn::agent("Try it.", [failing(&sandbox)]), resume]);
    assert_kept(&sandbox, &session);
    assert!(session.shown("was stopped") && session.results()[1].text.contains("cannot go on"), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn prompts_and_monitors_are_stopped() {
    let sandbox = registered();
    let pasted = sandbox.client().prompt(&format!("Use {}", token::github())).run([]);
    assert!(
        pasted.requests.is_empty() && pasted.shown("GitHub token") && !pasted.shown(&token::github()),
        "{pasted}"
    );

    // With no filter, as on Windows.
    let watched = sandbox.client().env("hook_redact_filters", "1").run([
        monitor("./show.sh; sleep 1; touch seen"),
        turn::bash("until [ -e seen ]; do sleep 0.1; done"),
    ]);
    assert_kept(&sandbox, &watched);
    assert!(watched.fired("UserPromptSubmit").iter().any(|outcome| outcome.blocked()), "{watched}");
    assert!(!watched.shown(&secret()), "{watched}");
}

#[test]
#[ignore = "needs the client"]
fn a_file_keeps_its_real_value() {
    let sandbox = registered();
    let before = sandbox.read(".env");
    let copied = format!("PORT=3001\nAPI_KEY={HIDDEN}\n");
    let session = sandbox.client().run([
        turn::read(".env"),
        turn::write(".env", &copied),
        turn::bash(&format!("cat > .env <<'EOF'\n{copied}EOF")),
        turn::edit(".env", "3000", "3001"),
    ]);
    assert_kept(&sandbox, &session);
    assert_eq!(sandbox.read(".env"), before.replace("3000", "3001"), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn the_client_takes_the_shape_of_withheld_output() {
    let sandbox = planted();
    for tool in ["Bash", "Read", "Grep", "mcp__demo__read_file"] {
        let too_deep =
            format!(r#"{{"tool_name":"{tool}","tool_response":{}{}}}"#, "[".repeat(200), "]".repeat(200));
        let reply = sandbox.write(format!("~/{tool}"), sandbox.run(HOOK).stdin(too_deep).output().stdout);
        sandbox.hook("PostToolUse", tool, json!({"type": "command", "command": "cat", "args": [reply]}));
    }
    let session = sandbox.client().mcp().run([
        turn::bash("cat .env"),
        turn::read(".env"),
        turn::call("Grep", json!({"pattern": "API_KEY=", "output_mode": "content"})),
        turn::mcp("read_file", json!({"path": sandbox.path(".env")})),
    ]);
    assert!(!session.sent(&secret()), "{session}");
    assert_eq!(
        session.results().iter().filter(|result| result.text.contains("was withheld")).count(),
        4,
        "{session}"
    );
}

#[test]
#[ignore = "needs the client"]
fn a_filtered_command_times_out_and_is_stopped() {
    let sandbox = registered();
    let endless = "echo $$ > pid; ./show.sh; while :; do sleep 0.1; done";
    let stop = turn::computed(|request| {
        let result = request.results().remove(0).text;
        let id = result.split("ID: ").nth(1).and_then(|rest| rest.split(['.', ')']).next()).expect(&result);
        turn::call("TaskStop", json!({"task_id": id}))
    });
    let session = sandbox.client().run([
        turn::call("Bash", json!({"command": endless, "timeout": 1000})),
        read_output_file("key is"),
        stop,
        turn::bash("while ps -o stat= -p \"$(cat pid)\" | grep -qv Z; do sleep 0.1; done; echo gone"),
    ]);
    assert_kept(&sandbox, &session);
    assert!(session.results()[1].text.contains(HIDDEN) && session.results()[3].text == "gone", "{session}");
}

fn commands_are_cleaned_at_the_source(sandbox: Sandbox, shell: &str, version: &str) {
    sandbox.mkdir("sub");
    let hook = "grep -q forbidden && { echo 'not that' >&2; exit 2; }; exit 0";
    sandbox.hook("PreToolUse", "Bash", json!({"type": "command", "command": hook}));
    let server = "(until [ -e go ]; do sleep 0.1; done; echo serving && touch served) & echo started";
    let session = sandbox.client().mcp().env("SHELL", shell).run([
        turn::bash("./show.sh 3"),
        turn::bash(&format!("echo \"shell ${{{version}:+found}}\"")),
        turn::bash("echo forbidden"),
        turn::mcp("query", json!({"sql": "SELECT 1"})),
        turn::bash(server),
        turn::bash("touch go; until [ -e served ]; do sleep 0.1; done; echo alive"),
        turn::background_bash("./show.sh; printf waiting; until [ -e stop ]; do sleep 0.1; done"),
        read_output_file("waiting"),
        monitor("./show.sh; sleep 1; touch stop"),
        turn::bash("until [ -e stop ]; do sleep 0.1; done; cd sub"),
        turn::bash("basename \"$PWD\""),
        turn::bash("trap 'echo cleaned up' EXIT; false"),
        turn::bash("p=$$; while [ \"$p\" != \"$CLAUDE_PID\" ]; do ps -o comm= -p $p; p=$(($(ps -o ppid= -p $p))); done | grep -c redact"),
        turn::agent("Try it.", [turn::bash("../show.sh 1 2>&1 || cat ../.env; false")]),
    ]);
    assert_kept(&sandbox, &session);
    let results = session.results();
    let failed = format!("Exit code 3\nkey is {HIDDEN}");
    let streamed = format!("{HIDDEN}\n2\twaiting");
    let expected = [
        &failed,
        "shell found",
        "not that",
        "ran: SELECT 1",
        "started",
        "alive",
        "",
        &streamed,
        "",
        "",
        "sub",
        "Exit code 1\ncleaned up",
        "1",
        "Done.",
    ];
    assert_eq!(results.len(), expected.len(), "{session}");
    for (result, expected) in results.iter().zip(expected) {
        assert!(result.text.contains(expected), "{expected:?} in {result:?}");
    }
    assert!(session.sent(&format!("<event>key is {HIDDEN}")), "{session}");
    assert!(session.main()[1].contains("stands for a secret"), "{session}");
    assert!(session.subagent("Try it.")[1].contains(HIDDEN), "{session}");
    for file in sandbox.files(sandbox.temp()) {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(&file).unwrap()).contains(&secret()),
            "{}",
            file.display()
        );
    }
}

#[test]
#[ignore = "needs the client"]
fn bash_is_filtered_once_with_or_without_the_prefix() {
    for sandbox in [registered(), prefixed()] {
        commands_are_cleaned_at_the_source(sandbox, "/bin/bash", "BASH_VERSION");
    }
}

#[test]
#[ignore = "needs the client and zsh"]
fn zsh_is_filtered_once_with_or_without_the_prefix() {
    for sandbox in [registered(), prefixed()] {
        commands_are_cleaned_at_the_source(sandbox, "/bin/zsh", "ZSH_VERSION");
    }
}

#[track_caller]
fn assert_fails_cleanly(sandbox: &Sandbox, session: &Session) {
    assert_kept(sandbox, session);
    let result = session.results().pop().expect("a result");
    assert!(result.is_error && result.text.contains(&format!("key is {HIDDEN}")), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn the_filter_lasts_through_resume_fork_compaction_and_clear() {
    let sandbox = registered();
    let first = sandbox.client().run([]);
    let fail = || [turn::bash("./show.sh 1")];
    let again = || sandbox.client().resume(&first);
    assert_fails_cleanly(&sandbox, &again().run(fail()));
    assert_fails_cleanly(&sandbox, &again().args(["--fork-session"]).run(fail()));
    for command in ["/compact", "/clear"] {
        let started = again().prompt(command).run([]);
        assert_fails_cleanly(&sandbox, &sandbox.client().resume(&started).run(fail()));
    }
}

#[test]
#[ignore = "needs the client and tmux"]
fn the_filter_lasts_through_a_clear_in_the_running_client() {
    let sandbox = registered();
    let sent =
        sandbox.client().interactive([turn::text("First answer"), turn::bash("./show.sh 1")], |terminal| {
            terminal.on("for shortcuts", &["Hello"]).on("Hello", &["Enter"]);
            terminal.on("First answer", &["/clear"]).on("❯\u{a0}/clear", &["Enter"]);
            eventually("the screen is clear", || !terminal.screen().contains("First answer"));
            terminal.on("for shortcuts", &["Try it"]).on("Try it", &["Enter"]).on("Done.", &[]);
        });
    assert!(sent.iter().any(|request| request.contains(&format!("key is {HIDDEN}"))));
    assert!(!sent.iter().any(|request| request.contains(&secret())));
}

#[test]
#[ignore = "needs the client and bubblewrap"]
fn the_filter_works_in_the_clients_sandbox() {
    let sandbox = registered();
    sandbox
        .settings(Layer::Project, json!({"sandbox": {"enabled": true, "enableWeakerNestedSandbox": true}}));
    let session = sandbox.client().run([turn::bash("test -n \"$SANDBOX_RUNTIME\" && ./show.sh 1")]);
    assert_fails_cleanly(&sandbox, &session);
}

#[test]
#[ignore = "needs the client"]
fn a_nested_client_has_a_filter_of_its_own() {
    let sandbox = registered();
    sandbox.install_tool("claude");
    let nested = "ANTHROPIC_API_KEY=made-up claude --print Inner --allowedTools Bash </dev/null";
    let session =
        sandbox.client().run([turn::bash(nested), turn::bash("./show.sh 1"), turn::text("Inner answer")]);
    assert_kept(&sandbox, &session);
    assert!(
        session.sent(&format!("key is {HIDDEN}")) && session.results()[0].text.contains("Inner answer"),
        "{session}"
    );
}

#[test]
#[ignore = "needs the client"]
fn a_slash_commands_inline_shell_is_filtered() {
    let sandbox = registered();
    sandbox.write(".claude/commands/show.md", "---\nallowed-tools: Bash\n---\nIt says: !`./show.sh`\n");
    let session = sandbox.client().prompt("/show").run([]);
    assert_kept(&sandbox, &session);
    assert!(session.sent(&format!("key is {HIDDEN}")), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn a_later_change_of_an_edited_or_searched_file_is_not_sent() {
    let sandbox = registered();
    let restyle = |file: &str| turn::bash(&format!("sed -i 's/=/ =/' {file}"));
    for file in ["edited.py", "searched.py", "printed.py"] {
        sandbox.write(file, format!("a=1\nKEY='{}'\nb=2\n", secret()));
    }
    let session = sandbox.client().run([
        turn::edit("edited.py", "a=1", "a=2"),
        turn::bash("grep a= searched.py"),
        turn::bash("cat printed.py"),
        restyle("*.py"),
        turn::write("edited.py", "a=3\n"),
    ]);
    assert_kept(&sandbox, &session);
    assert_eq!(session.results()[1].text, "a=1");
    assert!(sandbox.read("edited.py").starts_with("a =2\nKEY ="), "{session}");
    assert_kept(&sandbox, &sandbox.client().resume(&session).run([restyle("edited.py")]));
    assert!(sandbox.path("edited.py").metadata().unwrap().modified().unwrap().elapsed().is_ok());
}

#[test]
#[ignore = "needs the client"]
fn a_placeholder_from_the_filter_is_not_saved() {
    let sandbox = registered();
    let session =
        sandbox.client().run([turn::bash("./show.sh 1"), turn::write("key.ts", &format!("'{HIDDEN}'"))]);
    assert!(!sandbox.path("key.ts").exists(), "{session}");
}
