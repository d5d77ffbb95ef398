//! Carrying out a plan. Each path changes in one move, so a kill leaves it as it was or as it should be.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use hookset::Result;

use crate::disk::{self, Meta};
use crate::look::{Manner, PARTIAL};
use crate::objects::Objects;
use crate::{Action, By, Header, History, Kind, Obstacle, Plan, Reach, State};

impl From<io::Error> for Obstacle {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::DirectoryNotEmpty => Self::NotEmpty,
            ErrorKind::InvalidData => Self::NotHeld,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl History {
    /// Carries out `plan` as a step with this header, and returns that step's number.
    ///
    /// Whatever could not be done moves to the plan's lists of what stays. `progress` gets the count of paths so far.
    pub fn apply(
        &mut self,
        plan: &mut Plan,
        mut header: Header,
        progress: &mut dyn FnMut(usize),
    ) -> Result<Option<u64>> {
        let began = disk::now();
        let mut worker =
            Worker { objects: &self.store.objects, real_folder: PathBuf::new(), made: Vec::new() };
        let mut failed = BTreeMap::new();
        let is_folder = |state: Option<State>| state.map(|state| state.is_folder());
        let must_go =
            |action: &&Action| action.found.is_some() && is_folder(action.found) != is_folder(action.wanted);
        let mut count = 0;
        for action in plan.actions.iter().rev().filter(must_go) {
            let obstacle = worker.remove(action).err().map(|obstacle| match obstacle {
                Obstacle::NotEmpty if action.wanted.is_some() => {
                    Obstacle::Failed("a folder is in the way".into())
                }
                obstacle => obstacle,
            });
            failed.extend(obstacle.map(|obstacle| (action.path.clone(), obstacle)));
            count += usize::from(action.wanted.is_none());
            progress(count);
        }
        let has_removed = count > 0;
        let mut wanted: Vec<&Action> = plan.actions.iter().filter(|action| action.wanted.is_some()).collect();
        wanted.extend(
            plan.seem_done.iter().filter(|done| has_removed && matches!(Meta::of(&done.path), Ok(None))),
        );
        wanted.sort_by_key(|action| &action.path);
        for action in &wanted {
            if !failed.contains_key(&action.path) {
                failed.extend(worker.put(action).err().map(|obstacle| (action.path.clone(), obstacle)));
            }
            count += 1;
            progress(count);
        }

        let mut named = worker.made;
        let removed = plan.actions.iter().filter(|action| action.wanted.is_none());
        named.extend(wanted.into_iter().chain(removed).map(|action| action.path.clone()));
        plan.actions.retain(|action| !failed.contains_key(&action.path));
        plan.stays.append(&mut failed);
        let mut trees = Vec::new();
        for lost in std::mem::take(&mut plan.refs) {
            trees.push(lost.repository.clone());
            match lost.bring_back() {
                Ok(()) => plan.refs.push(lost),
                Err(error) => plan.refs_staying.push((lost, format!("{error:#}"))),
            }
        }

        let reach = Reach { named, trees: Vec::new() }.sorted();
        let mut differences = self.look(&header.top, &reach, Manner::Exact).differences;
        drop(reach);
        let rest = self.look(&header.top, &Reach { named: Vec::new(), trees }.sorted(), Manner::Quick);
        differences.extend(rest.differences);
        differences.sort_unstable_by(|a, b| a.path.cmp(&b.path));

        // A folder that holds something newer is no reason to offer the step again.
        if plan
            .stays
            .values()
            .any(|it| !matches!(it, Obstacle::NotEmpty | Obstacle::NotHeld | Obstacle::MovedIn))
        {
            header.reverts.clear();
        }
        let mut step = None;
        if !differences.is_empty() || !header.reverts.is_empty() {
            let mut record = self.new_record(Header { by: By::Undo, ..header }, differences, began);
            if !plan.actions.is_empty() || !plan.refs.is_empty() {
                self.ledger.step += 1;
                step = Some(self.ledger.step);
            }
            record.header.step = step;
            self.write_record(&record)?;
        }
        self.save()?;
        Ok(step)
    }
}

struct Worker<'a> {
    objects: &'a Objects,
    /// The last folder that was found to be reached through no symlink.
    real_folder: PathBuf,
    /// Folders that were missing on the way to a path.
    made: Vec<PathBuf>,
}

