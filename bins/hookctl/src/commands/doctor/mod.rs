//! `hookctl doctor`. It changes nothing, and starts only the clients and hookset's own hooks.

use std::process::ExitCode;

use hookset::client::Client;
use hookset::{Context, Project, Result};

use crate::clients::Clients;
use crate::model::Start;
use crate::ui::{self, Paint};
use sheet::Sheet;

mod claude;
mod options;
mod others;
mod outside;
mod sheet;
pub(super) mod versions;

#[derive(clap::Args)]
#[command(after_help = "\
Starts only hookset's own hooks, and each client to ask its version. It runs nothing that the project supplies,
sends nothing and approves nothing. Exits 1 on any problem.

Examples:
  hookctl doctor
  hookctl doctor --client claude --client codex")]
pub(crate) struct Args {
    #[command(flatten)]
    clients: Clients,

    #[command(flatten)]
    start: Start,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let launch = Project::resolve(&std::env::current_dir().context("the working folder")?);
    let project = Project::find(&launch);
    let state = tempfile::tempdir().context("cannot make a folder for the hooks' state")?;
    let (clients, mut count) = (args.clients.chosen(), 0);
    for &client in &clients {
        let mut sheet = Sheet::default();
        let named = args.start.claude_version.filter(|_| client == Client::Claude);
        let version = named.map_or_else(|| versions::ask(client, &project), Ok);
        let claude_version = version.as_ref().ok().copied();
        versions::check(&mut sheet, client, version);
        match client {
            Client::Claude => {
                claude::examine(
                    &mut sheet,
                    &Start { claude_version, ..args.start.clone() }.load()?,
                    state.path(),
                );
            }
            _ => others::examine(&mut sheet, client, &project, &launch, state.path()),
        }
        let heading = (clients.len() > 1).then(|| format!("{}\n", format!("{}:", client.title()).frame()));
        ui::print(&(heading.unwrap_or_default() + &sheet.text()))?;
        count += sheet.problem_count();
    }
    ui::say(if count == 0 { "No problems".good() } else { ui::count(count, "problem").bad() })?;
    Ok(u8::from(count > 0).into())
}
