//! What the git commands before this one, in the same call, will have done by the time it runs.
//!
//! What saves work counts only if it is sure to have worked. What puts work at risk always counts.

use std::mem;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use hookset::effects::Run;
use hookset::git::Change;
use hookset::{Checkout, Project};
use hookset_guard::among;

use super::verb::{action, makes_stash, stash_number, verb};

/// Further states of a [`Change`] in the index. Git is told not to look at the file.
pub(super) const HIDDEN: char = 'h';
/// The file is staged as it is on the disk.
pub(super) const ADDED: char = '+';

pub(super) const JOIN_THEM: &str = "It would run even if the command that saves the work fails. Join the two with `&&`, or save in a call of its own.";

pub(super) const REVEAL_THEM: &str = "Git is told not to look at some of them. Undo that with `git update-index \
    --no-assume-unchanged PATH` or `--no-skip-worktree`, then commit or stash them.";

#[derive(Default)]
pub(super) struct Earlier<'a> {
    top: PathBuf,
    /// The changes that are still not in a commit or a stash.
    pub changes: Vec<Change>,
    /// What each stash holds that may have been made and is still there, and whether it surely was.
    pub stashes: Vec<(Vec<Change>, bool)>,
    /// The number of each older stash that may be gone, and whether it surely is.
    pub dropped: Vec<(Option<usize>, bool)>,
    /// The stash that was applied, and is still in the work tree.
    pub applied: Option<usize>,
    /// A stash from before this call has been put back in the work tree.
    pub popped: bool,
    /// Files in the work tree may have been replaced.
    pub rewritten: bool,
    /// Files were added to the index, or taken out of it.
    pub restaged: bool,
    /// The files that git surely no longer assumes unchanged.
    pub revealed: Vec<PathBuf>,
    /// For each commit, the branch that was switched to before it, and the changes that it took.
    pub commits: Vec<(Option<&'a str>, Vec<Change>)>,
    /// Where the branch was reset to, which leaves what the commits held as changes.
    pub rewound: Option<&'a str>,
    /// Where the branch was reset to together with its files, in order.
    pub resets: Vec<&'a str>,
    /// The branch that was switched to.
    pub head: Option<&'a str>,
    /// Revisions whose commits were merged, pushed or given another name.
    pub kept: Vec<&'a str>,
    /// The same by commands that may have failed.
    pub may_not_keep: Vec<&'a str>,
    /// Changes are committed or stashed by a command that may have failed.
    pub may_not_save: bool,
    /// Branches and tags that may be gone.
    pub deleted: Vec<&'a str>,
    squashed: Option<&'a str>,
}

impl<'a> Earlier<'a> {
    /// For the work tree at `top`, which has these `changes` now.
    pub(super) fn new(top: &Path, changes: Vec<Change>) -> Self {
        Self { top: top.into(), changes, ..Self::default() }
    }

    pub(super) fn is_run_here(&self, run: &Run) -> bool {
        run.cwd.as_deref().is_some_and(|folder| {
            Checkout::around(&Project::resolve(folder)).is_some_and(|checkout| checkout.top == self.top)
        })
    }

    pub(super) fn play(&mut self, run: &'a Run, is_sure: bool) {
        let Some(verb) = verb(run).filter(|_| !run.has("--dry-run -p --patch")) else { return };
        match verb {
            "stash" => self.note_stash(run, is_sure),
            _ => self.note_files(run, verb, is_sure),
        }
        self.note_branches(run, verb, is_sure);
    }

    /// The numbers that stash `number` may have had before the call. One below zero is made in it.
    pub(super) fn stash_was(&self, number: usize) -> RangeInclusive<isize> {
        let above = || self.dropped.iter().filter(|(at, _)| at.is_none_or(|at| at <= number));
        let surely_gone = above().filter(|(at, is_sure)| at.is_some() && *is_sure).count();
        let surely_made = self.stashes.iter().filter(|(_, is_sure)| *is_sure).count();
        let was = |gone: usize, made: usize| (number + gone) as isize - made as isize;
        was(surely_gone, self.stashes.len())..=was(above().count(), surely_made)
    }

    fn note_stash(&mut self, run: &Run, is_sure: bool) {
        match action(run) {
            Some(action @ ("pop" | "apply" | "branch" | "drop")) => {
                let number = if action == "branch" { None } else { stash_number(run) };
                let made = self.stashes.last().filter(|_| number == Some(0)).cloned();
                match &made {
                    _ if action == "drop" => {}
                    Some((stashed, _)) => self.changes.extend_from_slice(stashed),
                    None => self.popped = true,
                }
                match made {
                    _ if action == "apply" => self.applied = number.filter(|_| is_sure),
                    Some(_) if is_sure => drop(self.stashes.pop()),
                    Some(_) => self.stashes.iter_mut().for_each(|stash| stash.1 = false),
                    None => {
                        self.dropped.push((number, is_sure));
                        self.applied = None;
                    }
                }
            }
            Some("clear") => self.dropped.push((None, false)),
            first if makes_stash(run) => {
                let paths = if first == Some("save") { Vec::new() } else { paths(run) };
                let stashed = self.take(&paths, is_sure, |change| match change.index {
                    '?' => run.has("-u --include-untracked -a --all"),
                    '!' => run.has("-a --all"),
                    _ => change.work_tree == ' ' || !run.has("-S --staged"),
                });
                self.may_not_save |= !is_sure && !stashed.is_empty();
                let is_made = is_sure && !stashed.is_empty();
                self.stashes.push((stashed, is_made));
                (self.rewritten, self.applied) = (true, None);
            }
            _ => {}
        }
    }

