//! Runs the project's own formatter on the files that a call wrote.

mod apply;
mod before;
mod command_line;
mod describe;
mod detect;
mod detected;
mod excluded;
mod formatters;
mod job;
mod message;
mod pre_commit;
mod recipes;
mod scratch;
mod settings;
mod template;
mod tool;
mod usage;
mod written;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hookset::ToolClass::{Edits, Mcp, Shell};
use hookset::effects::Effects;
use hookset::events::{PostToolUse, PostToolUseFailure, PreToolUse};
use hookset::options::Trusted;
use hookset::{Answer, Event, Reply, can};

use before::Records;
use job::Job;

hookset::options! {
    struct Options {
        /// GLOB=COMMAND: a command that formats such a file in place, at {file} or as its last argument
        commands: Trusted<BTreeMap<String, String>>,
        /// Globs of files to leave alone
        skip: Vec<hookset::Glob>,
        /// Also format a file that was not formatted before the call
        always: bool,
        /// Seconds for all the files of one call
        timeout: u64 = 30,
    }
}

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"tool_name":"Write","tool_input":{"file_path":"src/main.rs"}}"#)
        .takes_patches()
        .options::<Options>()
        .on_with(|call: PostToolUse, options| match call.is_background() {
            true => Ok(Reply::pass()),
            false => format(&call, &call.effects(), call.duration_ms, options),
        })
        .tools(Shell | Edits | Mcp)
        .timeout(120)
        // `cat > new.rs <<EOF … && cargo test` has written its file, however the tests end.
        .on_with(|call: PostToolUseFailure, options| match call.effects() {
            effects if effects.runs.is_empty() || call.is_interrupt => Ok(Reply::pass()),
            effects => format(&call, &effects, call.duration_ms, options),
        })
        .tools(Shell)
        .timeout(120)
        // Claude Code's file tools report what they replaced. Commands and MCP tools do not.
        .on_with(|call: PreToolUse, options| {
            before::keep(&call, &call.effects(), options);
            Ok(Reply::pass())
        })
        .tools(Shell | Mcp)
        .manifest(before::watch_edits)
        .describe(describe::describe)
        .run()
}

fn format<E: Event + can::Context>(
    call: &E,
    effects: &Effects,
    duration_ms: Option<u64>,
    options: &Options,
) -> Answer<E> {
    let files = written::files(effects, duration_ms)?;
    let mut jobs = files.iter().filter_map(|file| Job::plan(call.project(), file, options)).peekable();
    if jobs.peek().is_none() {
        return Ok(Reply::pass());
    }
    let deadline = Instant::now() + Duration::from_secs(options.timeout.min(u32::MAX.into()));
    let (records, redactor) =
        (Records::take(call, effects, duration_ms), job::redactor(call.project(), &files));
    let results: Vec<_> =
        jobs.map(|job| (job.run(call, &records, &redactor, options.always, deadline), job)).collect();
    Ok(message::reply(call, &results))
}
