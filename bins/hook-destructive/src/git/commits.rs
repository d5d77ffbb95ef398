//! Commands that leave commits without a name.

use std::slice::from_ref;

use hookset::effects::Word;
use hookset::{Result, bail, ensure, text};
use hookset_guard::Before;

use super::applied::are_applied;
use super::command::{GitCommand, Judged};
use super::earlier::JOIN_THEM;
use super::repository::{Commit, Repository};
use super::verb::verb;
use super::versions::Keepers;
use crate::options::Rule;

/// Of more commits than this, what they hold is not looked at.
const MOST_COMMITS: usize = 250;

/// Commits that lose their name.
struct Doomed {
    /// Children first.
    commits: Vec<Commit>,
    count: usize,
}

impl Doomed {
    /// The commits that `tips` lead to, and `keepers` do not.
    fn find(repository: &Repository, tips: &[&str], keepers: &[&str]) -> Result<Self> {
        let revisions = [tips, &["--not"], keepers].concat();
        let most = format!("--max-count={MOST_COMMITS}");
        let commits = repository.log(&[&["--topo-order", &most], &revisions[..]].concat(), &[])?;
        let count = match commits.len() {
            MOST_COMMITS => {
                let args = [&["rev-list", "--count", "--ignore-missing"], &revisions[..], &["--"]].concat();
                repository.git.text(args)?.parse()?
            }
            all => all,
        };
        Ok(Self { commits, count })
    }

    fn has(&self, id: &str) -> bool {
        self.commits.iter().any(|commit| commit.id == id)
    }
}

/// Arguments that select every ref but these branches.
fn all_refs_but<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let but =
        |kind: &str| names.clone().map(|name| format!("--exclude={name}")).chain([kind.to_owned()]).collect();
    [but("--branches"), but("--tags"), vec!["--remotes".into()]].concat()
}

