//! What is worth a word, and what is not.

use expect_test::expect;
use hookset_testkit::payload;

use crate::world::World;

#[test]
fn a_loss_is_told_to_the_user_and_the_agent_in_one_line() {
    let world = World::repository();
    let outcome = world.hidden("rm -r data src/util.py; echo 'Nothing here.' >notes.md");
    assert_eq!(outcome.message(), outcome.context());
    expect!["hook-undo: step 1 deleted data/, and replaced notes.md, which git cannot give back. To undo that, run `hook-undo revert 1`."].assert_eq(&outcome.message().unwrap());
    assert!(world.hidden("git reset -q --hard; rm src/app.py").message().is_some());
}

#[test]
fn a_reset_that_drops_uncommitted_work_is_told() {
    let world = World::repository();
    world.sh("seq 100 >>src/app.py");
    assert!(world.hidden("git reset -q --hard").message().unwrap().contains("src/app.py"));
    let world = World::repository();
    world.sh("seq 100 >src/util.py; git commit -qam Long; echo mine >>src/util.py");
    assert!(world.hidden("git reset -q --hard").message().unwrap().contains("src/util.py"));
}

#[test]
fn tracked_work_in_a_folder_with_the_name_of_output_is_told() {
    let world = World::repository();
    world.sh(
        "mkdir build; echo a >build/rules.py; git add build; git commit -qm Rules; echo b >>build/rules.py",
    );
    assert!(world.hidden("rm -r build").message().unwrap().contains("deleted build/"));
}

#[test]
fn ordinary_work_is_not() {
    let world = World::repository();
    world.sh("git gc -q; echo old >run.log; echo 'debug = true' >app.ini");
    for command in [
        "sed -i.bak s/true/false/ app.ini",
        "echo more >>notes.md",
        "mv notes.md ideas.md",
        "mv data results",
        "echo rewritten >src/util.py",
        "rm .gitignore",
        "echo scratch >try.txt",
        "mv try.txt again.txt",
        "echo different >again.txt",
        "rm again.txt",
        "rm run.log",
        "git init -q scratch && cd scratch && git commit -q --allow-empty -m One",
        "rm -rf scratch",
    ] {
        let outcome = world.bash(command);
        assert!(outcome.silent(), "{command}: {outcome}");
    }
    assert!(world.call(payload::edit("ideas.md", "all", "new"), "echo new >ideas.md").silent());
}

#[test]
fn what_an_earlier_turn_made_is_the_users() {
    let world = World::new("echo mine >b");
    world.bash("echo work >a; echo more >>b");
    assert!(world.bash("rm b").message().is_some());
    world.tell(payload::prompt("Tidy up."));
    assert!(world.bash("rm a").message().is_some());
}

#[test]
fn a_name_cannot_break_the_line() {
    let world = World::new("");
    world.write("a\n\x1b[2Jb", "work");
    let message = world.hidden("rm a*").message().unwrap();
    assert!(!message.contains(['\n', '\x1b']) && !world.undo("list").contains('\x1b'), "{message}");
}
