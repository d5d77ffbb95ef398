//! Keep the agent from stopping while tests are red.

use std::process::ExitCode;

use hookset::events::{SessionStart, Stop, UserPromptSubmit};
use hookset::{Reply, turn};

use crate::options::Options;
use crate::session::Session;

mod detect;
mod excerpt;
mod gate;
mod ledger;
mod missing;
mod options;
mod report;
mod runner;
mod session;
mod suites;
mod tree;

const NAME: &str = env!("CARGO_PKG_NAME");

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"session_id":"t","cwd":"."}"#)
        .options::<Options>()
        .on_with(|stop: Stop, options| turn::judge(&stop, NAME, || gate::judge(&stop, options)))
        .on(|start: SessionStart| {
            turn::register(&start, NAME);
            Session::start(&start)?;
            Ok(Reply::pass())
        })
        .on(|prompt: UserPromptSubmit| {
            turn::register(&prompt, NAME);
            Session::begin_turn(&prompt)?;
            Ok(Reply::pass())
        })
        .manifest(|_, options, entries| {
            let stops = entries.iter_mut().filter(|entry| entry.event == "Stop");
            stops.for_each(|entry| entry.timeout = Some(options.entry_timeout()));
            Ok(())
        })
        .describe(|project, options, description| {
            let suites = suites::all(project, options)?;
            description.findings = report::findings(project, &suites);
            description.commands = report::commands(project, &suites);
            Ok(())
        })
        .run()
}
