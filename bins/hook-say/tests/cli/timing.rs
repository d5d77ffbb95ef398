use hookset_testkit::{Sandbox, at_once, eventually, json, payload, turn};

use crate::{HOOK, heard, notice, send, with_voice};

fn release(sandbox: &Sandbox) {
    std::fs::remove_file(sandbox.path("~/hold")).unwrap();
}

fn await_waiters(sandbox: &Sandbox, count: usize) {
    let files = sandbox.files("~/.local/state");
    let queue = files.iter().find(|file| file.to_string_lossy().contains("say-queue")).unwrap();
    eventually("the queue has that length", || sandbox.read(queue).matches("process").count() == count);
}

#[test]
fn it_returns_while_it_speaks_and_keeps_the_order() {
    let sandbox = with_voice();
    sandbox.write("~/hold", "");
    send(&sandbox, &[], notice("one"));
    assert_eq!(heard(&sandbox, 1), ["one"]);
    for (count, text) in (1..).zip(["two", "three", "four"]) {
        send(&sandbox, &["--stale-after", "600"], notice(text).session(text));
        await_waiters(&sandbox, count);
    }
    release(&sandbox);
    assert_eq!(heard(&sandbox, 3), ["two", "three", "four"]);
}

#[test]
fn it_never_talks_over_itself() {
    let sandbox = with_voice();
    at_once((0..16).map(|_| sandbox.run(HOOK).args(["--stale-after", "600"]).payload(payload::bash("ls"))));
    assert_eq!(heard(&sandbox, 16), ["Using Bash"; 16]);
}

#[test]
fn what_has_waited_too_long_is_dropped() {
    let sandbox = with_voice();
    sandbox.write("~/hold", "");
    send(&sandbox, &[], notice("first"));
    heard(&sandbox, 1);
    send(&sandbox, &["--stale-after", "2"], notice("stale"));
    await_waiters(&sandbox, 1);
    await_waiters(&sandbox, 0);
    release(&sandbox);
    send(&sandbox, &[], notice("fresh"));
    assert_eq!(heard(&sandbox, 1), ["fresh"]);
}

#[test]
fn beside_hook_notify_it_is_silent_on_a_blocked_stop_and_tells_of_failure() {
    let mut sandbox = with_voice();
    sandbox.set_env("SSH_TTY", "/dev/pts/1");
    sandbox.options(json!({"tests": {"command": "sleep 0.2; false", "max_blocks": 2}}));
    sandbox.run("hook-tests").send(payload::session_start("startup"));
    sandbox.write("app.py", "");
    let stop = || {
        at_once([HOOK, "hook-notify", "hook-tests"].map(|hook| sandbox.run(hook).payload(payload::stop())))
    };
    let notified = [stop(), stop(), stop()].map(|outcomes| outcomes[1].stdout.contains("failed"));
    assert_eq!(notified, [false, false, true]);
    assert_eq!(heard(&sandbox, 1), ["Task failed: tests are still red"]);
}

#[test]
#[ignore = "needs the client"]
fn speech_outlasts_a_headless_client() {
    let sandbox = with_voice();
    sandbox.script(
        sandbox.bin().join("voice"),
        "while [ -e ~/hold ]; do sleep 0.05; done; echo \"$1\" >>~/heard",
    );
    sandbox.write("~/hold", "");
    sandbox.options(json!({"tests": {"command": "test ! -e red"}}));
    sandbox.register(HOOK).register("hook-tests");
    sandbox.client().run([turn::write("red", ""), turn::text("Done."), turn::bash("rm red")]);
    release(&sandbox);
    assert_eq!(heard(&sandbox, 1), ["Task completed"]);
}
