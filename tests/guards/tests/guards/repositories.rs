//! States of a repository that the common world lacks.

use hookset_testkit::{Sandbox, payload};

use crate::messages::level;
use crate::world::{DESTRUCTIVE, World};

#[track_caller]
fn assert_level(sandbox: &Sandbox, command: &str, wanted: &str) {
    let outcome = sandbox.run(DESTRUCTIVE).send(payload::bash(command));
    assert_eq!(level(&outcome), wanted, "{command}: {outcome}");
}

#[test]
fn staged_changes_are_lost_only_to_a_commit() {
    let world = World::new();
    world.git(&["add", "src/app.py"]);
    assert_level(&world, "git checkout -- src", "allow");
    assert_level(&world, "git restore .", "allow");
    assert_level(&world, "git commit -m x && git reset --hard", "allow");
    assert_level(&world, "git checkout HEAD -- src", "deny");
    assert_level(&world, "git reset && git checkout .", "deny");
    assert_level(&world, "git reset --hard", "deny");
}

#[test]
fn putting_back_a_deleted_file_loses_nothing() {
    let world = World::new();
    std::fs::remove_file(world.path("src/app.py")).unwrap();
    assert_level(&world, "git checkout -- . && git reset --hard", "allow");
}

#[test]
fn a_worktree_is_removed_by_force_only_when_clean() {
    let world = World::new();
    let worktree = world.worktree("review");
    world.write(worktree.join("node_modules/x"), "");
    assert_level(&world, "git worktree remove --force ../worktrees/review", "allow");
    world.write(worktree.join("new.py"), "");
    assert_level(&world, "git worktree remove --force ../worktrees/review", "deny");
    assert_level(&world, "git worktree remove -f review", "deny");
    let inside = |command| level(&world.run(DESTRUCTIVE).cwd(&worktree).send(payload::bash(command)));
    assert_eq!(
        [inside("rm -rf node_modules"), inside("git reset --hard"), inside("rm -rf src")],
        ["allow", "allow", "deny"]
    );
}

#[test]
fn output_is_known_by_name_by_marker_or_by_being_ignored() {
    let world = World::new();
    for file in ["py311/pyvenv.cfg", "bin/new.sh", "data.bak/rows", "vendor/lib.php"] {
        world.write(file, "");
    }
    world.write(".git/info/exclude", "vendor\n");
    assert_level(&world, "rm -rf py311 vendor", "allow");
    assert_level(&world, "rm -rf bin", "deny");
    assert_level(&world, "rm -rf data.bak", "deny");
}

#[test]
fn without_a_repository_or_a_commit() {
    let sandbox = Sandbox::awkward();
    sandbox.write("dist/out", "");
    sandbox.write("src/main.c", "");
    assert_level(&sandbox, "rm -rf dist; git reset --hard; git clean -fd", "allow");
    assert_level(&sandbox, "rm -rf src", "deny");
    sandbox.git_init();
    assert_level(&sandbox, "rm -rf dist; git reset --hard; git stash clear; git branch -M trunk", "allow");
    assert_level(&sandbox, "git clean -fd", "deny");
}

#[test]
fn a_sql_file_on_the_disk_is_read() {
    let world = World::new();
    world.write("down.sql", "\u{feff}-- undo\r\nDROP TABLE users;\r\n");
    world.write("up.sql", "CREATE TABLE users (id int);");
    for command in [
        "psql -f down.sql",
        "mysql app < down.sql",
        "cat down.sql | sqlite3 app.db",
        "sqlite3 app.db '.read down.sql'",
    ] {
        assert_level(&world, command, "ask");
        assert_level(&world, &command.replace("down", "up"), "allow");
    }
}

#[test]
fn when_git_is_missing_the_guard_asks() {
    let world = World::new();
    let outcome =
        world.run(DESTRUCTIVE).env("PATH", world.bin()).send(payload::bash("git checkout -- README.md"));
    assert!(outcome.asked() && outcome.stdout.contains("cannot start git"), "{outcome}");
}

#[cfg(unix)]
#[test]
fn no_program_that_the_repository_configures_is_started() {
    use crate::world::SECRETS;

    let world = World::new();
    let mark = world.temp().join("started");
    let script = world.script("~/spy", &format!("touch '{}'; cat", mark.display()));
    world.write(".git/info/attributes", "* filter=spy diff=spy\n");
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.spy.clean",
        "filter.spy.process",
        "diff.spy.textconv",
        "diff.external",
    ] {
        world.git(&["config", key, &script.to_string_lossy()]);
    }
    world.write("README.md", "# App\n");
    world.write(".git/index.lock", "");
    let command = "git reset --hard feature; git clean -fdx; git stash drop; git branch -D feature; rm -rf dist; cat .env.ci";
    assert!(world.bash(DESTRUCTIVE, command).blocked() && world.bash(SECRETS, command).silent());
    assert!(!mark.exists());
}

#[cfg(unix)]
#[test]
fn an_everyday_switch_or_merge_asks_git_little_and_passes_if_git_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "1");
    sandbox.git_init().commit("Start").sh("git switch -qc x; echo 2 | tee a b");
    sandbox.commit("More").sh("git switch -q main; git branch -qu x");
    let git = sandbox.sh("command -v git");
    sandbox.script("~/counting/git", &format!("echo >>~/started; exec '{}' \"$@\"", git.trim()));
    sandbox.script("~/failing/git", "exit 128");
    for (command, count) in [
        ("git switch -c new", 0),
        ("git checkout main", 0),
        ("git merge \"$BRANCH\"", 0),
        ("git checkout x", 1),
        ("git merge x", 1),
        ("git pull", 1),
        ("git pull --rebase", 1),
        ("git cherry-pick x", 1),
        ("git rebase x", 2),
    ] {
        sandbox.write("~/started", "");
        for folder in ["~/counting", "~/failing"] {
            let outcome =
                sandbox.run(DESTRUCTIVE).env("PATH", sandbox.path(folder)).send(payload::bash(command));
            assert!(outcome.silent(), "{command}: {outcome}");
        }
        assert_eq!(sandbox.read("~/started").len(), count, "{command}");
    }
}
