//! Output that no filter reaches and no hook may rewrite, such as the error of an MCP tool.
//!
//! The turn ends before the request is made. The output stays in the conversation, so everything that
//! would send it later is refused too.

use hookset::ToolClass::{self, Agents, Messages};
use hookset::events::{PostToolBatch, PreCompact, PreToolUse};
use hookset::tools::SendMessage;
use hookset::{Answer, Call, Event, Reply, can};
use hookset_secrets::Redactor;

use crate::{edited, held, named, shown};

/// A prompt that begins with this is sent whatever it, or the conversation, holds.
pub(crate) const CONSENT: &str = "send anyway";

pub(crate) fn end_turn(call: PostToolBatch) -> Answer<PostToolBatch> {
    edited::settle(&call);
    let named = call.tool_calls.iter().flat_map(|tool| named::in_input(&call.cwd, &tool.tool_input));
    let redactor = Redactor::new(call.project()).including(named);
    let (mut secrets, mut tool_name) = (Vec::new(), "");
    for tool in
        call.tool_calls.iter().filter(|tool| !redactor.is_exempt_read(&tool.tool_name, &tool.tool_input))
    {
        for name in redactor.leaked_by(&tool.tool_input, &tool.tool_response) {
            tool_name = &tool.tool_name;
            secrets.extend((!secrets.contains(&name)).then_some(name));
        }
    }
    if !secrets.is_empty() {
        let what = format!("the output of a failed {tool_name} call holds {}", secrets.join(", "));
        return Ok(stop(&call, tool_name, &secrets, &what));
    }
    let filtered = call
        .tool_calls
        .iter()
        .flat_map(|tool| shown::by_filter(&call, &tool.tool_input, &tool.tool_response));
    let reply = shown::note(Reply::pass(), &call, filtered);
    let delegated =
        call.tool_calls.iter().any(|tool| matches!(ToolClass::of(&tool.tool_name), Some(Agents | Messages)));
    Ok(if delegated && call.agent_id.is_none() { report_subagents(reply, &call) } else { reply })
}

pub(crate) fn end_unchecked_turn(call: &Call, cause: &str) -> Reply<PostToolBatch> {
    stop(
        call,
        "tool",
        &["unchecked output".into()],
        &format!("a tool's output could not be checked ({cause})"),
    )
}

fn stop(call: &Call, tool: &str, secrets: &[String], what: &str) -> Reply<PostToolBatch> {
    // The turn must end even if that cannot be recorded.
    _ = held::record(call, tool, secrets);
    let ended = format!("{}, because {what}.", held::STOP_REASON);
    // Claude Code asks no hook before these.
    let warning = "Until then, /btw, /recap and ! commands would send it.";
    Reply::pass().tell_user(format!("{ended} It has not been sent. {} {warning}", ways_on())).end_turn(ended)
}

pub(crate) fn ways_on() -> String {
    format!("Drop it with /rewind or /clear, or begin your next prompt with \"{CONSENT}\".")
}

/// The client tells nobody why a subagent stopped, so the main agent's next event does.
pub(crate) fn report_subagents<E: Event + can::Context>(mut reply: Reply<E>, call: &Call) -> Reply<E> {
    let mut untold = held::of_session(call);
    untold.retain(|turn| turn.agent.is_some() && !turn.settled);
    for turn in &untold {
        let stopped = format!(
            "hook-redact: subagent {} was stopped, because the output of a failed {} call holds {}. It was not sent.",
            turn.agent.as_deref().unwrap_or_default(),
            turn.tool,
            turn.secrets.join(", "),
        );
        reply = reply.context(format!("{stopped} {START_ANOTHER}")).tell_user(stopped);
    }
    if !untold.is_empty() {
        _ = held::mark(call, false, |turn| turn.settled = true);
    }
    reply
}

const START_ANOTHER: &str = "That subagent cannot go on. Start another, and have it avoid that call.";

pub(crate) fn refuse_resuming(call: PreToolUse<SendMessage>) -> Answer<PreToolUse<SendMessage>> {
    let stopped =
        held::of_session(&call).into_iter().find(|turn| turn.agent.as_ref() == Some(&call.input.to));
    Ok(stopped.map_or_else(Reply::pass, |turn| {
        let secrets = turn.secrets.join(", ");
        Reply::block(format!("hook-redact: this message would send {secrets} to the model. {START_ANOTHER}"))
    }))
}

pub(crate) fn refuse_compaction(call: PreCompact) -> Answer<PreCompact> {
    let unsent = call.agent_id.is_none().then(|| held::unsent(&call)).flatten();
    Ok(unsent.map_or_else(Reply::pass, |secrets| {
        Reply::block(format!("hook-redact: compacting would send {secrets} to the model. {}", ways_on()))
    }))
}
