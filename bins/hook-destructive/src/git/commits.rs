//! Commands that leave commits or stashes without a name.

use std::slice::from_ref;

use hookset::effects::Word;
use hookset::{Result, bail, ensure, text};

use super::command::{GitCommand, Judged, Repository};
use super::verb::{action, verb};
use crate::options::Rule;

impl GitCommand<'_> {
    pub(super) fn reset(&self) -> Judged {
        self.dropped_commits().or_else(|error| Ok(Some(self.doubt(Rule::GitHistory, &error.to_string()))))
    }

    fn dropped_commits(&self) -> Judged {
        let Some(to) = self.run.operands().first().filter(|to| !matches!(to.as_str(), "HEAD" | "@")) else {
            return Ok(None);
        };
        let Some(repository) = self.repository()? else { return Ok(None) };
        let earlier = self.earlier(&repository, Vec::new());
        ensure!(!earlier.committed || earlier.head.is_some(), "it undoes the commit made just before it");
        let head = earlier.head.filter(|head| repository.has(head).unwrap_or(false)).unwrap_or("HEAD");
        if earlier.kept.iter().any(|kept| *kept == "HEAD" || *kept == head) {
            return Ok(None);
        }
        let known = to.is_known();
        let to = to.strip_prefix("HEAD").map_or_else(|| to.to_string(), |steps| format!("{head}{steps}"));
        ensure!(known && repository.has(&to)?, "{to} is not known before it runs");
        let dropped = count(&repository, &[head, "--not", &to])?;
        let advice = "Undo them with `git revert`, or keep their changes with `git reset --soft`.";
        let harm = format!("drop {} from the branch", text::count(dropped, "commit"));
        Ok((dropped > 0).then(|| self.deny(Rule::GitHistory, &harm, advice).at(&repository.top)))
    }

    /// `git checkout -B` and `git switch -C`
    pub(super) fn recreated_branch(&self) -> Judged {
        match self.run.value("-B -C --force-create") {
            Some(branch) => self.orphaned(from_ref(branch), Some(self.run.operand(0).unwrap_or("HEAD"))),
            None => Ok(None),
        }
    }

    pub(super) fn branch(&self) -> Judged {
        let (run, forced) = (self.run, self.run.has("-f --force"));
        let is = |forcing: &str, plain: &str| run.has(forcing) || (forced && run.has(plain));
        match run.operands() {
            _ if run.has("-r --remotes") => Ok(None),
            _ if is("-D", "-d --delete") => self.orphaned(run.operands(), None),
            [to] if is("-M -C", "-m --move -c --copy") => self.orphaned(from_ref(to), Some("HEAD")),
            [from, to] if is("-M -C", "-m --move -c --copy") => self.orphaned(from_ref(to), Some(from)),
            [branch, ..] if forced => self.orphaned(from_ref(branch), Some(run.operand(1).unwrap_or("HEAD"))),
            _ => Ok(None),
        }
    }

    pub(super) fn update_ref(&self) -> Judged {
        let deletes = self.run.has("-d");
        match self.run.operands().first() {
            Some(name) if deletes && name == "refs/stash" => self.stash(),
            Some(name) if deletes && name == "HEAD" => bail!("it deletes the current branch"),
            Some(name) if name.starts_with("refs/heads/") => {
                self.orphaned(&[name.tail("refs/heads/".len())], self.run.operand(1).filter(|_| !deletes))
            }
            _ => Ok(None),
        }
    }

    /// The commits that only `branches` lead to, if they go or are moved to `to`.
    fn orphaned(&self, branches: &[Word], to: Option<&str>) -> Judged {
        if branches.iter().any(|branch| !branch.is_known()) {
            let feeders = self.zones.effects.feeders(self.run);
            let merged = feeders.into_iter().any(|feeder| verb(feeder).is_some() && feeder.has("--merged"));
            ensure!(merged || to.is_some(), "its branches are not known before it runs");
            return Ok(None);
        }
        let Some(repository) = self.repository()? else { return Ok(None) };
        let earlier = self.earlier(&repository, Vec::new());
        let excluded: Vec<_> = branches.iter().map(|branch| format!("--exclude={branch}")).collect();
        for branch in branches.iter().filter(|branch| !earlier.kept.contains(&branch.as_str())) {
            let name = format!("refs/heads/{branch}");
            let mut revisions = vec!["--ignore-missing", &name, "--not", "--remotes", "--tags"];
            revisions.extend(excluded.iter().map(String::as_str).chain(["--branches"]));
            revisions.extend(to.filter(|to| !to.starts_with('-')));
            let lost = count(&repository, &revisions)?;
            if lost > 0 {
                let harm = format!("lose {} that only {branch} has", text::count(lost, "commit"));
                let advice = "Merge or push the branch first, or leave it to the user.";
                return Ok(Some(self.deny(Rule::GitDiscard, &harm, advice).at(&repository.top)));
            }
        }
        Ok(None)
    }

    pub(super) fn stash(&self) -> Judged {
        let Some(repository) = self.repository()? else { return Ok(None) };
        let stashes =
            repository.git.text(["rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--"])?;
        let mut stashes = stashes.lines().count();
        if stashes == 0 && !self.earlier(&repository, Vec::new()).stashes.is_empty() {
            stashes = usize::from(!repository.git.status(&[])?.is_empty());
        }
        let lost = match action(self.run) {
            _ if stashes == 0 => return Ok(None),
            Some("drop") => self.run.operand(0).unwrap_or("the latest stash"),
            _ => "every stash",
        };
        let advice =
            "Use `git stash pop`, which drops a stash only once it is applied, or leave it in place.";
        Ok(Some(self.deny(Rule::GitDiscard, &format!("discard {lost}"), advice).at(&repository.top)))
    }
}

fn count(repository: &Repository, revisions: &[&str]) -> Result<usize> {
    Ok(repository.git.text(["rev-list", "--count"].iter().chain(revisions).chain(&["--"]))?.parse()?)
}
