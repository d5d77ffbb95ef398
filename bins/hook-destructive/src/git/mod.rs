//! Git commands that lose work or history. Git itself is asked whether there is any to lose.

mod command;
mod commits;
mod earlier;
mod history;
mod verb;
mod work;

use crate::options::{Finding, Rule};
use crate::zones::Zones;
use command::{GitCommand, Judged};
use verb::{action, verb};

pub(crate) fn judge(zones: &Zones) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, run) in zones.each(&zones.effects.runs).enumerate() {
        findings.extend(history::judge(run));
        if let Some(verb) = verb(run) {
            let command = GitCommand { zones, run, index, verb };
            findings.extend(
                command
                    .judge()
                    .unwrap_or_else(|error| Some(command.doubt(Rule::GitDiscard, &error.to_string()))),
            );
        }
    }
    findings
}

impl GitCommand<'_> {
    fn judge(&self) -> Judged {
        let (run, first) = (self.run, action(self.run).unwrap_or_default());
        let forced = || run.has("-f --force");
        match self.verb {
            "reset" if run.has("--hard") => self.or(self.all_changes(), Self::reset),
            "checkout" | "switch" => self.or(self.checkout(), Self::recreated_branch),
            "restore" => self.restore(),
            "checkout-index" if forced() && !run.has("--prefix") => self.changes(run.operands(), false),
            "read-tree" if run.has("--reset") && run.has("-u") && !run.has("-n --dry-run") => {
                self.all_changes()
            }
            "apply" if run.has("-R --reverse") => self.reversed_diff(),
            "show" | "cat-file" => self.overwritten(),
            "clean" => self.clean(),
            "worktree" if first == "remove" && forced() => self.worktree(),
            "submodule" if matches!(first, "deinit" | "update") && forced() => self.submodules(),
            "stash" if matches!(first, "drop" | "clear") => self.stash(),
            "branch" => self.branch(),
            "update-ref" => self.update_ref(),
            _ => Ok(None),
        }
    }

    fn or(&self, first: Judged, second: fn(&Self) -> Judged) -> Judged {
        first?.map_or_else(|| second(self), |finding| Ok(Some(finding)))
    }
}
