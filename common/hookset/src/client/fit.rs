//! The one place that decides what becomes of a reply that the client would not obey.

use std::mem;

use anyhow::{Result, bail};

use super::{Client, EventFacts};
use crate::parts::{Decision, Parts};
use crate::{Ability, Call};

/// `reply` as the client can take it.
///
/// What would hold something back takes the nearest form that does: a question that cannot be put becomes a
/// block. With no such form it is an error, at which a hook that [protects](crate::Hook::protects) fails closed.
/// So is all that the event takes in no client. What this client merely cannot show is left out.
pub(crate) fn fit(call: &Call, mut reply: Parts) -> Result<Parts> {
    let (client, payload, event) = (call.client, call.fields(), call.hook_event_name.as_str());
    let (dialect, facts) = (client.dialect(), EventFacts::named(event));
    let can = |ability| call.can(ability);
    let asks_leave = facts.is_some_and(EventFacts::asks_leave) && can(Ability::Block);
    let is_stop = matches!(event, "Stop" | "SubagentStop");
    for ability in mem::take(&mut reply.used) {
        match ability {
            Ability::UpdateInput if payload.notes.is_part => {
                bail!("a reply cannot change one part of a call")
            }
            _ if can(ability) => {}
            Ability::Ask if asks_leave => reply.decision = Decision::Block,
            _ if facts.is_some_and(|facts| !facts.can(ability)) => {
                bail!("a reply to {event} cannot {}", ability.what())
            }
            Ability::Postpone if asks_leave => {
                (reply.decision, reply.reason) = (Decision::Block, "A hook has put this call off.".into());
            }
            // There a block would take the place of the tool's output.
            Ability::Feedback => {
                let reason = mem::take(&mut reply.reason);
                reply.decision = Decision::Pass;
                if can(Ability::Context) { reply.add_context(&reason) } else { reply.add_message(&reason) }
            }
            Ability::Allow => (reply.decision, reply.reason) = (Decision::Pass, String::new()),
            Ability::Context if reply.context.is_empty() => {}
            Ability::Context if is_stop || reply.decision == Decision::Block => {
                let context = mem::take(&mut reply.context);
                reply.reason = [&*reply.reason, &context].join("\n\n").trim().into();
                reply.decision = Decision::Block;
            }
            Ability::Context if event == "PreToolUse" => {
                reply.context_after_call = mem::take(&mut reply.context)
            }
            Ability::Context => reply.context.clear(),
            Ability::UpdateOutput if reply.output().is_none() => {}
            Ability::Block | Ability::Ask | Ability::UpdateInput | Ability::UpdateOutput | Ability::Grant => {
                bail!("in {}, a reply to {event} cannot {}", client.title(), ability.what())
            }
            _ => {}
        }
    }
    if let Some(reason) = reply.turn_end.take_if(|_| !dialect.ends_turns()) {
        match event {
            "UserPromptSubmit" => (reply.decision, reply.reason) = (Decision::Block, reason),
            _ => reply.add_message(&reason),
        }
        if is_stop {
            reply.decision = Decision::Pass;
        }
    }
    // To some, a block without a reason is none.
    if client != Client::Claude && reply.decision == Decision::Block && reply.reason.trim().is_empty() {
        reply.reason = "A hook has blocked this.".into();
    }
    Ok(reply)
}
