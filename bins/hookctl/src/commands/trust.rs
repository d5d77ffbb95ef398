use hookset::client::{Client, TRUST_VARIABLE};
use hookset::{Project, Result, ensure, trust};

use crate::clients::Clients;
use crate::edit::{Draft, Scope, Target};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Hooks that you add with --scope user also meet strangers' clones, so they run nothing that a project
supplies until you trust it. This puts the project on the list in ~/.config/hookset/trusted.json, which
holds for every client. For Claude Code it also sets HOOKSET_TRUST in .claude/settings.local.json.

Examples:
  hookctl trust
  hookctl trust --revoke")]
pub(crate) struct Args {
    #[command(flatten)]
    clients: Clients,

    /// Stop trusting the project
    #[arg(long)]
    revoke: bool,

    /// Show the change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let target = Target::new(None, None)?;
    let (root, mut drafts) = (target.project.root(), Vec::new());
    // Hooks that were built on an earlier SDK know only the variable.
    if args.clients.chosen().contains(&Client::Claude) || args.revoke && target.path.exists() {
        ensure!(
            target.scope != Scope::User,
            "{} is a link to your user settings, which would trust every project",
            ui::path(&target.path)
        );
        let mut draft = Draft::new(&target, args.dry_run)?;
        draft.editor.set_variable(TRUST_VARIABLE, if args.revoke { "0" } else { "1" })?;
        drafts.push(draft);
    }
    if args.dry_run {
        if trust::list()?.contains(root) != args.revoke {
            return Draft::finish(drafts, true);
        }
        Draft::show_diffs(&drafts)?;
        let change = if args.revoke { "leave" } else { "join" };
        return ui::say(format_args!("{} would {change} the list of trusted projects.", ui::path(root)));
    }
    trust::set(root, !args.revoke)?;
    Draft::finish(drafts, false)?;
    ensure!(
        !args.revoke || !Project::at(root).is_listed(),
        "{} is still trusted as a part of another folder; run this in the main checkout's root",
        ui::path(root)
    );
    let (verb, effect) = if args.revoke {
        ("Distrusted", "run nothing that it supplies")
    } else {
        ("Trusted", "may run its tests, formatter and rule scripts")
    };
    ui::say(format_args!("{} {}: hooks {effect}", verb.good(), ui::path(root)))
}
