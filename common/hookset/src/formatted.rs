//! Lets hooks tell a formatter's change to a file from anyone else's.
//!
//! Hooks on one event run in parallel, so one that notes a file's contents after an edit may see them
//! before or after another has formatted them. Contents are given by their [`fingerprint`](crate::fingerprint).

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;

use crate::{Call, Scope, State};

const REMEMBERED: usize = 256;

fn changes(call: &Call) -> State<VecDeque<(u64, u64)>> {
    call.state("formatted", Scope::Session)
}

/// Notes that formatting turned the contents `before` into `after`.
pub fn note(call: &Call, before: u64, after: u64) -> Result<()> {
    changes(call).update(|changes| {
        changes.truncate(REMEMBERED - 1);
        changes.push_front((before, after));
    })
}

/// Whether formatting turned the contents `before` into `after`, lately and in this session.
pub fn became(call: &Call, before: u64, after: u64) -> bool {
    changes(call).load().contains(&(before, after))
}

/// As [`became`], outside a call: for a session in the project at `root`.
pub fn became_in(root: &Path, session: &str, before: u64, after: u64) -> bool {
    let changes = State::<VecDeque<(u64, u64)>>::new("formatted", &[&root.to_string_lossy(), session]);
    changes.load().contains(&(before, after))
}
