use std::path::{Path, PathBuf};

use hookset::Result;
use hookset::client::{Client, OWN_HOOKS_VARIABLE, TRUST_VARIABLE};

use super::advice;
use crate::clients::Clients;
use crate::edit::{Deed, Draft, Editor, Owner, Program, Scope, Target, distinct, is_same_file, spell_alike};
use crate::error::Code;
use crate::family;
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl add hook-secrets hook-destructive
  hookctl add --scope user hook-notify
  hookctl add --client codex --client gemini hook-secrets
  hookctl add --scope project --dry-run ./tools/my-hook")]
pub(crate) struct Args {
    /// Programs that answer --manifest, by name or path
    #[arg(required = true, value_name = "HOOK", value_hint = clap::ValueHint::CommandName)]
    hooks: Vec<String>,

    #[command(flatten)]
    change: Change,
}

/// The flags of a command that changes a settings file.
#[derive(clap::Args, Clone)]
pub(crate) struct Change {
    #[command(flatten)]
    pub clients: Clients,

    /// Whose settings to change [default: local]
    #[arg(long, value_enum)]
    pub scope: Option<Scope>,

    /// Change this file instead
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,

    /// Show the change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Change {
    pub(crate) fn is_local(&self) -> bool {
        self.settings.is_none() && self.scope.is_none_or(|scope| scope == Scope::Local)
    }

    /// The file of each client.
    pub(crate) fn targets(&self) -> Result<Vec<Target>> {
        let project = Target::new(None, None)?.project;
        let clients = match (&self.settings, self.clients.named.as_slice()) {
            (Some(file), []) => vec![client_of(file)],
            (Some(_), [_, _, ..]) => {
                return Err(Code::Usage.error("--settings names the file of one --client"));
            }
            _ => self.clients.chosen(),
        };
        let target = |client| Target::of(client, self.scope, self.settings.clone(), project.clone());
        Ok(distinct(clients.into_iter().map(target).collect::<Result<Vec<_>>>()?))
    }

    /// The same, for adding to them: what was asked for as one person's does not go into a file that git tracks.
    pub(crate) fn targets_to_add_to(&self) -> Result<Vec<Target>> {
        let targets = self.targets()?;
        let is_others = |target: &&Target| {
            self.scope == Some(Scope::Local) && target.scope == Scope::Project && target.is_tracked()
        };
        let Some(target) = targets.iter().find(is_others) else { return Ok(targets) };
        Err(Code::Usage.error(format!(
            "{} has no local settings, and git tracks {}; use --scope project or --scope user",
            target.client.title(),
            ui::path(&target.path)
        )))
    }
}

fn client_of(file: &Path) -> Client {
    let is_its = |client: &Client| {
        file.ends_with(client.project_file())
            || client.user_file().is_some_and(|own| is_same_file(&own, file))
    };
    Client::ALL.into_iter().find(is_its).unwrap_or_default()
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let targets = args.change.targets_to_add_to()?;
    let programs =
        args.hooks.iter().map(|hook| Program::find(hook, &targets[0].project)).collect::<Result<Vec<_>>>()?;
    Draft::finish(drafts(&programs, &targets, args.change.dry_run)?, args.change.dry_run)?;
    advice::give(&programs, &targets, args.change.is_local());
    Ok(())
}

/// All that adding `programs` to `targets` changes. Nothing is saved unless every file can take it.
pub(super) fn drafts(programs: &[Program], targets: &[Target], dry_run: bool) -> Result<Vec<Draft>> {
    let drafts = targets.iter().map(|target| drafts_for(programs, target, dry_run));
    Ok(drafts.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The change that adds `programs` to `target`, and then those that it needs in other files.
fn drafts_for(programs: &[Program], target: &Target, dry_run: bool) -> Result<Vec<Draft>> {
    let mut draft = Draft::new(target, dry_run)?;
    let entries = |editor: &Editor| -> Vec<_> {
        let owner = |program: &Program| Owner::new(&program.path.to_string_lossy(), target);
        programs.iter().map(|program| editor.entries_of(&owner(program))).collect()
    };
    let before = entries(&draft.editor);
    // In a file that is now to be shared, the programs that are there lose their paths too.
    let earlier = draft.editor.memory.program_paths().filter(|_| target.is_becoming_shared(&draft.editor));
    let earlier: Vec<_> =
        earlier.filter_map(|path| Program::find(path.to_str()?, &target.project).ok()).collect();
    for program in earlier.iter().chain(programs) {
        draft.editor.register(program, &program.spelling(target), target)?;
    }
    let others = spell_alike(&mut draft, programs)?;
    for ((program, before), after) in programs.iter().zip(before).zip(entries(&draft.editor)) {
        let deed = match (before.is_empty(), before == after) {
            (false, true) => Deed::UpToDate,
            (false, false) => Deed::Update,
            (true, true) => Deed::NoEntries,
            (true, false) => Deed::Add,
        };
        draft.note(deed, &program.name);
    }
    draft.editor.update_notice()?;
    if target.client != Client::Claude {
        return Ok(vec![draft]);
    }

    let needs_trust = programs.iter().any(|program| family::NEEDING_TRUST.contains(&program.name.as_str()));
    if target.scope == Scope::User && draft.editor.variable(TRUST_VARIABLE).is_none() {
        draft.editor.set_variable(TRUST_VARIABLE, "0")?;
        draft.remarks.push(format!(
            "{} {TRUST_VARIABLE}=0: these hooks run a project's code only after `hookctl trust`",
            "Set".good()
        ));
    } else if target.scope != Scope::User && needs_trust {
        draft.editor.set_variable(OWN_HOOKS_VARIABLE, "1")?;
    }
    Ok([draft].into_iter().chain(others).collect())
}
