//! Comparing the disk with the index, and keeping what is new.

mod keep;
mod queue;
mod sources;
#[cfg(test)]
mod tests;
mod visit;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use crate::disk::Meta;
use crate::index::Entry;
use crate::output::Output;
use crate::{History, Reach, State, name};
pub(crate) use sources::traced;

/// How the names begin of what hooks put beside a file for a moment. Looks pass them by.
const SCRATCH: &str = ".hookset-";

/// The name under which a revert prepares each file.
pub(crate) const PARTIAL: &str = ".hookset-partial";

/// Why something is not covered, or not in full.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// Storing failed, with this error.
    Failed(String),
    /// The store is as large as it may be, or the disk as full.
    NoRoom,
    /// The look was cut short. The next goes on.
    NoTime,
    /// It may not be read.
    Unreadable,
    /// It is the home folder, or lies above it.
    TooWide,
    /// It is held by a hard link only.
    Linked,
}

/// How a look goes about its work.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Manner {
    /// A call waits for it.
    Quick,
    /// A session starts: there is more time, and what counts as output is decided anew.
    Opening,
    /// The paths are about to be replaced. Each is read, and stored whatever the bounds. No folder is entered.
    Exact,
}

/// A change, with the nodes that tell where a file went.
pub(crate) struct Difference {
    pub path: PathBuf,
    pub before: Option<State>,
    pub after: Option<State>,
    pub nodes: [u64; 2],
}

#[derive(Default)]
pub(crate) struct Found {
    pub differences: Vec<Difference>,
    /// For each kind, the first path and how many there are.
    pub gaps: BTreeMap<Gap, (PathBuf, usize)>,
    /// Named paths of which nothing could be told, so that the index may be wrong about them.
    pub untold: BTreeSet<PathBuf>,
    /// Some folder that is in the index was not compared with it.
    pub is_cut: bool,
    /// Large files wait until all small ones are safe.
    waiting: Vec<(u64, PathBuf)>,
}

struct Look<'a> {
    history: &'a History,
    manner: Manner,
    root: &'a Path,
    /// In order.
    named: &'a [PathBuf],
    output: Output,
    /// After the first nothing more is stored, and after the second nothing more is compared.
    deadlines: Option<[Instant; 2]>,
    takes_large: AtomicBool,
    free: OnceLock<u64>,
    added: AtomicU64,
    failure: OnceLock<String>,
    found: Mutex<Found>,
}

impl History {
    /// Brings the index up to date in memory. `root` is the folder from which build output counts.
    pub(crate) fn look(&mut self, root: &Path, reach: &Reach, manner: Manner) -> Found {
        let patience = self.settings.patience;
        let times = match manner {
            Manner::Quick => Some([patience * 4 / 5, patience]),
            Manner::Opening => Some([patience * 5, patience * 11 / 2]),
            Manner::Exact => None,
        };
        let look = Look {
            history: self,
            manner,
            root,
            named: &reach.named,
            output: Output::default(),
            deadlines: times.map(|both| both.map(|time| Instant::now() + time)),
            takes_large: (manner == Manner::Exact).into(),
            free: OnceLock::new(),
            added: 0.into(),
            failure: OnceLock::new(),
            found: Mutex::default(),
        };
        look.at(&reach.named, visit::Role::Named);
        look.at(&reach.trees, visit::Role::Tree);
        look.finish_large();
        let (added, mut found) = (look.added.load(Relaxed), std::mem::take(&mut *look.found()));
        self.ledger.size += added;

        // A path that was met twice has one difference.
        found.differences.sort_by(|a, b| a.path.cmp(&b.path));
        found.differences.dedup_by(|later, first| {
            let is_same = later.path == first.path;
            if is_same {
                (first.after, first.nodes[1]) = (later.after, later.nodes[1]);
            }
            is_same
        });
        // Whoever writes what is skipped makes the folder for it.
        let is_for_skipped = |it: &Difference| {
            it.before.is_none()
                && self.settings.skip_prefixes.iter().any(|skipped| skipped.parent() == Some(&it.path))
        };
        found.differences.retain(|it| it.before != it.after && !is_for_skipped(it));
        found
    }
}

impl Look<'_> {
    fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_named(&self, path: &Path) -> bool {
        self.named.binary_search_by(|named| (**named).cmp(path)).is_ok()
    }

    fn is_past(&self, deadline: usize) -> bool {
        self.deadlines.is_some_and(|both| Instant::now() > both[deadline])
    }

    fn gap(&self, gap: Gap, path: &Path) {
        // Another program has just removed it, as `git gc` does in the background.
        if gap == Gap::Unreadable && matches!(Meta::of(path), Ok(None)) {
            return;
        }
        self.found().gaps.entry(gap).or_insert_with(|| (path.into(), 0)).1 += 1;
    }

    fn differs(&self, path: PathBuf, before: &Entry, after: &Entry) {
        let nodes = [before.node, after.node];
        self.found().differences.push(Difference { path, before: before.state, after: after.state, nodes });
    }

    /// Outer folders come first, so that a new one is known to be new.
    fn at(&self, paths: &[PathBuf], role: visit::Role) {
        let mut folders: BTreeMap<&Path, Vec<&[u8]>> = BTreeMap::new();
        for path in paths {
            match path.parent().zip(path.file_name()) {
                Some((folder, last)) => folders.entry(folder).or_default().push(name::bytes(last.as_ref())),
                None => self.gap(Gap::TooWide, path),
            }
        }
        for (folder, mut names) in folders {
            names.sort_unstable();
            names.dedup();
            queue::drain(self.visit_some(folder, &names, role), |job| self.visit_all(&job));
        }
    }

    fn finish_large(&self) {
        let mut waiting = std::mem::take(&mut self.found().waiting);
        waiting.sort();
        waiting.dedup();
        self.takes_large.store(true, Relaxed);
        for (_, path) in waiting {
            self.at(std::slice::from_ref(&path), visit::Role::Waiting);
        }
    }
}
