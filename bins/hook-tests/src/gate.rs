//! The verdict on one stop.

use std::thread;
use std::time::{Duration, Instant};

use hookset::events::Stop;
use hookset::{Answer, Locked, Project, Reply, Result, State};

use crate::idle::Idle;
use crate::ledger::Ledger;
use crate::options::Options;
use crate::plan::Plan;
use crate::report::Red;
use crate::result::SuiteResult;
use crate::runner::Runner;
use crate::session::Session;
use crate::suites::Suite;
use crate::symptoms::Symptoms;
use crate::tree::{Changes, Tree};
use crate::turn::Turn;
use crate::{NAME, report, untrusted};

const STILL_RED: &str = "tests are still red";

pub(crate) fn judge(stop: &Stop, options: &Options) -> Answer<Stop> {
    if !stop.project().is_trusted() {
        return untrusted::judge(stop, options);
    }
    let state = Session::state(stop);
    let mut gate = Gate { stop, options, session: Session { open: true, ..state.load() }, uncommitted: None };
    let reply = gate.decide()?;
    let Err(error) = state.update(|session| *session = gate.session) else { return Ok(reply) };
    // With no count of its own it could block for ever, so it blocks once.
    let reply = match reply.blocked() {
        Some(_) if stop.stop_hook_active => Reply::pass().tell_user(report::uncounted()).failed(STILL_RED),
        _ => reply,
    };
    Ok(reply.tell_user(format!("{NAME}: {error:#}")))
}

struct Gate<'a> {
    stop: &'a Stop,
    options: &'a Options,
    session: Session,
    /// Where the turn's start was not seen, the last commit and the edits since then stand in for it.
    uncommitted: Option<(Tree, Changes)>,
}