impl Worker<'_> {
    /// The folder that holds `path`, made if it is missing.
    fn folder_of<'p>(&mut self, path: &'p Path) -> Result<&'p Path, Obstacle> {
        let folder = path.parent().ok_or(Obstacle::NoFolder)?;
        if folder != self.real_folder && !disk::is_real_folder(folder) {
            if Meta::of(folder)?.is_some() {
                return Err(Obstacle::NoFolder);
            }
            writing_in(self.folder_of(folder)?, || fs::create_dir(folder))?;
            self.made.push(folder.into());
        }
        self.real_folder = folder.into();
        Ok(folder)
    }

    fn remove(&mut self, action: &Action) -> Result<(), Obstacle> {
        let Some(meta) = present(action)? else { return Ok(()) };
        let (folder, path) = (self.folder_of(&action.path)?, &action.path);
        if meta.kind == Kind::Folder {
            self.real_folder.clear();
            clear_partial(&path.join(PARTIAL));
            return Ok(writing_in(folder, || fs::remove_dir(path))?);
        }
        // To Windows, a link to a folder is a folder.
        let as_folder =
            |error| if cfg!(windows) && meta.kind == Kind::Link { fs::remove_dir(path) } else { Err(error) };
        Ok(writing_in(folder, || fs::remove_file(path).or_else(as_folder))?)
    }

    fn put(&mut self, action: &Action) -> Result<(), Obstacle> {
        let Some(wanted) = action.wanted else { return Ok(()) };
        let (folder, path) = (self.folder_of(&action.path)?, &action.path);
        let is_same = |found: State| State { mode: wanted.mode, ..found } == wanted;
        if action.found.is_some_and(is_same) && present(action)?.is_some() {
            return Ok(disk::set_mode(path, wanted.mode)?);
        }
        let partial = folder.join(PARTIAL);
        writing_in(folder, || {
            clear_partial(&partial);
            let placed = self.objects.bring_out(&wanted, &partial).and_then(|()| {
                keep_owner(&partial, path, folder);
                // Last of all, since a large file takes a while.
                present(action)
                    .map_or_else(|obstacle| Ok(Err(obstacle)), |_| fs::rename(&partial, path).map(Ok))
            });
            if !matches!(placed, Ok(Ok(()))) {
                clear_partial(&partial);
            }
            placed
        })?
    }
}

/// What is at the action's path, which must be nothing or what the plan found and stored.
fn present(action: &Action) -> Result<Option<Meta>, Obstacle> {
    let is_planned = |meta: &Meta| match action.found {
        Some(found) => found.kind == meta.kind && (found.is_folder() || action.mark == Some(meta.mark())),
        None => false,
    };
    match Meta::of(&action.path)? {
        Some(meta) if !is_planned(&meta) => Err(Obstacle::Changed),
        // A socket or a device.
        None if action.path.symlink_metadata().is_ok() => Err(Obstacle::Changed),
        meta => Ok(meta),
    }
}

fn clear_partial(partial: &Path) {
    if fs::remove_file(partial).is_err_and(|error| error.kind() != ErrorKind::NotFound) {
        _ = fs::remove_dir(partial);
    }
}

/// Opens a read-only folder for as long as `change` takes.
fn writing_in<T>(folder: &Path, change: impl Fn() -> io::Result<T>) -> io::Result<T> {
    change().or_else(|error| {
        let meta = Meta::of(folder)?
            .filter(|meta| error.kind() == ErrorKind::PermissionDenied && meta.mode & 0o200 == 0);
        let mode = meta.ok_or(error)?.mode;
        disk::set_mode(folder, mode | 0o200)?;
        let changed = change();
        disk::set_mode(folder, mode).and(changed)
    })
}

/// Only root may give a file away, and only root needs to.
#[cfg(unix)]
fn keep_owner(new: &Path, path: &Path, folder: &Path) {
    use std::os::unix::fs::{MetadataExt, lchown};
    let like = path.symlink_metadata().or_else(|_| folder.metadata());
    if let (Ok(like), Ok(own)) = (like, new.symlink_metadata())
        && own.uid() == 0
        && like.uid() != 0
    {
        _ = lchown(new, Some(like.uid()), Some(like.gid()));
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &Path, _: &Path, _: &Path) {}
