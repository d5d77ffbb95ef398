//! Whose change it is, and that a revert takes back no other.

use expect_test::expect;
use hookset_testkit::{Payload, json, payload};

use crate::world::{World, fresh, unforeseen};

#[test]
fn what_the_user_changed_before_between_and_afterwards_stays() {
    let world = World::new("echo 1 >a; echo 1 >b; echo 1 >c; echo 1 >d");
    world.tell(payload::session_start("startup"));
    world.sh("echo before >a");
    world.hidden("echo agent >a; echo agent >b; mkdir new; echo agent >new/one");
    world.sh("echo between >c");
    world.hidden("echo agent >c; rm d");
    world.sh("echo afterwards >b; echo mine >new/two");
    expect![[r#"
        exit 1
        --- stdout
        Step 1: Bash ./task.sh
        Step 2: Bash ./task.sh
          change back  a
          change back  c
          bring back   d
          remove       new/one
          leave        b: it has changed since (--force replaces it)
          leave        new/: there is something else in it
        Done but for 2 paths. To take this back, run `hook-undo revert 3`.
    "#]]
    .assert_eq(&world.command("revert --turn --yes").output().snapshot());
    assert_eq!(world.sh("cat a b c d new/*"), "before\nafterwards\nbetween\n1\nmine\n");

    world.undo("revert 1 --force --yes");
    assert_eq!(world.read("b"), "1\n");
    world.undo("revert 4 --yes");
    assert_eq!(world.read("b"), "afterwards\n");
}

#[test]
fn a_file_goes_back_no_further_than_the_users_edit() {
    let world = World::new("echo 1 >a");
    world.bash("echo 2 >>a");
    world.sh("echo user >>a");
    world.bash("echo 3 >>a");
    assert_eq!(world.command("revert --turn --yes").output().code, 1);
    assert_eq!(world.read("a"), "1\n2\nuser\n");
}

#[test]
fn a_refused_call_owns_nothing() {
    let world = World::new("mkdir data; echo 1 >data/a; echo 1 >b");
    world.tell(fresh(payload::bash("rm -rf data")));
    world.tell(unforeseen());
    world.sh("echo user >b");
    world.hidden("rm -r data");
    world.tell(unforeseen());
    world.tell(payload::stop());
    world.sh("echo user >c");
    assert_eq!(world.steps().len(), 1);
    world.undo("revert --turn --yes");
    assert_eq!(world.sh("cat data/a b c"), "1\nuser\nuser\n");
}

#[test]
fn a_call_that_never_ends_is_still_a_step() {
    for last in [None, Some(payload::prompt("Stop that!")), Some(payload::session_end())] {
        let world = World::new("echo work >a");
        world.tell(unforeseen());
        world.sh("rm a");
        last.map(|event| world.tell(event));
        assert_eq!(world.steps()[0]["by"], "unfinished");
        world.undo("revert --yes");
        assert_eq!(world.read("a"), "work\n");
    }
}

#[test]
fn calls_that_overlap_are_one_step_each() {
    let world = World::new("echo 1 >a; echo 1 >b; echo 1 >c");
    let long = unforeseen();
    world.tell(long.clone());
    world.sh("rm a");
    world.bash("echo 2 >b");
    world.hidden("true");
    world.sh("rm c");
    world.tell(long.succeeded(""));
    let steps = world.steps();
    assert_eq!(
        (steps.len(), &steps[0]["changed"], &steps[1]["deleted"]),
        (2, &json!(["b"]), &json!(["a", "c"]))
    );
}

fn in_background(world: &World) -> (Payload, String) {
    let call = unforeseen();
    world.tell(call.clone());
    world.tell(call.clone().responded(json!({"stdout": "", "backgroundTaskId": "b1"})));
    let id = call.to_json(world, world.project())["tool_use_id"].as_str().unwrap().to_owned();
    (payload::prompt(&format!("<task-notification><tool-use-id>{id}</tool-use-id></task-notification>")), id)
}

#[test]
fn a_background_command_owns_what_changes_until_it_ends() {
    let world = World::new("echo work >a; echo 1 >b; echo 1 >c");
    let (ended, id) = in_background(&world);
    world.bash("echo 2 >b");
    world.sh("rm a");
    assert!(world.tell(ended).context().unwrap().contains("step 2 deleted a"));
    world.sh("echo user >c");
    let steps = world.steps();
    assert_eq!(
        (steps.len(), &steps[1]["tool_use_id"], &steps[1]["turn"]),
        (2, &json!(id), &steps[0]["turn"])
    );
    world.undo("revert --yes");
    assert_eq!(world.sh("cat a b c"), "work\n2\nuser\n");
}

#[test]
fn a_loss_that_is_found_at_a_stop_does_not_make_the_agent_go_on() {
    let world = World::new("echo work >a");
    _ = in_background(&world);
    world.sh("rm a");
    let stop = world.tell(payload::stop());
    assert!(stop.message().is_some() && stop.context().is_none(), "{stop}");
    assert_eq!(world.tell(payload::prompt("Next.")).context(), stop.message());
}

#[test]
fn a_process_that_a_command_leaves_behind_counts_as_background() {
    let world = World::new("echo work >a; echo work >b");
    world.call(payload::bash("curl 'http://localhost/?a&b' 2>&1 && make"), "true");
    world.sh("rm b");
    assert!(world.steps().is_empty());
    world.call(payload::bash("nohup ./task.sh >/dev/null 2>&1 &"), "true");
    world.sh("rm a");
    world.undo("revert --yes");
    assert_eq!(world.sh("ls"), "a\n");
    world.undo("restore b");
    assert_eq!(world.read("b"), "work\n");
}

#[test]
fn only_a_users_prompt_begins_a_turn() {
    let world = World::new("");
    world.tell(payload::prompt("One."));
    world.bash("touch a");
    world.tell(payload::prompt("Two."));
    world.bash("touch b");
    world.tell(payload::prompt("<task-notification>…").with("prompt_id", "p2"));
    world.call(payload::bash("touch c").with("prompt_id", "p2"), "touch c");
    world.tell(payload::prompt("Take that back."));
    world.undo("revert --turn --yes");
    assert_eq!(world.sh("ls"), "a\n");
}

#[test]
fn the_agent_can_revert_through_its_shell() {
    let world = World::new("echo work >a; echo 1 >b");
    world.install("hook-undo");
    for command in ["hook-undo revert --yes", "hook-undo revert --yes && make -v >/dev/null || true"] {
        world.hidden("rm a");
        world.tell(unforeseen());
        world.sh("echo user >>b");
        assert!(world.bash(command).silent());
        assert_eq!(world.read("a"), "work\n");
        world.tell(payload::stop());
    }
    let by: Vec<_> = world.steps().iter().map(|step| step["by"].clone()).collect();
    assert_eq!(by, ["call", "undo", "call", "undo"]);
}

#[test]
fn a_formatters_change_goes_with_the_edit() {
    let world = World::new("echo first >a.txt");
    world.options(json!({"format": {"commands": {"*.txt": "sed -i.bak s/ugly/neat/"}}}));
    for text in ["ugly 1", "ugly 2"] {
        let write = payload::write("a.txt", text);
        world.call(write.clone(), &format!("echo {text} >a.txt"));
        let formatted = world.run("hook-format").send(write.succeeded("first"));
        assert!(world.read("a.txt").starts_with("neat"), "{formatted}");
    }
    world.undo("revert --turn --yes");
    assert_eq!(world.read("a.txt"), "first\n");
}

#[test]
fn the_log_is_not_taken_back() {
    let world = World::new("echo work >a");
    let call = unforeseen();
    world.tell(call.clone());
    world.sh("rm a");
    world.run("hook-log").send(call.clone().succeeded(""));
    world.tell(call.succeeded(""));
    world.undo("revert --yes");
    assert_eq!(world.read(".claude/logs/agent-actions.jsonl").lines().count(), 1);
}

#[test]
fn nothing_is_written_through_a_symlink_that_has_replaced_a_folder() {
    let world = World::new("mkdir -p a/b ../elsewhere/b; echo work >a/b/c");
    world.hidden("rm a/b/c");
    world.sh("rm -r a; ln -s ../elsewhere a");
    let outcome = world.command("revert --yes --force").output();
    assert!(outcome.code == 1 && outcome.stdout.contains("link has taken the place"), "{outcome}");
    assert!(world.files("~/elsewhere").is_empty());
}

#[test]
fn a_file_that_was_moved_in_from_elsewhere_is_not_removed() {
    let world = World::new("echo only >../thesis; echo work >a; sleep 0.05");
    if world.path("a").metadata().unwrap().created().is_err() {
        return;
    }
    world.hidden("mv ../thesis .; mv a b; echo more >>b");
    assert!(world.command("revert b --yes").output().stdout.contains("it belongs with a"));
    assert!(world.command("revert --yes").output().stdout.contains("moved in"));
    assert_eq!(world.sh("ls"), "a\nthesis\n");
}

#[test]
fn a_database_and_its_log_go_back_together_or_not_at_all() {
    let world = World::new("printf 'SQLite format 3\\0one' >app.db; echo log-one >app.db-wal");
    let before = world.tree();
    world.hidden("printf 'SQLite format 3\\0two' >app.db");
    world.sh("echo log-two >app.db-wal");
    let changed = world.tree();
    let outcome = world.command("revert --yes").output();
    assert_eq!((outcome.code, world.tree()), (1, changed), "{outcome}");
    world.undo("revert --yes --force");
    assert_eq!(world.tree(), before);

    world.call(payload::bash("rm app.db"), "rm app.db app.db-wal");
    world.undo("restore app.db");
    assert_eq!(world.tree(), before);
}
