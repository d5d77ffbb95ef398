//! The replies that a handler starts from.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::Reply;
use crate::Tool;
use crate::can;
use crate::events::{Event, PermissionRequest};
use crate::parts::{Ability, Decision, Deferred, Extra, Late, permission};

/// Decisions.
impl<E: Event> Reply<E> {
    /// Stops what was about to happen. On a prompt the user reads `reason`, elsewhere the model.
    pub fn block(reason: impl Into<String>) -> Self
    where
        E: can::Block,
    {
        Self::decide(Ability::Block, Decision::Block, reason.into())
    }

    /// Tells the model that something is wrong with a call that has already run.
    pub fn feedback(reason: impl Into<String>) -> Self
    where
        E: can::Feedback,
    {
        Self::decide(Ability::Feedback, Decision::Block, reason.into())
    }

    /// Has the user decide. With nobody to ask, the client refuses and the model reads `reason`.
    pub fn ask(reason: impl Into<String>) -> Self
    where
        E: can::Ask,
    {
        Self::decide(Ability::Ask, Decision::Ask, reason.into())
    }

    /// Approves the call, **skipping the user's own prompt**. To have no objection, [`pass`](Self::pass).
    pub fn allow(reason: impl Into<String>) -> Self
    where
        E: can::Allow,
    {
        Self::decide(Ability::Allow, Decision::Allow, reason.into())
    }

    /// Ends a headless run before the call, which runs when the session is resumed.
    pub fn postpone() -> Self
    where
        E: can::Postpone,
    {
        Self::decide(Ability::Postpone, Decision::Postpone, String::new())
    }

    /// Grants the permission in the user's place, and makes the lasting `updates`.
    pub fn grant(updates: &[permission::Update]) -> Self
    where
        E: can::Grant,
    {
        Self::pass().with(Ability::Grant, Extra::Grant { updates: updates.into(), input: None })
    }

    /// Refuses the permission in the user's place. With `interrupt`, the turn ends too.
    pub fn refuse(message: impl Into<String>, interrupt: bool) -> Self
    where
        E: can::Grant,
    {
        Self::pass()
            .with(Ability::Grant, Extra::Refuse { message: Some(message.into()), interrupt: Some(interrupt) })
    }

    /// Tells the model that it may try the refused call again.
    pub fn retry() -> Self
    where
        E: can::Retry,
    {
        Self::pass().with(Ability::Retry, Extra::Retry)
    }

    /// Answers an MCP server's question with the fields in `content`.
    pub fn accept(content: serde_json::Map<String, Value>) -> Self
    where
        E: can::Elicit,
    {
        Self::pass().with(Ability::Elicit, Extra::Accept(content))
    }

    /// Says no to an MCP server's question.
    pub fn decline() -> Self
    where
        E: can::Elicit,
    {
        Self::pass().with(Ability::Elicit, Extra::Decline)
    }

    /// Dismisses an MCP server's question without an answer.
    pub fn cancel() -> Self
    where
        E: can::Elicit,
    {
        Self::pass().with(Ability::Elicit, Extra::Cancel)
    }

    /// Hands over the worktree that the hook has made.
    pub fn worktree(folder: &Path) -> Self
    where
        E: can::Worktree,
    {
        Self::pass().with(Ability::Worktree, Extra::Worktree(folder.to_string_lossy().into()))
    }

    /// Shows `text` in place of these lines of the answer. The model and the transcript keep the original.
    pub fn display(text: impl Into<String>) -> Self
    where
        E: can::Display,
    {
        Self::pass().with(Ability::Display, Extra::Display(text.into()))
    }

    /// Lets the client go on at once, and runs `work` meanwhile for at most `timeout`.
    ///
    /// A deferred reply can decide nothing. A headless client ends the hook when it exits itself.
    pub fn defer(timeout: Duration, work: impl FnOnce() -> Result<Late> + Send + 'static) -> Self {
        let mut reply = Self::pass();
        reply.parts.deferred.push(Deferred { timeout, work: Box::new(work) });
        reply
    }

    fn decide(ability: Ability, decision: Decision, reason: String) -> Self {
        let mut reply = Self::pass();
        reply.parts.used.push(ability);
        (reply.parts.decision, reply.parts.reason) = (decision, reason);
        reply
    }
}

impl<T: Tool> Reply<PermissionRequest<T>> {
    /// As [`grant`](Self::grant), but the tool runs with `input` in place of its own.
    pub fn grant_input(input: &T, updates: &[permission::Update]) -> Self {
        Self::pass().with(Ability::Grant, Extra::Grant { updates: updates.into(), input: Some(json!(input)) })
    }
}
