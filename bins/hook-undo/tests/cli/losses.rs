//! Each kind of loss comes back exactly.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use hookset_testkit::{Outcome, json, payload};

use crate::world::{HOOK, World, fresh, tree, unforeseen};

const ODDITIES: &str = "mkdir -p data/empty/inner data/locked; echo '#!' >data/run; chmod 751 data/run
    ln -s results.csv data/latest; ln -s nowhere data/dangling; ln -s ../src data/folder; : >data/nothing
    echo x >'data/a b\tc%41'; echo y >data/locked/kept; chmod 444 data/locked/kept; chmod 700 data/empty";

#[track_caller]
fn comes_back(world: &World, lose: impl FnOnce() -> Outcome) {
    let before = world.tree();
    lose();
    assert_ne!(world.tree(), before);
    world.undo("revert --yes");
    assert_eq!(world.tree(), before);
}

#[test]
fn what_a_command_destroys_comes_back_whether_or_not_it_can_be_foreseen() {
    let commands = [
        "rm notes.md",
        "rm -rf data",
        "rm -rf data/*",
        "echo gone >notes.md",
        "cd src && : >app.py",
        "mv notes.md src/app.py",
        "mv data moved",
        "cp -R src/. data",
        "sed -i.old s/1/2/ data/results.csv",
        "chmod 600 notes.md; chmod 711 data",
        "find . -name '*.csv' -delete",
        "ls data/*.csv | xargs rm",
        "rm -r data; echo file >data",
        "rm notes.md; mkdir -p notes.md/a/b",
        "rm -r data; ln -s src data",
        "ln -sf notes.md data/latest",
        "ln -s notes.md link && echo through >link",
        "echo mine >notes.md.bak; sed -i.bak s/my/no/ notes.md",
        "echo through >data/latest",
        "mkdir -p a/b/c && echo new >a/b/c/d",
        "git reset -q --hard",
        "git checkout -q .",
        "git clean -qffdx",
        "git stash -q -u",
    ];
    for command in commands {
        let world = World::repository();
        world.sh(ODDITIES);
        comes_back(&world, || world.bash(command));
        comes_back(&world, || world.hidden(command));
    }
}

#[test]
fn file_tools_and_mcp_tools_are_covered() {
    let world = World::repository();
    comes_back(&world, || world.call(payload::write("notes.md", "x"), "echo x >notes.md"));
    comes_back(&world, || world.call(payload::edit("notes.md", "my", "x"), "echo x >notes.md"));
    comes_back(&world, || world.call(payload::write("a/b/c.md", "x"), "mkdir -p a/b; echo x >a/b/c.md"));
    comes_back(&world, || world.call(payload::tool("mcp__db__reset", json!({})), "rm -r data"));
}

#[test]
fn a_script_is_not_the_program_of_its_name() {
    let world = World::new("echo work >a; printf '#!/bin/sh\\nrm a' >test; chmod +x test");
    comes_back(&world, || world.bash("./test"));
}

#[test]
fn a_call_that_fails_or_is_a_subagents_is_covered() {
    let world = World::repository();
    comes_back(&world, || {
        let call = unforeseen().agent("a1");
        world.tell(call.clone());
        world.sh("rm -r data");
        world.tell(call.failed("Exit code 1"))
    });
}

