//! The little that every call reads and writes: counters, turns, and the calls that have not ended.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::spans::Spans;
use crate::{Header, Reach, name, private};

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Ledger {
    #[serde(with = "name::one")]
    pub root: PathBuf,
    /// The last numbers that were given out.
    pub record: u64,
    pub step: u64,
    pub turn: u64,
    /// The bytes of this project's store, and of all the others when they were last counted.
    pub size: u64,
    pub others: u64,
    /// In seconds since 1970.
    pub used: i64,
    pub pruned: i64,
    pub pruned_size: u64,
    /// The days and bytes that its sessions last had, so that another project's options cannot empty it.
    pub bounds: Option<(u64, u64)>,
    pub sessions: BTreeMap<String, Session>,
    /// In the order in which they began.
    pub calls: Vec<OpenCall>,
    /// Hashes of what has been said, the latest last.
    pub told: Vec<u64>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Session {
    pub turn: u64,
    /// The id of the prompt that is being answered.
    pub prompt: String,
    /// The last record before its turn.
    pub turn_after: u64,
    /// In nanoseconds since 1970.
    pub turn_began: i64,
    /// The turn's calls that have ended.
    pub spans: Spans,
    /// The folders that the turn has made outside the project.
    #[serde(with = "name::many")]
    pub made: Vec<PathBuf>,
    pub used: i64,
    #[serde(with = "name::one")]
    pub top: PathBuf,
    /// What its agent is still to be told.
    pub untold: String,
}

impl Session {
    /// Whether a call for the prompt `id` begins a turn that no event has announced.
    pub(crate) fn is_new_prompt(&self, id: &str) -> bool {
        !self.prompt.is_empty() && self.prompt != id
    }
}

#[derive(Deserialize, Serialize)]
pub(crate) struct OpenCall {
    /// What its records begin with.
    pub header: Header,
    pub reach: Reach,
    /// In nanoseconds since 1970.
    pub began: i64,
    pub phase: Phase,
    /// Records that become its own once it is known to have run.
    pub pending: Vec<u64>,
}

/// From the least likely to be at work to the most.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    /// Its agent has begun another call since. It runs in parallel, or else it was refused.
    Overtaken,
    /// It is over, but left a process behind whose end nobody will tell.
    Detached,
    Background,
    Running,
}

impl Ledger {
    pub(crate) fn read(store: &Path) -> Option<Self> {
        serde_json::from_slice(&private::read(&store.join("ledger"))?).ok()
    }
}
