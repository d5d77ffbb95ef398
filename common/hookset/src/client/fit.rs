//! The one place that decides what becomes of a reply that the client would not obey.

use anyhow::{Result, bail};

use super::EventFacts;
use crate::reply::{Decision, Extra, Parts};
use crate::{Ability, Call};

/// `reply` as the client can take it on `event`. A question that cannot be put, and an output that cannot be
/// replaced, become a block. Anything else that would be ignored is an error, at which a hook that
/// [protects](crate::Hook::protects) fails closed.
pub(crate) fn fit(call: &Call, reply: Parts) -> Result<Parts> {
    fit_to(|ability| call.can(ability), &call.hook_event_name, reply)
}

fn fit_to(can: impl Fn(Ability) -> bool, event: &str, mut reply: Parts) -> Result<Parts> {
    let asks_leave = || EventFacts::named(event).is_some_and(EventFacts::asks_leave);
    for ability in std::mem::take(&mut reply.used).into_iter().filter(|ability| !can(*ability)) {
        match ability {
            Ability::Ask if asks_leave() && can(Ability::Block) => reply.decision = Decision::Block,
            Ability::UpdateOutput if event == "PostToolUse" && can(Ability::Feedback) => {
                // The model then gets the reason in place of the output.
                for extra in std::mem::take(&mut reply.extras) {
                    let Extra::Output(output) = extra else {
                        reply.extras.push(extra);
                        continue;
                    };
                    reply.decision = Decision::Block;
                    reply.reason = output.as_str().map_or_else(|| output.to_string(), String::from);
                }
            }
            _ => bail!("a reply to {event} cannot {}", ability.what()),
        }
    }
    Ok(reply)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Reply;
    use crate::events::{PostToolUse, PreToolUse};

    #[test]
    fn what_a_client_lacks_never_lets_a_call_or_an_output_through() {
        let only_objects = |ability| matches!(ability, Ability::Block | Ability::Feedback);
        let asked = fit_to(only_objects, "PreToolUse", Reply::<PreToolUse>::ask("Sure?").parts).unwrap();
        assert_eq!((asked.decision, &*asked.reason), (Decision::Block, "Sure?"));

        let hidden = || Reply::<PostToolUse>::pass().update_output(&json!("KEY=[hidden]")).parts;
        let fitted = fit_to(only_objects, "PostToolUse", hidden()).unwrap();
        assert_eq!((fitted.decision, &*fitted.reason), (Decision::Block, "KEY=[hidden]"));
        assert!(fitted.extras.is_empty());
        assert!(fit_to(|_| false, "PostToolUse", hidden()).is_err());

        let rewritten = Reply::<PreToolUse>::pass().update_input(&json!({})).parts;
        assert!(fit_to(only_objects, "PreToolUse", rewritten).is_err());
    }
}