#[test]
fn a_named_path_outside_the_project_is_covered() {
    let world =
        World::new("mkdir -p ../papers/old; echo thesis >../papers/a.txt; echo notes >../papers/old/b");
    let before = tree(&world.path("~/papers"));
    world.write("tidy.sh", "rm -r \"$HOME/papers/old\"");
    world.write("package.json", r#"{"scripts": {"reset": "rm ../papers/a.txt"}}"#);
    for (said, done) in [
        ("rm -r ~/papers/old", "rm -r ~/papers/old"),
        ("echo >../papers/a.txt", "echo >../papers/a.txt"),
        ("sqlite3 ../papers/a.txt 'delete from t'", "echo >../papers/a.txt"),
        ("python3 tidy.py --in=../papers", "rm -r ../papers/*"),
        ("bash tidy.sh", "sh tidy.sh"),
        ("npm run reset", "rm ../papers/a.txt"),
        ("DB=../papers/a.txt pytest", "rm ../papers/a.txt"),
        ("alembic --url sqlite:///../papers/a.txt", "echo >../papers/a.txt"),
        (
            "python3 -c \"import sqlite3; sqlite3.connect('../papers/a.txt').execute(q)\"",
            "echo >../papers/a.txt",
        ),
        ("cd ../papers && make clean", "rm -r ../papers/*"),
    ] {
        world.call(payload::bash(said), done);
        world.undo("revert --yes");
        assert_eq!(tree(&world.path("~/papers")), before, "{said}");
    }
}

#[test]
fn a_whole_project_comes_back_from_the_folder_above() {
    let world = World::repository();
    let (before, call) = (tree(world.project()), unforeseen());
    world.tell(call.clone());
    fs::remove_dir_all(world.project()).unwrap();
    assert_eq!(world.run(HOOK).cwd("~/").send(call.succeeded("")).code, 0);
    let outcome = world.command("revert --yes").cwd("~/").env_remove("CLAUDE_PROJECT_DIR").output();
    assert_eq!(tree(world.project()), before, "{outcome}");
}

#[test]
fn commands_find_the_project_from_a_subfolder_without_git() {
    let world = World::new("mkdir -p a/b; echo work >a/b/c");
    world.bash("rm a/b/c");
    let outcome = world.command("revert --yes").cwd("a/b").env_remove("CLAUDE_PROJECT_DIR").output();
    assert_eq!(world.read("a/b/c"), "work\n", "{outcome}");
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "APFS takes only UTF-8 names")]
fn names_need_not_be_utf8() {
    let world = World::new("");
    world.write(OsStr::from_bytes(b"caf\xe9/new\nline\xff"), "work");
    comes_back(&world, || world.hidden("rm -r caf*"));
}

#[test]
fn a_change_that_keeps_size_and_time_is_seen() {
    let world = World::new("echo aaaa >file");
    let path = world.path("file");
    let time = path.metadata().unwrap().modified().unwrap();
    for round in 0..20 {
        let (call, old) = (unforeseen(), world.read("file"));
        world.tell(call.clone());
        fs::write(&path, format!("{round:04}\n")).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        world.tell(call.succeeded(""));
        if round % 2 == 1 {
            world.undo("revert --yes");
            assert_eq!(world.read("file"), old);
        }
    }
}

#[test]
fn a_new_date_alone_is_no_change() {
    let world = World::new("echo secret >a");
    world.hidden("touch -t 203701010000 a");
    assert!(world.steps().is_empty());
    world.hidden("echo other >a");
    world.sh("touch -t 203701010000 a");
    world.undo("revert --yes");
    assert_eq!(world.read("a"), "secret\n");
}

#[test]
fn a_large_file_is_copied_once_and_survives_a_change_in_place() {
    let world = World::new("head -c 20000000 /dev/urandom >big");
    world.tell(payload::session_start("startup"));
    assert!(world.hidden("true").silent() && world.stored_bytes() < 21_000_000);
    comes_back(&world, || world.hidden("printf x | dd of=big bs=1 seek=777777 conv=notrunc 2>&1"));
    comes_back(&world, || world.hidden("rm big"));
    comes_back(&world, || world.hidden("mv big moved"));
}

#[test]
fn build_output_is_left_out_unless_git_tracks_it_or_a_call_names_the_file() {
    let world = World::new(
        "git init -q; echo dist >.gitignore; mkdir -p node_modules/a src/build dist; echo left-out >node_modules/a/index.js
         echo source >src/build/rules.py; git add src; echo edited >>src/build/rules.py; echo report >dist/a.md",
    );
    comes_back(&world, || world.hidden("rm -r src"));
    comes_back(&world, || world.bash("echo >dist/a.md"));
    assert!(world.bash("rm -rf node_modules").silent() && !world.store_has("left-out"));
    assert!(world.hidden("mkdir __pycache__; touch __pycache__/a.pyc b.log; rm -r dist").silent());
    assert_eq!(world.steps().len(), 4);
}

