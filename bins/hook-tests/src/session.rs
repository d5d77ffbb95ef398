//! What a session has changed, and how its tests stand.

use std::collections::{BTreeMap, BTreeSet};

use hookset::events::{SessionStart, UserPromptSubmit};
use hookset::{Call, Result, Scope, State};
use serde::{Deserialize, Serialize};

use crate::ledger::Earlier;
use crate::symptoms::Symptoms;
use crate::tree::Tree;

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Session {
    /// The tree before the changes that are still to be tested. Without it, everything is tested.
    pub baseline: Option<Tree>,
    /// Whether a turn has begun and not been let through. An interrupted one stays open, so that its
    /// changes are tested with the next.
    pub open: bool,
    /// The suites that were red when they last ran, each with the words that name it.
    pub red: BTreeMap<u64, String>,
    /// How the suites that this turn has run stood before it.
    pub earlier: BTreeMap<u64, Earlier>,
    /// How they had last failed then. An interrupted turn's own failures are not among them.
    #[serde(default)]
    pub old_symptoms: BTreeMap<u64, Symptoms>,
    /// The stops that were blocked since the tests were last green.
    pub blocks: u32,
    /// Whether the last stop was blocked. The next is then tested even if the agent has undone everything.
    pub just_blocked: bool,
    /// The options at this turn's last stop. With others, a suite is due although no file has changed.
    pub plan: Option<u64>,
    /// Whether the user knows that no test command was found.
    pub told_of_no_command: bool,
    /// The suites of which the user knows that they have no tests yet.
    pub told_of_no_tests: BTreeSet<u64>,
    /// Whether there is no more to tell the user about an untrusted project.
    pub is_trust_settled: bool,
}

impl Session {
    pub(crate) fn state(call: &Call) -> State<Self> {
        call.state("tests", Scope::Session)
    }

    pub(crate) fn start(call: &SessionStart) -> Result<()> {
        Self::state(call).update(|session| {
            // Compaction comes in the middle of a turn.
            if !call.is_compaction() && !session.open && session.baseline.is_none() {
                session.baseline = Tree::of(call.project()).ok();
            }
        })
    }

    pub(crate) fn begin_turn(call: &UserPromptSubmit) -> Result<()> {
        // What changed before the user's prompt is their work; before a task's notice, the agent's.
        let by_user = !call.is_task_notice();
        Self::state(call).update(|session| {
            if by_user && !session.open {
                session.baseline = Tree::of(call.project()).ok();
            }
            if by_user {
                // An interrupted turn has left no baseline to compare with, but its last stop was red.
                let red = session.red.keys().filter(|_| session.just_blocked);
                session.earlier = red.map(|&id| (id, Earlier::Red)).collect();
            }
            (session.open, session.plan) = (true, None);
        })
    }
}
