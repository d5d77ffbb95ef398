use expect_test::expect;
use hookset_testkit::{Payload, Sandbox, payload, token};

use crate::{HOOK, remote, shown};

fn answer(text: &str) -> Payload {
    payload::stop().with("last_assistant_message", text)
}

#[test]
fn it_says_where_and_what_happened() {
    let sandbox = remote();
    let events = [
        answer("I changed\nthe greeting."),
        answer(" "),
        answer(&"long ".repeat(50)),
        payload::stop().background("shell"),
        payload::event("StopFailure").with("error", "rate_limit"),
        payload::event("StopFailure").with("last_assistant_message", "API Error: 500"),
        payload::notification("permission_prompt", "Claude needs your permission to use Bash").agent("a1"),
        payload::notification("idle_prompt", "").session("other"),
    ];
    let notices = events.map(|event| shown(&sandbox.run(HOOK).send(event)) + "\n");
    expect![[r#"
        Claude Code finished: my café (main): I changed the greeting.
        Claude Code finished: my café (main): Finished.
        Claude Code finished: my café (main): long long long long long long long long long long long long long long long long long long long long long long long long…
        Claude Code finished: my café (main): Done.
        Claude Code failed: my café (main): rate limit
        Claude Code failed: my café (main): API Error: 500
        Claude Code is waiting for you: my café (main): Claude needs your permission to use Bash
        Claude Code is waiting for you: my café (main): Waiting for you.
    "#]].assert_eq(&notices.concat());
}

#[test]
fn one_turn_gives_one_notification() {
    let sandbox = remote();
    let idle = || payload::notification("idle_prompt", "Claude is waiting for your input");
    let permission = payload::notification("permission_prompt", "Allow?");
    let of = |prompt: &str, event: Payload| event.with("prompt_id", prompt);
    for (what, event, notifies) in [
        ("a question in the turn", of("1", permission.clone()), true),
        ("its end", of("1", payload::stop()), true),
        ("the reminder", of("1", idle()), false),
        ("another reminder", of("1", idle()), false),
        ("another session's", of("1", idle()).session("other"), true),
        ("a turn that had no stop", of("2", idle()), true),
        ("its second reminder", of("2", idle()), false),
        ("a failure", of("3", payload::event("StopFailure")), true),
        ("its reminder", of("3", idle()), false),
        ("agents at work", of("4", payload::stop().background("subagent")), false),
        ("idle meanwhile", of("4", idle()), false),
        ("an agent's question", of("4", permission), true),
        ("the real end", of("5", payload::stop()), true),
        ("a reminder that names no prompt", idle(), false),
        ("a later one", idle(), true),
    ] {
        let outcome = sandbox.run(HOOK).send(event);
        assert_eq!((outcome.code, !outcome.silent()), (0, notifies), "{what}: {outcome}");
    }
}

#[test]
fn subagents_and_mere_news_are_quiet() {
    let sandbox = remote();
    for event in [
        payload::stop().background("subagent"),
        payload::stop().background("workflow"),
        payload::stop().agent("a1"),
        payload::subagent_stop("a1"),
        payload::event("StopFailure").agent("a1"),
        payload::notification("auth_success", "Signed in"),
    ] {
        let outcome = sandbox.run(HOOK).send(event);
        assert!(outcome.silent(), "{outcome}");
    }
}

#[test]
fn the_place_is_named_in_a_worktree_on_a_detached_head_and_without_git() {
    let sandbox = remote();
    let worktree = sandbox.commit("Start").worktree("topic/one");
    let place = |folder| shown(&sandbox.run(HOOK).cwd(folder).send(payload::stop()));
    assert_eq!(place(worktree), "Claude Code finished: my café (topic/one): Done.");
    sandbox.git(&["checkout", "--quiet", "--detach"]);
    let commit = sandbox.git(&["rev-parse", "--short=7", "HEAD"]);
    assert_eq!(
        place(sandbox.mkdir("sub")),
        format!("Claude Code finished: my café (detached at {commit}): Done.")
    );

    let args = ["--via", "terminal", "--title", "Agent", "--message-chars", "0"];
    assert_eq!(
        shown(&Sandbox::new().run(HOOK).args(args).send(payload::stop())),
        "Agent finished: project: Finished."
    );
}

#[test]
fn text_cannot_end_the_sequence_or_start_another() {
    let outcome = remote().run(HOOK).args(["--title", "4;1"]).send(answer("a\x07\x1b]0;title\u{9c}\x1b\\b"));
    assert_eq!(shown(&outcome), "4,1 finished: my café (main): a ]0;title \\b");
}

#[test]
fn a_secret_is_hidden_before_the_text_is_cut() {
    let (sandbox, value) = (remote(), token::random(1, 30));
    sandbox.write(".env", format!("API_KEY={value}\n"));
    let outcome = sandbox.run(HOOK).args(["--message-chars", "30"]).send(answer(&format!("It is {value}")));
    assert!(shown(&outcome).ends_with("It is [redacted: API_KEY]"), "{outcome}");
}

#[test]
fn each_terminal_gets_its_own_kind() {
    let sandbox = remote();
    let reply =
        |terminal| sandbox.run(HOOK).env("TERM", terminal).arg("--no-bell").send(answer("a;b")).stdout;
    expect![[r#"
        {"terminalSequence":"\u001b]99;;Claude Code finished: my café (main): a;b\u0007"}
        {"terminalSequence":"\u001b]777;notify;Claude Code finished: my café (main);a,b\u0007"}
        {"terminalSequence":"\u001b]9;Claude Code finished: my café (main): a;b\u0007"}
    "#]]
    .assert_eq(&["xterm-kitty", "foot", "xterm-256color"].map(reply).concat());
}

#[test]
fn a_trial_says_which_way_it_goes() {
    expect![[r#"
        exit 0
        --- stdout
        Nothing was shown, since this is no terminal. In a session it goes to the terminal (this is an SSH session): Claude Code finished: my café (main)
    "#]].assert_eq(&remote().run(HOOK).arg("--try").output().snapshot());
}
