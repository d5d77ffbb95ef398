//! What happens on each event. Nothing here ever blocks a call.

use hookset::effects::Effects;
use hookset::events::{
    PostToolUse, PostToolUseFailure, PreToolUse, SessionEnd, SessionStart, Stop, UserPromptSubmit,
};
use hookset::manifest::Entry;
use hookset::{Answer, Call, Event, Project, Reply, Result, Value, can, text};
use hookset_history::{Header, History, NewCall, Seen, Store};

use crate::notice::{self, Notice};
use crate::options::Options;
use crate::reach::{self, Deed};

/// Enough that a secret is whole when it is hidden, before the summary is cut for showing.
const SUMMARY: usize = 1000;

/// Every call that is seen to begin must be seen to end, or it counts as refused.
#[expect(clippy::ptr_arg, reason = "the SDK lets a hook add entries")]
pub(crate) fn end_what_begins(_: &Project, _: &Options, entries: &mut Vec<Entry>) -> Result<()> {
    let matcher = entries.iter().find_map(|entry| entry.matcher.clone());
    let ends = [<PostToolUse>::FACTS, <PostToolUseFailure>::FACTS].map(|facts| facts.map(|facts| facts.name));
    for entry in entries.iter_mut().filter(|entry| ends.contains(&Some(entry.event))) {
        entry.matcher.clone_from(&matcher);
    }
    Ok(())
}

pub(crate) fn before_call(call: PreToolUse, options: &Options) -> Answer<PreToolUse> {
    let Some(deed) = Deed::of(call.tool_class(), &call.input, call.effects()) else {
        return Ok(Reply::pass());
    };
    let new = new_call(&call, header(&call, &call.tool_use_id), &call.tool_name, &call.input, &deed);
    Ok(to_both(keep(&call, options, Mode::Call, false, |history| history.begin(new))))
}

pub(crate) fn after_call(call: PostToolUse, options: &Options) -> Answer<PostToolUse> {
    let ended =
        Ended { id: &call.tool_use_id, tool: &call.tool_name, input: &call.input, effects: call.effects() };
    Ok(to_both(end(&call, options, ended, call.is_background())))
}

pub(crate) fn after_failure(call: PostToolUseFailure, options: &Options) -> Answer<PostToolUseFailure> {
    let ended =
        Ended { id: &call.tool_use_id, tool: &call.tool_name, input: &call.input, effects: call.effects() };
    Ok(to_both(end(&call, options, ended, false)))
}

/// Takes the first look, so that the first call is covered however large the project is.
pub(crate) fn session_start(call: SessionStart, options: &Options) -> Answer<SessionStart> {
    if call.is_compaction() {
        return Ok(Reply::pass());
    }
    let (top, reach) = (Store::top_of(call.project()), reach::whole(call.project()));
    Ok(to_user(keep(&call, options, Mode::Start, false, |history| {
        history.open_session(&call.session_id, top, reach)
    })))
}

pub(crate) fn prompt(call: UserPromptSubmit, options: &Options) -> Answer<UserPromptSubmit> {
    let from_user = !call.is_task_notice() && !call.is_from_system();
    let ended = if call.is_watched_output() { "" } else { &call.prompt };
    Ok(to_both(keep(&call, options, Mode::Call, false, |history| {
        history.prompt(&call.session_id, call.prompt_id.as_deref(), ended, from_user)
    })))
}

pub(crate) fn stop(call: Stop, options: &Options) -> Answer<Stop> {
    Ok(settle(&call, options, |history| history.stop(&call.session_id, !call.background_tasks.is_empty())))
}

pub(crate) fn session_end(call: SessionEnd, options: &Options) -> Answer<SessionEnd> {
    Ok(settle(&call, options, |history| history.close_session(&call.session_id)))
}

fn settle<E: Event>(
    call: &Call,
    options: &Options,
    tell: impl FnOnce(&mut History) -> Result<Seen>,
) -> Reply<E> {
    let is_due = Store::of(call.project()).has_open_calls(Some(&call.session_id));
    to_user(if is_due { keep(call, options, Mode::Stop, false, tell) } else { Notice::default() })
}

struct Ended<'a> {
    id: &'a str,
    tool: &'a str,
    input: &'a Value,
    effects: Effects,
}

fn end(call: &Call, options: &Options, ended: Ended, is_background: bool) -> Notice {
    let Ended { id, tool, input, effects } = ended;
    let Some(deed) = Deed::of(call.tool_class(), input, effects) else { return Notice::default() };
    let goes_on = (is_background || reach::detaches(input, &deed.effects)).then_some(is_background);
    let header = header(call, id);
    let unannounced = || new_call(call, header.clone(), tool, input, &deed);
    keep(call, options, Mode::Call, deed.only_edits(), |history| history.end(&header, goes_on, unannounced))
}

fn header(call: &Call, id: &str) -> Header {
    Header { session: call.session_id.clone(), call: id.into(), ..Header::default() }
}

fn new_call(call: &Call, header: Header, tool: &str, input: &Value, deed: &Deed) -> NewCall {
    let project = call.project();
    let first = deed.effects.writes.first().map(|write| project.name_of(&write.target.path));
    let summary = input["command"].as_str().or(first.as_deref()).unwrap_or_default();
    let header = Header {
        agent: call.agent_id.clone().unwrap_or_default(),
        tool: tool.into(),
        summary: text::head(summary, SUMMARY).into(),
        project: project.root().into(),
        top: Store::top_of(project).into(),
        ..header
    };
    NewCall { header, prompt: call.prompt_id.clone(), reach: deed.reach(project, input) }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// The user may not see what is said now, so gaps are told at a later look.
    Start,
    Call,
    /// Whatever the agent is told now would make it go on.
    Stop,
}

fn keep(
    call: &Call,
    options: &Options,
    mode: Mode,
    is_edit: bool,
    tell: impl FnOnce(&mut History) -> Result<Seen>,
) -> Notice {
    let mut notice = Notice::default();
    let work = || {
        let mut history = Store::of(call.project()).lock(&options.settings(call.project()))?;
        let seen = tell(&mut history)?;
        history.save()?;
        let mut untold = std::mem::take(history.untold(&call.session_id));
        let mut has_changed = !untold.is_empty();
        if !is_edit {
            notice.losses = notice::of_losses(&mut history, call, &seen, &mut has_changed);
        }
        if mode != Mode::Start {
            notice.gaps = notice::of_gaps(&mut history, call, &seen);
        }
        untold = notice::joined(&untold, &notice.losses);
        *(if mode == Mode::Call { &mut notice.for_agent } else { history.untold(&call.session_id) }) = untold;
        if has_changed || !notice.gaps.is_empty() {
            history.save()?;
        }
        history.tidy()
    };
    if let Err(error) = { work }() {
        let cause = text::one_line(&format!("{error:#}"));
        notice.gaps = format!("hook-undo: what changes now may not be covered: {cause}.");
    }
    notice
}

fn to_user<E: Event>(notice: Notice) -> Reply<E> {
    match notice::joined(&notice.losses, &notice.gaps) {
        message if message.is_empty() => Reply::pass(),
        message => Reply::pass().tell_user(message),
    }
}

fn to_both<E: can::Context>(mut notice: Notice) -> Reply<E> {
    match std::mem::take(&mut notice.for_agent) {
        context if context.is_empty() => to_user(notice),
        context => to_user(notice).context(context),
    }
}
