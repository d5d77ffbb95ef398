//! Hide secret values in what tools return, and stop what cannot be rewritten.

use std::process::ExitCode;

mod commands;
mod ended;
mod files;
mod leaks;
mod output;
mod pipe;
mod prefix;
mod prompts;
mod writes;

const EXAMPLE: &str = r#"{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":".env","content":"API_KEY=[redacted: API_KEY]"}}"#;

fn main() -> ExitCode {
    if let Some(line) = prefix::command_line() {
        return prefix::run(&line);
    }
    hookset::hook!()
        .example(EXAMPLE)
        .on(output::hide)
        .on(output::prepare)
        .on(leaks::end_turn)
        .on(leaks::refuse_compaction)
        .on(leaks::refuse_resuming)
        .events(&[])
        .on(prompts::check)
        .on(writes::check)
        .matcher("^(Bash|PowerShell|Monitor|Write|Edit|NotebookEdit|SendMessage)$|^mcp__")
        .protects_with(output::withhold)
        .protects_with(leaks::end_unchecked_turn)
        .protects_with(prompts::refuse_unchecked)
        .command("filter", "Copy stdin to stdout without the secrets", commands::filter)
        .command("files", "List the project's files whose values are hidden", files::list)
        .command("log", "List the turns that were ended to keep a secret back", commands::log)
        .run()
}
