//! What a reply says, in no client's form, and how several add up.

use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Result, anyhow};
use serde_json::{Map, Value};

mod ability;
pub mod permission;

pub use ability::Ability;
pub(crate) use ability::with_abilities;
use permission::Update;

/// What the hook's process ends with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// 0, 2 for a block, or 1 if the hook itself failed.
    pub code: u8,
    /// Nothing, or one line of JSON.
    pub stdout: String,
    /// The reason for a block or a failure.
    pub stderr: String,
}

/// What a [deferred](crate::Reply::defer) reply can still say.
#[derive(Clone, Debug, Default)]
pub struct Late {
    /// For the model, with its next request.
    pub context: Option<String>,
    /// For the user.
    pub message: Option<String>,
}

/// In the order in which one beats another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Decision {
    #[default]
    Pass,
    Allow,
    Ask,
    Postpone,
    Block,
}

pub(crate) struct Deferred {
    pub timeout: Duration,
    pub work: Box<dyn FnOnce() -> Result<Late> + Send>,
}

impl Deferred {
    /// Starts the work, and returns the way to wait for it.
    pub(crate) fn start(self) -> impl FnOnce() -> Result<Late> {
        let Self { timeout, work } = self;
        let (started, (sender, late)) = (Instant::now(), mpsc::channel());
        thread::spawn(move || sender.send(work()));
        move || {
            let left = timeout.saturating_sub(started.elapsed());
            late.recv_timeout(left).map_err(|_| anyhow!("no deferred reply within {timeout:?}"))?
        }
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Deferred({:?})", self.timeout)
    }
}

/// What only some events take. Of two of a kind, the later one counts.
#[derive(Debug)]
pub(crate) enum Extra {
    Input(Value),
    Output(Value),
    ClassifierContext(String),
    Grant {
        updates: Vec<Update>,
        input: Option<Value>,
    },
    Refuse {
        message: Option<String>,
        interrupt: Option<bool>,
    },
    Retry,
    HidePrompt,
    Title(String),
    FirstPrompt(String),
    ReloadSkills,
    Watch(Vec<String>),
    Accept(Map<String, Value>),
    Decline,
    Cancel,
    Worktree(String),
    Display(String),
    /// What another hook has printed, and nothing here depends on.
    Relayed {
        ability: Ability,
        key: String,
        value: Value,
    },
}

/// What a decision rests on, in words that may be stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Citation {
    pub rules: Vec<String>,
    pub summary: String,
    pub reason: String,
}

/// A reply without its event's type.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub decision: Decision,
    pub reason: String,
    /// For the model.
    pub context: String,
    /// For the model once the call is over, in a client that takes no context before it.
    pub context_after_call: String,
    /// For the user.
    pub message: String,
    /// Why the turn is to end, if it is.
    pub turn_end: Option<String>,
    pub terminal_sequence: Option<String>,
    pub suppresses_output: bool,
    pub extras: Vec<Extra>,
    pub deferred: Vec<Deferred>,
    /// What the client must be able to do, until that has been [checked](crate::client::fit).
    pub used: Vec<Ability>,
    /// For announcers, not for the client.
    pub failure: Option<String>,
    /// For a logger, not for the client.
    pub citation: Option<Citation>,
}

impl Parts {
    pub(crate) fn is_empty(&self) -> bool {
        self.decision == Decision::Pass
            && self.context.is_empty()
            && self.message.is_empty()
            && self.turn_end.is_none()
            && self.terminal_sequence.is_none()
            && !self.suppresses_output
            && self.extras.is_empty()
            && self.deferred.is_empty()
    }

    /// Whether it keeps something from going ahead.
    pub(crate) fn objects(&self) -> bool {
        self.decision >= Decision::Ask || self.refuses_permission()
    }

    /// The response in place of the tool's.
    pub(crate) fn output(&self) -> Option<&Value> {
        self.extras
            .iter()
            .rev()
            .find_map(|extra| if let Extra::Output(output) = extra { Some(output) } else { None })
    }

    fn refuses_permission(&self) -> bool {
        matches!(self.extras.iter().rfind(|extra| extra.answers_for_user()), Some(Extra::Refuse { .. }))
    }

    pub(crate) fn add_context(&mut self, text: &str) {
        append(&mut self.context, text, "\n\n");
    }

    pub(crate) fn add_message(&mut self, text: &str) {
        append(&mut self.message, text, "\n");
    }

    /// Adds a later handler's reply: the stricter decision wins, and texts add up.
    pub(crate) fn merge(&mut self, mut later: Self) {
        if later.decision > self.decision || (later.decision == self.decision && self.citation.is_none()) {
            self.citation = later.citation;
        }
        if later.decision > self.decision {
            (self.decision, self.reason) = (later.decision, later.reason);
        } else if later.decision == self.decision && !later.reason.is_empty() {
            self.reason = format!("{}\n{}", self.reason, later.reason);
        }
        self.add_context(&later.context);
        append(&mut self.context_after_call, &later.context_after_call, "\n\n");
        self.add_message(&later.message);
        self.turn_end = later.turn_end.or(self.turn_end.take());
        self.terminal_sequence = later.terminal_sequence.or(self.terminal_sequence.take());
        self.suppresses_output |= later.suppresses_output;
        if self.refuses_permission() {
            later.extras.retain(|extra| !extra.answers_for_user());
        }
        self.extras.append(&mut later.extras);
        self.deferred.append(&mut later.deferred);
    }

    /// Adds the reply to another part of the same call, less what has been said already.
    pub(crate) fn merge_part(&mut self, mut later: Self) {
        let earlier = [&self.reason, &self.context, &self.context_after_call, &self.message];
        let is_stricter = later.decision > self.decision;
        let texts =
            [&mut later.reason, &mut later.context, &mut later.context_after_call, &mut later.message];
        for (earlier, later) in earlier.into_iter().zip(texts).skip(is_stricter.into()) {
            if earlier.contains(&**later) {
                later.clear();
            }
        }
        self.merge(later);
    }

    pub(crate) fn add_late(&mut self, late: Late) {
        self.add_context(&late.context.unwrap_or_default());
        self.add_message(&late.message.unwrap_or_default());
    }
}

impl Extra {
    fn answers_for_user(&self) -> bool {
        matches!(
            self,
            Self::Grant { .. } | Self::Refuse { .. } | Self::Relayed { ability: Ability::Grant, .. }
        )
    }
}

fn append(earlier: &mut String, text: &str, separator: &str) {
    if !earlier.is_empty() && !text.is_empty() {
        earlier.push_str(separator);
    }
    earlier.push_str(text);
}
