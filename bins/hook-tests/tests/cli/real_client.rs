use hookset_testkit::{Layer, Sandbox, eventually, json, turn};

use crate::{HOOK, project, ran};

fn registered() -> Sandbox {
    let sandbox = project();
    sandbox.register(HOOK);
    sandbox
}

#[test]
#[ignore = "needs the client"]
fn the_model_is_sent_the_failure_and_may_stop_once_it_is_fixed() {
    let sandbox = registered();
    let breaks = turn::bash("echo total is $((6 * 7)) >red; mkdir sub; cd sub");
    let session =
        sandbox.client().run([breaks, turn::text("Done."), turn::bash("rm ../red"), turn::text("Fixed.")]);
    assert!(session.sent("total is 42"), "{session}");
    assert_eq!(session.fired("Stop").iter().map(|hook| hook.code).collect::<Vec<_>>(), [2, 0]);
    assert_eq!(ran(&sandbox).len(), 2);

    sandbox.client().resume(&session).run([turn::text("Only an answer.")]);
    assert!(ran(&sandbox).is_empty());
}

#[test]
#[ignore = "needs the client"]
fn the_user_is_told_when_it_gives_up() {
    let session = registered().client().run([turn::write("red", "")]);
    assert_eq!(session.fired("Stop").iter().map(|hook| hook.code).collect::<Vec<_>>(), [2, 2, 2, 0]);
    assert!(session.shown("still red after 3 blocked stops"), "{session}");
}

#[test]
#[ignore = "needs the client"]
fn a_background_subagent_s_change_is_tested_when_it_is_done() {
    let sandbox = registered();
    let stopped = sandbox.path("~/stopped");
    sandbox.hook("Stop", "", json!({"type": "command", "command": "touch ~/stopped"}));
    let late = turn::computed(move |_| {
        eventually("the main agent stops", || stopped.exists());
        turn::write("app.py", "two")
    });
    let session =
        sandbox.client().run([turn::background_agent("Change app.", [late]), turn::text("Waiting.")]);
    assert_eq!(ran(&sandbox).len(), 1, "{session}");
}

#[test]
#[ignore = "needs the client"]
fn the_client_s_own_timeout_ends_the_suite() {
    let sandbox = Sandbox::new();
    sandbox.install(HOOK);
    let args = ["--command", "(setsid sh -c 'echo $$ >~/pid; exec sleep 600' &); sleep 600"];
    let entry = json!({"type": "command", "command": HOOK, "args": args, "timeout": 4});
    sandbox.settings(Layer::Project, json!({"hooks": {"Stop": [{"hooks": [entry]}]}}));
    sandbox.client().run([]);
    crate::processes::assert_ended(&sandbox, &[sandbox.read("~/pid").trim().into()]);
}
