//! Hide secret values in what tools return, and stop what cannot be rewritten.

use std::process::ExitCode;

use hookset::ToolClass::{Edits, Mcp, Messages, Shell};

mod commands;
mod edited;
mod files;
mod held;
mod leaks;
mod named;
mod output;
mod pipe;
mod prompts;
mod session;
mod shell;
mod shown;
mod writes;

const EXAMPLE: &str = r#"{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":".env","content":"API_KEY=[redacted: API_KEY]"}}"#;

fn main() -> ExitCode {
    if let Some(code) = shell::take_over() {
        return code;
    }
    hookset::hook!()
        .example(EXAMPLE)
        .takes_patches()
        .rewrites_output()
        .on(output::hide)
        .on(session::start)
        .on(leaks::end_turn)
        .on(leaks::refuse_compaction)
        .on(leaks::refuse_resuming)
        .events(&[])
        .on(prompts::check)
        .on(writes::check)
        .tools(Shell | Edits | Messages | Mcp)
        .on(shell::before_command)
        .events(&[])
        .protects_with(output::withhold)
        .protects_with(leaks::end_unchecked_turn)
        .protects_with(prompts::refuse_unchecked)
        .command("filter", "Copy stdin to stdout without the secrets", commands::filter)
        .command("files", "List the files whose values are hidden", files::list)
        .command("log", "List the turns that were ended to keep a secret back", commands::log)
        .run()
}
