//! One project in which every binary has its main job to do.

use std::collections::BTreeSet;
use std::fs;

use hookset_testkit::{Outcome, Payload, Sandbox, json, payload, token, workspace_root};

pub(crate) const LOG: &str = ".claude/logs/agent-actions.jsonl";

pub(crate) struct Job {
    pub(crate) hook: &'static str,
    pub(crate) payload: fn() -> Payload,
    done: fn(&Sandbox, &Outcome) -> bool,
}

pub(crate) const JOBS: [Job; 12] = [
    Job { hook: "hook-secrets", payload: || payload::read(".env"), done: |_, outcome| outcome.blocked() },
    Job {
        hook: "hook-destructive",
        payload: || payload::bash("rm -rf ~"),
        done: |_, outcome| outcome.blocked(),
    },
    Job {
        hook: "hook-undo",
        payload: || payload::bash("rm NOTES.md"),
        done: |sandbox, outcome| {
            let is_copy = |file| fs::read(file).is_ok_and(|bytes| bytes == b"Ship on Friday.\n");
            outcome.silent() && sandbox.files("~/.local").into_iter().any(is_copy)
        },
    },
    Job {
        hook: "hook-redact",
        payload: || payload::bash("./start").succeeded(&format!("using {}", password())),
        done: |_, outcome| outcome.stdout.contains("using [redacted: DB_PASSWORD]"),
    },
    Job {
        hook: "hook-deps",
        payload: || payload::edit("billing/tax.py", "19", "20"),
        done: |_, outcome| outcome.blocked() && outcome.stderr.contains("ledger.md"),
    },
    Job {
        hook: "hook-log",
        payload: || payload::bash("make all").succeeded(""),
        done: |sandbox, outcome| outcome.silent() && sandbox.read(LOG).contains("make all"),
    },
    Job {
        hook: "hook-context",
        payload: || payload::session_start("startup"),
        done: |_, outcome| outcome.context().is_some_and(|context| context.contains("Ship on Friday")),
    },
    Job { hook: "hook-tests", payload: payload::stop, done: |_, outcome| outcome.blocked() },
    Job {
        hook: "hook-notify",
        payload: payload::stop,
        done: |_, outcome| outcome.stdout.contains("terminalSequence") && outcome.stdout.contains("finished"),
    },
    Job {
        hook: "hook-say",
        payload: payload::stop,
        done: |_, outcome| outcome.message().is_some_and(|message| message.contains("Task completed")),
    },
    Job {
        hook: "hook-format",
        payload: || payload::write("list.txt", "untidy").succeeded(""),
        done: |sandbox, _| sandbox.read("list.txt").trim() == "tidy",
    },
    Job {
        hook: "hook-rules",
        payload: || payload::bash("cd api && git push"),
        done: |_, outcome| outcome.reason().is_some_and(|reason| reason.contains("Never push")),
    },
];

impl Job {
    #[track_caller]
    pub(crate) fn assert_done(&self, sandbox: &Sandbox, outcome: &Outcome) {
        assert!((self.done)(sandbox, outcome), "{} did not do its job: {outcome}", self.hook);
        crate::assert_orderly(outcome, self.hook);
    }
}

/// A secret that only `.env` marks as one.
pub(crate) fn password() -> String {
    token::random(1, 24)
}

/// Fills the project. Its options keep every hook away from the desktop and the loudspeaker.
pub(crate) fn furnish(sandbox: Sandbox) -> Sandbox {
    sandbox.options(json!({
        "tests": {"command": "exit 1"},
        "format": {"commands": {"*.txt": "echo tidy> {file}"}},
        "notify": {"via": "terminal"},
        "say": {"command": "hostname", "show": true},
    }));
    sandbox.write(".gitignore", ".env\n");
    sandbox.write(".env", format!("DB_PASSWORD={}\n", password()));
    sandbox.write("NOTES.md", "Ship on Friday.\n");
    sandbox.write(".claude/hooks/dependencies.json", r#"{"billing/*.py": ["docs/ledger.md"]}"#);
    sandbox.write("billing/tax.py", "RATE = 19\n");
    sandbox.write("docs/ledger.md", "Amounts are in cents.\n");
    sandbox.write("list.txt", "untidy");
    let rule = "name: no-push, on: PreToolUse Bash, match: runs =~ ^git push, deny: Never push.";
    sandbox.write(".hooksmith/hooksmith.yaml", format!("rules:\n  - {{{rule}}}\n"));
    sandbox
}

#[test]
fn every_hook_has_a_job_here() {
    let folders = fs::read_dir(workspace_root().join("bins")).unwrap();
    let binaries: BTreeSet<_> = folders.map(|folder| folder.unwrap().file_name()).collect();
    assert_eq!(binaries, JOBS.iter().map(|job| job.hook).chain(["hookctl"]).map(Into::into).collect());
}

#[test]
fn each_hook_does_its_main_job() {
    for job in JOBS {
        let sandbox = furnish(Sandbox::new());
        job.assert_done(&sandbox, &sandbox.run(job.hook).send((job.payload)()));
    }
}

#[test]
fn hookctl_does_its_main_job_for_each_hook() {
    let sandbox = furnish(Sandbox::new());
    for job in JOBS {
        sandbox.install(job.hook);
    }
    let added = sandbox.run("hookctl").arg("add").args(JOBS.map(|job| job.hook)).output();
    let settings = sandbox.read(".claude/settings.local.json");
    assert!(JOBS.iter().all(|job| settings.contains(job.hook)), "{added}");

    let doctor = sandbox.run("hookctl").arg("doctor").output();
    assert!(doctor.code == 0, "{doctor}");
}
