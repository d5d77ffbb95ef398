//! The events of the client, each with its own fields. All dereference to [`Call`] for the common ones.
//!
//! A payload needs only the fields that a handler uses: one that is missing is empty. Where the
//! client may add words to a set (a `source`, a `reason`), the field is a string.

use std::ops::Deref;

use anyhow::Result;

use crate::Call;
pub use crate::call::{Common, ContextWindow, Effort};
use crate::effects::Effects;

#[macro_use]
mod declare;
pub(crate) mod abilities;
pub(crate) mod facts;
mod interface;
mod session;
mod tool;
mod turn;
mod workspace;

use facts::EventFacts;
pub use interface::*;
pub use session::*;
pub use tool::*;
pub use turn::*;
pub use workspace::*;

/// What a handler takes: one of the types in this module.
pub trait Event: Deref<Target = Call> + Sized + 'static {
    /// How the client treats the event. Only [`AnyEvent`] has none.
    const FACTS: Option<&'static EventFacts>;

    /// The one tool that a handler of this type is for.
    const TOOL: Option<&'static str> = None;

    /// The event in `call`, whose name and tool are known to fit.
    fn from_call(call: &Call) -> Result<Self>;

    /// The event in a payload, for testing a handler without a process.
    ///
    /// ```
    /// use hookset::{Answer, Event, Reply, events::PreToolUse, json, tools::Bash};
    ///
    /// fn no_sudo(call: PreToolUse<Bash>) -> Answer<PreToolUse<Bash>> {
    ///     Ok(if call.input.command.starts_with("sudo ") { Reply::block("No sudo.") } else { Reply::pass() })
    /// }
    ///
    /// let call = Event::from_json(json!({"tool_input": {"command": "sudo ls"}}))?;
    /// assert_eq!(no_sudo(call)?.blocked(), Some("No sudo."));
    /// # hookset::Result::<()>::Ok(())
    /// ```
    fn from_json(payload: impl ToString) -> Result<Self> {
        Self::from_call(&Call::parse(payload.to_string(), Self::FACTS.map_or("", |facts| facts.name))?)
    }
}

/// Whatever event the hook was registered for, also one that is newer than this crate.
///
/// Its replies are checked when they are sent, not when they are compiled: ask
/// [`facts`](Self::facts) what the event takes. A question that cannot be put before a prompt or a skill's
/// command becomes a block, and any other reply that the client would ignore is an error. Name the events for the manifest with
/// [`Hook::events`](crate::Hook::events).
#[derive(Clone, Debug)]
pub struct AnyEvent(Call);

impl AnyEvent {
    /// How the client treats this event, if it is a known one.
    pub fn facts(&self) -> Option<&'static EventFacts> {
        EventFacts::named(&self.hook_event_name)
    }

    /// What the event's tool call does: what it runs, reads, writes and deletes. With no tool, nothing.
    pub fn effects(&self) -> Result<Effects> {
        let Some(tool_name) = self.field::<String>("tool_name")? else { return Ok(Effects::default()) };
        Ok(self.effects_of(&tool_name, &self.field("tool_input")?.unwrap_or_default()))
    }

    /// This event as an `E`, if it is one.
    pub fn typed<E: Event>(&self) -> Result<Option<E>> {
        fits::<E>(self)?.then(|| E::from_call(self)).transpose()
    }
}

impl Deref for AnyEvent {
    type Target = Call;

    fn deref(&self) -> &Call {
        &self.0
    }
}

impl Event for AnyEvent {
    const FACTS: Option<&'static EventFacts> = None;

    fn from_call(call: &Call) -> Result<Self> {
        Ok(Self(call.clone()))
    }
}

/// Whether `call` is the event and the tool that `E` stands for.
pub(crate) fn fits<E: Event>(call: &Call) -> Result<bool> {
    Ok(E::FACTS.is_none_or(|facts| facts.name == call.hook_event_name)
        && match E::TOOL {
            Some(own) => call.is_tool(&tool::name(call, None)?, own),
            None => true,
        })
}

macro_rules! facts {
    ($($event:ty),* $(,)?) => { &[$(*<$event>::FACTS.unwrap()),*] };
}

/// Every event of the client.
pub static EVENTS: &[EventFacts] = facts![
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    PostToolBatch,
    PermissionRequest,
    PermissionDenied,
    PreSkillShellCommand,
    UserPromptSubmit,
    UserPromptExpansion,
    Stop,
    StopFailure,
    Interrupt,
    SubagentStart,
    SubagentStop,
    TeammateIdle,
    TaskCreated,
    TaskCompleted,
    Setup,
    SessionStart,
    SessionEnd,
    PreCompact,
    PostCompact,
    PreModelSwitch,
    PostModelSwitch,
    Notification,
    MessageDisplay,
    Elicitation,
    ElicitationResult,
    ConfigChange,
    InstructionsLoaded,
    CwdChanged,
    FileChanged,
    DirectoryAdded,
    WorktreeCreate,
    WorktreeRemove,
];
