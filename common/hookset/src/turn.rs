//! Whether a turn is really over.
//!
//! The client runs all `Stop` hooks at once, so a hook that announces the end of a turn cannot see
//! that another one is blocking it. A **gate** therefore publishes its verdict on each stop, and an
//! **announcer** waits for the gates that have registered in its session. With [`is_news`] it also
//! leaves out the reminder that follows a turn which it has announced.
//!
//! ```no_run
//! use hookset::{Hook, Reply, events::Stop, turn};
//!
//! let gate = Hook::new("no-scratch").gate(|stop: Stop, _| {
//!     let left = stop.project().root().join("scratch.txt").exists();
//!     Ok(if left { Reply::block("Delete scratch.txt first.") } else { Reply::pass() })
//! });
//!
//! let announcer = Hook::new("bell").on(|stop: Stop| {
//!     Ok(match turn::outcome(&stop, "bell", turn::PATIENCE) {
//!         turn::Outcome::GoesOn => Reply::pass(),
//!         _ => Reply::pass().terminal_sequence("\x07"),
//!     })
//! });
//! ```

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, process, thread};

use serde::{Deserialize, Serialize};

use crate::client;
use crate::events::{AnyEvent, BackgroundTask, Event, Stop};
use crate::options::Options;
use crate::parts::{Decision, Parts};
use crate::{Answer, Call, Hook, Reply, State, fingerprint};

/// A wait for the gates that ends just before the client's default timeout would end the announcer.
pub const PATIENCE: Duration = Duration::from_secs(590);

/// How long after an announcer a gate may start. One that has not by then is no longer registered.
const LATE_START: Duration = Duration::from_secs(5);

/// How long before an announcer's start a verdict may have been given, and still be for its stop.
const EARLY_END: Duration = Duration::from_secs(30);

/// How long an announcer lets such an early verdict be replaced, in case it was for a like stop that
/// it missed. At a session's first stop, also how long it waits for a gate that could not register.
const SECOND_LOOK: Duration = Duration::from_millis(150);

/// What came of a stop. Of several gates' verdicts the last in this order counts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Outcome {
    /// The turn is over, and no gate objects.
    Finished,
    /// The turn is over although a gate is not content or gave no verdict, for this reason. See [`Reply::failed`].
    Failed(String),
    /// The turn is not over: a gate blocks or has yet to answer, or background agents are at work.
    GoesOn,
}

/// What the gates and announcers of one session share.
#[derive(Default, Deserialize, Serialize)]
struct Board {
    gates: BTreeSet<String>,
    runs: Vec<Run>,
    /// From then on, a gate that is registered for `Stop` alone is known too.
    has_had_stop: bool,
}

/// One gate's work on one stop.
#[derive(Deserialize, Serialize)]
struct Run {
    gate: String,
    /// Also names the lock that the gate holds while it lives.
    id: String,
    /// Its [`mark_of`]. Two stops can share it, hence `heard_by`.
    stop: u64,
    /// When it began, or ended once there is a verdict.
    at: SystemTime,
    verdict: Option<Outcome>,
    heard_by: BTreeSet<String>,
}

/// A turn that needs no reminder.
#[derive(Deserialize, Serialize)]
struct Turn {
    prompt: Option<String>,
}

impl<O: Options> Hook<O> {
    /// Adds a `Stop` handler whose verdict [announcers](crate::turn) wait for. The manifest also
    /// lists `SessionStart`, where the gate registers.
    pub fn gate(self, handler: impl Fn(Stop, &O) -> Answer<Stop> + 'static) -> Self {
        let name = self.identity.name;
        let respond = move |event: AnyEvent, options: &O| {
            let mut reply = Reply::<AnyEvent>::pass();
            match event.typed::<Stop>()? {
                Some(stop) => reply.parts = judge(&event, name, || handler(stop, options))?.parts,
                None if event.hook_event_name == "SessionStart" => register(&event, name),
                None => {}
            }
            Ok(reply)
        };
        self.on_with(respond).events(&["Stop", "SessionStart"])
    }
}

impl Reply<Stop> {
    /// Has [announcers](crate::turn) call the turn failed, for a `reason` of a few words, should it end now.
    pub fn failed(mut self, reason: impl Into<String>) -> Self {
        self.parts.failure = Some(reason.into());
        self
    }
}

