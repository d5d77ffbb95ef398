//! Edits to files with `--assume-unchanged`. A stash and a merge that fails both end in a hard reset, and save only
//! the changes that git sees.

use std::time::UNIX_EPOCH;

use hookset::Result;
use hookset::git::Change;

use super::command::{GitCommand, Judged};
use super::earlier::{Earlier, REVEAL_THEM};
use super::ignored::since_fork;
use super::repository::Repository;
use super::verb::{action, makes_stash};
use super::versions::{Keepers, Kind, Loss, Version};

impl GitCommand<'_> {
    pub(super) fn hidden_edits(&self) -> Judged {
        let Ok(Some(repository)) = self.repository() else { return Ok(None) };
        if !self.may_reset() || !repository.may_assume_unchanged() || self.pulls_by_rebase(&repository) {
            return Ok(None);
        }
        let unaware = self.earlier(&repository, Vec::new());
        let mut hidden = touched(&repository);
        hidden.retain(|path| !unaware.revealed.contains(&repository.top.join(path)));
        let versions = hidden.iter().map(|path| Version::file(path, Kind::Hidden, None)).collect();
        let lost = self.lost(&repository, versions, &Keepers::of_files(&unaware))?;
        // With nothing else to save, a stash does nothing. But any command before it may change a file.
        let resets = !lost.is_empty() && (self.verb == "stash" || self.merge_fails(&repository, &lost)?);
        Ok(self.refuse("discard changes to", &lost, REVEAL_THEM).filter(|_| resets))
    }

    /// Whether something is staged, or a change or one of the `hidden` edits lies where the merge writes.
    fn merge_fails(&self, repository: &Repository, hidden: &[Loss]) -> Result<bool> {
        let earlier = self.earlier(repository, repository.comparing()?.status(&["--untracked-files=all"])?);
        let head = earlier.head.filter(|head| repository.has(head).unwrap_or(false)).unwrap_or("HEAD");
        let stays = |change: &&Change| change.index == '?' || !self.run.has("--autostash");
        Ok(self.true_merges(repository, &earlier, head).any(|source| {
            let written = since_fork(repository, head, &source).unwrap_or_default();
            let is_in_the_way = |it: &Change| !" ?".contains(it.index) || written.contains(&it.path);
            earlier.changes.iter().filter(stays).any(is_in_the_way)
                || written.iter().any(|path| hidden.iter().any(|it| it.file == repository.top.join(path)))
        }))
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

    /// The sources that bring something to `head`, and are no fast-forward.
    fn true_merges(
        &self,
        repository: &Repository,
        earlier: &Earlier,
        head: &str,
    ) -> impl Iterator<Item = String> {
        let is_below =
            |low: &str, high: &str| repository.lines(&["merge-base", "--is-ancestor", low, high]).is_ok();
        let never_forwards = self.run.has("--no-ff")
            || earlier.commits.iter().any(|(on, taken)| *on == earlier.head && !taken.is_empty())
            || !self.run.has("--ff") && self.setting(repository, "merge.ff") == Some(false);
        self.sources(earlier).into_iter().filter(move |source| {
            repository.has(source).unwrap_or(false)
                && !is_below(source, head)
                && (never_forwards || !is_below(head, source))
        })
    }
}

/// The files that git assumes unchanged, but whose time or size is not what it has noted. A reset leaves the others
/// alone, whatever filters and line ends make of them, and with `core.ignoreStat` they are the whole project.
fn touched(repository: &Repository) -> Vec<String> {
    let index =
        repository.git.text(["ls-files", "-vz", "--debug", "--full-name", "--", ":/"]).unwrap_or_default();
    let is_touched = |path: &str, noted: &[&str]| {
        repository.top.join(path).symlink_metadata().is_ok_and(|file| {
            let time =
                file.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
            let time = format!("  mtime: {}:{}", time.as_secs(), time.subsec_nanos());
            let size = format!("  size: {}\t", file.len());
            file.is_file() && !(noted.contains(&&*time) && noted.iter().any(|line| line.starts_with(&size)))
        })
    };
    // After each entry and its NUL, indented lines tell what git has noted of it.
    let (mut touched, mut entry) = (Vec::new(), "");
    for mut rest in index.split('\0') {
        let mut noted = Vec::new();
        while rest.starts_with(' ') {
            let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
            noted.push(line);
            rest = after;
        }
        touched.extend(entry.strip_prefix("h ").filter(|path| is_touched(path, &noted)).map(String::from));
        entry = rest;
    }
    touched
}
