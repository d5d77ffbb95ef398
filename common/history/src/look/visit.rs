//! Comparing one folder with its listing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Gap, Look, Manner, SCRATCH};
use crate::disk::{self, Meta, OpenFolder};
use crate::index::{Entry, Listing};
use crate::{Hold, Kind, State, is_too_wide, name, repository};

/// Why a path is looked at.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A call names it.
    Named,
    /// It is the top of a tree.
    Tree,
    /// It lies in a folder that is walked.
    Inside,
    /// It is a large file whose turn has come.
    Waiting,
}

/// A folder to walk.
pub(super) struct Job {
    folder: PathBuf,
    /// With 0, its names must be read.
    stamp: u64,
    /// It is known not to have been there at the last look.
    is_new: bool,
}

impl Look<'_> {
    /// Some names of a folder, which need not exist.
    pub(super) fn visit_some(&self, folder: &Path, names: &[&[u8]], role: Role) -> Vec<Job> {
        let old = self.history.index.get(folder);
        let is_complete = old.as_ref().is_some_and(Listing::is_complete);
        let mut entries: BTreeMap<_, _> = old.iter().flat_map(Listing::entries).collect();
        let (is_there, mut jobs, mut stamp) =
            (disk::is_real_folder(folder), Vec::new(), old.as_ref().map_or(0, Listing::stamp));
        for &last in names {
            let path = folder.join(name::of(last));
            let before = entries.get(last).copied().or(is_complete.then_some(Entry::ABSENT));
            let meta = if is_there { Meta::of(&path) } else { Ok(None) };
            let Some(entry) = self.compare(path.clone(), before, meta, role, &mut jobs) else {
                self.found().untold.insert(path);
                continue;
            };
            // On a disk that ignores case, this may be a second spelling. Reading the names will drop it.
            if before.is_none_or(|before| before.state.is_some() != entry.state.is_some()) {
                stamp = 0;
            }
            entries.insert(last, entry);
        }
        self.history.index.set(folder, Some(Listing::new(stamp, is_complete, entries)));
        jobs
    }

    pub(super) fn visit_all(&self, job: &Job) -> Vec<Job> {
        let Job { folder, stamp, is_new } = job;
        let old = self.history.index.get(folder).filter(|_| !is_new);
        let is_complete = old.as_ref().is_some_and(Listing::is_complete);
        if self.is_past(is_complete.into()) {
            self.found().is_cut |= is_complete;
            if *is_new {
                self.history.index.set(folder, None);
            }
            self.gap(Gap::NoTime, folder);
            return Vec::new();
        }
        let has_same_names =
            is_complete && *stamp != 0 && old.as_ref().is_some_and(|old| old.stamp() == *stamp);
        let is_held =
            |(_, entry): (_, Entry)| entry.stamp != 0 && entry.state.is_some_and(|it| !it.is_folder());
        if has_same_names
            && repository::is_object_folder(folder)
            && old.iter().flat_map(Listing::entries).all(is_held)
        {
            return Vec::new();
        }
        let names = if has_same_names { Ok(Vec::new()) } else { names_in(folder) };
        let (Ok(open), Ok(names)) = (OpenFolder::open(folder), names) else {
            self.gap(Gap::Unreadable, folder);
            return Vec::new();
        };

        let (mut jobs, mut updates) = (Vec::new(), Vec::new());
        let mut known = old.iter().flat_map(Listing::entries).peekable();
        let mut listed = names.iter().map(Vec::as_slice).peekable();
        let unlisted = (is_complete || *is_new).then_some(Entry::ABSENT);
        let mut is_whole = true;
        while let Some(last) =
            known.peek().map(|(last, _)| *last).into_iter().chain(listed.peek().copied()).min()
        {
            let before = known.next_if(|(other, _)| *other == last).map(|(_, entry)| entry).or(unlisted);
            let is_listed = listed.next_if_eq(&last).is_some() || has_same_names;
            let meta =
                if is_listed && !last.starts_with(SCRATCH.as_bytes()) { open.meta(last) } else { Ok(None) };
            // Nearly every entry of nearly every look ends here.
            if let (Some(before), Ok(Some(meta))) = (&before, &meta)
                && before.stamp == meta.stamp()
                && before.state.is_some_and(|state| state.kind != Kind::Folder && state.hold == Hold::Copied)
                && self.manner == Manner::Quick
            {
                continue;
            }
            let path = folder.join(name::of(last));
            // By the time that its own turn comes, the index no longer knows it.
            let role =
                if matches!(meta, Ok(None)) && self.is_named(&path) { Role::Named } else { Role::Inside };
            match self.compare(path, before, meta, role, &mut jobs) {
                Some(entry) if Some(entry) != before => updates.push((last, entry)),
                Some(_) => {}
                None => is_whole &= before.is_some_and(|before| before.state.is_some()),
            }
        }
        if !has_same_names || !updates.is_empty() {
            let entries: BTreeMap<_, _> = old.iter().flat_map(Listing::entries).chain(updates).collect();
            self.history.index.set(folder, Some(Listing::new(*stamp, is_whole, entries)));
        }
        jobs
    }

    /// Notes any difference, and returns the path's new entry. `before` is `None` if nothing is known, and so
    /// is the result if nothing can be told.
    fn compare(
        &self,
        path: PathBuf,
        before: Option<Entry>,
        meta: io::Result<Option<Meta>>,
        role: Role,
        jobs: &mut Vec<Job>,
    ) -> Option<Entry> {
        let meta = meta.inspect_err(|_| self.gap(Gap::Unreadable, &path)).ok()?;
        let old = before.and_then(|before| before.state);
        let was_folder = old.is_some_and(|old| old.is_folder());
        let was_output = before.is_some_and(|before| before.is_output);
        let is_folder = meta.is_some_and(|meta| meta.kind == Kind::Folder);
        let is_output = meta.is_some()
            && match role {
                Role::Tree => false,
                _ if old.is_some() && was_folder == is_folder && self.manner != Manner::Opening => was_output,
                _ => self.is_output(&path, is_folder, before.is_some() && old.is_none(), role),
            };
        let is_passed_by = |is_output: bool, is_folder: bool| match role {
            _ if self.manner == Manner::Exact => false,
            Role::Named | Role::Waiting => is_output && is_folder,
            Role::Tree | Role::Inside => is_output,
        };
        let is_skipped = (is_output || was_output) && self.history.settings.skips(&path);
        let (passes_old, passes_new) =
            (is_passed_by(was_output, was_folder), is_passed_by(is_output, is_folder));

        let (entry, mut is_same) = match meta {
            None => (Entry::ABSENT, false),
            Some(_) if passes_old && passes_new && was_folder == is_folder => return before,
            Some(meta) if is_folder => {
                (Entry { state: Some(State::folder(meta.mode)), stamp: 0, node: meta.node, is_output }, false)
            }
            Some(meta) if passes_new || is_skipped => {
                (Entry { state: Some(State::missed(&meta)), stamp: 0, node: meta.node, is_output }, false)
            }
            Some(meta) => {
                let (entry, is_same) = self.keep(&path, meta, before, role);
                (Entry { is_output, ..entry }, is_same)
            }
        };
        // To become output, or to cease to be, is no change.
        is_same |= old.is_some() && meta.is_some() && was_folder == is_folder && passes_old != passes_new;
        let seen = |entry: Entry, is_passed_by: bool| if is_passed_by { Entry::ABSENT } else { entry };
        if let Some(before) = before.filter(|_| !is_same && !is_skipped) {
            let (before, after) = (seen(before, passes_old), seen(entry, passes_new));
            if before.state != after.state {
                self.differs(path.clone(), &before, &after);
            }
        }
        if was_folder && (!is_folder || passes_new) {
            if was_output && !is_folder && !is_skipped && self.names_below(&path) {
                self.differs(path.clone(), &before.unwrap_or(Entry::ABSENT), &entry);
            }
            self.vanish(&path, !is_folder, was_output);
        }
        let is_new = before.is_some() && !was_folder;
        match meta.filter(|_| is_folder && !passes_new) {
            None => {}
            // Whatever is found in it later is new too.
            Some(_) if self.manner == Manner::Exact && is_new => {
                self.history.index.set(&path, Some(Listing::new(0, true, [])));
            }
            Some(_) if self.manner == Manner::Exact => {}
            Some(_) if role != Role::Inside && is_too_wide(&path) => self.gap(Gap::TooWide, &path),
            Some(meta) => {
                // Not every disk under Windows dates a folder when a name in it changes.
                let is_sure = cfg!(unix) && meta.unsettled_for(disk::now()).is_none();
                jobs.push(Job { folder: path, stamp: if is_sure { meta.stamp() } else { 0 }, is_new });
            }
        }
        Some(entry)
    }

    fn is_output(&self, path: &Path, is_folder: bool, is_new: bool, role: Role) -> bool {
        let is_inside = role == Role::Inside;
        if self.history.settings.skips(path) {
            return true;
        }
        // Outside the project, a folder that a call names is somebody's, whatever it is called.
        (is_inside || path != self.root && path.starts_with(self.root))
            && (self.output.is(path, is_folder, is_new)
                || !is_inside && is_folder && self.output.is_around(path, self.root))
    }

    fn names_below(&self, folder: &Path) -> bool {
        let next = self.named.get(self.named.partition_point(|named| **named <= *folder));
        next.is_some_and(|named| named.starts_with(folder))
    }

    /// Drops a folder and all below it from the index, as deleted if `is_deleted`. Of output, only what is named
    /// has been kept up to date.
    fn vanish(&self, folder: &Path, is_deleted: bool, is_output: bool) {
        let Some(listing) = self.history.index.get(folder) else { return };
        self.history.index.set(folder, None);
        for (last, entry) in listing.entries() {
            let (path, is_output) = (folder.join(name::of(last)), is_output || entry.is_output);
            if entry.state.is_some_and(|state| state.is_folder()) {
                self.vanish(&path, is_deleted, is_output);
            }
            let counts = |state: State| !is_output || state.hold != Hold::Missed && self.is_named(&path);
            if is_deleted && entry.state.is_some_and(counts) {
                self.differs(path, &entry, &Entry::ABSENT);
            }
        }
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<Vec<u8>>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().into_encoded_bytes()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort_unstable();
    Ok(names)
}
