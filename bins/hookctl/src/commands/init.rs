use std::path::PathBuf;

use clap::ValueEnum;
use dialoguer::{MultiSelect, Select};
use hookset::client::Client;
use hookset::{Project, Result, bail, text};

use super::add::{self, Change};
use super::{advice, found};
use crate::edit::{Deed, Draft, Editor, Program, Scope, Target};
use crate::error::Code;
use crate::family;
use crate::model::Start;
use crate::ui::{self, Paint};

/// The program through which the client runs every shell command.
pub(crate) const PREFIX_VARIABLE: &str = "CLAUDE_CODE_SHELL_PREFIX";

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl init
  hookctl init --yes --scope project --client claude --client codex
  hookctl init --yes --scope user --shell-prefix")]
pub(crate) struct Args {
    /// Ask nothing, and take those of the default hooks that are installed
    #[arg(short, long)]
    yes: bool,

    /// Also show the change line by line
    #[arg(long)]
    diff: bool,

    /// Also make hook-redact Claude Code's shell prefix, which is faster where the shell is slow to start
    #[arg(long)]
    shell_prefix: bool,

    #[command(flatten)]
    change: Change,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if !args.yes && !ui::can_ask() {
        return Err(Code::Usage.error("there is no terminal to ask on; --yes takes the defaults"));
    }
    let project = Target::new(None, None)?.project;
    let installed = Program::installed(&project);
    if installed.is_empty() {
        bail!("none of hookset's hooks is on PATH; install some first, such as hook-secrets");
    }
    let programs =
        if args.yes { installed.into_iter().filter(is_default).collect() } else { choose_hooks(installed)? };
    if programs.is_empty() {
        return ui::say("No hook was chosen, so nothing was written.");
    }
    let mut wish = args.change.clone();
    if !args.yes && wish.settings.is_none() {
        if wish.clients.named.is_empty() {
            wish.clients.named = choose_clients()?;
            if wish.clients.named.is_empty() {
                return ui::say("No agent was chosen, so nothing was written.");
            }
        }
        wish.scope = Some(wish.scope.map_or_else(choose_scope, Ok)?);
    }
    let targets = wish.targets_to_add_to()?;
    found::show(&programs, &project)?;
    let options = found::review_commands(&programs, &project, !args.yes)?;
    let prefix = args.shell_prefix.then(|| shell_prefix(&programs, &targets[0])).transpose()?;

    let change = |dry_run| -> Result<_> {
        let mut drafts = add::wire(&programs, &targets, dry_run)?;
        if let Some(prefix) = &prefix {
            drafts[0].editor.set_variable(PREFIX_VARIABLE, &prefix.to_string_lossy())?;
            drafts[0].note(Deed::Set, PREFIX_VARIABLE);
        }
        Ok(drafts)
    };
    let (mut previews, new_options) = (change(true)?, options.preview()?.filter(Editor::is_changed));
    previews.retain(|preview| preview.editor.is_changed());
    if previews.is_empty() && new_options.is_none() {
        return targets
            .iter()
            .try_for_each(|target| ui::say(format_args!("{} is up to date.", ui::path(&target.path))));
    }
    let show_diff = || {
        Draft::show_diffs(&previews)?;
        new_options.iter().try_for_each(|options| ui::print(&options.diff()))
    };
    ui::say("")?;
    if args.diff || args.change.dry_run {
        show_diff()?;
    }
    if args.change.dry_run {
        return ui::say("Nothing was written.");
    }
    if !args.yes {
        let commands =
            new_options.iter().map(|options| [ui::path(&options.path).strong(), "your commands".into()]);
        let rows: Vec<_> = previews.iter().map(Draft::summary).chain(commands).collect();
        ui::table(&rows).try_for_each(ui::say)?;
        if !ui::confirm_change(&format!("Write {}?", ui::count(rows.len(), "file")), true, show_diff)? {
            return ui::say("Nothing was written.");
        }
    }
    // Opened again, so that no lock is held while a person thinks.
    let drafts = change(false)?;
    // First, so that no hook starts with a command that the user has turned down.
    options.save()?;
    Draft::finish(drafts, false)?;
    let is_shared = |target: &&Target| (target.client, target.scope) == (Client::Claude, Scope::Project);
    if let Some(Target { path, .. }) = targets.iter().find(is_shared) {
        let (root, file) = (ui::path(project.root()), ui::path(path));
        ui::aside(ui::warning(&format!(
            "start Claude Code in {root} itself: in a subfolder it does not load {file}"
        )));
    }
    advice::give(&programs, &targets, wish.is_local());
    let names: Vec<_> = targets.iter().map(|target| target.client.name()).collect();
    let clients = if names == ["claude"] { String::new() } else { format!(" --client {}", names.join(",")) };
    ui::say(format_args!("Run `hookctl doctor{clients}` to see them work."))
}