impl Stop {
    /// Whether subagents or workflows still run. A shell task, such as a dev server, does not count.
    pub fn has_agents_at_work(&self) -> bool {
        self.background_tasks.iter().any(is_agent_at_work)
    }
}

fn is_agent_at_work(task: &BackgroundTask) -> bool {
    matches!(task.kind.as_str(), "subagent" | "workflow")
        && matches!(task.status.as_str(), "running" | "pending" | "")
}

/// Makes announcers wait for `gate` at each stop of this session. With [`judge`], this is
/// [`Hook::gate`] in two parts, for a hook that is a gate only at times.
pub fn register(call: &Call, gate: &str) {
    // Here and below: with no place for state, a gate must still do its own job.
    _ = board(call).update(|board| board.gates.insert(gate.into()));
}

/// Publishes what `handler` answers to the stop in `call` as the verdict of `gate`.
pub fn judge<E: Event>(call: &Call, gate: &str, handler: impl FnOnce() -> Answer<E>) -> Answer<E> {
    let (board, id) = (board(call), format!("{gate} {}", process::id()));
    let life = life(call, &id);
    let alive = life.lock();
    _ = board.update(|board| {
        board.gates.insert(gate.into());
        board.runs.retain(|run| run.id != id && (run.gate != gate || !run.is_over(call)));
        let (stop, at) = (mark_of(call), SystemTime::now());
        let heard_by = BTreeSet::new();
        board.runs.push(Run { gate: gate.into(), id: id.clone(), stop, at, verdict: None, heard_by });
    });
    let answer = handler();
    let verdict = answer.as_ref().map_or_else(|_| no_verdict(gate), |reply| verdict(&reply.parts));
    _ = board.update(|board| {
        if let Some(run) = board.runs.iter_mut().find(|run| run.id == id) {
            (run.at, run.verdict) = (SystemTime::now(), Some(verdict));
        }
    });
    drop(alive);
    _ = fs::remove_file(life.path());
    answer
}

/// Whether `call` is worth announcing, so that one turn gives one announcement. An announcer asks once
/// for each event that it would announce, and at a stop then asks for the [`outcome`].
///
/// These are not: the end of a subagent's turn, a stop while agents are at work, and the reminder
/// that the session is idle after a turn whose end was announced or is still to come.
pub fn is_news(call: &Call, announcer: &str) -> bool {
    match call.hook_event_name.as_str() {
        "Stop" | "StopFailure" if call.agent_id.is_some() => false,
        "Stop" | "StopFailure" => {
            note_announced(call, announcer, true);
            let tasks = call.field::<Vec<BackgroundTask>>("background_tasks");
            !tasks.ok().flatten().is_some_and(|tasks| tasks.iter().any(is_agent_at_work))
        }
        "Notification" if call.raw_field("notification_type") == Some(r#""idle_prompt""#) => {
            let is_repeat = announced(call, announcer).update(|last| {
                // A reminder that names no prompt may be of a later turn, so a stop silences only one.
                let this = call.prompt_id.clone().map(|prompt| Turn { prompt: Some(prompt) });
                std::mem::replace(last, this).is_some_and(|Turn { prompt }| {
                    prompt.is_none() || call.prompt_id.is_none() || prompt == call.prompt_id
                })
            });
            !is_repeat.unwrap_or(false)
        }
        _ => true,
    }
}

/// Whether a [terminal sequence](Reply::terminal_sequence) reaches a terminal. It does not from
/// `claude -p`, an editor's panel or the desktop app, though these may inherit a terminal's variables.
pub fn has_terminal() -> bool {
    client::running().dialect().has_terminal()
}

