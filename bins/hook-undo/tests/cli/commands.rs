//! The commands, as people see them.

use std::os::unix::fs::PermissionsExt;

use expect_test::expect;
use hookset_testkit::{Terminal, json, payload, token};

use crate::world::{STORE, World, tree};

fn worked_in() -> World {
    let world = World::repository();
    world.call(payload::edit("src/app.py", "1", "2"), "sed -i.bak s/1/2/ src/app.py; rm src/app.py.bak");
    world.hidden("rm -r data; echo new >out.txt; chmod 600 notes.md");
    world
}

#[test]
fn list_has_a_line_for_each_step() {
    let world = worked_in();
    world.undo("revert --yes");
    let without_time = |line: &str| format!("{}{}\n", &line[2..5], &line[19..]);
    expect![[r#"
        1  11111111  Edit src/app.py  →  changed src/app.py
        2  11111111  Bash ./task.sh (taken back)  →  made out.txt; changed notes.md; deleted data/
        3            hook-undo revert 2  →  made data/; changed notes.md; deleted out.txt
    "#]]
    .assert_eq(&world.undo("list").lines().map(without_time).collect::<String>());
    let step = &world.steps()[1];
    assert_eq!((&step["step"], &step["deleted"]), (&json!(2), &json!(["data/", "data/results.csv"])));
}

#[test]
fn diff_shows_a_step_or_some_of_its_paths() {
    let world = worked_in();
    expect![[r#"
        Step 2: Bash ./task.sh
        deleted data/
        deleted data/results.csv
        @@ -1 +0,0 @@
        -1,2,3
        changed notes.md (mode 644 to 600)
        made out.txt
        @@ -0,0 +1 @@
        +new
        Step 1: Edit src/app.py
        changed src/app.py
        @@ -1,2 +1,2 @@
        -print(1)
        +print(2)
         unsaved work
    "#]]
    .assert_eq(&(world.undo("diff") + &world.undo("diff 1 src")));
    assert_eq!(world.undo("diff src/app.py"), world.undo("diff 1"));
}

#[test]
#[ignore = "needs tmux"]
fn on_a_terminal_diff_is_coloured_and_revert_asks() {
    let world = worked_in();
    world.install("hook-undo");
    let both = world.program("sh").args(["-c", "hook-undo diff 1; hook-undo revert; read end"]);
    let terminal = Terminal::start(&world, both, 100);
    terminal.on("Go ahead?", &["y", "Enter"]).on("Done.", &[]);
    assert!(terminal.ask(&["capture-pane", "-p", "-e"]).contains("\x1b[32m+print(2)"));
    assert!(world.path("data").exists());
}

#[test]
fn no_command_shows_a_secret() {
    let (world, value, key) = (World::new(""), token::random(1, 24), token::github());
    world.write(".env", format!("PORT=4321\nAPI_KEY={value}\n"));
    world.bash(&format!("echo 'use {value} or {key}' >a.txt"));
    world.hidden("mv .env old-settings");
    world.hidden("rm old-settings");
    for command in ["list", "list --json", "diff 1", "diff 2", "diff 3", "revert --turn --dry-run"] {
        let shown = world.undo(command);
        assert!(![&value, &key, "4321"].iter().any(|secret| shown.contains(secret)), "{shown}");
    }
}

#[test]
fn revert_shows_its_plan_and_asks() {
    let world = worked_in();
    let before = world.tree();
    expect![[r#"
        exit 1
        --- stdout
        Step 2: Bash ./task.sh
          bring back   data/
          bring back   data/results.csv
          change back  notes.md
          remove       out.txt
        Go ahead? [y/N] 
        Nothing was changed. To go ahead without a question, add --yes.
    "#]]
    .assert_eq(&world.command("revert").output().snapshot());
    assert_eq!(world.command("revert").stdin("n\n").output().code, 1);
    world.undo("revert --dry-run --yes");
    assert_eq!(world.tree(), before);
    assert_eq!(world.command("revert").stdin("y\n").output().code, 0);
    assert!(world.path("data").exists());
}

#[test]
fn revert_goes_back_step_by_step_and_can_be_taken_back() {
    let world = World::new("echo 0 >a");
    world.bash("echo 1 >a");
    world.bash("echo 2 >a");
    for (command, contents) in [("revert", "1\n"), ("revert", "0\n"), ("revert 4", "1\n"), ("revert", "0\n")]
    {
        world.undo(&format!("{command} --yes"));
        assert_eq!(world.read("a"), contents);
    }
    assert!(world.command("revert --yes").output().failed());
}

#[test]
fn revert_takes_only_the_paths_that_are_named() {
    let world = World::new("mkdir -m 700 d; echo 1 >d/a; echo 2 >d/b");
    world.hidden("rm -r d");
    world.hidden("touch later");
    world.undo("revert d/a --yes");
    assert_eq!(world.sh("ls d; ls -ld d | cut -c1-10"), "a\ndrwx------\n");
}

#[test]
fn restore_brings_back_a_file_or_a_folder() {
    let world = World::new("mkdir d; echo 1 >d/a; echo 1 >d/b; echo 1 >d/c");
    let first = tree(&world.path("d"));
    world.hidden("echo 2 >d/a");
    world.hidden("echo 3 >d/a; rm d/b; touch d/new");
    world.sh("echo user >d/c");

    world.undo("restore d --before 1 --to copy");
    assert_eq!(tree(&world.path("copy")), first);
    assert!(world.command("restore d --to copy").output().failed());
    world.undo("restore d");
    assert_eq!(world.sh("cat d/a d/b d/c d/new"), "2\n1\nuser\n");
    world.undo("restore d/a --before 1");
    assert_eq!(world.read("d/a"), "1\n");
    world.undo("restore d/a --before 2 --to ../a");
    assert_eq!(world.read("~/a"), "2\n");
}

#[test]
fn mistakes_are_named() {
    let world = worked_in();
    let said = ["revert 9", "revert 1 notes.md", "restore nothing", "restore out.txt --before 2", "diff 1 2"];
    expect![[r#"
        exit 1
        --- stderr
        hook-undo: there is no step 9 (see `hook-undo list`)
        exit 1
        --- stderr
        hook-undo: [PROJECT]/notes.md is not among what would be taken back (see `hook-undo list`)
        exit 1
        --- stderr
        hook-undo: there is no earlier state of nothing
        exit 1
        --- stderr
        hook-undo: out.txt was not there at that time
        exit 1
        --- stderr
        hook-undo: diff shows one step at a time
    "#]]
    .assert_eq(&said.map(|line| world.command(line).output().snapshot()).concat());
}

#[test]
fn status_tells_what_is_covered() {
    let world = World::new("mkdir node_modules videos; echo 1 >a; echo skipped >videos/b");
    world.options(json!({"undo": {"skip": ["videos/"]}}));
    world.hidden("true");
    let status = world.undo("status");
    expect![[r#"
        Steps     0, kept for 7 days
        Covered   2 files
        Left out  node_modules/ (build output)
        Left out  videos/ (skipped)
    "#]]
    .assert_eq(&status[status.find("Steps").unwrap()..]);
    world.bash("rm videos/b");
    assert!(!world.store_has("skipped"));
}

#[test]
fn forget_drops_every_copy() {
    let world = World::new("mkdir d; echo first-draft >d/a; echo other >b");
    world.bash("echo second-draft >d/a");
    world.hidden("mv d/a c; rm b");
    world.hidden("rm c");
    world.undo("forget d");
    assert!(!world.store_has("-draft"));
    world.undo("revert --yes");
    assert_eq!(world.sh("ls . d"), ".:\nb\nd\n\nd:\n");
}

#[test]
fn only_the_user_can_read_the_store_and_the_project_gets_nothing() {
    let world = World::repository();
    world.sh("head -c 400000 /dev/urandom >large");
    let before = tree(world.project());
    world.tell(payload::session_start("startup"));
    assert_eq!(tree(world.project()), before);
    world.hidden("rm large");
    for path in tree(&world.path(STORE)).into_keys().map(|path| world.path(STORE).join(path)) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
    assert!(world.path(STORE).join("v1").is_dir() && world.store_has("hookset-history 1\n"));
}

#[test]
fn diff_does_not_show_the_copy_of_a_secret_file_that_never_changed() {
    let world = World::new(
        "echo 'machine h login u password one' >.netrc; echo 'machine h login u password two' >~/.netrc",
    );
    world.hidden("cp .netrc a");
    world.bash("cp ~/.netrc b");
    for step in ["diff 1", "diff 2"] {
        let shown = world.undo(step);
        assert!(shown.contains("a secret file") && !shown.contains("machine"), "{shown}");
    }
}
