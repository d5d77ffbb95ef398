//! The client's own tool for removing the worktree that a session is in.

use hookset::effects::{self, Place};
use hookset::process::quote;
use hookset::tools::ExitWorktree;
use hookset::{Checkout, Project, ToolClass};

use crate::git;
use crate::options::{Finding, Options};
use crate::zones::Zones;

/// It is judged as the git commands that do the same.
pub(crate) fn judge(zones: &Zones, options: &Options) -> Option<Vec<Finding>> {
    let call = zones
        .call
        .filter(|call| zones.effects.runs.is_empty() && call.tool_class() == Some(ToolClass::Worktrees))?;
    let exit: ExitWorktree = call.field("tool_input").ok()??;
    // Without that leave, the client itself refuses to lose anything.
    let discards = exit.action == "remove" && exit.discard_changes == Some(true);
    let checkout = Checkout::around(&Project::resolve(&call.cwd)).filter(|it| discards && it.is_linked())?;
    let branch = checkout.branch().map(|name| format!("; git branch -D {}", quote(&name)));
    let command = format!("git worktree remove --force {}", quote(&checkout.top.to_string_lossy()));
    let effects = effects::of_command(&(command + &branch.unwrap_or_default()), &Place::new(&checkout.top));
    let findings = git::judge(&Zones::new(&zones.with(&effects), options));
    let advice = "Leave with `action: keep`, and tell the user where the work is.";
    Some(findings.into_iter().map(|finding| finding.retold("removing this worktree", advice)).collect())
}
