use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hookset::client::TRUST_VARIABLE;
use hookset::{Context, Result, paths, trust};

use super::remove;
use crate::capture::is_capture_entry;
use crate::edit::{Deed, Draft, Target, is_same_file};
use crate::error::{self, Code};
use crate::ui::{self, Paint};

mod files;

#[derive(clap::Args)]
#[command(after_help = "\
It works from any folder, and leaves the programs, your options, rules and logs.

Examples:
  hookctl uninstall
  hookctl uninstall --dry-run
  hookctl uninstall --yes --delete-history")]
pub(crate) struct Args {
    /// Ask nothing: take the hooks out, delete their state, and keep the history
    #[arg(short, long)]
    yes: bool,

    /// Also delete hook-undo's history, which may hold the only copy of lost work
    #[arg(long)]
    delete_history: bool,

    /// Show the change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    if !args.yes && !args.dry_run && !ui::can_ask() {
        return Err(Code::Usage.error("there is no terminal to ask on; --yes takes the hooks out"));
    }
    let mut found = files::find()?;
    let previews = found.targets.iter().filter_map(|target| cleaned(target, true).ok());
    let previews: Vec<_> = previews.filter(|preview| preview.editor.is_changed()).collect();
    if args.dry_run {
        return Draft::finish(previews, true).map(|()| ExitCode::SUCCESS);
    }
    let is_committed = |target: &Target| !target.is_personal() && target.is_tracked();
    let (teams, own): (Vec<_>, Vec<_>) =
        previews.into_iter().partition(|preview| is_committed(&preview.target));
    if teams.is_empty() && own.is_empty() {
        ui::say("Found no hooks to take out.")?;
    } else if !args.yes && !own.is_empty() && !confirm(&own, "")? {
        // `make uninstall` must not go on to remove the programs.
        return ui::say("Nothing was changed.").map(|()| ExitCode::FAILURE);
    }
    // Whoever stops using hookset need not mean that for the whole team.
    let spares_teams = !args.yes && !teams.is_empty() && !confirm(&teams, " that your team shares")?;
    if spares_teams {
        found.targets.retain(|target| teams.iter().all(|team| team.target.path != target.path));
    } else if !teams.is_empty() {
        let files = ui::count(teams.len(), "changed file");
        found.remarks.push(format!("git tracks {files}; your team keeps the hooks until you commit that"));
    }

    // One bad file does not keep the hooks in all others.
    let failures = found.targets.iter().filter_map(|target| clean(target).err());
    let failure = failures.map(|failure| error::report(&failure)).last();
    found.remarks.iter().for_each(|remark| ui::aside(ui::note(remark)));
    if let Some(code) = failure {
        ui::aside(ui::note("state and history are kept; mend that, and run `hookctl uninstall` again"));
        return Ok(code);
    }
    delete_state(args, found.is_complete && !spares_teams)?;
    delete_history(args).map(|()| ExitCode::SUCCESS)
}

fn confirm(previews: &[Draft], kind: &str) -> Result<bool> {
    ui::table(&previews.iter().map(Draft::summary).collect::<Vec<_>>()).try_for_each(ui::say)?;
    let question = format!("Change {}{kind}?", ui::count(previews.len(), "file"));
    ui::confirm_change(&question, true, || Draft::show_diffs(previews))
}

fn cleaned(target: &Target, dry_run: bool) -> Result<Draft> {
    let mut draft = Draft::new(target, dry_run)?;
    if draft.editor.remove_entries(is_capture_entry)? > 0 {
        draft.note(Deed::Remove, "the recording");
    }
    let owners = draft.editor.managed(target);
    remove::take_out(&mut draft, &owners)?;
    if draft.editor.owns_variable(TRUST_VARIABLE) {
        draft.editor.unset_variable(TRUST_VARIABLE)?;
        draft.note(Deed::Unset, TRUST_VARIABLE);
    }
    draft.editor.memory.recording = None;
    Ok(draft)
}

fn clean(target: &Target) -> Result<()> {
    match cleaned(target, true) {
        Ok(preview) if preview.editor.is_changed() => cleaned(target, false)?.save(),
        Err(error) if files::may_hold_ours(&target.path) => Err(error),
        _ => Ok(()),
    }
}

/// The notes are the only record of files that still have hooks, so those keep the state.
fn delete_state(args: &Args, is_complete: bool) -> Result<()> {
    let (folder, history) = (paths::state_folder(), paths::history_folder());
    let trusted = trust::file().filter(|file| file.exists());
    // On Windows the history lies in the state folder.
    let parts: Vec<_> =
        children(&folder).filter(|part| !is_same_file(part, &history)).chain(trusted.clone()).collect();
    if parts.is_empty() {
        return Ok(());
    }
    let about = format!("The hooks keep their notes in {}.", ui::path(&folder));
    let question = "Delete the hooks' state, and the list of trusted projects?";
    if !(if args.yes { is_complete } else { offer(&about, question, is_complete)? }) {
        return ui::say(format_args!("{} the state in {}", "Kept".strong(), ui::path(&folder)));
    }
    parts.iter().try_for_each(|part| delete(part))?;
    for folder in [&*folder].into_iter().chain(trusted.as_deref().and_then(Path::parent)) {
        _ = fs::remove_dir(folder);
    }
    ui::say(format_args!("{} the state in {}", "Deleted".good(), ui::path(&folder)))
}

fn delete_history(args: &Args) -> Result<()> {
    let folder = paths::history_folder();
    if !folder.exists() {
        return Ok(());
    }
    let (shown, risk) =
        (ui::path(&folder), "It may hold the only copy of files that were changed or deleted.");
    let about = format!("hook-undo's history is in {shown}.\n{risk}");
    if !(args.delete_history || !args.yes && offer(&about, "Delete the history?", false)?) {
        let why = if args.yes { format!("{risk}\n") } else { String::new() };
        return ui::say(format_args!(
            "{} the history in {shown}\n{why}Delete that folder when you are sure, or add --delete-history.",
            "Kept".strong()
        ));
    }
    delete(&folder)?;
    _ = folder.parent().map(fs::remove_dir);
    ui::say(format_args!("{} the history in {shown}", "Deleted".good()))
}

/// The question has a short line of its own, since one that wraps is drawn twice.
fn offer(about: &str, question: &str, default: bool) -> Result<bool> {
    ui::aside(about);
    ui::confirm(question, default)
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn delete(path: &Path) -> Result<()> {
    let deleted = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    deleted.with_context(|| format!("cannot delete {}", ui::path(path)))
}
