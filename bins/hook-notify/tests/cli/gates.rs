//! When a turn is really over, with hook-tests and hook-rules as gates.

use hookset_testkit::{Outcome, Payload, Running, Sandbox, at_once, eventually, json, payload, turn};

use crate::{HOOK, remote, shown};

const GATE: &str = "hook-tests";
const NO_VERDICT: &str = "Claude Code failed: my café (main): hook-tests could not finish its check";

/// The suite is red while there is a file called `red`, and stands still while there is `~/hold`.
fn gated() -> Sandbox {
    let sandbox = remote();
    let command = "touch ~/begun; while [ -e ~/hold ]; do sleep 0.05; done; test ! -e red";
    sandbox.options(json!({"tests": {"command": command}}));
    assert!(sandbox.run(GATE).send(payload::session_start("startup")).silent());
    sandbox
}

fn stop_both(sandbox: &Sandbox, stop: Payload) -> Outcome {
    at_once([HOOK, GATE].map(|hook| sandbox.run(hook).payload(stop.clone()))).remove(0)
}

fn hold_gate(sandbox: &Sandbox) -> Running {
    sandbox.write("~/hold", "");
    sandbox.write("app.py", "");
    let gate = sandbox.run(GATE).payload(payload::stop()).spawn();
    eventually("the suite runs", || sandbox.path("~/begun").exists());
    gate
}

#[test]
fn stops_with_the_same_payload_each_get_their_own_verdict() {
    let sandbox = gated();
    assert!(shown(&stop_both(&sandbox, payload::stop())).contains("finished"));
    let red = sandbox.write("red", "");
    for _ in 0..3 {
        assert!(stop_both(&sandbox, payload::stop()).silent());
    }
    let gave_up = stop_both(&sandbox, payload::stop());
    assert_eq!(shown(&gave_up), "Claude Code failed: my café (main): tests are still red");
    std::fs::remove_file(red).unwrap();
    assert!(shown(&stop_both(&sandbox, payload::stop())).contains("finished"));
}

#[test]
fn a_verdict_that_came_first_counts_even_from_a_gate_that_never_registered() {
    let sandbox = gated();
    sandbox.write("red", "");
    assert!(sandbox.run(GATE).send(payload::stop().session("other")).blocked());
    assert!(sandbox.run(HOOK).send(payload::stop().session("other")).silent());
}

#[test]
fn the_reminder_counts_after_a_stop_that_was_held_back() {
    let sandbox = gated();
    sandbox.write("red", "");
    assert!(stop_both(&sandbox, payload::stop()).silent());
    let idle = sandbox.run(HOOK).send(payload::notification("idle_prompt", ""));
    assert!(shown(&idle).contains("waiting"));
}

#[test]
fn it_waits_for_a_gate_at_work_but_not_past_its_bound() {
    let sandbox = gated();
    let _gate = hold_gate(&sandbox);
    let mut waiting = sandbox.run(HOOK).payload(payload::stop()).spawn();
    assert!(sandbox.run(HOOK).args(["--wait", "1"]).send(payload::stop()).silent());
    assert!(waiting.is_running());
    std::fs::remove_file(sandbox.path("~/hold")).unwrap();
    assert!(shown(&waiting.wait()).contains("finished"));
}

#[test]
fn a_gate_that_was_killed_or_removed_does_not_hold_it_back() {
    let sandbox = gated();
    let gate = hold_gate(&sandbox);
    let waiting = sandbox.run(HOOK).payload(payload::stop()).spawn();
    gate.kill();
    assert_eq!(shown(&waiting.wait()), NO_VERDICT);

    let later = payload::stop().with("prompt_id", "later");
    assert!(shown(&sandbox.run(HOOK).send(later.clone())).contains("finished"));
    assert!(
        shown(&sandbox.run(HOOK).args(["--wait", "0"]).send(later)).contains("finished"),
        "it is forgotten"
    );
}

#[test]
fn a_gate_that_fails_has_not_let_the_turn_finish() {
    let sandbox = gated();
    sandbox.options(json!({"tests": {"dir": "gone"}}));
    assert_eq!(shown(&stop_both(&sandbox, payload::stop())), NO_VERDICT);
}

#[test]
fn a_stop_rule_is_a_gate_even_if_it_was_written_during_the_session() {
    let sandbox = remote();
    assert!(sandbox.run("hook-rules").send(payload::session_start("startup")).silent());
    let rule = "rules: [{name: r, on: Stop, run: 'sleep 0.3; cat todo 2>/dev/null', deny: true}]";
    sandbox.write(".hooksmith/hooksmith.yaml", rule);
    assert!(sandbox.run("hook-rules").send(payload::prompt("Go on.")).silent());
    let stop = || at_once([HOOK, "hook-rules"].map(|hook| sandbox.run(hook).payload(payload::stop())));

    let todo = sandbox.write("todo", "Write the docs.");
    let held = stop();
    assert!(held[0].silent() && held[1].blocked(), "{}{}", held[0], held[1]);
    std::fs::remove_file(todo).unwrap();
    assert!(shown(&stop()[0]).contains("finished"));
}

#[test]
#[ignore = "needs the client"]
fn in_the_client_only_the_last_stop_is_announced() {
    let sandbox = gated();
    sandbox.register(GATE).register(HOOK);
    let session = sandbox.client().run([
        turn::write("red", ""),
        turn::text("Done."),
        turn::bash("rm red"),
        turn::text("Fixed."),
    ]);
    let notices: Vec<_> =
        session.fired("Stop").iter().filter(|hook| !hook.stdout.is_empty()).map(shown).collect();
    assert_eq!(notices, ["Claude Code finished: my café (main): Fixed."], "{session}");
}
