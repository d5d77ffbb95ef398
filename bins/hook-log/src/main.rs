//! Logs each tool call as one JSON line, and reads that log for people.

mod clip;
mod files;
mod read;
mod record;
mod tool_list;
mod write;

use std::process::ExitCode;

use hookset::options::{ProjectPath, Trusted};

hookset::options! {
    struct Options {
        /// The log
        file: Trusted<ProjectPath> = Trusted(hookset::options::beside_options("logs/agent-actions.jsonl")),
        /// Log each call's whole input too
        inputs: bool,
        /// Log each call's whole response too
        responses: bool,
        /// Log the whole payload too
        full: bool,
        /// Log every prompt, not only the first of a session
        prompts: bool,
        /// Log only these tools, as names or globs such as mcp__*
        only: Trusted<Vec<String>>,
        /// Do not log these tools or events
        skip: Trusted<Vec<String>>,
        /// The most characters of a summary or an error; 0 for no limit
        max_chars: Trusted<usize> = Trusted(300),
        /// Start a new file rather than pass this size
        max_bytes: Trusted<u64> = Trusted(10_000_000),
        /// Start a new file after this many lines
        max_lines: Trusted<Option<usize>>,
        /// How many files to keep, the current one included; at least 2
        max_files: Trusted<u32> = Trusted(5),
    }
}

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"session_id":"t","tool_name":"Bash","tool_input":{"command":"make test"}}"#)
        .takes_patches()
        .options::<Options>()
        .on_with(write::log)
        .events(&["PostToolUse", "PostToolUseFailure", "PostToolBatch", "UserPromptSubmit"])
        .timeout(10)
        .manifest(write::stop_for_batch)
        .command("show [FILE...]", "List the calls", read::show::run)
        .command("stats [FILE...]", "Count calls by tool, and refusals by rule", read::stats::run)
        .command("report [FILE...]", "Print one HTML page about the latest sessions", read::report::run)
        .run()
}
