//! The contents of a file, in one of the places from which a git command can remove them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::earlier::Earlier;
use super::repository::{Commit, Repository};

/// The index, as a revision.
pub(super) const INDEX: &str = ":0";

/// The most files of an untracked folder that are looked at one by one.
const MOST_FILES: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Tracked,
    /// Tracked, with `--assume-unchanged` or `--skip-worktree`.
    Hidden,
    Untracked,
}

#[derive(Clone, Debug)]
pub(super) enum Place {
    Disk,
    Index,
    /// In a commit, with the record that made that, and all that it replaces.
    Commit {
        id: String,
        made: u64,
        replaced: Rc<BTreeSet<String>>,
    },
}

/// The contents of one file, in one place.
#[derive(Clone, Debug)]
pub(super) struct Version {
    /// From the top of the work tree.
    pub path: String,
    /// The file or untracked folder to name for it.
    pub named: String,
    pub kind: Kind,
    pub place: Place,
    /// A revision from which git says that it differs. If not in contents, then in mode.
    pub differs_from: Option<&'static str>,
}

pub(super) struct Loss {
    pub file: PathBuf,
    pub kind: Kind,
}

/// What is still there after the command.
#[derive(Default)]
pub(super) struct Keepers<'a> {
    /// Each keeps its version of a path.
    pub revisions: Vec<&'a str>,
    /// Arguments for `git log`. Their history keeps what the agent began from.
    pub history: Vec<&'a str>,
    /// Branches and tags that the call deletes first, and whether it drops stashes.
    pub deleted: (Vec<&'a str>, bool),
}

impl<'a> Keepers<'a> {
    /// For a command that only changes the work tree and the index.
    pub(super) fn of_files(earlier: &Earlier<'a>) -> Self {
        let mut revisions = vec!["HEAD"];
        // What is staged is either left, or judged by itself.
        revisions.extend((!earlier.restaged).then_some(INDEX));
        if earlier.dropped.is_empty() {
            revisions.extend(["refs/stash", "refs/stash^3"]);
        }
        let others = ["--branches", "--tags", "--remotes"].into_iter().filter(|_| earlier.deleted.is_empty());
        let deleted = (earlier.deleted.clone(), !earlier.dropped.is_empty());
        Self { revisions, history: others.chain(["HEAD"]).collect(), deleted }
    }
}

impl Version {
    pub(super) fn file(path: &str, kind: Kind, differs_from: Option<&'static str>) -> Self {
        Self { path: path.into(), named: path.into(), kind, place: Place::Disk, differs_from }
    }

    pub(super) fn staged(path: &str, differs_from: Option<&'static str>) -> Self {
        Self { place: Place::Index, ..Self::file(path, Kind::Tracked, differs_from) }
    }

    pub(super) fn is_staged(&self) -> bool {
        matches!(self.place, Place::Index)
    }

    /// The files at or below the untracked `path`. A repository or a large folder is taken as one.
    pub(super) fn all_in(repository: &Repository, path: &str, skips: &dyn Fn(&Path) -> bool) -> Vec<Self> {
        let named = path.trim_end_matches('/');
        let whole = Self::file(named, Kind::Untracked, None);
        let (mut all, mut waiting) = (Vec::new(), vec![named.to_owned()]);
        while let Some(path) = waiting.pop() {
            let file = repository.top.join(&path);
            if skips(&file) {
                continue;
            }
            let is_folder =
                file.symlink_metadata().is_ok_and(|it| it.is_dir()) && !file.join(".git").exists();
            match is_folder.then(|| fs::read_dir(&file).ok()).flatten() {
                Some(entries) => {
                    let names = entries.flatten().take(MOST_FILES + 1).map(|entry| entry.file_name());
                    waiting.extend(names.map(|name| format!("{path}/{}", name.display())));
                }
                None => all.push(Self { path, ..whole.clone() }),
            }
            if all.len() + waiting.len() > MOST_FILES {
                return vec![whole];
            }
        }
        all
    }

    /// What a commit adds or changes. `made` is the record of the call that made it.
    pub(super) fn of_commit(commit: &Commit, made: u64) -> impl Iterator<Item = Self> {
        let replaced: Rc<BTreeSet<_>> =
            Rc::new(commit.edits.iter().flat_map(|edit| edit.old.clone()).collect());
        let written = commit.edits.iter().filter(|edit| edit.writes_file());
        written.map(move |edit| Self {
            place: Place::Commit { id: edit.new.clone(), made, replaced: replaced.clone() },
            ..Self::file(&edit.path, Kind::Tracked, None)
        })
    }
}
