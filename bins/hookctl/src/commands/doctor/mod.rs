//! `hookctl doctor`. It changes nothing, and starts only git, the clients and hookset's own hooks.

use std::process::ExitCode;

use hookset::client::Client;
use hookset::{Context, Project, Result};

use crate::clients::{Clients, with_our_hooks};
use crate::model::Start;
use crate::ui::{self, Paint};
use exam::Exam;
use sheet::Sheet;

mod clients;
mod exam;
mod options;
mod outside;
mod programs;
mod secrets;
mod sheet;
pub(super) mod versions;

#[derive(clap::Args)]
#[command(after_help = "\
Starts only hookset's own hooks, the git on your PATH, and each client to ask its version. It runs none of the
project's commands, sends nothing and approves nothing. Exits 1 on any problem.

If Claude Code has no hooks here, it checks the clients that have.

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
    let are_named = !args.clients.named.is_empty();
    let clients = if are_named {
        args.clients.chosen()
    } else {
        args.clients.to_look_at(&args.start.load()?, &project)
    };
    let mut count = 0;
    for &client in &clients {
        let is_claude = client == Client::Claude;
        let named = args.start.claude_version.filter(|_| is_claude);
        let version = named.map_or_else(|| versions::ask(client, &project), Ok);
        let start = Start { claude_version: version.as_ref().ok().copied(), ..args.start.clone() };
        let setup = is_claude.then(|| start.load()).transpose()?;
        let project = setup.as_ref().map_or(&project, |setup| &setup.project);
        let (sheet, state, entries) = (Sheet::default(), state.path(), Vec::new());
        let mut exam = Exam { sheet, client, project, launch: &launch, state, entries };
        versions::check(&mut exam.sheet, client, version);
        match &setup {
            Some(setup) => clients::claude::examine(&mut exam, setup),
            None => clients::examine(&mut exam),
        }
        let heading = (clients.len() > 1).then(|| format!("{}\n", format!("{}:", client.title()).frame()));
        ui::print(&(heading.unwrap_or_default() + &exam.sheet.text()))?;
        count += exam.sheet.problem_count();
    }
    let in_use = if are_named { Vec::new() } else { with_our_hooks(&project) };
    let left: Vec<_> =
        in_use.into_iter().filter(|client| !clients.contains(client)).map(Client::name).collect();
    if !left.is_empty() {
        let check = format!("hookctl doctor --client {}", left.join(","));
        ui::say(ui::note(&format!("other clients have hooks here too; `{check}` checks them")))?;
    }
    ui::say(if count == 0 { "No problems".good() } else { ui::count(count, "problem").bad() })?;
    Ok(u8::from(count > 0).into())
}
