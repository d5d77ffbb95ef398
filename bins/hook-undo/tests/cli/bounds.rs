//! Age, size and free space.

use hookset_testkit::{json, payload};

use crate::world::{HOOK, World, unforeseen};

#[test]
fn old_steps_go_and_present_files_stay_covered() {
    let world = World::new("echo first-draft >a");
    world.bash("echo second-draft >a");
    assert_eq!(world.undo("prune"), "Dropped 0 steps and 0 copies.\n");
    assert_eq!(world.undo("prune --days 0"), "Dropped 1 step and 1 copy.\n");
    assert!(!world.store_has("first-draft"));
    world.hidden("rm a");
    assert_eq!(world.steps()[0]["step"], 2);
    world.undo("revert --yes");
    assert_eq!(world.read("a"), "second-draft\n");
}

#[test]
fn the_store_stays_within_its_size_by_dropping_the_oldest_steps() {
    let world = World::new("head -c 500000 /dev/urandom >a");
    world.options(json!({"undo": {"max_bytes": 5_000_000}}));
    let mut before = world.tree();
    for _ in 0..25 {
        before = world.tree();
        world.hidden("head -c 500000 /dev/urandom >a");
        assert!(world.stored_bytes() <= 5_000_000);
    }
    assert!((3..10).contains(&world.steps().len()));
    world.undo("revert --yes");
    assert_eq!(world.tree(), before);
}

#[test]
fn the_size_holds_across_projects_but_one_projects_options_empty_no_other() {
    let mut world = World::new("");
    world.write("~/.claude/hookset.json", r#"{"undo": {"max_bytes": 8000000}}"#);
    for project in ["one", "two", "three"] {
        world.0.set_env("CLAUDE_PROJECT_DIR", world.mkdir(format!("~/{project}")));
        for _ in 0..20 {
            world.hidden(&format!("head -c 300000 /dev/urandom >~/{project}/a"));
            assert!(world.stored_bytes() <= 8_000_000);
        }
        assert!(world.steps().len() > 1 && !world.undo("status").contains("not covered"), "{project}");
    }
    world.undo("prune --days 0 --max-bytes 1");
    world.0.set_env("CLAUDE_PROJECT_DIR", world.path("~/two"));
    assert!(world.steps().len() > 1);
}

#[test]
fn a_file_too_large_to_copy_survives_a_delete_and_is_never_restored_changed() {
    let world = World::new("head -c 9000000 /dev/urandom >big");
    world.options(json!({"undo": {"max_bytes": 20_000_000}}));
    let before = world.tree();
    assert!(world.tell(unforeseen()).message().unwrap().contains("big is not copied"));
    assert!(world.hidden("true").silent() && world.undo("status").contains("big is not copied"));
    world.hidden("rm big");
    world.undo("revert --yes");
    assert_eq!(world.tree(), before);

    world.hidden("printf xy | dd of=big bs=1 seek=50001 conv=notrunc 2>&1");
    let changed = world.tree();
    let outcome = world.command("revert --yes --force").output();
    assert!(outcome.code == 1 && outcome.stdout.contains("missing or damaged"), "{outcome}");
    assert_eq!(world.tree(), changed);
}

#[test]
fn the_disk_keeps_its_free_space_and_the_user_is_told_once() {
    let world = World::new("echo precious >a; echo 1 >b");
    world.options(json!({"undo": {"keep_free": u64::MAX}}));
    assert!(world.tell(payload::session_start("startup")).silent());
    assert!(world.tell(unforeseen()).message().unwrap().contains("no room"));
    assert!(world.tell(unforeseen()).silent() && !world.store_has("precious"));
    assert!(world.hidden("mv a c; rm b").message().unwrap().contains("no copy of 1 file"));
    assert_eq!(world.command("revert --yes").output().code, 1);
    assert_eq!(world.read("c"), "precious\n");
}

#[test]
fn the_home_folder_is_never_walked() {
    let mut world = World::new("echo private >../diary; echo named >../a");
    world.0.set_env("CLAUDE_PROJECT_DIR", world.home());
    world.tell(payload::session_start("startup"));
    assert!(world.tell(unforeseen()).message().unwrap().contains("home folder is never walked"));
    for command in ["rm -rf ~", "cp -r x/. ~", "python3 a.py ~ /", "cd ~ && make"] {
        world.run(HOOK).send(payload::bash(command));
    }
    world.bash("rm ~/a");
    world.undo("revert --yes");
    assert!(world.read("~/a") == "named\n" && !world.store_has("private"));
}
