//! What a handler can answer.

use std::marker::PhantomData;

use anyhow::Result;

use crate::Event;
use crate::parts::{Ability, Decision, Extra, Parts};

mod additions;
#[cfg(doctest)]
mod compile_fail;
mod decisions;

/// What a handler of the event `E` returns. An error is the hook's own failure, and blocks nothing
/// unless the hook [protects](crate::Hook::protects).
pub type Answer<E> = Result<Reply<E>>;

/// A hook's answer to the event `E`. Only what the client accepts for that event compiles:
///
/// ```
/// # use hookset::{Reply, events::*};
/// let _: Reply<PreToolUse> = Reply::ask("This pushes to main.").context("Prefer a branch.");
/// let _: Reply<SessionStart> = Reply::pass().context("Today is release day.");
/// ```
///
/// ```compile_fail,E0277
/// # use hookset::{Reply, events::*};
/// let _: Reply<SessionStart> = Reply::block("A session start cannot be blocked.");
/// ```
#[derive(Debug)]
#[must_use]
pub struct Reply<E> {
    pub(crate) parts: Parts,
    event: PhantomData<fn(E)>,
}

impl<E: Event> Reply<E> {
    /// No opinion: the client does what it would do without the hook.
    pub fn pass() -> Self {
        Self { parts: Parts::default(), event: PhantomData }
    }

    pub(crate) fn with(mut self, ability: Ability, extra: Extra) -> Self {
        self.parts.used.push(ability);
        self.parts.extras.push(extra);
        self
    }
}

/// Looking at a reply, in tests.
impl<E> Reply<E> {
    /// Whether the reply says nothing at all.
    pub fn is_pass(&self) -> bool {
        self.parts.is_empty()
    }

    /// The reason, if it is a [block](Self::block) or [feedback](Self::feedback).
    pub fn blocked(&self) -> Option<&str> {
        (self.parts.decision == Decision::Block).then_some(&self.parts.reason)
    }

    /// The reason, if it [asks](Self::ask).
    pub fn asked(&self) -> Option<&str> {
        (self.parts.decision == Decision::Ask).then_some(&self.parts.reason)
    }

    /// The [context](Self::context) for the model.
    pub fn given_context(&self) -> Option<&str> {
        Some(self.parts.context.as_str()).filter(|context| !context.is_empty())
    }
}
