//! Which files a call changes.

use std::path::PathBuf;

use crate::model::{Delete, Effects, Location, Target, Write, WriteKind};

/// How many entries are looked at to learn which files `find … -exec` or the like picks.
const MOST_WALKED: usize = 100_000;

/// One thing that a call does to the disk.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    /// Something is made or changed.
    Write(&'a Write),
    /// Something goes away.
    Delete(&'a Delete),
}

impl Effects {
    /// All writes, and then all deletes.
    ///
    /// ```
    /// use hookset_effects::{Place, of_command};
    ///
    /// let effects = of_command("mkdir gen; rm old; date > gen/new", &Place::new("/app".as_ref()));
    /// let files: Vec<_> = effects.changes().flat_map(|change| change.files()).collect();
    /// assert!(matches!(&files[..], [new, old] if new.ends_with("gen/new") && old.ends_with("old")));
    /// ```
    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.writes.iter().map(Change::Write).chain(self.deletes.iter().map(Change::Delete))
    }
}

impl<'a> Change<'a> {
    /// What is changed.
    pub fn target(self) -> &'a Target {
        match self {
            Self::Write(write) => &write.target,
            Self::Delete(delete) => &delete.target,
        }
    }

    /// Whether it only makes an empty folder, and so changes no file.
    pub fn makes_folder(self) -> bool {
        matches!(self, Self::Write(write) if write.kind == WriteKind::Folder)
    }

    /// The paths on this computer that it changes, as far as they are [known](Target::files). One of
    /// which only the folder is known stays as it was spelt: `billing/$name.py`.
    pub fn files(self) -> Vec<PathBuf> {
        match self.target().location {
            _ if self.makes_folder() => Vec::new(),
            Location::Within(_) => vec![self.target().path.clone()],
            _ => self.target().files().unwrap_or_default(),
        }
    }
}

impl Target {
    /// As [`picked`](Self::picked), looking at 100,000 entries at most.
    pub fn files(&self) -> Option<Vec<PathBuf>> {
        self.picked(MOST_WALKED)
    }
}
