//! Commands that drop stashes.

use hookset::Result;

use super::applied::are_applied;
use super::command::{GitCommand, Judged};
use super::earlier::Earlier;
use super::repository::Repository;
use super::verb::{action, stash_number};
use super::versions::Keepers;
use crate::options::Rule;

impl GitCommand<'_> {
    pub(super) fn stash(&self) -> Judged {
        let Some(repository) = self.repository()? else { return Ok(None) };
        let stashes = repository.stashes()?;
        let mut earlier = self.earlier(&repository, Vec::new());
        if !earlier.stashes.is_empty() {
            earlier = self.earlier(&repository, repository.comparing()?.status(&["--untracked-files=all"])?);
        }
        let drops_one = action(self.run) == Some("drop");
        let number = stash_number(self.run).filter(|_| drops_one && !self.repeats());
        if number.is_some() && number == earlier.applied && earlier.stashes.is_empty() {
            return Ok(None);
        }
        let numbers = number.map_or(isize::MIN..=isize::MAX, |number| earlier.stash_was(number));
        let mut is_lost = false;
        if *numbers.start() < 0 {
            let stashed = earlier.stashes.iter().flat_map(|(changes, _)| changes);
            let keepers = Keepers::of_files(&earlier);
            is_lost = !self.lost(&repository, self.versions_of(&repository, stashed), &keepers)?.is_empty();
        }
        for (_, stash) in self.zones.each((0..).zip(&stashes).filter(|(at, _)| numbers.contains(at))) {
            is_lost = is_lost || !self.can_drop(&repository, stash, &earlier)?;
        }
        let lost = if drops_one { self.run.operand(0).unwrap_or("the latest stash") } else { "every stash" };
        let advice =
            "Use `git stash pop`, which drops a stash only once it is applied, or leave it in place.";
        Ok(is_lost
            .then(|| self.deny(Rule::GitDiscard, &format!("discard {lost}"), advice).at(&repository.top)))
    }

    /// A stash is a commit of the work tree, whose further parents hold the index and the untracked files.
    fn can_drop(&self, repository: &Repository, stash: &str, earlier: &Earlier) -> Result<bool> {
        let (base, history) = (format!("{stash}^"), Keepers::of_files(earlier).history);
        let mut parts = repository.log(&[stash, "--not", &base], &[])?;
        // Whoever made the stash made all of it. A part by itself may be that of another stash of the same second.
        parts.iter_mut().for_each(|part| part.id = stash.into());
        if parts.is_empty() || self.are_own(repository, &parts, &history)? {
            return Ok(!parts.is_empty());
        }
        let edits: Vec<_> = parts.into_iter().flat_map(|part| part.edits).collect();
        let effects = self.zones.effects;
        let deleted = effects.deletes.iter().map(|delete| (&delete.target, delete.by));
        let changed = deleted.chain(effects.writes.iter().map(|write| (&write.target, write.by)));
        let is_changed_first = changed.filter(|(_, by)| *by < Some(self.index)).any(|(target, _)| {
            let changed = target.real();
            edits.iter().any(|edit| repository.top.join(&edit.path).starts_with(&changed))
        });
        let later = [&history[..], &["--not", &base]].concat();
        are_applied(repository, &edits, &later, !earlier.rewritten && !is_changed_first)
    }
}
