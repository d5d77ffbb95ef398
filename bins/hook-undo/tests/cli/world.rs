//! A project, an agent that works in it, and a way to compare trees.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hookset::fingerprint;
use hookset_testkit::{Outcome, Payload, Run, Sandbox, Value, payload};

pub(crate) const HOOK: &str = "hook-undo";
pub(crate) const STORE: &str = "~/.local/share/hookset/history";

/// Each path with its kind, mode and contents.
pub(crate) type Tree = BTreeMap<PathBuf, String>;

pub(crate) struct World(pub Sandbox);

impl Deref for World {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

/// A call with an id of its own.
pub(crate) fn fresh(call: Payload) -> Payload {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    call.with("tool_use_id", format!("toolu_{:06}", CALLS.fetch_add(1, Ordering::Relaxed)))
}

/// A command of which nothing can be foreseen.
pub(crate) fn unforeseen() -> Payload {
    fresh(payload::bash("./task.sh"))
}

impl World {
    /// A project without git, set up by these commands.
    pub(crate) fn new(setup: &str) -> Self {
        let world = Self(Sandbox::awkward());
        world.write(
            "~/.gitconfig",
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
        );
        world.sh(setup);
        world
    }

    /// A repository with a committed, a changed, an untracked and an ignored file.
    pub(crate) fn repository() -> Self {
        Self::new(
            "git init -q; mkdir src data; echo 'print(1)' >src/app.py; echo 'import os' >src/util.py
             echo data/ >.gitignore; git add .; git commit -qm Start
             echo 'unsaved work' >>src/app.py; echo 'my thoughts' >notes.md; echo 1,2,3 >data/results.csv",
        )
    }

    #[track_caller]
    pub(crate) fn tell(&self, event: Payload) -> Outcome {
        let outcome = self.run(HOOK).send(event);
        assert!(outcome.code == 0 && outcome.stderr.is_empty(), "{outcome}");
        outcome
    }

    /// Runs `command` as the call, and returns the reply to its end.
    #[track_caller]
    pub(crate) fn call(&self, call: Payload, command: &str) -> Outcome {
        let call = fresh(call);
        self.tell(call.clone());
        self.sh(command);
        self.tell(call.succeeded(""))
    }

    #[track_caller]
    pub(crate) fn bash(&self, command: &str) -> Outcome {
        self.call(payload::bash(command), command)
    }

    /// As [`bash`](Self::bash), from inside a script.
    #[track_caller]
    pub(crate) fn hidden(&self, command: &str) -> Outcome {
        self.call(unforeseen(), command)
    }

    pub(crate) fn command(&self, line: &str) -> Run<'_> {
        self.run(HOOK).args(line.split(' '))
    }

    /// A command that must succeed, and what it printed.
    #[track_caller]
    pub(crate) fn undo(&self, line: &str) -> String {
        let outcome = self.command(line).output();
        assert_eq!(outcome.code, 0, "{line}: {outcome}");
        self.normalize(&outcome.stdout)
    }

    pub(crate) fn steps(&self) -> Vec<Value> {
        self.undo("list --json").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The project without any `.git`.
    pub(crate) fn tree(&self) -> Tree {
        let mut tree = tree(self.project());
        tree.retain(|path, _| !path.iter().any(|part| part == ".git"));
        tree
    }

    pub(crate) fn stored_bytes(&self) -> u64 {
        self.files(STORE).iter().map(|file| file.metadata().unwrap().len()).sum()
    }

    pub(crate) fn store_has(&self, text: &str) -> bool {
        let has = |file: &PathBuf| memchr::memmem::find(&fs::read(file).unwrap(), text.as_bytes()).is_some();
        self.files(STORE).iter().any(has)
    }
}

pub(crate) fn tree(top: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
            let meta = path.symlink_metadata().unwrap();
            let contents = match meta.file_type() {
                kind if kind.is_symlink() => format!("{:?}", fs::read_link(&path).unwrap()),
                kind if kind.is_file() => {
                    format!("{} {:x}", meta.len(), fingerprint(&fs::read(&path).unwrap()))
                }
                _ => String::new(),
            };
            tree.insert(
                path.strip_prefix(top).unwrap().into(),
                format!("{:o} {contents}", meta.permissions().mode()),
            );
            folders.extend(meta.is_dir().then_some(path));
        }
    }
    tree
}