fn is_default(program: &Program) -> bool {
    family::DEFAULT.contains(&program.name.as_str())
}

fn choose_hooks(installed: Vec<Program>) -> Result<Vec<Program>> {
    // A line that wraps would be drawn twice.
    let width = usize::from(dialoguer::console::Term::stderr().size().1).saturating_sub(8);
    let item = |program: &Program| {
        let line = format!("{:<17} {}", program.name, ui::printable(&program.description.about));
        (text::clip(&line, width).into_owned(), is_default(program))
    };
    let question =
        MultiSelect::new().with_prompt("Which hooks? (space chooses, enter goes on)").report(false);
    let chosen =
        ui::prompt(|| question.items_checked(installed.iter().map(item)).interact_opt())?.unwrap_or_default();
    let chosen: Vec<_> = installed
        .into_iter()
        .enumerate()
        .filter(|(index, _)| chosen.contains(index))
        .map(|(_, program)| program)
        .collect();
    ui::aside(format_args!(
        "Hooks: {}",
        chosen.iter().map(|program| program.name.as_str()).collect::<Vec<_>>().join(", ")
    ));
    Ok(chosen)
}

/// Those that the user takes of the clients that are installed. With Claude Code alone there is nothing to ask.
fn choose_clients() -> Result<Vec<Client>> {
    let is_found = |client: &Client| {
        which::which(client.name()).is_ok() || client.user_folder().is_some_and(|folder| folder.is_dir())
    };
    let found: Vec<_> = Client::ALL.into_iter().filter(is_found).collect();
    if found.iter().all(|client| *client == Client::Claude) {
        return Ok(vec![Client::Claude]);
    }
    let question =
        MultiSelect::new().with_prompt("Which agents? (space chooses, enter goes on)").report(false);
    let items = found.iter().enumerate().map(|(index, client)| (client.title(), index == 0));
    let chosen = ui::prompt(|| question.items_checked(items).interact_opt())?.unwrap_or_default();
    let chosen: Vec<_> = chosen.into_iter().map(|index| found[index]).collect();
    ui::aside(format_args!(
        "Agents: {}",
        chosen.iter().map(|client| client.title()).collect::<Vec<_>>().join(", ")
    ));
    Ok(chosen)
}

fn choose_scope() -> Result<Scope> {
    let item = |scope: Scope| {
        let help = scope.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
        format!("{:<8} {}", scope.name(), help.unwrap_or_default())
    };
    let question = Select::new().with_prompt("For whom?").report(false);
    let chosen = ui::prompt(|| question.items(Scope::ALL.map(item)).default(0).interact())?;
    ui::aside(format_args!("Scope: {}", Scope::ALL[chosen].name()));
    Ok(Scope::ALL[chosen])
}

fn shell_prefix(programs: &[Program], target: &Target) -> Result<PathBuf> {
    let redactor = programs.iter().find(|program| program.name == family::REDACT);
    let obstacle = match redactor.map(|program| &program.path) {
        None => "it needs hook-redact",
        _ if target.client != Client::Claude => "only Claude Code has one",
        _ if cfg!(windows) => "it does not work on Windows",
        _ if !target.is_personal() => "in shared settings it would break Bash for whoever lacks hook-redact",
        Some(path) if path.to_string_lossy().contains(" -") => {
            "Claude Code would split the path of hook-redact at its ` -`"
        }
        Some(path) if current_prefix(&target.project).is_some_and(|current| *path != *current) => {
            "another prefix is set"
        }
        Some(path) => return Ok(path.clone()),
    };
    Err(Code::Usage.error(format!("cannot set the shell prefix: {obstacle}")))
}

fn current_prefix(project: &Project) -> Option<String> {
    let set = Start::default()
        .load_in(project.clone())
        .ok()
        .and_then(|setup| setup.merged("env").remove(PREFIX_VARIABLE));
    set.or_else(|| std::env::var(PREFIX_VARIABLE).ok()).filter(|prefix| !prefix.is_empty())
}
