use std::fs;

use hookset_testkit::{Payload, Sandbox, payload};

use crate::scenario::Scenario;

const HOOK: &str = "hook-undo";

fn script() -> Payload {
    payload::bash("python3 scripts/seed.py")
}

/// A first look that is cut short goes on at the next.
fn look_at_all(sandbox: &Sandbox) {
    for _ in 0..100 {
        sandbox.program(HOOK).send(payload::session_start("startup"));
        if !sandbox.program(HOOK).arg("status").output().stdout.contains("not covered yet") {
            break;
        }
    }
}

fn started(name: impl Into<String>, files: usize) -> Scenario {
    Scenario::new(HOOK, name).files(files).setup(look_at_all)
}

/// The end of `call`, which has added a line to one file.
fn after(name: String, files: usize, call: Payload) -> Scenario {
    started(name, files).payload(call.clone().succeeded("")).before_each(move |sandbox| {
        sandbox.program(HOOK).send(call.clone());
        sandbox.write("docs/ledger.md", sandbox.read("docs/ledger.md") + "One more line.\n");
    })
}

pub(super) fn scenarios() -> Vec<Scenario> {
    let edit = || payload::edit("docs/ledger.md", "cents", "euros");
    vec![
        Scenario::new(HOOK, "before a read").payload(payload::bash("git status")).ordinary(1.3),
        started("before an edit, 10000 files", 10_000).payload(edit()).millis(2.5),
        after("after an edit, 10000 files".into(), 10_000, edit()).millis(2.5),
        Scenario::tenfold(100_000, |files| {
            started(format!("before a script, {files} files"), files).payload(script())
        })
        .megabytes(100.0),
        after("after a script, 10000 files".into(), 10_000, script()).millis(12.5),
        Scenario::new(HOOK, "before a script, with an unchanged file of 400 MB")
            .setup(|sandbox| {
                fs::File::create(sandbox.path("weights.bin")).unwrap().set_len(400_000_000).unwrap()
            })
            .setup(look_at_all)
            .payload(script())
            .times(1.2, started("before a script", 200).payload(script())),
        Scenario::tenfold(100_000, |files| {
            Scenario::new(HOOK, format!("first look, {files} files"))
                .files(files)
                .before_each(|sandbox| _ = fs::remove_dir_all(sandbox.path("~/.local/share/hookset")))
                .payload(payload::session_start("startup"))
        })
        .megabytes(100.0),
        started("revert of 10000 files", 10_000)
            .before_each(|sandbox| {
                sandbox.program(HOOK).send(script());
                fs::remove_dir_all(sandbox.path("packages")).unwrap();
                sandbox.program(HOOK).send(script().succeeded(""));
            })
            .args(["revert", "--yes"])
            .prints("Done.")
            .megabytes(100.0),
    ]
}
