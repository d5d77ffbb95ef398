use hookset::Result;
use hookset::client::{Client, OWN_HOOKS_VARIABLE, TRUST_VARIABLE};
use hookset_claude::invocation::name_of;
use hookset_claude::json::Node;

use super::add::Change;
use crate::edit::{Deed, Draft, Editor, Owner, Scope, Target};
use crate::family::{self, PREFIX_VARIABLE};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl remove hook-notify
  hookctl remove --all --scope user
  hookctl remove define-claude-code-hooks --scope project")]
pub(crate) struct Args {
    /// Programs, by name or path; they need not be installed any more
    #[arg(required_unless_present = "all", value_name = "HOOK", value_hint = clap::ValueHint::CommandName)]
    hooks: Vec<String>,

    /// All of hookset's programs, and the others that hookctl has added
    #[arg(long, conflicts_with = "hooks")]
    all: bool,

    #[command(flatten)]
    change: Change,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let targets: Vec<_> = args.change.targets()?.into_iter().map(Target::in_present_scope).collect();
    let drafts = targets.iter().map(|target| draft(args, target)).collect::<Result<Vec<_>>>()?;
    Draft::finish(drafts, args.change.dry_run)?;
    point_elsewhere(args, &targets);
    Ok(())
}

fn draft(args: &Args, target: &Target) -> Result<Draft> {
    let mut draft = Draft::new(target, args.change.dry_run)?;
    let owners = owners(args, &draft.editor, target);
    take_out(&mut draft, &owners)?;
    if owners.is_empty() {
        let file = ui::path(&target.path);
        draft.remarks.push(format!("{} {file} has no hooks that hookctl manages", "Unchanged".strong()));
    }
    let others = draft.editor.count(|_| true);
    if args.all && others > 0 {
        let others = ui::count(others, "other hook");
        let client = target.client_flag();
        draft.remarks.push(format!("{} {others}, which `hookctl list{client}` shows", "Kept".strong()));
    }
    Ok(draft)
}

fn owners(args: &Args, editor: &Editor, target: &Target) -> Vec<Owner> {
    if args.all {
        editor.managed(target)
    } else {
        args.hooks.iter().map(|hook| Owner::new(hook, target)).collect()
    }
}

/// Removes these programs' entries, and all that was there only for their sake.
pub(super) fn take_out(draft: &mut Draft, owners: &[Owner]) -> Result<()> {
    for owner in owners {
        let deed = if draft.editor.unregister(owner)? == 0 { Deed::Absent } else { Deed::Remove };
        draft.note(deed, &owner.name);
    }
    let (editor, left) = (&draft.editor, draft.editor.managed(&draft.target));
    // With the prefix set and its program gone, every Bash call would fail.
    let prefix = editor.variable(PREFIX_VARIABLE).and_then(Node::as_str);
    let drops_prefix = prefix.is_some_and(|prefix| name_of(prefix) == family::REDACT)
        && (left.is_empty() || owners.iter().any(|owner| owner.name == family::REDACT));
    let drops_distrust =
        editor.owns_variable(TRUST_VARIABLE) && draft.target.scope == Scope::User && left.is_empty();
    for (name, drops) in [(PREFIX_VARIABLE, drops_prefix), (TRUST_VARIABLE, drops_distrust)] {
        if drops {
            draft.editor.unset_variable(name)?;
            draft.note(Deed::Unset, name);
        }
    }
    if !left.iter().any(|owner| family::NEEDING_TRUST.contains(&owner.name.as_str())) {
        draft.editor.unset_variable(OWN_HOOKS_VARIABLE)?;
    }
    draft.editor.trim_notice()?;
    draft.editor.drop_headers()
}

fn point_elsewhere(args: &Args, targets: &[Target]) {
    let all = Client::ALL.into_iter().flat_map(|client| Target::all_in(client, &targets[0].project));
    for other in all.filter(|other| targets.iter().all(|target| target.path != other.path)) {
        let Ok(editor) = other.edit(true) else { continue };
        let present = owners(args, &editor, &other)
            .into_iter()
            .filter(|owner| editor.count(|entry| owner.owns(entry)) > 0);
        let names: Vec<_> = present.map(|owner| owner.name).collect();
        if !names.is_empty() {
            let (file, scope, client) = (ui::path(&other.path), other.scope.name(), other.client_flag());
            ui::aside(ui::note(&format!(
                "{file} still has {}; that is --scope {scope}{client}",
                names.join(", ")
            )));
        }
    }
}
