//! Ignored files in the way of a switch, a merge or their kin. Git stops for every other file, but not for these.

use std::collections::BTreeSet;

use hookset::effects::{DeleteKind, Word};

use super::command::{GitCommand, Judged};
use super::earlier::Earlier;
use super::overwrite::{occupant, untracked_changes};
use super::repository::{Edit, Repository, SUBMODULE, edits_in, is_absent};
use super::versions::Keepers;

const ADVICE: &str = "Git tracks that path in what it brings in, and does not stop for an ignored file. \
    Move the file aside first, or ask the user.";

impl GitCommand<'_> {
    pub(super) fn ignored_in_the_way(&self) -> Judged {
        let goes_on = self.run.has("--continue --quit --edit-todo --show-current-patch");
        if goes_on || self.run.has("--no-overwrite-ignore --dry-run") {
            return Ok(None);
        }
        // Most such commands lose nothing, so what is not known is no reason to ask.
        let Ok(Some(repository)) = self.repository() else { return Ok(None) };
        let unaware = self.earlier(&repository, Vec::new());
        let sources = self.sources(&unaware);
        let edits = sources.iter().flat_map(|source| self.brought(&repository, &unaware, source));
        let written = edits.filter(|edit| !is_absent(&edit.new) && edit.new_mode != SUBMODULE);
        let occupants: BTreeSet<_> = written.filter_map(|it| occupant(&repository.top, &it.path)).collect();
        let mut versions: Vec<_> = occupants.iter().flat_map(|it| self.untracked(&repository, it)).collect();

        let changes = self.earlier(&repository, untracked_changes(&repository, &versions, true)?).changes;
        let ignored: BTreeSet<_> = changes.iter().filter(|it| it.index == '!').map(|it| &it.path).collect();
        versions.retain(|it| ignored.contains(&it.path) && !self.is_moved_aside(&repository, &it.path));
        let mut keepers = Keepers::of_files(&unaware);
        keepers.revisions.extend(sources.iter().map(String::as_str));
        Ok(self.refuse("overwrite the ignored", &self.lost(&repository, versions, &keepers)?, ADVICE))
    }

    /// The revisions that files come from. For a pull, that is what was last fetched.
    fn sources(&self, earlier: &Earlier) -> Vec<String> {
        let named = self.run.operands().iter().map(Word::as_str);
        let upstream = || format!("{}@{{upstream}}", earlier.head.unwrap_or_default());
        let mut sources: Vec<String> = match (self.verb, self.run.operands()) {
            ("pull", [remote, branches @ ..]) if !branches.is_empty() => {
                branches.iter().map(|branch| format!("{}/{}", remote.as_str(), branch.as_str())).collect()
            }
            ("pull", _) | ("merge" | "rebase", []) => vec![upstream()],
            ("merge" | "cherry-pick" | "revert", _) => named.map(String::from).collect(),
            _ => named.take(1).map(String::from).collect(),
        };
        // After a switch in the same call, `-` is the branch that is checked out now.
        for source in sources.iter_mut().filter(|source| *source == "-" && earlier.head.is_none()) {
            *source = "@{-1}".into();
        }
        sources.retain(|source| !source.starts_with('-'));
        sources
    }

    /// What the command takes from `source`. Nothing if git does not know it, since the command then fails too.
    fn brought(&self, repository: &Repository, earlier: &Earlier, source: &str) -> Vec<Edit> {
        let logged = |revisions: &[&str]| {
            repository.log(revisions, &[]).unwrap_or_default().into_iter().flat_map(|commit| commit.edits)
        };
        let since_fork = |head: &str| {
            let range = format!("{head}...{source}");
            let args = ["diff", "--raw", "-z", "--no-renames", &range, "--"];
            repository.ask(&repository.git, &args, "").ok().map(|printed| edits_in(&printed))
        };
        let checked_out = |commit: &str| {
            // Git takes the name of a branch that only the remote has.
            let of_remote = |_| repository.edits("HEAD", &format!("origin/{commit}"));
            let edits = repository.edits("HEAD", commit).or_else(of_remote).unwrap_or_default();
            edits.into_iter().filter(|edit| is_absent(&edit.old[0]))
        };
        match self.verb {
            "merge" | "pull" => {
                earlier.head.and_then(since_fork).or_else(|| since_fork("HEAD")).unwrap_or_default()
            }
            "cherry-pick" => logged(&["--no-walk", source]).collect(),
            "revert" => logged(&["--no-walk", source]).map(Edit::reversed).collect(),
            "rebase" => {
                let is_behind = || since_fork("HEAD").is_some_and(|edits| !edits.is_empty());
                if !self.run.has("-i --interactive -f --force-rebase --no-ff --onto") && !is_behind() {
                    return Vec::new();
                }
                // One of the branch's own commits may add a file that a later one stops tracking.
                let onto = self.run.value("--onto").map_or(source, Word::as_str);
                checked_out(onto).chain(logged(&[&format!("{source}..HEAD")])).collect()
            }
            _ => checked_out(source).collect(),
        }
    }

    /// Whether an earlier command of the call is sure to have moved or deleted the file. That is judged by itself.
    fn is_moved_aside(&self, repository: &Repository, path: &str) -> bool {
        let (effects, file) = (self.zones.effects, repository.top.join(path));
        effects.deletes.iter().any(|delete| {
            delete.by.is_some_and(|by| by < self.index && effects.has_worked(by, self.run))
                && delete.kind != DeleteKind::Git
                && delete.target.filter.is_none()
                && delete.target.exact().is_some_and(|_| file.starts_with(delete.target.entry()))
        })
    }
}