impl GitCommand<'_> {
    pub(super) fn reset(&self) -> Judged {
        self.moved_branch().or_else(|error| Ok(Some(self.doubt(Rule::GitHistory, &error.to_string()))))
    }

    /// `--keep` and `--merge` are the careful ways, so only a certain finding counts.
    pub(super) fn careful_reset(&self) -> Judged {
        Ok(self.moved_branch().unwrap_or_default())
    }

    fn moved_branch(&self) -> Judged {
        let Some(to) = self.run.operands().first().filter(|to| !matches!(to.as_str(), "HEAD" | "@")) else {
            return Ok(None);
        };
        let Some(repository) = self.repository()? else { return Ok(None) };
        let earlier = self.earlier(&repository, Vec::new());
        if earlier.commits.last().is_some_and(|(branch, _)| *branch == earlier.head) {
            let is_own = earlier.commits.len() == 1
                && matches!(to.as_str(), "HEAD~" | "HEAD~1" | "HEAD^")
                && self.commits_only_own_work(&repository, |_| true)? == Some(true);
            ensure!(is_own || earlier.kept.contains(&"HEAD"), "it undoes the commit made just before it");
            return Ok(None);
        }
        let head = earlier.head.filter(|head| repository.has(head).unwrap_or(false)).unwrap_or("HEAD");
        if earlier.kept.iter().any(|kept| *kept == "HEAD" || *kept == head) {
            return Ok(None);
        }
        let known = to.is_known() && !to.starts_with('-');
        // `HEAD@{1}` counts in the reflog, and not from where an earlier reset has left the branch.
        let goes_back = to.starts_with("HEAD~") || to.starts_with("HEAD^");
        ensure!(!goes_back || !self.repeats(), "it may go back by any number of commits");
        let resets = earlier.resets.iter().copied().filter(|_| goes_back).chain([to.as_str()]);
        let to = resets.fold(head.to_owned(), |at, to| {
            to.strip_prefix("HEAD").map_or_else(|| to.into(), |steps| format!("{at}{steps}"))
        });
        ensure!(known, "{to} is not known before it runs");
        self.dropped_commits(&repository, head, &to)
    }

    /// The commits that the branch `head` loses when it is reset to `to`.
    pub(super) fn dropped_commits(&self, repository: &Repository, head: &str, to: &str) -> Judged {
        let doomed = Doomed::find(repository, &[head], &[to])?;
        // Git passes over a revision that it lacks. Then all the commits down to the first are found.
        let may_lack = doomed.count == 0
            || doomed.count >= MOST_COMMITS
            || doomed.commits.iter().any(|commit| commit.parents.is_empty());
        ensure!(!may_lack || repository.has(to)?, "{to} is not known before it runs");
        if doomed.count == 0 {
            return Ok(None);
        }
        let branch = if head == "HEAD" { repository.branch() } else { Some(head.into()) };
        let deleted = self.earlier(repository, Vec::new()).deleted;
        let others = all_refs_but(deleted.into_iter().chain(branch.as_deref()));
        let keepers: Vec<_> = others.iter().map(String::as_str).chain([to]).collect();
        let can_go = doomed.count < MOST_COMMITS && self.are_own(repository, &doomed.commits, &keepers)?
            || self.may_take_back(repository, branch.as_deref(), &doomed)?
                && self.can_orphan(repository, &Doomed::find(repository, &[head], &keepers)?, &keepers)?;
        let advice = "Undo them with `git revert`, or keep their changes with `git reset --soft`.";
        let harm = format!("drop {} from the branch", text::count(doomed.count, "commit"));
        Ok((!can_go).then(|| self.deny(Rule::GitHistory, &harm, advice).at(&repository.top)))
    }

    /// Whether it is the agent's doing that these commits are on the branch, or it has given them another name.
    /// Otherwise the branch is the user's, even where a remote has its commits too.
    fn may_take_back(&self, repository: &Repository, branch: Option<&str>, doomed: &Doomed) -> Result<bool> {
        let Some(branch) = branch else { return Ok(true) };
        let Some(work) = self.zones.work() else { return Ok(false) };
        let name = format!("refs/heads/{branch}");
        let has_brought = match work.before(&repository.common_dir.join(&name)) {
            Some(Before::Held(_, start)) => !doomed.has(text::decode(&start).trim()),
            Some(Before::Absent) => {
                work.made_ref(&repository.common_dir, &name) || {
                    let packed = text::read(&repository.common_dir.join("packed-refs"))?.unwrap_or_default();
                    packed
                        .lines()
                        .filter_map(|line| line.split_once(' '))
                        .any(|it| it.1 == name && !doomed.has(it.0))
                }
            }
            None => false,
        };
        let holders = [
            "for-each-ref",
            "--format=%(refname)",
            "--contains",
            &doomed.commits[0].id,
            "refs/heads",
            "refs/tags",
        ];
        Ok(has_brought
            || repository.lines(&holders)?.iter().any(|name| work.made_ref(&repository.common_dir, name)))
    }

    /// Whether the commits are the agent's own, or lie below such and have been merged as other commits.
    fn can_orphan(&self, repository: &Repository, doomed: &Doomed, keepers: &[&str]) -> Result<bool> {
        if doomed.count == 0 || doomed.count >= MOST_COMMITS {
            return Ok(doomed.count == 0);
        }
        let made = doomed.commits.iter().take_while(|commit| self.made(repository, commit).is_some()).count();
        let own = if self.are_own(repository, &doomed.commits[..made], keepers)? { made } else { 0 };
        let [tip, below @ ..] = &doomed.commits[own..] else { return Ok(true) };
        let parents = || doomed.commits[own..].iter().flat_map(|commit| &commit.parents);
        let mut bases: Vec<_> = parents().filter(|id| !doomed.has(id)).cloned().collect();
        if bases.len() > 1 {
            let bases_too = bases.iter().map(String::as_str);
            bases = repository
                .lines(&Vec::from_iter(["merge-base", "--independent"].into_iter().chain(bases_too)))?;
        }
        let is_one_line = below.iter().all(|commit| parents().any(|parent| *parent == commit.id));
        let Some(base) = bases.first().filter(|_| is_one_line) else { return Ok(false) };
        let edits = match (below, &*tip.parents) {
            ([], [_]) => tip.edits.clone(),
            _ => repository.edits(base, &tip.id)?,
        };
        Ok(!edits.is_empty()
            && are_applied(repository, &edits, &[keepers, &["--not", base]].concat(), false)?)
    }

    /// Whether the commits that this call makes first, on a `chosen` branch, take only what could be discarded.
    /// `None` if they take nothing that is there now.
    fn commits_only_own_work(
        &self,
        repository: &Repository,
        chosen: impl Fn(Option<&str>) -> bool,
    ) -> Result<Option<bool>> {
        let earlier = self.earlier(repository, repository.comparing()?.status(&["--untracked-files=all"])?);
        let taken = earlier.commits.iter().filter(|(branch, _)| chosen(*branch)).flat_map(|(_, taken)| taken);
        let versions = self.versions_of(repository, taken);
        if versions.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.lost(repository, versions, &Keepers::of_files(&earlier))?.is_empty()))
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
        let others = all_refs_but(branches.iter().map(Word::as_str).chain(earlier.deleted.iter().copied()));
        let keepers: Vec<_> =
            others.iter().map(String::as_str).chain(to.filter(|to| !to.starts_with('-'))).collect();
        let current = repository.branch();
        for branch in branches.iter().map(Word::as_str).filter(|branch| !earlier.kept.contains(branch)) {
            let doomed = Doomed::find(&repository, &[&format!("refs/heads/{branch}")], &keepers)?;
            let is_on_it = |head: Option<&str>| head.or(current.as_deref()) == Some(branch);
            let mut count = earlier.commits.iter().filter(|(head, _)| is_on_it(*head)).count();
            if count > 0 && self.commits_only_own_work(&repository, is_on_it)? != Some(false) {
                count = 0;
            }
            if count > 0 || !self.can_orphan(&repository, &doomed, &keepers)? {
                let harm =
                    format!("lose {} that only {branch} has", text::count(count + doomed.count, "commit"));
                let advice = match earlier.may_not_keep.contains(&branch) {
                    true => JOIN_THEM,
                    false => "Merge or push the branch first, or leave it to the user.",
                };
                return Ok(Some(self.deny(Rule::GitDiscard, &harm, advice).at(&repository.top)));
            }
        }
        Ok(None)
    }

    /// The commits of a worktree that is on no branch.
    pub(super) fn detached_commits(&self, worktree: &Repository) -> Judged {
        let keepers = ["--branches", "--tags", "--remotes"];
        if worktree.branch().is_some() {
            return Ok(None);
        }
        let doomed = Doomed::find(worktree, &["HEAD"], &keepers)?;
        let harm = format!("lose {} that no branch has", text::count(doomed.count, "commit"));
        let advice = "Give them a name first, with `git branch NAME` in that worktree.";
        let can_go = self.can_orphan(worktree, &doomed, &keepers)?;
        Ok((!can_go).then(|| self.deny(Rule::GitDiscard, &harm, advice).at(&worktree.top)))
    }

    /// The commits that were made by hand since a rebase began: conflicts resolved, and commits amended.
    pub(super) fn rebased_by_hand(&self, repository: &Repository) -> Judged {
        let log = text::read(&repository.git_dir.join("logs").join("HEAD"))?.unwrap_or_default();
        let entries =
            log.lines().rev().filter_map(|line| Some((line.split(' ').nth(1)?, line.split_once('\t')?.1)));
        let actions = entries.map(|(id, message)| (id, message.split(':').next().unwrap_or_default()));
        let since = actions.take_while(|(_, action)| !action.ends_with("(start)") && *action != "checkout");
        let by_hand =
            since.filter(|(_, action)| action.ends_with("(continue)") || action.starts_with("commit"));
        let ids: Vec<_> = by_hand.map(|(id, _)| id).collect();
        if ids.is_empty() || !repository.has_file("rebase-merge") {
            return Ok(None);
        }
        let keepers = ["--branches", "--tags", "--remotes"];
        let mut commits = Doomed::find(repository, &["HEAD"], &keepers)?.commits;
        commits.retain(|commit| ids.contains(&&*commit.id));
        let harm = format!("lose {} made by hand in this rebase", text::count(commits.len(), "commit"));
        let advice = "Finish the rebase, or give them a name first with `git branch NAME`.";
        let can_go = self.are_own(repository, &commits, &keepers)?;
        Ok((!can_go).then(|| self.deny(Rule::GitDiscard, &harm, advice).at(&repository.top)))
    }
}
