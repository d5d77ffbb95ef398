//! Counts and times.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::Serialize;

use crate::record::{CallEnd, Record, Rule};

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Tally {
    pub calls: usize,
    pub succeeded: usize,
    pub finished: usize,
    pub failed: usize,
    pub denied: usize,
    pub total_ms: u64,
    pub longest_ms: u64,
    /// The calls that ran, and whose line says for how long.
    #[serde(skip)]
    timed: u64,
}

impl Tally {
    pub(super) fn add(&mut self, record: &Record) {
        let Some(outcome) = record.outcome else { return };
        self.calls += 1;
        match outcome {
            CallEnd::Succeeded => self.succeeded += 1,
            CallEnd::Finished => self.finished += 1,
            CallEnd::Failed => self.failed += 1,
            CallEnd::Denied => self.denied += 1,
        }
        if let Some(duration) = record.duration_ms.filter(|_| outcome != CallEnd::Denied) {
            self.timed += 1;
            self.total_ms = self.total_ms.saturating_add(duration);
            self.longest_ms = self.longest_ms.max(duration);
        }
    }

    pub(super) fn mean_ms(&self) -> Option<u64> {
        self.total_ms.checked_div(self.timed)
    }
}

/// What became of the calls that one rule objected to.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct RuleTally {
    /// Without a question.
    pub refused: usize,
    pub asked: usize,
    /// Those of the asked that ran.
    pub approved: usize,
}

/// What some lines come to.
#[derive(Default)]
pub(super) struct Totals {
    pub all: Tally,
    pub other_events: usize,
    pub first: Option<Timestamp>,
    pub last: Option<Timestamp>,
    /// Denied calls that name no rule: those of the client, the user or other people's hooks.
    pub denied_otherwise: usize,
    tools: HashMap<String, Tally>,
    rules: BTreeMap<Rule, RuleTally>,
}

impl Totals {
    pub(super) fn add(&mut self, record: &Record) {
        self.first = self.first.into_iter().chain(record.ts).min();
        self.last = self.last.max(record.ts);
        if record.outcome.is_none() {
            self.other_events += 1;
            return;
        }
        self.all.add(record);
        entry(&mut self.tools, &record.tool_name).add(record);
        let is_denied = record.outcome == Some(CallEnd::Denied);
        self.denied_otherwise += usize::from(is_denied && record.rules.is_empty());
        for rule in &record.rules {
            let tally = self.rules.entry(rule.clone()).or_default();
            *(if record.asked { &mut tally.asked } else { &mut tally.refused }) += 1;
            tally.approved += usize::from(record.asked && !is_denied);
        }
    }

    /// The rule that objected most often comes first.
    pub(super) fn rules(&self) -> Vec<(&Rule, &RuleTally)> {
        let mut rules: Vec<_> = self.rules.iter().collect();
        rules.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.refused + tally.asked));
        rules
    }

    /// The tool that took the most time comes first.
    pub(super) fn tools(&self) -> Vec<(&str, &Tally)> {
        let mut tools: Vec<_> = self.tools.iter().map(|(name, tally)| (name.as_str(), tally)).collect();
        tools.sort_by_key(|(name, tally)| (std::cmp::Reverse((tally.total_ms, tally.calls)), *name));
        tools
    }
}

/// As `HashMap::entry`, without a copy of a key that is there already.
pub(super) fn entry<'m, T: Default>(map: &'m mut HashMap<String, T>, key: &str) -> &'m mut T {
    if !map.contains_key(key) {
        map.insert(key.into(), T::default());
    }
    map.get_mut(key).expect("it was just inserted")
}
