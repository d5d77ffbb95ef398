//! Commands that rewrite or remove history, whatever state the repository is in.

use hookset::effects::Run;
use hookset_guard::Scene;

use super::verb::verb;
use crate::options::{Finding, Rule};

const REWRITE: (&str, &str) =
    ("rewrite the whole history", "Make a new commit instead, or leave this to the user.");

pub(super) fn judge(run: &Run) -> Option<Finding> {
    let verb = verb(run)?;
    let harm = |what: &str| format!("{} would {what}", Scene::quote(run));
    let refspec = |marker: char| run.operands().iter().any(|word| word.len() > 1 && word.starts_with(marker));
    let (what, advice) = match (verb, run.operand(0)) {
        ("push" | "reflog", _) if run.has("-n --dry-run") => return None,
        ("push", _) if run.has("-f --force") || refspec('+') => (
            "overwrite commits on the remote, other people's too",
            "Use `--force-with-lease`, which refuses when the remote has moved.",
        ),
        ("push", _) if run.has("--mirror") => {
            ("overwrite and delete the remote's branches", "Push the branches that you mean by name.")
        }
        ("push", _) if run.has("-d --delete --prune") || refspec(':') => {
            let advice = "Have the user confirm that it is no longer needed.";
            return Some(Finding::ask(
                Rule::GitHistory,
                harm("delete a branch or tag on the remote"),
                advice,
            ));
        }
        ("reflog", Some("expire" | "delete" | "drop")) => (
            "erase the record by which lost commits are found",
            "Leave the reflog alone: git prunes it by itself.",
        ),
        ("filter-repo", _) if run.has("--analyze --dry-run") => return None,
        ("filter-branch" | "filter-repo", _) => REWRITE,
        _ => return None,
    };
    Some(Finding::deny(Rule::GitHistory, harm(what), advice))
}