/// What came of `stop`, once every gate has answered or died. After `patience` it returns
/// [`Outcome::GoesOn`]. Each announcer needs a name of its own.
pub fn outcome(stop: &Stop, announcer: &str, patience: Duration) -> Outcome {
    if stop.has_agents_at_work() {
        return Outcome::GoesOn;
    }
    let board = board(stop);
    if matches!(board.load(), Board { gates, has_had_stop: true, .. } if gates.is_empty()) {
        return Outcome::Finished;
    }
    let mut listener = Listener { stop, announcer, since: SystemTime::now(), heard: BTreeSet::new() };
    let started = Instant::now();
    let outcome = loop {
        let waited = started.elapsed();
        match board.update(|board| listener.listen(board, waited)) {
            Ok(Some(outcome)) => break outcome,
            Ok(None) if waited > patience.max(SECOND_LOOK) => break Outcome::GoesOn,
            Ok(None) => {
                thread::sleep((waited / 10).clamp(Duration::from_millis(1), Duration::from_millis(50)))
            }
            Err(_) => break Outcome::Finished,
        }
    };
    // A turn that goes on may end with no further stop, and then the reminder is the only word of it.
    note_announced(stop, announcer, outcome != Outcome::GoesOn);
    outcome
}

struct Listener<'a> {
    stop: &'a Stop,
    announcer: &'a str,
    since: SystemTime,
    /// The runs that belong to this stop.
    heard: BTreeSet<String>,
}

impl Listener<'_> {
    fn listen(&mut self, board: &mut Board, waited: Duration) -> Option<Outcome> {
        if board.gates.is_empty() && waited <= SECOND_LOOK {
            return None;
        }
        board.has_had_stop = true;
        let late = waited > LATE_START;
        let earliest = if waited > SECOND_LOOK { self.since - EARLY_END } else { self.since };
        let stop = mark_of(self.stop);
        for run in board.runs.iter_mut().filter(|run| run.stop == stop) {
            let fresh = run.at >= earliest || !run.is_over(self.stop);
            // When no new run comes, this stop is one that the announcer has heard of before.
            if fresh && (run.heard_by.insert(self.announcer.into()) || late) {
                self.heard.insert(run.id.clone());
            }
        }
        let own = || board.runs.iter().filter(|run| run.stop == stop && self.heard.contains(&run.id));
        if own().count() < self.heard.len() {
            // A later stop has taken this one's place.
            return Some(Outcome::GoesOn);
        }
        let has_come = |gate: &String| own().any(|run| run.gate == *gate);
        if late {
            // A gate that has since judged another stop is still there, and its verdict on this one was missed.
            if board.runs.iter().any(|run| run.at > self.since && !has_come(&run.gate)) {
                return Some(Outcome::GoesOn);
            }
            board.gates.retain(has_come);
        }
        let settled = board.gates.iter().all(has_come) && own().all(|run| run.is_over(self.stop));
        // The client ignores a gate that died, and so the turn ends.
        let verdict = |run: &Run| run.verdict.clone().unwrap_or_else(|| no_verdict(&run.gate));
        settled.then(|| own().map(verdict).max().unwrap_or(Outcome::Finished))
    }
}

impl Run {
    /// Only for whoever has locked the board, so that no verdict can slip in between the two checks.
    fn is_over(&self, call: &Call) -> bool {
        self.verdict.is_some() || !matches!(life(call, &self.id).try_lock(), Ok(None))
    }
}

fn verdict(reply: &Parts) -> Outcome {
    let continues = reply.decision == Decision::Block || !reply.context.is_empty();
    match &reply.failure {
        _ if continues && reply.turn_end.is_none() => Outcome::GoesOn,
        Some(reason) => Outcome::Failed(reason.clone()),
        None => Outcome::Finished,
    }
}

/// What is the same for every hook at one stop, also for one that was handed the payload by another.
fn mark_of(stop: &Call) -> u64 {
    fingerprint(stop.raw_field("timestamp").unwrap_or_else(|| stop.payload()).as_bytes())
}

fn no_verdict(gate: &str) -> Outcome {
    Outcome::Failed(format!("{gate} could not finish its check"))
}

// Not by project, which changes when the session enters a worktree.
fn board(call: &Call) -> State<Board> {
    State::new("gates", &[&call.session_id])
}

fn announced(call: &Call, announcer: &str) -> State<Option<Turn>> {
    State::new("announced", &[&call.session_id, announcer])
}

fn note_announced(call: &Call, announcer: &str, is_announced: bool) {
    let turn = is_announced.then(|| Turn { prompt: call.prompt_id.clone() });
    _ = announced(call, announcer).update(|last| *last = turn);
}

fn life(call: &Call, run: &str) -> State<()> {
    State::new("gate", &[&call.session_id, run])
}
