use std::path::PathBuf;

use clap::ValueEnum;
use dialoguer::{MultiSelect, Select};
use hookset::{Project, Result, bail, text};

use super::add::{self, Change};
use super::found;
use crate::edit::{Program, Scope, Target};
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
  hookctl init --yes --scope user --shell-prefix")]
pub(crate) struct Args {
    /// Ask nothing, and take those of the default hooks that are installed
    #[arg(short, long)]
    yes: bool,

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
    let project = args.change.target()?.project;
    let installed = Program::installed(&project);
    if installed.is_empty() {
        bail!("none of hookset's hooks is on PATH; install some first, such as hook-secrets");
    }
    let programs =
        if args.yes { installed.into_iter().filter(is_default).collect() } else { choose_hooks(installed)? };
    if programs.is_empty() {
        return ui::say("No hook was chosen, so nothing was written.");
    }
    let is_named = args.yes || args.change.scope.is_some() || args.change.settings.is_some();
    let target = if is_named { args.change.target()? } else { Target::new(Some(choose_scope()?), None)? };
    found::show(&programs, &project)?;
    let options = found::review_commands(&programs, &project, !args.yes)?;
    let prefix = args.shell_prefix.then(|| shell_prefix(&programs, &target)).transpose()?;

    let change = |dry_run| -> Result<_> {
        let mut editor = target.edit(dry_run)?;
        let mut done = add::wire(&mut editor, &programs, &target)?;
        if let Some(prefix) = &prefix {
            editor.set_variable(PREFIX_VARIABLE, &prefix.to_string_lossy())?;
            done.push(format!("{} {PREFIX_VARIABLE}", "Set".good()));
        }
        Ok((editor, done))
    };
    let (preview, _) = change(true)?;
    let previews = [Some(preview), options.preview()?];
    let previews: Vec<_> = previews.iter().flatten().filter(|preview| preview.is_changed()).collect();
    if previews.is_empty() {
        return ui::say(format_args!("{} is up to date.", ui::path(&target.path)));
    }
    previews.iter().try_for_each(|preview| ui::say(format_args!("\n{}", preview.diff())))?;
    let files = previews.iter().map(|preview| ui::path(&preview.path)).collect::<Vec<_>>().join(" and ");
    if args.change.dry_run || !(args.yes || ui::confirm(&format!("Write {files}?"), true)?) {
        return ui::say("Nothing was written.");
    }
    // Opened again, so that no lock is held while a person thinks.
    let (editor, done) = change(false)?;
    // First, so that no hook starts with a command that the user has turned down.
    options.save()?;
    args.change.finish(editor, &target, &done)?;
    add::advise(&programs, &target);
    ui::say("Run `hookctl doctor` to see them work.")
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
