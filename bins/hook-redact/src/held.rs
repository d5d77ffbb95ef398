//! The turns that were ended to keep a secret back, and the conversations that still hold it. The record
//! has names, never values.

use std::path::PathBuf;

use hookset::events::SessionStart;
use hookset::transcript::{self, Answer};
use hookset::{Call, Project, Result, State};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) const STOP_REASON: &str = "hook-redact: the turn was ended";
const KEPT: usize = 200;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Ended {
    /// In seconds since 1970.
    pub(crate) time: i64,
    pub(crate) session: String,
    /// The subagent whose conversation holds the secret. With none, it is the main one.
    pub(crate) agent: Option<String>,
    pub(crate) tool: String,
    pub(crate) secrets: Vec<String>,
    /// The user has said to send it anyway, or for a subagent, has been told.
    pub(crate) settled: bool,
    /// The session has gone back to before it.
    left: bool,
    /// When it was last sure that the session had not, in milliseconds.
    present_at: i64,
    transcript: PathBuf,
}

/// One list serves all worktrees, since an agent moves between them.
pub(crate) fn turns(project: &Project) -> State<Vec<Ended>> {
    let root = project.main_root().unwrap_or_else(|| project.root().into());
    State::new("ended-turns", &[&root.to_string_lossy()])
}

pub(crate) fn record(call: &Call, tool: &str, secrets: &[String]) -> Result<()> {
    let ended = Ended {
        time: Timestamp::now().as_second(),
        agent: call.agent_id.clone(),
        tool: tool.into(),
        secrets: secrets.into(),
        transcript: call.transcript_path.clone(),
        ..Ended::default()
    };
    turns(call.project()).update(|turns| {
        turns.drain(..turns.len().saturating_sub(KEPT - 1));
        turns.push(ended.present_in(call));
    })
}

pub(crate) fn of_session(call: &Call) -> Vec<Ended> {
    let mut turns = turns(call.project()).load();
    turns.retain(|turn| turn.session == call.session_id);
    turns
}

/// Changes the main agent's ended turns, or else the subagents'.
pub(crate) fn mark(call: &Call, main: bool, change: fn(&mut Ended)) -> Result<()> {
    turns(call.project()).update(|turns| {
        turns
            .iter_mut()
            .filter(|turn| turn.session == call.session_id && turn.agent.is_none() == main)
            .for_each(change)
    })
}

/// What the next request of this conversation would send, in words.
pub(crate) fn unsent(call: &Call) -> Option<String> {
    let stop = |reach| transcript::last_stop(&call.transcript_path, STOP_REASON, reach);
    let Some(turn) =
        of_session(call).into_iter().filter(|turn| turn.agent.is_none()).max_by_key(|turn| turn.present_at)
    else {
        // The transcript still tells when the state is lost or could not be written.
        return stop(transcript::NEAR)?.left_at.is_none().then(|| "a secret".into());
    };
    if turn.settled || turn.left {
        return None;
    }
    if stop(transcript::FAR)
        .and_then(|stop| milliseconds(&stop.left_at?))
        .is_some_and(|time| time > turn.present_at)
    {
        _ = mark(call, true, |turn| turn.left = true);
        return None;
    }
    Some(turn.secrets.join(", "))
}

/// A resumed or forked session is held if it goes on from an ended turn.
pub(crate) fn take_up(call: &SessionStart) -> Result<()> {
    let is_fork = call.source == "fork";
    let is_open =
        |turn: &Ended| turn.agent.is_none() && !turn.settled && (is_fork || turn.session == call.session_id);
    if !(is_fork || call.source == "resume") || !turns(call.project()).load().iter().any(is_open) {
        return Ok(());
    }
    turns(call.project()).update(|turns| {
        let continued = turns.iter().rposition(|turn| is_open(turn) && turn.is_continued_by(call));
        if is_fork {
            return turns.extend(continued.map(|at| turns[at].clone().present_in(call)));
        }
        for (at, turn) in turns.iter_mut().enumerate().filter(|(_, turn)| is_open(turn)) {
            *turn = if continued == Some(at) {
                turn.clone().present_in(call)
            } else {
                Ended { left: true, ..turn.clone() }
            };
        }
    })
}

impl Ended {
    fn present_in(self, call: &Call) -> Self {
        Self {
            session: call.session_id.clone(),
            left: false,
            present_at: Timestamp::now().as_millisecond(),
            ..self
        }
    }

    /// Claude Code does not say where a session goes on from, but it gives the age of the last answer in
    /// whole seconds, and its size. In doubt, it is this turn.
    fn is_continued_by(&self, call: &SessionStart) -> bool {
        const ROUNDING: i64 = 500;
        const USUAL_DELAY: i64 = 2_000;
        const LONGEST_DELAY: i64 = 60_000;
        let Some(age) = call.seconds_since_last_response else { return true };
        let latest = Timestamp::now().as_millisecond() - (age * 1000.0) as i64 + ROUNDING;
        if self.time * 1000 < latest - LONGEST_DELAY {
            return false;
        }
        let own =
            transcript::last_stop(&self.transcript, STOP_REASON, transcript::FAR).and_then(|stop| stop.after);
        let Some(own) = own else { return self.time * 1000 < latest + 15 * 60_000 };
        let fits = |answer: &Answer| {
            call.context_tokens.is_none_or(|tokens| tokens == answer.tokens)
                && milliseconds(&answer.time)
                    .is_some_and(|time| (latest - USUAL_DELAY..=latest).contains(&time))
        };
        let is_younger = milliseconds(&own.time).is_some_and(|time| time > latest);
        fits(&own)
            || !is_younger && !transcript::last_answers_beside(&self.transcript).any(|other| fits(&other))
    }
}

fn milliseconds(time: &str) -> Option<i64> {
    time.parse().ok().map(Timestamp::as_millisecond)
}
