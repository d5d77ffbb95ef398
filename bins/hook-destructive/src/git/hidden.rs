//! Edits to files with `--assume-unchanged`. A stash and a merge that fails both end in a hard reset, and save only
//! the changes that git sees.

use hookset::git::Change;

use super::command::{GitCommand, Judged};
use super::earlier::{Earlier, REVEAL_THEM};
use super::ignored::since_fork;
use super::repository::Repository;
use super::verb::{action, makes_stash};
use super::versions::{Keepers, Kind, Version};

impl GitCommand<'_> {
    pub(super) fn hidden_edits(&self) -> Judged {
        let Ok(Some(repository)) = self.repository() else { return Ok(None) };
        if !self.may_reset() || !repository.may_assume_unchanged() || self.pulls_by_rebase(&repository) {
            return Ok(None);
        }
        let unaware = self.earlier(&repository, Vec::new());
        let index = repository.git.text(["ls-files", "-vz", "--full-name", "--", ":/"])?;
        let is_at_risk = |path: &&str| {
            let file = repository.top.join(path);
            file.is_file() && !unaware.revealed.contains(&file)
        };
        let hidden = index.split('\0').filter_map(|entry| entry.strip_prefix("h ")).filter(is_at_risk);
        let versions = hidden.map(|path| Version::file(path, Kind::Hidden, None)).collect();
        let lost = self.lost(&repository, versions, &Keepers::of_files(&unaware))?;
        if lost.is_empty() {
            return Ok(None);
        }
        let earlier = self.earlier(&repository, repository.comparing()?.status(&["--untracked-files=all"])?);
        let is_untracked = |change: &Change| change.index == '?';
        let resets = match self.verb {
            "stash" => {
                self.run.has("-a --all")
                    || earlier.popped
                    || earlier
                        .changes
                        .iter()
                        .any(|it| !is_untracked(it) || self.run.has("-u --include-untracked"))
            }
            _ => self.true_merges(&repository, &earlier).any(|source| {
                let written = since_fork(&repository, "HEAD", &source).unwrap_or_default();
                let stays = |change: &&Change| is_untracked(change) || !self.run.has("--autostash");
                let is_in_the_way = |it: &Change| !" ?".contains(it.index) || written.contains(&it.path);
                earlier.changes.iter().filter(stays).any(is_in_the_way)
                    || written.iter().any(|path| lost.iter().any(|it| it.file == repository.top.join(path)))
            }),
        };
        Ok(self.refuse("discard changes to", &lost, REVEAL_THEM).filter(|_| resets))
    }

    fn may_reset(&self) -> bool {
        let run = self.run;
        match self.verb {
            "stash" => {
                makes_stash(run)
                    && !run.has("-S --staged -p --patch --pathspec-from-file")
                    && (run.operands().is_empty() || action(run) == Some("save"))
            }
            _ => !run.has("--ff-only --continue --quit --dry-run"),
        }
    }

    /// The sources that bring something, and are no fast-forward.
    fn true_merges(&self, repository: &Repository, earlier: &Earlier) -> impl Iterator<Item = String> {
        let is_below =
            |low: &str, high: &str| repository.lines(&["merge-base", "--is-ancestor", low, high]).is_ok();
        self.sources(earlier).into_iter().filter(move |source| {
            repository.has(source).unwrap_or(false)
                && !is_below(source, "HEAD")
                && (self.run.has("--no-ff") || !is_below("HEAD", source))
        })
    }
}
