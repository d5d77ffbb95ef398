//! What the git commands before this one, in the same call, will have done by the time it runs.

use std::mem;
use std::path::{Path, PathBuf};

use hookset::Project;
use hookset::effects::Run;
use hookset::git::Change;

use super::verb::{action, verb};

pub(super) struct Earlier<'a> {
    top: &'a Path,
    /// The changes that are still not in a commit or a stash.
    pub changes: Vec<Change>,
    /// What each stash holds that was made and is still there.
    pub stashes: Vec<Vec<Change>>,
    /// A stash from before this call has been put back in the work tree.
    pub popped: bool,
    /// A commit was made.
    pub committed: bool,
    /// The branch that was switched to.
    pub head: Option<&'a str>,
    /// Revisions whose commits were merged, pushed or given another name.
    pub kept: Vec<&'a str>,
}

impl<'a> Earlier<'a> {
    /// Plays `runs` on the work tree at `top`, which has these `changes` now.
    pub(super) fn play(runs: impl Iterator<Item = &'a Run>, top: &'a Path, changes: Vec<Change>) -> Self {
        let (stashes, kept) = (Vec::new(), Vec::new());
        let mut earlier = Self { top, changes, stashes, popped: false, committed: false, head: None, kept };
        for run in runs {
            let Some((verb, folder)) = verb(run).zip(run.cwd.as_deref()) else { continue };
            if Project::resolve(folder).starts_with(top) && !run.has("--dry-run -p --patch") {
                earlier.note_files(run, verb);
                earlier.note_branches(run, verb);
            }
        }
        earlier
    }

    fn note_files(&mut self, run: &Run, verb: &str) {
        let paths =
            || -> Vec<PathBuf> { run.operands().iter().map(|word| run.target(word).real()).collect() };
        match (verb, action(run)) {
            ("stash", Some("pop" | "apply")) => match self.stashes.pop() {
                Some(stashed) => self.changes.extend(stashed),
                None => self.popped = true,
            },
            ("stash", first) if run.subcommands().len() == 1 || matches!(first, Some("push" | "save")) => {
                let paths = if first == Some("save") { Vec::new() } else { paths() };
                let untracked = run.has("-u --include-untracked -a --all");
                let stashed = self.take(&paths, |change| match change.index {
                    '?' => untracked,
                    _ => change.work_tree == ' ' || !run.has("-S --staged"),
                });
                self.stashes.push(stashed);
            }
            ("add", first)
                if !run.has("-n -N --intent-to-add")
                    && (first.is_some() || run.has("-A --all -u --update")) =>
            {
                let staged = self.take(&paths(), |change| change.index != '?' || !run.has("-u --update"));
                self.changes.extend(staged.into_iter().map(|change| Change {
                    index: 'M',
                    work_tree: ' ',
                    ..change
                }));
            }
            ("commit", first) => {
                let unstaged_too = first.is_some() || run.has("-a --all");
                self.take(&paths(), |change| {
                    change.index != '?' && (unstaged_too || change.work_tree == ' ')
                });
                self.committed = true;
            }
            ("reset" | "restore", _)
                if !run.has("--hard --soft") && (verb == "reset" || run.has("-S --staged")) =>
            {
                let staged = self.changes.iter_mut().filter(|change| change.work_tree == ' ');
                staged.for_each(|change| change.work_tree = mem::replace(&mut change.index, ' '));
            }
            _ => {}
        }
    }

    /// Takes out the changes that lie in `paths`, or with none anywhere, and are `wanted`.
    fn take(&mut self, paths: &[PathBuf], wanted: impl Fn(&Change) -> bool) -> Vec<Change> {
        let named = |change: &Change| paths.iter().any(|path| self.top.join(&change.path).starts_with(path));
        self.changes.extract_if(.., |change| wanted(change) && (paths.is_empty() || named(change))).collect()
    }

    fn note_branches(&mut self, run: &'a Run, verb: &str) {
        match (verb, run.operand(0)) {
            ("checkout" | "switch", Some(branch))
                if run.operands().len() == 1 && run.after_dashes().is_none() =>
            {
                self.head = Some(branch);
            }
            ("merge", Some(branch)) if !run.has("--squash --no-commit") => self.kept.push(branch),
            ("push", Some(_)) if !run.has("-d --delete") => self.kept.extend(run.operand(1)),
            ("branch", _) if run.has("-m -M --move") => {}
            ("branch" | "tag", Some(_)) if !run.has("-d -D --delete -l --list --contains --merged") => {
                self.kept.push(run.operand(1).unwrap_or("HEAD"));
            }
            _ => {}
        }
    }
}
