//! Keep the agent from stopping while tests are red.

use std::process::ExitCode;

use hookset::Reply;
use hookset::events::{SessionStart, Stop, UserPromptSubmit};
use hookset::turn::{judge, register};

use crate::options::Options;
use crate::plan::Plan;
use crate::session::Session;

mod environment;
mod excerpt;
mod find;
mod gate;
mod idle;
mod kind;
mod ledger;
mod manifest;
mod options;
mod plan;
mod report;
mod result;
mod runner;
mod session;
mod share;
mod suites;
mod symptoms;
mod tree;
mod turn;
mod untrusted;

const NAME: &str = env!("CARGO_PKG_NAME");

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"session_id":"t","cwd":"."}"#)
        .options::<Options>()
        .on_with(|stop: Stop, options| judge(&stop, NAME, || gate::judge(&stop, options)))
        .on(|start: SessionStart| {
            register(&start, NAME);
            Session::start(&start)?;
            Ok(Reply::pass())
        })
        .on(|prompt: UserPromptSubmit| {
            register(&prompt, NAME);
            Session::begin_turn(&prompt)?;
            Ok(Reply::pass())
        })
        .manifest(|_, options, entries| {
            let stops = entries.iter_mut().filter(|entry| entry.event == "Stop");
            stops.for_each(|entry| entry.timeout = Some(options.entry_timeout()));
            Ok(())
        })
        .describe(|project, options, description| {
            let suites = Plan::new(project, options)?.suites()?;
            description.findings = report::findings(project, &suites);
            description.commands = report::commands(project, &suites);
            description.problems.extend(report::unknown_suites(options, &suites));
            Ok(())
        })
        .run()
}
