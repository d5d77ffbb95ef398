//! The hook: from an event to its lines.

mod append;
mod batch;
mod call;
mod ignore;
mod make_record;

use hookset::events::{AnyEvent, PostToolBatch};
use hookset::{Answer, Reply};

use crate::Options;
use crate::files::Log;
use crate::tool_list::names_tool;
use call::ToolCall;

pub(crate) fn log(event: AnyEvent, options: &Options) -> Answer<AnyEvent> {
    let is_logged = |tool: &str| {
        (options.only.is_empty() || names_tool(&options.only, tool)) && !names_tool(&options.skip, tool)
    };
    let log = Log::of(event.project(), options)?;
    if let Some(batch) = event.typed::<PostToolBatch>()? {
        let calls = batch.tool_calls.iter().filter(|call| is_logged(&call.tool_name));
        for call in batch::unlogged(&log, calls.collect())? {
            let record = make_record::of_call(&event, ToolCall::refused(&event, call), options)?;
            append::append(&log, &record, options)?;
        }
    } else if let Some(call) = ToolCall::of(&event)? {
        if is_logged(&call.tool) {
            append::append(&log, &make_record::of_call(&event, call, options)?, options)?;
        }
    } else {
        append::append(&log, &make_record::of_event(&event, options)?, options)?;
    }
    Ok(Reply::pass())
}