#[test]
fn work_that_only_has_the_name_of_output_comes_back() {
    let setup = "mkdir -p tmp/empty out build; echo a >tmp/notes; echo b >out/run; echo c >build/rules.py; echo d >db.bak";
    for git in ["", "git init -q; printf 'tmp\\nout\\n*.bak' >.gitignore;"] {
        let world = World::new(&format!("{git} {setup}"));
        for command in
            ["rm -r tmp out build db.bak", "echo >tmp/notes", "mv tmp kept", "sed -i.bak s/c/x/ build/*"]
        {
            comes_back(&world, || world.hidden(command));
            comes_back(&world, || world.bash(command));
        }
    }
}

#[test]
fn small_output_comes_back_with_a_folder_that_a_call_names_or_as_a_scripts_argument() {
    let world = World::repository();
    world.sh("echo dist >>.gitignore; mkdir -p dist/a/empty; echo mine >dist/a/db; echo run >data/1.log; chmod 700 dist dist/a");
    world.tell(payload::session_start("startup"));
    for command in ["rm -rf dist", "rm -r dist/a", "rm -r data", "rm -r data; mkdir data", "mv dist kept"] {
        comes_back(&world, || world.bash(command));
    }
    comes_back(&world, || world.call(payload::bash("sqlite3 dist/a/db 'delete from t'"), "echo >dist/a/db"));
    comes_back(&world, || world.call(payload::bash("python3 cut.py data/1.log"), "echo >data/1.log"));
}

#[test]
fn large_or_skipped_output_stays_out_even_if_a_call_names_its_folder() {
    let world = World::new(
        "mkdir -p tmp data/private; echo secret >data/private/a.log; cd tmp; for n in $(seq 600); do echo left-out >$n; done",
    );
    world.options(json!({"undo": {"skip": ["data/private"]}}));
    world.tell(payload::session_start("startup"));
    world.bash("rm -r tmp data");
    assert!(!world.store_has("left-out") && !world.store_has("secret"));
}

#[test]
fn a_search_keeps_no_copy_of_output_in_a_tools_folder_but_of_other_files_there() {
    let world = World::repository();
    world.sh(
        "mkdir -p .venv/lib src/__pycache__ target; echo left-out | tee .venv/lib/a.pyc src/__pycache__/b.pyc
        echo mine >target/plan.md; git add target; echo more >>target/plan.md; echo mine >.venv/notes.txt
        mkdir node_modules; for n in $(seq 300); do echo left-out >node_modules/$n.md; done",
    );
    world.tell(payload::session_start("startup"));
    world.bash("find . -name '*.pyc' -delete");
    assert!(world.steps().is_empty() && !world.store_has("left-out"), "{}", world.undo("list"));
    comes_back(&world, || world.bash("find . -name '*.txt' -delete"));
    world.bash("find . -name '*.md' -delete");
    world.undo("revert --yes");
    assert!(world.read("target/plan.md") == "mine\nmore\n" && !world.store_has("left-out"));
}

#[test]
fn read_only_files_and_folders_come_back_for_a_user_without_privileges() {
    let world =
        World::new("mkdir -p a/b; echo work >a/b/c; echo more >a/d; chmod 444 a/b/c; chmod 555 a/b a");
    let is_root = world.sh("id -u") == "0\n";
    let program = world.root().join("bin").join(HOOK);
    world.sh(&format!("cp '{}' '{}'", hookset_testkit::binary(HOOK).display(), program.display()));
    if is_root {
        world.sh("chmod 755 ../..; chown -R 65534 ..");
    }
    let run = || if is_root { world.program(&program).user(65534) } else { world.program(&program) };
    for command in ["chmod -R u+w a; rm -r a", "echo less >a/d"] {
        let (before, call) = (world.tree(), fresh(payload::bash("make")));
        assert!(run().send(call.clone()).silent());
        world.sh(command);
        run().send(call.succeeded(""));
        let outcome = run().args(["revert", "--yes"]).output();
        assert_eq!((outcome.code, world.tree()), (0, before), "{outcome}");
    }
    world.sh("chmod -R u+w a");
}

#[test]
fn a_read_looks_at_nothing() {
    let world = World::repository();
    for command in
        ["git status && git diff | head", "grep -r a . | wc -l", "sed -n 1,5p notes.md", "find . -name a"]
    {
        assert!(world.bash(command).silent());
    }
    assert!(!world.path("~/.local/share").exists());
    world.bash("echo >>src/util.py");
    assert!(world.store_has("import os") && !world.store_has("my thoughts"));
}
