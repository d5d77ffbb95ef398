//! The files in a `.git` folder, and the refs that they hold.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hookset::git::Git;
use hookset::{Result, text};
use serde::{Deserialize, Serialize};

use crate::name;

pub(crate) const STASH: &str = "refs/stash";

/// A branch, tag or stash that went away.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub struct LostRef {
    /// The repository's git folder.
    #[serde(with = "name::one")]
    pub repository: PathBuf,
    /// Its full name, such as `refs/heads/fix`. Every stash is `refs/stash`.
    pub name: String,
    /// The commit or tag that it named.
    pub target: String,
    /// A stash's description.
    pub message: String,
}

/// The `.git` folder that `path` lies in, and the way from there.
pub(crate) fn around(path: &Path) -> Option<(&Path, &Path)> {
    memchr::memmem::find(name::bytes(path), b".git")?;
    let folder = path.ancestors().skip(1).filter(|part| part.ends_with(".git")).last()?;
    Some((folder, path.strip_prefix(folder).ok()?))
}

/// Whether only git writes `path`. People write its settings and hooks.
pub(crate) fn is_internal(path: &Path) -> bool {
    let is_peoples =
        |inside: &Path| ["config", "hooks", "info/exclude"].iter().any(|it| inside.starts_with(it));
    around(path).is_some_and(|(_, inside)| !is_peoples(inside))
}

/// Whether the files in `folder` are git's objects, which never change.
pub(crate) fn is_object_folder(folder: &Path) -> bool {
    let is_part = |last: &OsStr| last.len() == 2 || last == "pack";
    folder.file_name().is_some_and(is_part)
        && folder.parent().is_some_and(|parent| parent.ends_with("objects"))
        && around(folder).is_some()
}

/// Whether a change to this file of `repository` can be somebody's work, and not only git's housekeeping.
pub(crate) fn names_work(repository: &Path, path: &Path) -> bool {
    let inside = path.strip_prefix(repository).unwrap_or(path);
    ["HEAD", "packed-refs", "refs/heads", "refs/tags", STASH, "reftable"]
        .iter()
        .any(|it| inside.starts_with(it))
}

pub(crate) fn git(repository: &Path, args: &[&str], input: &str) -> Result<Vec<u8>> {
    // Git would otherwise pass over a damaged repository, to one further up.
    Git::at(repository).answer(["--git-dir=."].iter().chain(args), input.as_bytes())
}

/// Each stash's commit and description, oldest first.
pub(crate) fn stashes(log: &str) -> impl Iterator<Item = (&str, &str)> {
    log.lines()
        .filter_map(|line| Some((line.split(' ').nth(1)?, line.split_once('\t').unwrap_or_default().1)))
}

impl LostRef {
    /// Whether it is a stash.
    pub fn is_stash(&self) -> bool {
        self.name == STASH
    }

    pub(crate) fn is_loose(&self) -> bool {
        if !self.is_stash() {
            return self.repository.join(&self.name).is_file();
        }
        let log = text::read(&self.repository.join("logs").join(STASH)).ok().flatten().unwrap_or_default();
        stashes(&log).any(|(target, _)| target == self.target)
    }

    /// Whether a branch or a tag still leads to its commit.
    pub fn is_reachable(&self) -> bool {
        let question = ["for-each-ref", "--count=1", "--contains", &self.target];
        git(&self.repository, &question, "").is_ok_and(|found| !found.is_empty())
    }

    /// `None` if its name is free, or else whether it names the same again.
    pub(crate) fn is_back(&self) -> Option<bool> {
        if self.is_stash() {
            return self.is_loose().then_some(true);
        }
        let present = git(&self.repository, &["rev-parse", "--quiet", "--verify", &self.name], "").ok()?;
        Some(present.trim_ascii() == self.target.as_bytes())
    }

    pub(crate) fn has_objects(&self) -> bool {
        git(&self.repository, &["rev-list", "--objects", "--quiet", &self.target, "--not", "--all"], "")
            .is_ok()
    }

    /// It never moves a ref that exists.
    pub(crate) fn bring_back(&self) -> Result<()> {
        let message = if self.message.is_empty() { "hook-undo" } else { &self.message };
        let update = ["update-ref", "--create-reflog", "-m", message, &self.name, &self.target, ""];
        git(&self.repository, &update[..update.len() - usize::from(self.is_stash())], "").map(drop)
    }
}

impl std::fmt::Display for LostRef {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.name.strip_prefix("refs/heads/"), self.name.strip_prefix("refs/tags/")) {
            (Some(branch), _) => write!(f, "the branch {}", text::one_line(branch)),
            (_, Some(tag)) => write!(f, "the tag {}", text::one_line(tag)),
            _ => write!(f, "the stash {}", text::head(&self.target, 7)),
        }
    }
}
