use std::path::PathBuf;

use hookset::client::Client;
use hookset::{Project, Result, bail};

use super::add::{self, Change};
use super::{advice, remove};
use crate::edit::{Deed, Draft, Editor, OptionChanges, Owner, Program, Scope, Target, shows_notice};
use crate::error::Code;
use crate::family::{self, PREFIX_VARIABLE};
use crate::model::Start;
use crate::ui::{self, Paint};

mod choices;
mod found;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl init
  hookctl init --yes --scope project --client claude --client codex
  hookctl init --scope project --install-hint 'Run `make tools`.'
  hookctl init --yes --scope user --shell-prefix")]
pub(crate) struct Args {
    /// Ask nothing, and take the default hooks and those that are already there
    #[arg(short, long)]
    yes: bool,

    /// Also show the change line by line
    #[arg(long)]
    diff: bool,

    /// Also make hook-redact Claude Code's shell prefix, which is faster where the shell is slow to start
    #[arg(long)]
    shell_prefix: bool,

    /// What to tell a teammate about how to install hookset
    #[arg(long, value_name = "TEXT")]
    install_hint: Option<String>,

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
    let mut wish = args.change.clone();
    if !args.yes && wish.settings.is_none() {
        if wish.clients.named.is_empty() {
            wish.clients.named = choices::clients(&project)?;
            if wish.clients.named.is_empty() {
                return ui::say("No agent was chosen, so nothing was written.");
            }
        }
        wish.scope = Some(wish.scope.map_or_else(|| choices::scope(&wish.clients.named, &project), Ok)?);
    }
    let targets = wish.targets_to_add_to()?;
    if args.install_hint.is_some() && targets.iter().all(Target::is_personal) {
        return Err(Code::Usage.error("--install-hint is for teammates, so it needs --scope project"));
    }
    for target in targets.iter().filter(|target| args.install_hint.is_some() && !shows_notice(target.client))
    {
        ui::aside(ui::warning(&format!("{} cannot show the install hint", target.client.title())));
    }
    let (programs, dropped) = choices::hooks(installed, &choices::present(&targets), !args.yes)?;
    if programs.is_empty() {
        return ui::say("No hook was chosen, so nothing was written.");
    }
    let is_for_all = targets.iter().all(|target| target.scope == Scope::User);
    // The home folder is no project, and nothing in it is meant.
    let options = if is_for_all && advice::is_home(&project) {
        OptionChanges::of(&project)?
    } else {
        let own = choices::present(&files_of(&targets, |scope| scope != Scope::User));
        let awaits_trust =
            |program: &Program| is_for_all && !project.is_listed() && !own.contains(&program.name);
        found::show(&programs, &project)?;
        found::review_commands(&programs, &project, !args.yes, awaits_trust)?
    };
    let prefix = args.shell_prefix.then(|| shell_prefix(&programs, &targets[0])).transpose()?;

    let change = |dry_run| -> Result<_> {
        let mut drafts = add::drafts(&programs, &targets, dry_run)?;
        for draft in drafts.iter_mut().filter(|draft| targets.iter().any(|it| it.path == draft.target.path)) {
            let mut unwanted: Vec<Owner> = draft.editor.managed(&draft.target);
            unwanted.retain(|owner| dropped.contains(&owner.name));
            if !unwanted.is_empty() {
                remove::take_out(draft, &unwanted)?;
            }
            if let Some(hint) = args.install_hint.as_ref().filter(|_| !draft.target.is_personal()) {
                let was_changed = draft.editor.is_changed();
                draft.editor.set_install_hint(hint)?;
                if !was_changed && draft.editor.is_changed() {
                    draft.note(Deed::Set, "the install hint");
                }
            }
        }
        if let Some(prefix) = &prefix {
            drafts[0].editor.set_variable(PREFIX_VARIABLE, &prefix.to_string_lossy())?;
            drafts[0].note(Deed::Set, PREFIX_VARIABLE);
        }
        Ok(drafts)
    };
    let (mut previews, new_options) = (change(true)?, options.preview()?.filter(Editor::is_changed));
    previews.retain(|preview| preview.editor.is_changed());
    if previews.is_empty() && new_options.is_none() {
        for target in &targets {
            ui::say(format_args!("{} is up to date.", ui::path(&target.path)))?;
        }
        return suggest_doctor(&targets);
    }
    let show_diff = || {
        Draft::show_diffs(&previews)?;
        new_options.iter().try_for_each(|options| ui::print(&options.diff()))
    };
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
    advice::give(&programs, &targets, wish.is_local());
    let shared = choices::present(&files_of(&targets, |scope| scope == Scope::Project));
    if targets.iter().any(|target| !target.is_personal()) {
        ui::say("Commit the changes to share them. Each teammate must install hookset too.")?;
    } else if wish.scope.is_none() && programs.iter().all(|program| shared.contains(&program.name)) {
        ui::aside(ui::note("the project already shares these hooks; --scope project updates its copy"));
    }
    suggest_doctor(&targets)
}

/// The files of some scopes, for the clients of `targets`.
fn files_of(targets: &[Target], is_meant: impl Fn(Scope) -> bool) -> Vec<Target> {
    let files = targets.iter().flat_map(|target| Target::all_in(target.client, &target.project));
    files.filter(|file| is_meant(file.scope)).collect()
}

fn suggest_doctor(targets: &[Target]) -> Result<()> {
    let names: Vec<_> = targets.iter().map(|target| target.client.name()).collect();
    let clients = if names == ["claude"] { String::new() } else { format!(" --client {}", names.join(",")) };
    ui::say(format_args!("To check, run `hookctl doctor{clients}`."))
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
