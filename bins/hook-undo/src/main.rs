//! Keeps what each call is about to change, and takes it back on request.

mod commands;
mod hooks;
mod loss;
mod mentions;
mod notice;
mod options;
mod reach;
mod words;

use std::process::ExitCode;

use hookset::ToolClass::{Edits, Mcp, Shell, Worktrees};

use crate::commands::{diff, list, restore, revert, upkeep};

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"session_id":"t","tool_name":"Bash","tool_input":{"command":"git status"}}"#)
        .takes_patches()
        .options::<options::Options>()
        .on_with(hooks::before_call)
        .tools(Shell | Edits | Worktrees | Mcp)
        .timeout(60)
        .on_with(hooks::after_call)
        .timeout(60)
        .on_with(hooks::after_failure)
        .timeout(60)
        .on_with(hooks::session_start)
        .timeout(60)
        .on_with(hooks::prompt)
        .on_with(hooks::stop)
        .timeout(60)
        .on_with(hooks::session_end)
        .timeout(10)
        .manifest(hooks::end_what_begins)
        .describe(options::describe)
        .command("list", "List the steps, oldest first", list::run)
        .command("diff [STEP] [PATH...]", "Show what a step changed; by default the latest", diff::run)
        .command("revert [STEP...] [PATH...]", "Take back steps; by default the agent's latest", revert::run)
        .command("restore PATH", "Bring back one file or folder", restore::run)
        .command("status", "Show the store's size, and what is not covered", upkeep::status)
        .command("prune", "Apply the bounds of age and size now", upkeep::prune)
        .command("forget PATH", "Drop every copy of a file or folder", upkeep::forget)
        .run()
}
