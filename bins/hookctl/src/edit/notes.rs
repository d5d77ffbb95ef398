//! What hookctl notes in the state folder about each file that it has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use hookset::{State, paths, text};
use serde::{Deserialize, Serialize};

use super::Scope;

/// What the text alone cannot tell. Without it, undoing a change also drops the empty `{}` or `[]`
/// that it started from, and `remove --all` knows only hookset's own programs.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Memory {
    /// Version 0.1.0 did not note it.
    pub(super) whereabouts: Option<Whereabouts>,
    /// The file, and its folder too, did not exist.
    pub(super) made_file: bool,
    pub(super) made_folder: bool,
    /// How many folders above that one did not exist either.
    pub(super) made_above: usize,
    /// The keys beside `hooks` that a manifest brought, such as `version`.
    pub(super) headers: BTreeSet<String>,
    /// The text of values that were empty before something was put in them, by their path.
    pub(super) empty: BTreeMap<String, String>,
    /// The variables that hookctl put in `env`.
    pub(super) variables: BTreeSet<String>,
    /// What each program's manifest last asked for.
    pub(super) programs: BTreeMap<String, Applied>,
    /// The fingerprint of the file when a recording started.
    pub recording: Option<u64>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Whereabouts {
    pub client: String,
    pub scope: Scope,
    pub path: PathBuf,
    pub project: PathBuf,
}

/// What a manifest asked for, so that the next one can be told from the user's own changes.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Applied {
    pub path: PathBuf,
    pub entries: Vec<AppliedEntry>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct AppliedEntry {
    pub event: String,
    pub matcher: Option<String>,
    pub flags: Vec<String>,
    pub timeout: Option<f64>,
}

impl Memory {
    /// Whether the file still holds something that hookctl put there.
    pub(crate) fn is_in_use(&self) -> bool {
        !self.programs.is_empty() || !self.variables.is_empty() || self.recording.is_some()
    }

    pub(crate) fn scope(&self) -> Option<Scope> {
        self.whereabouts.as_ref().map(|whereabouts| whereabouts.scope)
    }

    pub(crate) fn has_program(&self, name: &str) -> bool {
        self.programs.contains_key(name)
    }

    /// Where the programs in the file were found.
    pub(crate) fn program_paths(&self) -> impl Iterator<Item = &Path> {
        self.programs.values().map(|applied| applied.path.as_path())
    }
}

pub(crate) fn state(settings: &Path) -> State<Memory> {
    State::of_hooks_file(settings)
}

pub(crate) fn of(settings: &Path) -> Memory {
    read(state(settings).path())
}

/// The notes that are in use, by their own file.
pub(crate) fn all() -> BTreeMap<PathBuf, Memory> {
    let files = fs::read_dir(paths::state_folder()).into_iter().flatten().flatten().map(|entry| entry.path());
    let notes = files.filter(|file| file.file_prefix().is_some_and(|prefix| prefix == "hookctl"));
    notes.map(|file| (file.clone(), read(&file))).filter(|(_, memory)| memory.is_in_use()).collect()
}

/// It takes no lock: two runs that each hold one would wait for each other.
fn read(note: &Path) -> Memory {
    text::read(note).ok().flatten().and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}
