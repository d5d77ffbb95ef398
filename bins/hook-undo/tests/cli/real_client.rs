//! Losses in the real client.

use hookset_testkit::{Turn, json, turn};

use crate::world::{HOOK, World, tree};

fn project() -> World {
    let world = World::repository();
    world.sh(r#"printf 'clean:\n\trm -r data\n' >Makefile
        echo '{"scripts": {"reset": "rm -r data notes.md"}}' >package.json
        echo 'import shutil; shutil.rmtree("data")' >wipe.py
        echo 'import sqlite3, sys; db = sqlite3.connect("app.db"); db.executescript(sys.argv[1])' >sql.py
        python3 sql.py 'pragma journal_mode=wal; create table t(a); insert into t values (1)'
        echo 'git reset --hard; git clean -ffdx' >fresh.sh
        git add Makefile package.json *.py *.sh; git commit -qm Tools
        git init -q inner; git -C inner commit -q --allow-empty -m Inner
        echo thesis >../thesis.txt"#);
    world.register(HOOK);
    world.sh("git add .claude; git commit -qm Hooks");
    world
}

#[test]
#[ignore = "needs the client, make, npm and python3"]
fn every_kind_of_loss_comes_back() {
    let losses: Vec<Vec<Turn>> = vec![
        vec![turn::write("notes.md", "Gone."), turn::edit("src/app.py", "unsaved work", "")],
        vec![turn::bash(
            "rm notes.md; echo >data/results.csv; sed -i s/unsaved// src/app.py; mv inner outer",
        )],
        vec![turn::bash("npm run reset")],
        vec![turn::bash("make clean; exit 3")],
        vec![turn::bash("python3 sql.py 'delete from t'").and(turn::bash("python3 wipe.py"))],
        vec![turn::bash("sh fresh.sh")],
        vec![turn::bash("cd src"), turn::bash("cd .. && python3 wipe.py && rm ../thesis.txt")],
        vec![turn::agent("Tidy up.", [turn::bash("python3 wipe.py"), turn::text("Tidied.")])],
        vec![turn::background_bash("sleep 0.5; python3 wipe.py"), turn::bash("sleep 2")],
        vec![
            turn::call(
                "Bash",
                json!({"command": "python3 -c 'import time; time.sleep(1)'; python3 wipe.py", "timeout": 300}),
            ),
            turn::bash("sleep 2"),
        ],
        vec![
            turn::call("ToolSearch", json!({"query": "select:Monitor"})),
            turn::call(
                "Monitor",
                json!({"description": "Wipe", "command": "sleep 0.5; make -s clean", "timeout_ms": 5000}),
            ),
            turn::bash("sleep 2"),
        ],
        vec![turn::mcp("write_file", json!({"path": "notes.md", "content": "Gone."}))],
    ];
    for turns in losses {
        let world = project();
        let before = world.tree();
        let session = world.client().mcp().run(turns);
        assert_ne!(world.tree(), before, "{session}");
        world.sh("echo mine >afterwards");
        let outcome = world.command("revert --turn --yes").output();
        world.sh("rm afterwards; git -C inner log");
        assert_eq!((world.tree(), &*world.read("~/thesis.txt")), (before, "thesis\n"), "{outcome}{session}");
    }
}

#[test]
#[ignore = "needs the client"]
fn both_are_told_and_the_agent_can_take_it_back() {
    let world = project();
    world.hook("PreToolUse", "Write", json!({"type": "command", "command": "exit 2"}));
    world.write("anew.sh", "rm -rf .git notes.md");
    let before = tree(world.project());
    let session = world.client().run([
        turn::write("notes.md", "Refused."),
        turn::bash("sh anew.sh"),
        turn::bash("hook-undo revert 1 --yes"),
    ]);
    let notice = "step 1 deleted .git/ and notes.md";
    assert!(session.sent(notice) && session.shown(notice), "{session}");
    assert_eq!((tree(world.project()), world.steps().len()), (before, 2));
}

#[test]
#[ignore = "needs the client"]
fn a_400_mb_file_is_covered_when_the_first_call_destroys_it() {
    let world =
        World::new("yes 0123456789abcdef | head -c 419430400 >weights.bin; echo ': >weights.bin' >train.sh");
    let sum = world.sh("cksum weights.bin");
    let session = world.register(HOOK).client().run([turn::bash("sh train.sh")]);
    assert_eq!(world.read("weights.bin"), "", "{session}");
    world.undo("revert --yes");
    assert_eq!(world.sh("cksum weights.bin"), sum);
}
