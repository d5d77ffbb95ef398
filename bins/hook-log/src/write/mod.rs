//! The hook: from an event to its lines.

mod append;
mod batch;
mod call;
mod ignore;
mod make_record;
mod objections;

use std::mem;

use hookset::events::{AnyEvent, PostToolBatch};
use hookset::manifest::Entry;
use hookset::objections::CallKey;
use hookset::{Answer, Project, Reply, Result, State, client};

use crate::Options;
use crate::files::Log;
use crate::record::CallEnd;
use crate::tool_list::names_tool;
use call::ToolCall;
use objections::{Notes, has_batches};

pub(crate) fn log(event: AnyEvent, options: &Options) -> Answer<AnyEvent> {
    let writer = Writer { log: Log::of(event.project(), options)?, event: &event, options };
    if let Some(batch) = event.typed::<PostToolBatch>()? {
        writer.batch(&batch)?;
    } else if let Some(mut call) = ToolCall::of(&event)? {
        let key = CallKey::of(&event);
        call.id = key.id().into();
        let (notes, never_ran) = match call.outcome {
            Some(_) => objections::at_end_of(&event, &key)?,
            None => Default::default(),
        };
        // Some clients report a refusal as a failure.
        let is_refused = notes.iter().flatten().any(|note| note.is_refusal) && !has_batches(event.client);
        if is_refused && call.outcome == Some(CallEnd::Failed) {
            (call.outcome, call.has_acted) = (Some(CallEnd::Denied), false);
        }
        writer.never_ran(never_ran)?;
        writer.call(call, notes.as_ref())?;
    } else {
        writer.never_ran(objections::left_over(&event)?)?;
        if !names_tool(&options.skip, &event.hook_event_name) && !writer.is_further_prompt() {
            append::append(&writer.log, &make_record::of_event(&event, options)?, options)?;
        }
    }
    Ok(Reply::pass())
}

/// Where no batch tells of a turn's last refusals, its end does.
#[expect(clippy::ptr_arg, reason = "the SDK lets a hook add entries")]
pub(crate) fn stop_for_batch(_: &Project, _: &Options, entries: &mut Vec<Entry>) -> Result<()> {
    if !has_batches(client::running()) {
        entries
            .iter_mut()
            .filter(|entry| entry.event == "PostToolBatch")
            .for_each(|entry| entry.event = "Stop");
    }
    Ok(())
}

struct Writer<'a> {
    log: Log,
    event: &'a AnyEvent,
    options: &'a Options,
}

impl Writer<'_> {
    fn logs(&self, tool: &str) -> bool {
        let Options { only, skip, .. } = self.options;
        (only.is_empty() || names_tool(only, tool)) && !names_tool(skip, tool)
    }

    /// The report names a session by its first prompt, and needs no other.
    fn is_further_prompt(&self) -> bool {
        let Self { event, options, log } = self;
        let named = || State::new("log-named", &[&event.session_id, &log.path.to_string_lossy()]);
        event.hook_event_name == "UserPromptSubmit"
            && !(options.prompts || options.full)
            && (event.agent_id.is_some()
                || named().update(|named| mem::replace(named, true)).unwrap_or(false))
    }

    fn batch(&self, batch: &PostToolBatch) -> Result<()> {
        let calls = batch.tool_calls.iter().filter(|call| self.logs(&call.tool_name)).collect();
        let calls = batch::unlogged(&self.log, calls, |call| &call.tool_use_id)?;
        let ids: Vec<_> = calls.iter().map(|call| call.tool_use_id.as_str()).collect();
        let notes = objections::about(self.event, &ids)?;
        calls.iter().try_for_each(|call| {
            let own = notes.iter().find(|notes| notes[0].call.id() == call.tool_use_id);
            self.call(ToolCall::refused(self.event, call), own)
        })
    }

    fn call(&self, call: ToolCall, notes: Option<&Notes>) -> Result<()> {
        if !self.logs(&call.tool) {
            return Ok(());
        }
        let mut record = make_record::of_call(self.event, call, self.options)?;
        make_record::cite(&mut record, notes.map_or(&[], Vec::as_slice));
        append::append(&self.log, &record, self.options)
    }

    /// Calls of which only notes tell.
    fn never_ran(&self, mut calls: Vec<Notes>) -> Result<()> {
        calls.retain(|notes| self.logs(&notes[0].tool_name));
        batch::unlogged(&self.log, calls, |notes| notes[0].call.id())?.iter().try_for_each(|notes| {
            append::append(&self.log, &make_record::of_notes(self.event, notes, self.options), self.options)
        })
    }
}
