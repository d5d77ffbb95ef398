//! `hookctl doctor`. It changes nothing, and starts only the clients and hookset's own hooks.

use std::process::ExitCode;

use hookset::client::Client;
use hookset::{Context, Project, Result, text};

use crate::clients::Clients;
use crate::edit::Target;
use crate::family;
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
    let has_ours =
        |target: &Target| family::all().any(|name| text::read_or_empty(&target.path).contains(name));
    let is_left =
        |client: &Client| !clients.contains(client) && Target::all_in(*client, &project).iter().any(has_ours);
    let left: Vec<_> = Client::ALL.into_iter().filter(is_left).map(Client::name).collect();
    if args.clients.named.is_empty() && !left.is_empty() {
        let check = format!("hookctl doctor --client {}", left.join(","));
        ui::say(ui::note(&format!("other clients have hooks here too; `{check}` checks them")))?;
    }
    ui::say(if count == 0 { "No problems".good() } else { ui::count(count, "problem").bad() })?;
    Ok(u8::from(count > 0).into())
}
