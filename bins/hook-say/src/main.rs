//! Say aloud what the agent is doing, and when it is done.

use std::process::ExitCode;

use hookset::Invocation;
use hookset::manifest::Entry;

use crate::engine::Speaker;
use crate::options::Options;

mod announce;
mod custom;
mod engine;
mod message;
mod options;
mod queue;

const NAME: &str = env!("CARGO_PKG_NAME");

/// Set for the second process, which speaks.
const IN_BACKGROUND: &str = "HOOKSET_SAY_BACKGROUND";

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"session_id":"t","cwd":"."}"#)
        .options::<Options>()
        .on_with(announce::respond)
        .events(&["Stop", "StopFailure", "SubagentStop", "Notification"])
        .manifest(|_, options, entries| {
            if let Some(tools) = &options.tools {
                let entry = |event| Entry { matcher: Some(tools.clone()), ..Entry::new(event) };
                entries.extend(["PreToolUse", "PostToolUse"].map(entry));
            }
            Ok(())
        })
        .describe(|_, options, description| {
            description.findings.push(format!("speaks through {}", Speaker::find(options)?.name()));
            Ok(())
        })
        .command("--try [TEXT]", "Speak now, and wait for the end", |run: Invocation<Options>, _| {
            let text =
                run.operands.first().map_or("This is what an announcement sounds like.", String::as_str);
            announce::speak_now(text, &run.options).map(|()| ExitCode::SUCCESS)
        })
        .run()
}
