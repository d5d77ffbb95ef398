//! Git commands that lose work or history. Git itself is asked whether there is any to lose.

mod applied;
mod clean;
mod command;
mod commits;
mod converted;
mod earlier;
mod hidden;
mod history;
mod ignored;
mod inquiry;
mod overwrite;
mod repository;
mod stashes;
mod verb;
mod versions;
mod work;

use crate::options::{Finding, Rule};
use crate::zones::Zones;
use command::{GitCommand, Judged};
use overwrite::Overwrite;
use verb::{action, verb};

pub(crate) fn judge(zones: &Zones) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, run) in zones.each(&zones.effects.runs).enumerate() {
        findings.extend(history::judge(run));
        if let Some(verb) = verb(run) {
            let command = GitCommand { zones, run, index, verb, inside: None };
            findings.extend(
                command
                    .judge_where_it_runs()
                    .unwrap_or_else(|error| Some(command.doubt(Rule::GitDiscard, &error.to_string()))),
            );
        }
    }
    findings
}

impl GitCommand<'_> {
    fn judge_where_it_runs(&self) -> Judged {
        if let Some(each) = self.each_submodule(self.run)
            && let Ok(Some(repository)) = self.repository()
            && repository.top.join(".gitmodules").exists()
        {
            return self.in_submodules(&repository, &[], each.has("--recursive"), &|inner| inner.judge());
        }
        self.judge()
    }

    fn judge(&self) -> Judged {
        let (run, first) = (self.run, action(self.run).unwrap_or_default());
        let forced = || run.has("-f --force");
        let all = || Overwrite::all(self.target());
        match self.verb {
            "reset" if run.has("--hard") => self.or(self.overwrite(all()), Self::reset),
            "reset" if run.has("--merge") => {
                self.or(self.overwrite(Overwrite { spares_unstaged: true, ..all() }), Self::careful_reset)
            }
            "reset" if run.has("--keep") => self.or(self.ignored_in_the_way(), Self::careful_reset),
            "checkout" | "switch" => self.or(self.checkout(), Self::recreated_branch),
            "restore" => self.restore(),
            "rm" if forced() => self.removed(),
            "mv" if forced() => self.moved_over(),
            "checkout-index" if forced() && !run.has("--prefix") => {
                self.overwrite(Overwrite::of(run.operands()))
            }
            "read-tree" if run.has("--reset") && run.has("-u") && !run.has("-n --dry-run") => {
                self.overwrite(all())
            }
            "merge" | "rebase" | "cherry-pick" | "revert" | "am" if run.has("--abort --skip") => {
                self.abandoned()
            }
            "merge" | "pull" => self.or(self.ignored_in_the_way(), Self::hidden_edits),
            "rebase" | "cherry-pick" | "revert" => self.ignored_in_the_way(),
            "apply" if run.has("-R --reverse") => self.reversed_diff(),
            "show" | "cat-file" => self.overwritten(),
            "clean" => self.clean(),
            "worktree" if first == "remove" && forced() => self.worktree(),
            "submodule" if matches!(first, "deinit" | "update") && forced() => {
                self.submodules(first == "deinit")
            }
            "stash" if matches!(first, "drop" | "clear") => self.stash(),
            "stash" => self.hidden_edits(),
            "branch" => self.branch(),
            "update-ref" => self.update_ref(),
            _ => Ok(None),
        }
    }

    fn or(&self, first: Judged, second: fn(&Self) -> Judged) -> Judged {
        first?.map_or_else(|| second(self), |finding| Ok(Some(finding)))
    }
}
