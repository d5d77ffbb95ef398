//! What is known about a checkout's tests, across sessions.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use hookset::{Call, Project, Scope, State};
use serde::{Deserialize, Serialize};

use crate::idle::{self, Idle};
use crate::result::{End, Failure, SuiteResult};
use crate::suites::Suite;
use crate::symptoms::Symptoms;
use crate::tree::Tree;

const KEPT_PASSES: usize = 8;

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Ledger {
    /// Newest first.
    passes: VecDeque<Pass>,
    /// The files that changed during the last run that changed any.
    written: BTreeSet<String>,
    /// The suites that have run here.
    records: BTreeMap<u64, Record>,
    /// The suites that were red when they last ran, with the files as they were then.
    failures: BTreeMap<u64, Tree>,
    /// How each of those failed.
    #[serde(default)]
    symptoms: BTreeMap<u64, Symptoms>,
}

#[derive(Deserialize, Serialize)]
struct Pass {
    suites: BTreeSet<u64>,
    tree: Tree,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Record {
    name: Option<String>,
    pub had_tests: bool,
}

/// How a suite stood when a turn began.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) enum Earlier {
    Red,
    /// Red when it last ran, but its files had changed since.
    LastRed,
    Green,
    /// It has not run on those files.
    NotKnownRed,
}

impl Earlier {
    pub(crate) fn is_red(self) -> bool {
        matches!(self, Self::Red | Self::LastRed)
    }
}

impl Ledger {
    pub(crate) fn state(call: &Call) -> State<Self> {
        call.state("tests-passed", Scope::Checkout)
    }

    pub(crate) fn record_of(&self, suite: &Suite) -> Option<&Record> {
        self.records.get(&suite.id())
    }

    /// Whether `suite` has passed with all that it covers as it is in `tree`.
    pub(crate) fn has_passed(&self, suite: &Suite, tree: &Tree, project: &Project) -> bool {
        let key = suite.key();
        let passes = self.passes.iter().filter(|pass| pass.suites.contains(&key));
        // Comparing across commits costs a git process, which only the newest pass is worth.
        let mut near = passes.enumerate().filter(|(age, pass)| *age == 0 || pass.tree.has_commit_of(tree));
        near.any(|(_, pass)| is_alike(suite, tree, &pass.tree, project))
    }

    /// Whether `suite` last failed with all that it covers as it is in `tree`.
    pub(crate) fn has_failed(&self, suite: &Suite, tree: &Tree, project: &Project) -> bool {
        self.failures.get(&suite.key()).is_some_and(|failed| is_alike(suite, tree, failed, project))
    }

    pub(crate) fn symptoms(&self, suite: &Suite) -> Symptoms {
        self.symptoms.get(&suite.key()).cloned().unwrap_or_default()
    }

    pub(crate) fn earlier(&self, suite: &Suite, baseline: &Tree, project: &Project) -> Earlier {
        match () {
            _ if self.has_failed(suite, baseline, project) => Earlier::Red,
            _ if self.has_passed(suite, baseline, project) => Earlier::Green,
            _ if self.failures.contains_key(&suite.key()) => Earlier::LastRed,
            _ => Earlier::NotKnownRed,
        }
    }

    /// The names of the found suites that have run tests here.
    pub(crate) fn names_with_tests(&self) -> impl Iterator<Item = &str> {
        self.records.values().filter(|record| record.had_tests).filter_map(|record| record.name.as_deref())
    }

    pub(crate) fn forget(&mut self, suite: &Suite) {
        self.records.remove(&suite.id());
    }

    /// Notes runs that began on `tree`, and returns that tree with what the tests themselves wrote.
    pub(crate) fn record(
        &mut self,
        verdicts: &[(&Suite, SuiteResult)],
        tree: Option<Tree>,
        project: &Project,
    ) -> Option<Tree> {
        for (suite, verdict) in verdicts {
            let had_tests = match verdict {
                SuiteResult::Green { .. } => Some(!idle::does_nothing(suite.script())),
                SuiteResult::Excused(Idle::NoTests(_)) => Some(false),
                SuiteResult::Red(Failure { end: End::Status(_) | End::Timeout { .. }, output }) => {
                    Some(idle::shows_tests(output) || suite.has_test_files(project))
                }
                _ => None,
            };
            if let Some(had_tests) = had_tests {
                let record = self.records.entry(suite.id()).or_default();
                record.name = suite.name().map(String::from);
                record.had_tests |= had_tests;
            }
            self.failures.remove(&suite.key());
            match verdict {
                SuiteResult::Red(failure) => self.symptoms.insert(suite.key(), Symptoms::of(failure)),
                _ => self.symptoms.remove(&suite.key()),
            };
        }
        let began = tree?;
        let (tested, is_steady) = self.with_own_writes(began.clone(), project);
        let keys = |is_it: fn(&Suite, &SuiteResult) -> bool| {
            verdicts
                .iter()
                .filter(move |(suite, verdict)| is_it(suite, verdict))
                .map(|(suite, _)| suite.key())
        };
        let red = keys(|suite, verdict| matches!(verdict, SuiteResult::Red(_)) && !suite.is_lost);
        self.failures.extend(red.map(|key| (key, tested.clone())));
        // Other sessions rely on a pass, and any change during the run may be their work.
        let suites: BTreeSet<_> = keys(|_, verdict| matches!(verdict, SuiteResult::Green { .. })).collect();
        if is_steady && !suites.is_empty() {
            self.passes.push_front(Pass { suites, tree: began });
            self.passes.truncate(KEPT_PASSES);
        }
        Some(tested)
    }

    /// `tree` with the changes during a run that are not the stopped agent's: files that are new or
    /// ignored, or that changed during an earlier run too. Also whether no other file was edited.
    fn with_own_writes(&mut self, mut tree: Tree, project: &Project) -> (Tree, bool) {
        let Some(after) = Tree::of(project).ok().filter(|after| after.has_commit_of(&tree)) else {
            return (tree, true);
        };
        let changes: BTreeSet<_> =
            after.changes_since(&tree, project).unwrap_or_default().into_keys().collect();
        let mut is_steady = true;
        for path in &changes {
            let is_output = after.ignores(path) || after.has_created(path, &tree);
            is_steady &= is_output;
            if is_output || self.written.contains(path) {
                tree.take_over(path, &after);
            }
        }
        if !changes.is_empty() {
            self.written = changes;
        }
        (tree, is_steady)
    }
}

fn is_alike(suite: &Suite, tree: &Tree, other: &Tree, project: &Project) -> bool {
    tree.changes_since(other, project).is_ok_and(|changes| !suite.covers_any(&changes))
}