    fn note_files(&mut self, run: &'a Run, verb: &str, is_sure: bool) {
        let first = action(run);
        match verb {
            "add"
                if !run.has("-n -N --intent-to-add")
                    && (first.is_some() || run.has("-A --all -u --update")) =>
            {
                let staged = self.take(&paths(run), is_sure, |change| match change.index {
                    '?' => !run.has("-u --update"),
                    '!' => run.has("-f --force"),
                    _ => change.work_tree != ' ',
                });
                let added = |change| Change { index: ADDED, work_tree: ' ', ..change };
                self.changes.extend(staged.into_iter().map(added));
                self.restaged = true;
            }
            "commit" => {
                let unstaged_too = first.is_some() || run.has("-a --all");
                let taken = self.take(&paths(run), is_sure, |change| {
                    !matches!(change.index, '?' | '!') && (unstaged_too || change.work_tree == ' ')
                });
                self.may_not_save |= !is_sure && !taken.is_empty();
                self.commits.push((self.head, taken));
                self.kept.retain(|kept| *kept != "HEAD" && Some(*kept) != self.head);
                self.kept.extend(self.squashed.take().filter(|_| is_sure && first.is_none()));
            }
            "update-index" if is_sure && run.has("--no-assume-unchanged") => self.revealed.extend(paths(run)),
            "rm" if run.has("--cached") => {
                let removed = self.take(&paths(run), false, |change| change.index != '?');
                self.changes.extend(removed.into_iter().map(untracked));
                self.restaged = true;
            }
            "reset" | "restore"
                if !run.has("--hard --soft") && (verb == "reset" || run.has("-S --staged")) =>
            {
                let new = self.take(&[], false, |change| change.index == 'A');
                for change in self.changes.iter_mut().filter(|change| "AMT+".contains(change.index)) {
                    let staged = mem::replace(&mut change.index, ' ');
                    if change.work_tree == ' ' {
                        change.work_tree = if staged == ADDED { 'M' } else { staged };
                    }
                }
                self.changes.extend(new.into_iter().map(untracked));
                self.restaged = true;
            }
            _ => {}
        }
        if among(verb, "reset restore checkout switch clean rm read-tree checkout-index apply") {
            (self.rewritten, self.applied, self.squashed) = (true, None, None);
        }
    }

    /// The changes that lie in `paths`, or with none anywhere, and are `wanted`. They stay unless it `is_sure`.
    fn take(&mut self, paths: &[PathBuf], is_sure: bool, wanted: impl Fn(&Change) -> bool) -> Vec<Change> {
        let named = |change: &Change| paths.iter().any(|path| self.top.join(&change.path).starts_with(path));
        let is_taken =
            |change: &Change| change.index != HIDDEN && wanted(change) && (paths.is_empty() || named(change));
        match is_sure {
            true => self.changes.extract_if(.., |change| is_taken(change)).collect(),
            false => self.changes.iter().filter(|change| is_taken(change)).cloned().collect(),
        }
    }

    fn note_branches(&mut self, run: &'a Run, verb: &str, is_sure: bool) {
        let is_alone = run.operands().len() == 1 && run.after_dashes().is_none();
        let names = || run.operands().iter().map(|word| word.as_str());
        let kept = if is_sure { &mut self.kept } else { &mut self.may_not_keep };
        match (verb, run.operand(0)) {
            ("checkout" | "switch", _) if run.has("-b -B -c -C --create") => {
                self.head = run.value("-b -B -c -C --create").map(|word| word.as_str());
            }
            ("checkout" | "switch", Some(branch)) if is_alone && branch != "." => {
                (self.head, self.resets) = (Some(branch), Vec::new())
            }
            ("reset", Some(to)) if is_alone && !run.has("--hard --keep --merge") => self.rewound = Some(to),
            ("reset", Some(to)) if is_alone => self.resets.push(to),
            ("branch" | "tag", _) if run.has("-d -D --delete") => self.deleted.extend(names()),
            ("merge", Some(branch)) if run.has("--squash --no-commit") => {
                self.squashed = is_sure.then_some(branch)
            }
            ("merge", Some(branch)) => kept.push(branch),
            ("push", Some(_)) if !run.has("-d --delete") => kept.extend(run.operand(1)),
            ("branch", _) if run.has("-m -M --move") => {}
            ("branch" | "tag", Some(_)) if !run.has("-l --list --contains --merged") => {
                kept.push(run.operand(1).unwrap_or("HEAD"));
            }
            _ => {}
        }
    }
}

fn paths(run: &Run) -> Vec<PathBuf> {
    run.operands().iter().map(|word| run.target(word).real()).collect()
}

pub(super) fn untracked(change: Change) -> Change {
    Change { index: '?', work_tree: '?', ..change }
}
