//! Work that an earlier call has moved into a temp folder or among build output. It is no more dispensable there.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hookset::effects::{Delete, DeleteKind, Location, Read, among, glob_matches};
use hookset::{Project, State, paths};
use serde::{Deserialize, Serialize};

use crate::zones::Zones;

const MOST_KEPT: usize = 2_000;

const COPIERS: &str = "cp rsync cat tar zip";

/// What `effects` puts for the part of a name that `mktemp` chooses.
const RANDOM: &str = "XXXXXXXXXX";

/// Larger files count as alike if their sizes are.
const LARGEST_COMPARED: u64 = 1 << 20;

/// A move that a call was about to make. Only the disk tells whether it did.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
struct Move {
    from: PathBuf,
    to: PathBuf,
    /// When what was at `to` before had last changed.
    replaces: Option<SystemTime>,
}

/// A session's moves. They are kept apart from history, so that they count without hook-undo too.
pub(crate) struct Moves<'a> {
    zones: &'a Zones<'a>,
    earlier: OnceCell<Vec<Move>>,
}

impl<'a> Moves<'a> {
    pub(crate) fn new(zones: &'a Zones<'a>) -> Self {
        Self { zones, earlier: OnceCell::new() }
    }

    fn state(&self) -> Option<State<Vec<Move>>> {
        Some(State::new("moves", &[&self.zones.call?.session_id]))
    }

    fn earlier(&self) -> &[Move] {
        self.earlier.get_or_init(|| self.state().map(|state| state.load()).unwrap_or_default())
    }

    /// Remembers what this call moves to where it could be deleted unasked.
    pub(crate) fn note(&self) {
        let (zones, mut new) = (self.zones, Vec::new());
        let moves = zones
            .effects
            .deletes
            .iter()
            .filter(|delete| matches!(delete.kind, DeleteKind::Move | DeleteKind::Remove));
        for (from, to) in zones.each(moves.take(MOST_KEPT)).flat_map(|delete| self.ways(delete)) {
            if !zones.is_all_scratch(&to)
                && paths::output_around(&to, zones.project.root(), |_| true).is_none()
            {
                continue;
            }
            let mut add = |from, to: PathBuf| new.push(Move { from, replaces: modified(&to), to });
            for (first, now) in self.within(&from) {
                add(first, joined(&to, now.strip_prefix(&from).unwrap_or(&now)));
            }
            if from.symlink_metadata().is_ok() && !zones.is_dispensable(&from) && !zones.is_own(&from) {
                add(from, to);
            }
        }
        if let Some(state) = self.state().filter(|_| !new.is_empty()) {
            _ = state.update(|all| {
                all.retain(|old| !new.contains(old));
                all.extend(new);
                all.drain(..all.len().saturating_sub(MOST_KEPT));
            });
        }
    }

    /// Each path that `delete` moves, and where to. To copy a file and then delete it is to move it.
    fn ways(&self, delete: &Delete) -> Vec<(PathBuf, PathBuf)> {
        let effects = self.zones.effects;
        let carries = |read: &Read| match delete.kind {
            DeleteKind::Move => read.by == delete.by,
            _ => {
                read.by <= delete.by
                    && effects.run(read.by).is_some_and(|run| among(run.canonical(), COPIERS))
            }
        };
        let read = effects.reads.iter().find(|read| carries(read) && read.target.path == delete.target.path);
        let Some(to) = read.and_then(|read| read.to.files.first()) else { return Vec::new() };
        let way = |path: PathBuf| {
            let (name, folder) = (path.file_name()?, path.parent()?);
            let to = match &to.location {
                Location::Exact => to.entry(),
                Location::Within(folder) => Project::resolve(folder).join(name),
                Location::Unknown | Location::Remote => return None,
            };
            Some((Project::resolve(folder).join(name), to))
        };
        delete.target.picked(10 * MOST_KEPT).into_iter().flatten().filter_map(way).collect()
    }

    /// What has been moved to `path` or below it: where it was, and where it is.
    fn within(&self, path: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        self.earlier().iter().filter_map(move |Move { from, to, replaces }| {
            let to = named_as_in(to, path);
            let pair = match path.strip_prefix(&to) {
                Ok(rest) => (joined(from, rest), path.to_owned()),
                Err(_) => (from.clone(), Some(to.clone()).filter(|to| to.starts_with(path))?),
            };
            modified(&to).is_some_and(|now| Some(now) != *replaces).then_some(pair)
        })
    }

    /// Where something came from of which `path` holds the only copy when `delete` is run.
    pub(crate) fn lost_with(&self, path: &Path, delete: &Delete) -> Option<PathBuf> {
        let is_saved = |now: &Path| {
            let saves = |read: &Read| {
                let mut copies = read.to.files.iter();
                read.by < delete.by
                    && now.starts_with(read.target.entry())
                    && copies.any(|copy| !copy.real().starts_with(path))
            };
            self.zones.effects.reads.iter().any(saves)
        };
        let mut moved = self.within(path);
        moved
            .find(|(first, now)| !is_back(now, first, &is_saved) && !self.zones.is_own(now))
            .map(|(first, _)| first)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|meta| meta.modified()).ok()
}

/// `join` would put a slash after a file.
fn joined(path: &Path, rest: &Path) -> PathBuf {
    path.components().chain(rest.components()).collect()
}

/// `path`, with a name that `mktemp` was still to choose taken from `known`.
fn named_as_in(path: &Path, known: &Path) -> PathBuf {
    let mut known = known.iter();
    let named = path.iter().map(|part| {
        let pattern =
            part.to_str().and_then(|name| name.split_once(RANDOM)).map(|(start, _)| format!("{start}*"));
        let fits = |name: &&std::ffi::OsStr| {
            pattern.is_some_and(|glob| glob_matches(&glob, &name.to_string_lossy()))
        };
        known.next().filter(fits).unwrap_or(part)
    });
    named.collect()
}

/// Whether every file at `now` is at `first` again, or is saved.
fn is_back(now: &Path, first: &Path, is_saved: &dyn Fn(&Path) -> bool) -> bool {
    let Ok(meta) = now.symlink_metadata() else { return true };
    if is_saved(now) {
        return true;
    } else if !meta.is_dir() {
        let is_alike =
            || meta.len() > LARGEST_COMPARED || !meta.is_file() || fs::read(now).ok() == fs::read(first).ok();
        let is_like = |old: fs::Metadata| (old.file_type(), old.len()) == (meta.file_type(), meta.len());
        return first.symlink_metadata().is_ok_and(is_like) && is_alike();
    }
    let is_entry_back =
        |entry: fs::DirEntry| is_back(&entry.path(), &first.join(entry.file_name()), is_saved);
    fs::read_dir(now).is_ok_and(|entries| entries.flatten().all(is_entry_back))
}
