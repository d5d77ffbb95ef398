//! Running test commands.

use std::time::{Duration, Instant};

use hookset::{Project, process, text};

use crate::environment::Environment;
use crate::excerpt;
use crate::idle::{self, Idle};
use crate::ledger::Ledger;
use crate::options::Options;
use crate::result::{End, Failure, SuiteResult};
use crate::suites::Suite;
use crate::turn::{self, Turn};

pub(crate) struct Runner<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub ledger: &'a Ledger,
    pub turn: Option<&'a Turn<'a>>,
}

impl Runner<'_> {
    /// Runs `suites` one after another, until the time for all of them is up.
    pub(crate) fn run_all<'s>(&self, suites: &[&'s Suite]) -> Vec<(&'s Suite, SuiteResult)> {
        let started = Instant::now();
        let left = || Duration::from_secs(self.options.timeout).saturating_sub(started.elapsed());
        let mut verdicts = Vec::new();
        for &suite in suites {
            if suite.is_lost {
                let end = End::Lost(self.turn.and_then(|turn| turn.cause_of_loss(suite)));
                verdicts.push((suite, SuiteResult::Red(Failure { end, output: String::new() })));
                continue;
            }
            let environment = Environment::of(suite, self.project);
            let mut verdict = self.run(suite, &environment, left());
            for _ in 0..self.options.reruns {
                if left().is_zero() || !matches!(verdict, SuiteResult::Red(_)) {
                    break;
                }
                if let SuiteResult::Green { .. } = self.run(suite, &environment, left()) {
                    verdict = SuiteResult::Green { on_rerun: true };
                }
            }
            let is_late = left().is_zero() && matches!(verdict, SuiteResult::Red(_));
            verdicts.push((suite, verdict));
            if is_late {
                break;
            }
        }
        verdicts
    }

    fn run(&self, suite: &Suite, environment: &Environment, time: Duration) -> SuiteResult {
        let finished = match process::supervise(environment.command(), time) {
            Ok(finished) => finished,
            Err(error) => {
                return self.idle(
                    suite,
                    Idle::CannotStart(format!("cannot start a shell: {error}")),
                    String::new(),
                );
            }
        };
        let output = excerpt::plain(&text::decode(&finished.stdout));
        // A script that passes may run tests of several kinds, and have none of just one.
        let may_be_empty =
            || !suite.is_opaque() || self.turn.is_some_and(|turn| turn.removed_test(suite).is_some());
        match finished.code().and_then(|code| idle::why(suite, environment, code, &output)) {
            Some(idle) if !finished.succeeded() || may_be_empty() => self.idle(suite, idle, output),
            _ if finished.succeeded() => match self.turn.and_then(|turn| turn.emptied_script(suite, &output))
            {
                Some(path) => SuiteResult::Red(Failure { end: End::Lost(Some(path)), output }),
                None => SuiteResult::Green { on_rerun: false },
            },
            _ => {
                let end = finished.status.map_or(End::Timeout { seconds: self.options.timeout }, End::Status);
                SuiteResult::Red(Failure { end, output })
            }
        }
    }

    fn idle(&self, suite: &Suite, idle: Idle, output: String) -> SuiteResult {
        match turn::blame(suite, &idle, &output, self.ledger.record_of(suite), self.turn) {
            Some(blame) => SuiteResult::Red(Failure { end: End::Broken(idle, blame), output }),
            None => SuiteResult::Excused(idle),
        }
    }
}
