//! Set Claude Code hooks up safely, and prove that they fire.

use std::process::ExitCode;

mod capture;
mod cli;
mod clients;
mod commands;
mod edit;
mod error;
mod family;
mod fixture;
mod lint;
mod model;
mod plugin;
mod pretty;
mod report;
mod ui;

fn main() -> ExitCode {
    cli::run().unwrap_or_else(|error| error::report(&error))
}