impl Gate<'_> {
    fn decide(&mut self) -> Answer<Stop> {
        if self.stop.has_agents_at_work() {
            return Ok(Reply::pass());
        }
        let project = self.stop.project();
        let plan = Plan::new(project, self.options)?;
        let is_new_plan = self.session.plan.replace(plan.key()).is_some_and(|earlier| earlier != plan.key());
        let (mut tree, mut changes) = self.look();
        let was_blocked = std::mem::take(&mut self.session.just_blocked);
        if changes.as_ref().is_some_and(|changes| changes.is_empty()) && !was_blocked && !is_new_plan {
            self.session.open = false;
            return Ok(Reply::pass().tell_user(report::reminder(self.session.red.values())));
        }
        let mut suites = self.suites(&plan, changes.as_ref())?;
        if suites.is_empty() {
            self.session.open = false;
            self.session.red.clear();
            self.session.blocks = 0;
            let told = std::mem::replace(&mut self.session.told_of_no_command, true);
            return Ok(if told { Reply::pass() } else { Reply::pass().tell_user(report::no_command()) });
        }
        let _alone = match wait_for_checkout(project, self.options.queue_time()) {
            Place::AtOnce(lock) => lock,
            Place::AfterOthers(lock) => {
                (tree, changes) = self.look();
                suites = self.suites(&plan, changes.as_ref())?;
                lock
            }
            Place::Never => {
                return Ok(Reply::pass().tell_user(report::busy()).failed("the tests were not run"));
            }
        };
        let due = suites.iter().filter(|suite| !suite.is_off()).filter(|suite| {
            is_new_plan
                || self.session.red.contains_key(&suite.id())
                || changes.as_ref().is_none_or(|changes| suite.covers_any(changes))
        });
        let due: Vec<_> = due.collect();
        let is_left = was_blocked && tree.as_ref().is_some_and(|tree| self.has_left_red(&due, tree));
        let (tested, verdicts) = self.test(due, tree, changes.as_ref());
        let is_newly_red = |(suite, result): &(&Suite, SuiteResult)| {
            matches!(result, SuiteResult::Red(_)) && !self.session.red.contains_key(&suite.id())
        };
        // Giving up on one suite is no licence to break another.
        let is_news = verdicts.iter().any(is_newly_red);
        if !was_blocked && is_news {
            self.session.blocks = 0;
        }
        let has_blocked_enough = was_blocked && self.session.blocks >= self.options.max_blocks;
        // The agent may report an old failure instead of fixing it, so a further block would only repeat itself.
        if is_left && !is_news && verdicts.iter().all(|(suite, result)| self.fails_no_worse(suite, result)) {
            self.session.blocks = self.options.max_blocks;
        }
        Ok(self.answer(tested, &verdicts, has_blocked_enough))
    }

    /// Whether the agent has changed nothing of the red suites since it was told.
    fn has_left_red(&self, due: &[&Suite], tree: &Tree) -> bool {
        let ledger = Ledger::state(self.stop).load();
        let mut red = due.iter().filter(|suite| self.session.red.contains_key(&suite.id()));
        red.all(|suite| ledger.has_failed(suite, tree, self.stop.project()))
    }

    /// Whether `suite` shows no failure but those that it had before the turn.
    fn fails_no_worse(&self, suite: &Suite, result: &SuiteResult) -> bool {
        let SuiteResult::Red(failure) = result else { return true };
        let Session { earlier, old_symptoms, .. } = &self.session;
        earlier.get(&suite.id()).is_some_and(|earlier| earlier.is_red())
            && old_symptoms.get(&suite.id()).is_some_and(|old| Symptoms::of(failure).are_among(old))
    }

    /// The tree, and the paths that have changed in it. Either is `None` if there is no telling.
    fn look(&mut self) -> (Option<Tree>, Option<Changes>) {
        let project = self.stop.project();
        let tree = Tree::of(project).ok();
        let both = tree.as_ref().zip(self.session.baseline.as_ref());
        let changes = both.and_then(|(now, then)| now.changes_since(then, project).ok());
        self.uncommitted = tree.as_ref().filter(|_| self.session.baseline.is_none()).and_then(|now| {
            let then = now.unedited();
            now.changes_since(&then, project).ok().map(|edits| (then, edits))
        });
        (tree, changes)
    }

    fn turn<'t>(&'t self, changes: Option<&'t Changes>) -> Option<Turn<'t>> {
        let uncommitted = self.uncommitted.as_ref().map(|(then, edits)| (then, edits));
        let (baseline, changes) = self.session.baseline.as_ref().zip(changes).or(uncommitted)?;
        Some(Turn { project: self.stop.project(), baseline, changes })
    }

    fn suites(&self, plan: &Plan, changes: Option<&Changes>) -> Result<Vec<Suite>> {
        plan.suites_and_lost(self.turn(changes).as_ref(), &Ledger::state(self.stop).load())
    }

    /// Runs those of `due` that have not passed on this tree, and returns the tree as they left it.
    fn test<'s>(
        &mut self,
        mut due: Vec<&'s Suite>,
        tree: Option<Tree>,
        changes: Option<&Changes>,
    ) -> (Option<Tree>, Vec<(&'s Suite, SuiteResult)>) {
        let (project, state) = (self.stop.project(), Ledger::state(self.stop));
        let ledger = state.load();
        if let Some(tree) = &tree {
            due.retain(|suite| suite.is_lost || !ledger.has_passed(suite, tree, project));
        }
        if due.is_empty() {
            return (tree, Vec::new());
        }
        if let Session { baseline: Some(baseline), earlier, old_symptoms, .. } = &mut self.session {
            for suite in &due {
                earlier.entry(suite.id()).or_insert_with(|| ledger.earlier(suite, baseline, project));
                old_symptoms.entry(suite.id()).or_insert_with(|| ledger.symptoms(suite));
            }
        }
        let turn = self.turn(changes);
        let verdicts =
            Runner { project, options: self.options, ledger: &ledger, turn: turn.as_ref() }.run_all(&due);
        (state.update(|ledger| ledger.record(&verdicts, tree, project)).ok().flatten(), verdicts)
    }

    fn answer(
        &mut self,
        tested: Option<Tree>,
        verdicts: &[(&Suite, SuiteResult)],
        has_blocked_enough: bool,
    ) -> Reply<Stop> {
        let (project, options, session) = (self.stop.project(), self.options, &mut self.session);
        let is_news = |(suite, verdict): &&(&Suite, SuiteResult)| {
            !matches!(verdict, SuiteResult::Excused(Idle::NoTests(_)))
                || session.told_of_no_tests.insert(suite.id())
        };
        let notes = report::notes(verdicts.iter().filter(is_news), project);
        let all_started = !verdicts
            .iter()
            .any(|(_, verdict)| matches!(verdict, SuiteResult::Excused(Idle::CannotStart(_))));
        let red = verdicts.iter().filter_map(|(suite, verdict)| {
            let SuiteResult::Red(failure) = verdict else { return None };
            Some(Red { suite, failure, earlier: session.earlier.get(&suite.id()).copied() })
        });
        let red: Vec<_> = red.collect();
        session.red = red.iter().map(|red| (red.suite.id(), report::safe_name(red.suite, project))).collect();
        session.open = false;

        let reply = if red.is_empty() {
            session.blocks = 0;
            Reply::pass()
        } else if options.warn_only || options.max_blocks == 0 {
            Reply::pass().tell_user(report::warning(&red, project)).failed("tests are red")
        } else if session.blocks < options.max_blocks {
            session.blocks += 1;
            (session.open, session.just_blocked) = (true, true);
            Reply::block(report::block(&red, project, options))
        } else {
            let blocks = has_blocked_enough.then_some(session.blocks);
            Reply::pass().tell_user(report::given_up(&red, project, blocks)).failed(STILL_RED)
        };
        if !session.just_blocked {
            session.earlier.clear();
            session.old_symptoms.clear();
            // The user has now been told, and may have asked for the suite to go.
            for red in red.iter().filter(|red| red.suite.is_lost) {
                _ = Ledger::state(self.stop).update(|ledger| ledger.forget(red.suite));
            }
            // Also when red is let through, or going back to what was green would be no change.
            if all_started {
                session.baseline = tested;
            }
        }
        reply.tell_user(notes)
    }
}

/// The right to run tests in a checkout. Where there is no place for the lock, they run without it.
enum Place {
    AtOnce(Option<Locked<()>>),
    AfterOthers(Option<Locked<()>>),
    Never,
}

fn wait_for_checkout(project: &Project, patience: Duration) -> Place {
    let (lock, started) = (State::new("tests-running", &[&project.top().to_string_lossy()]), Instant::now());
    let mut place: fn(_) -> Place = Place::AtOnce;
    loop {
        match lock.try_lock() {
            Ok(None) if started.elapsed() < patience => thread::sleep(Duration::from_millis(50)),
            Ok(None) => return Place::Never,
            taken => return place(taken.ok().flatten()),
        }
        place = Place::AfterOthers;
    }
}
