//! Refuses an edit until the agent has read the files that are coupled to it.

mod after;
mod before;
mod check;
mod dependencies;
mod seen;

use std::process::ExitCode;

use hookset::ToolClass::{Edits, Mcp, Reads, Shell};
use hookset::events::{PostCompact, PreCompact, SessionStart};
use hookset::options::{ProjectPath, beside_options};
use hookset::{Reply, client};

hookset::choice! {
    enum Mode {
        Block = "block",
        Context = "context",
    }
}

hookset::options! {
    struct Options {
        /// Refuse the edit, or let it pass and hand over the unread files
        mode: Mode = Mode::Block,
        /// The dependencies file
        file: ProjectPath = beside_options("hooks/dependencies.json"),
        /// In context mode, the most characters of each file
        max_chars: usize = 2000,
    }
}

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"tool_name":"Edit","tool_input":{"file_path":"billing/invoice.py"}}"#)
        .takes_patches()
        .options::<Options>()
        .on_with(before::require_reads)
        .tools(Shell | Edits | Mcp)
        .on_with(after::succeeded)
        .tools(Shell | Reads | Edits | Mcp)
        .on_with(after::failed)
        .tools(Shell)
        .on(|call: PostCompact| seen::forget(&call).map(|()| Reply::pass()))
        // For settings that register it on another of the events around a compaction.
        .on(|call: PreCompact| seen::forget(&call).map(|()| Reply::pass()))
        .events(&[])
        .on(|call: SessionStart| {
            if call.is_compaction() {
                seen::forget(&call)?;
            }
            Ok(Reply::pass())
        })
        .events(&[])
        .manifest(|_, _, entries| {
            if client::running().event_names("PostCompact").is_empty() {
                let compactions = entries.iter_mut().filter(|entry| entry.event == "PostCompact");
                compactions.for_each(|entry| entry.event = "PreCompact");
            }
            Ok(())
        })
        .command("check [FILE...]", "Check the dependencies file, and list what FILE needs", check::run)
        .describe(check::describe)
        .run()
}
