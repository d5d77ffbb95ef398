//! Repositories, branches and stashes.

use crate::world::{World, tree};

#[test]
fn a_deleted_or_replaced_repository_comes_back() {
    for command in
        ["rm -rf .git", "rm -rf .git; git init -q; git add .; git commit -qm Anew", "rm -rf .git/objects/*"]
    {
        let world = World::repository();
        world.sh("git branch build; git stash -q; git stash apply -q");
        let before = tree(world.project());
        assert!(world.hidden(command).message().unwrap().contains("deleted .git/,"), "{command}");
        world.undo("revert --yes");
        assert_eq!(tree(world.project()), before, "{command}");
        world.git(&["fsck", "--strict"]);
    }
}

#[test]
fn a_nested_repository_comes_back() {
    let world = World::repository();
    world.sh("git init -q inner; cd inner; echo work >a; git add a; git commit -qm One; git gc -q");
    let before = tree(&world.path("inner"));
    world.hidden("git clean -qffdx");
    assert_eq!(world.steps()[0]["deleted"].as_array().unwrap().len(), 6, "{}", world.undo("list --json"));
    world.undo("revert --yes");
    assert_eq!(tree(&world.path("inner")), before);
}

#[test]
fn a_repository_with_the_users_later_commit_stays_whole() {
    let world = World::new("echo work >a");
    world.hidden("git init -q");
    world.sh("git add a; git commit -qm Mine");
    assert_eq!(world.command("revert --yes").output().code, 1);
    assert_eq!(world.git(&["log", "--format=%s"]), "Mine");
    world.git(&["fsck"]);
}

#[test]
fn a_turn_that_starts_a_repository_anew_is_taken_back() {
    let world = World::repository();
    let before = tree(world.project());
    for command in ["rm -rf .git", "git init -q", "git add .", "git commit -qm Anew"] {
        world.bash(command);
    }
    world.undo("revert --turn --yes");
    assert_eq!(tree(world.project()), before);
}

#[test]
fn a_stash_comes_back_even_after_its_objects_are_pruned() {
    let world = World::repository();
    world.sh("git stash -q -m first; echo more >>src/util.py; git stash -q -m second");
    assert!(world.bash("git stash clear").message().unwrap().contains("the stash"));
    world.hidden("git reflog expire --expire=now --all; git gc -q --prune=now");
    world.undo("revert --yes");
    assert_eq!(world.git(&["stash", "list", "--format=%gs"]), "On main: second\nOn main: first");
    world.git(&["stash", "apply", "stash@{1}"]);
    assert!(world.read("src/app.py").contains("unsaved work"));

    world.bash("git stash drop -q 1");
    world.undo("revert --yes");
    assert_eq!(world.git(&["stash", "list"]).lines().count(), 2);
}

#[test]
fn a_branch_comes_back_and_other_refs_and_the_index_stay() {
    for packing in ["true", "git pack-refs --all"] {
        let world = World::repository();
        world.sh(&format!("git switch -qc fix/one; git commit -qam Fix; git switch -q main; {packing}"));
        let tip = world.git(&["rev-parse", "fix/one"]);
        let lost =
            world.hidden("git branch -D fix/one; git commit -q --allow-empty -m Later; git add notes.md");
        assert!(lost.message().unwrap().contains("deleted the branch fix/one,"), "{lost}");
        world.undo("revert --yes");
        assert_eq!(world.git(&["rev-parse", "fix/one"]), tip);
        assert_eq!(world.git(&["log", "-1", "--format=%s"]), "Later");
        assert_eq!(world.git(&["status", "--short"]), "A  notes.md");
    }
}

#[test]
fn gits_everyday_work_is_no_step_and_no_loss() {
    let world = World::repository();
    for command in ["git add .", "git commit -qm More", "git branch merged", "git gc -q"] {
        assert!(world.bash(command).silent(), "{command}");
    }
    assert!(world.steps().is_empty());
    world.sh("echo mine >>notes.md");
    for command in ["git stash -q", "git stash pop -q", "git branch -d merged", "git rm -q src/util.py"] {
        assert!(world.bash(command).silent(), "{command}");
    }
}

#[test]
fn a_linked_worktree_is_covered_with_the_refs_that_it_shares() {
    let mut world = World::repository();
    let (main, linked) = (world.project().to_owned(), world.worktree("side"));
    world.sh("git stash -q; echo work >~/worktrees/side/a");
    world.0.set_env("CLAUDE_PROJECT_DIR", &linked);
    world.hidden("cd ~/worktrees/side; rm a; git stash drop -q");
    assert!(world.command("list --json").env("CLAUDE_PROJECT_DIR", main).output().silent());
    world.undo("revert --yes");
    assert!(linked.join("a").exists() && !world.git(&["stash", "list"]).is_empty());
}

#[test]
fn a_revert_says_that_commits_and_the_branch_stay() {
    for (command, is_told) in [
        ("git commit -qam Mine", true),
        ("git switch -qc new", true),
        ("git add src", false),
        ("git branch new", false),
    ] {
        let world = World::repository();
        world.git(&["pack-refs", "--all"]);
        world.bash("echo 1 >a");
        world.bash(command);
        assert_eq!(world.undo("revert --turn --dry-run").contains("git reflog"), is_told, "{command}");
        assert!(!world.undo("revert 1 --dry-run").contains("git reflog"), "{command}");
    }
}
