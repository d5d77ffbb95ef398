use hookset::Result;
use hookset::client::TRUST_VARIABLE;
use hookset_claude::invocation::name_of;
use hookset_claude::json::Node;

use super::add::Change;
use super::init::PREFIX_VARIABLE;
use crate::edit::{Editor, Owner, Scope, Target};
use crate::family;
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
    let target = args.change.target()?;
    let mut editor = target.edit(args.change.dry_run)?;
    let owners = if args.all {
        editor.managed(&target)
    } else {
        args.hooks.iter().map(|hook| Owner::new(hook, &target)).collect()
    };
    let (file, mut done) = (ui::path(&target.path), Vec::new());
    for owner in &owners {
        let name = ui::printable(&owner.name);
        done.push(match editor.unwire(owner)? {
            0 => format!("{} {name} is not in {file}", "Unchanged".strong()),
            _ => format!("{} {name} from {file}", "Removed".good()),
        });
    }
    if owners.is_empty() {
        done.push(format!("{} {file} has no hooks that hookctl manages", "Unchanged".strong()));
    }
    // With the prefix set and its program gone, every Bash call would fail.
    let is_our_prefix = editor
        .variable(PREFIX_VARIABLE)
        .and_then(Node::as_str)
        .is_some_and(|prefix| name_of(prefix) == family::REDACT);
    let drops_prefix = is_our_prefix && (args.all || owners.iter().any(|owner| owner.name == family::REDACT));
    let is_our_distrust = editor.owns_variable(TRUST_VARIABLE) && target.scope == Scope::User;
    let drops_distrust = is_our_distrust && editor.managed(&target).is_empty();
    for (name, _) in [(PREFIX_VARIABLE, drops_prefix), (TRUST_VARIABLE, drops_distrust)]
        .into_iter()
        .filter(|(_, drops)| *drops)
    {
        editor.unset_variable(name)?;
        done.push(format!("{} {name}", "Unset".good()));
    }
    let others = editor.count(|_| true);
    if args.all && others > 0 {
        done.push(format!(
            "{} {}, which `hookctl list` shows",
            "Kept".strong(),
            ui::count(others, "other hook")
        ));
    }
    args.change.finish(editor, &target, &done)?;
    point_elsewhere(args, &owners, &target);
    Ok(())
}

fn point_elsewhere(args: &Args, owners: &[Owner], target: &Target) {
    for scope in Scope::ALL {
        let other = scope.file(&target.project).filter(|path| *path != target.path);
        let Some(editor) = other.and_then(|path| Editor::preview(&path).ok()) else { continue };
        let managed = editor.managed(target);
        let wired = if args.all { &managed } else { owners }
            .iter()
            .filter(|owner| editor.count(|entry| owner.owns(entry)) > 0);
        let names: Vec<_> = wired.map(|owner| owner.name.as_str()).collect();
        if !names.is_empty() {
            ui::aside(ui::note(&format!(
                "{} still wires {}; that is --scope {}",
                ui::path(&editor.path),
                names.join(", "),
                scope.name()
            )));
        }
    }
}
