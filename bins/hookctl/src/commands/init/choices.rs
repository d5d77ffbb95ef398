//! What `init` sets up. The answers start from what is already there, so that Enter changes no earlier choice.

use std::collections::BTreeSet;

use clap::ValueEnum;
use dialoguer::{MultiSelect, Select};
use hookset::client::Client;
use hookset::{Project, Result, text};

use crate::commands::advice;
use crate::edit::{Program, Scope, Target};
use crate::{family, ui};

/// The hooks that any of `files` has.
pub(super) fn present(files: &[Target]) -> BTreeSet<String> {
    let owners = files.iter().filter_map(|file| Some(file.edit(true).ok()?.managed(file)));
    owners.flatten().map(|owner| owner.name).filter(|name| family::has(name)).collect()
}

/// Those that the user takes of the clients that are installed. With Claude Code alone there is nothing to ask.
pub(super) fn clients(project: &Project) -> Result<Vec<Client>> {
    let is_set_up = |client: Client| !present(&Target::all_in(client, project)).is_empty();
    let is_found = |client: &Client| {
        which::which(client.name()).is_ok() || client.user_folder().is_some_and(|folder| folder.is_dir())
    };
    let found: Vec<_> = Client::ALL.into_iter().filter(|it| is_found(it) || is_set_up(*it)).collect();
    if found.iter().all(|client| *client == Client::Claude) {
        return Ok(vec![Client::Claude]);
    }
    let mut ticks: Vec<_> = found.iter().map(|client| is_set_up(*client)).collect();
    ticks[0] |= !ticks.contains(&true);
    let chosen = tick("Agents", found.iter().map(|client| client.title().into()).zip(ticks))?;
    let chosen: Vec<_> = chosen.into_iter().map(|index| found[index]).collect();
    let titles: Vec<_> = chosen.iter().map(|client| client.title()).collect();
    ui::say(format_args!("Agents: {}", titles.join(", ")))?;
    Ok(chosen)
}

pub(super) fn scope(clients: &[Client], project: &Project) -> Result<Scope> {
    let item = |scope: Scope| {
        let help = scope.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
        format!("{:<8} {}", scope.name(), help.unwrap_or_default())
    };
    let files: Vec<_> = clients.iter().flat_map(|client| Target::all_in(*client, project)).collect();
    let is_likely = |scope: Scope| {
        let has_hooks =
            |file: &Target| file.scope == scope && !present(std::slice::from_ref(file)).is_empty();
        if advice::is_home(project) { scope == Scope::User } else { files.iter().any(has_hooks) }
    };
    let likely = Scope::ALL.into_iter().position(is_likely).unwrap_or(0);
    let question = Select::new().with_prompt("Add hooks for").report(false);
    let chosen = Scope::ALL[ui::prompt(|| question.items(Scope::ALL.map(item)).default(likely).interact())?];
    ui::say(format_args!("Scope: {}", chosen.name()))?;
    Ok(chosen)
}

/// The programs to add or update, and the names of those that are `present` and no longer wanted.
pub(super) fn hooks(
    installed: Vec<Program>,
    present: &BTreeSet<String>,
    may_ask: bool,
) -> Result<(Vec<Program>, Vec<String>)> {
    let offers_defaults = !may_ask || present.is_empty();
    let is_ticked = |Program { name, .. }: &Program| {
        present.contains(name) || offers_defaults && family::DEFAULT.contains(&name.as_str())
    };
    let chosen = if may_ask {
        // A line that wraps would be drawn twice.
        let width = usize::from(dialoguer::console::Term::stderr().size().1).saturating_sub(8);
        let item = |program: &Program| {
            let line = format!("{:<17} {}", program.name, ui::printable(&program.description.about));
            (text::clip(&line, width).into_owned(), is_ticked(program))
        };
        tick("Hooks", installed.iter().map(item))?
    } else {
        (0..installed.len()).filter(|index| is_ticked(&installed[*index])).collect()
    };
    let (mut programs, mut dropped) = (Vec::new(), Vec::new());
    for (index, program) in installed.into_iter().enumerate() {
        if chosen.contains(&index) {
            programs.push(program);
        } else if present.contains(&program.name) {
            dropped.push(program.name);
        }
    }
    let names: Vec<_> = programs.iter().map(|program| program.name.trim_start_matches("hook-")).collect();
    if !names.is_empty() {
        ui::say(format_args!("Hooks: {}", names.join(", ")))?;
    }
    Ok((programs, dropped))
}

/// The places of the items that the user leaves ticked. Escape leaves none.
fn tick(subject: &str, items: impl Iterator<Item = (String, bool)>) -> Result<Vec<usize>> {
    let question = MultiSelect::new().with_prompt(format!("{subject} (space chooses, enter goes on)"));
    Ok(ui::prompt(|| question.report(false).items_checked(items).interact_opt())?.unwrap_or_default())
}
