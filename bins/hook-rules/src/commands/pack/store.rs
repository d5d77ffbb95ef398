//! The folder of installed packs. A pack is put together beside it, and then moved in whole.

use std::fs;
use std::path::PathBuf;

use hookset::{Context, Locked, Result, State, ensure};

use crate::rules::files::{self, FileSearch};

/// How the names of staging folders start, as that of no pack can.
const STAGING: &str = ".~";

pub(super) struct Store {
    folder: PathBuf,
    _lock: Option<Locked<()>>,
}

impl Store {
    /// Waits for any other command on the packs, and clears up after one that was killed.
    pub(super) fn open() -> Result<Self> {
        let folder = std::path::absolute(files::packs_folder()?)?;
        let lock = State::new("packs", &[&folder.to_string_lossy()]).lock().ok();
        let is_left_over = |(name, _): &(String, bool)| lock.is_some() && name.starts_with(STAGING);
        for (name, _) in FileSearch::default().entries(&folder).into_iter().filter(is_left_over) {
            _ = fs::remove_dir_all(folder.join(name));
        }
        let store = Self { folder, _lock: lock };
        for (name, place) in store.packs() {
            let home = store.folder.join(name);
            if place != home {
                fs::rename(&place, home).with_context(|| format!("cannot restore {}", place.display()))?;
            }
        }
        Ok(store)
    }

    pub(super) fn packs(&self) -> Vec<(String, PathBuf)> {
        FileSearch::default().packs(&self.folder)
    }

    /// Where the pack of that name lies, or would.
    pub(super) fn place(&self, name: &str) -> Result<PathBuf> {
        let is_allowed = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
        let is_name = !name.is_empty() && !name.starts_with('.') && name.chars().all(is_allowed);
        ensure!(is_name, "`{name}` cannot be a pack's name: use letters, digits, `-`, `_` and `.`");
        Ok(self.folder.join(name))
    }

    pub(super) fn installed(&self, name: &str) -> Result<PathBuf> {
        let place = self.place(name)?;
        ensure!(place.is_dir(), "there is no pack `{name}`; see `hook-rules pack list`");
        Ok(place)
    }

    /// A folder that rules are not read from, and that goes when it is dropped.
    pub(super) fn staging(&self) -> Result<tempfile::TempDir> {
        let made = fs::create_dir_all(&self.folder)
            .and_then(|()| tempfile::TempDir::with_prefix_in(STAGING, &self.folder));
        made.with_context(|| format!("cannot write in {}", self.folder.display()))
    }

    /// Until the new folder is in place, the old one is what counts.
    pub(super) fn put(&self, name: &str, new: &std::path::Path) -> Result<()> {
        let (place, aside) = (self.place(name)?, files::set_aside(&self.folder, name));
        _ = fs::remove_dir_all(&aside);
        if place.exists() {
            fs::rename(&place, &aside)?;
        }
        fs::rename(new, &place).with_context(|| format!("cannot write {}", place.display()))?;
        _ = fs::remove_dir_all(aside);
        Ok(())
    }

    /// In one step, so that no half of a pack is ever in force.
    pub(super) fn remove(&self, name: &str) -> Result<()> {
        let (place, staging) = (self.installed(name)?, self.staging()?);
        _ = fs::remove_dir_all(files::set_aside(&self.folder, name));
        Ok(fs::rename(place, staging.path().join(name))?)
    }
}
