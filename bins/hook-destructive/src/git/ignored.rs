//! Ignored files in the way of a switch, a merge or their kin. Git stops for every other file, but not for these.
//!
//! These are everyday commands, and few lose anything. So the first question is only which files may come that
//! `HEAD` lacks, and all others wait until one of those is on the disk. What git cannot tell soon is no reason to ask.

use std::collections::BTreeSet;
use std::time::Duration;

use hookset::effects::{DeleteKind, Word};
use hookset::git::Change;
use hookset::text;
use hookset_guard::matches_any;

use super::command::{GitCommand, Judged};
use super::earlier::Earlier;
use super::overwrite::occupant;
use super::repository::{Edit, Repository, edits_in, is_absent};
use super::versions::{Keepers, Version};

const ADVICE: &str = "Git tracks that path in what it brings in, and does not stop for an ignored file. \
    Move the file aside first, or ask the user.";

/// A package manager writes them. Once a project tracks one, its version is the one that counts.
const LOCK_FILES: &str =
    "*.lock *.lockb *.lockfile *[-.]lock.json *-lock.yaml *.lock.hcl go.sum Package.resolved";

const MOST_COMMITS: &str = "--max-count=200";
const PATIENCE: Duration = Duration::from_secs(2);

/// A file that git would write.
struct Incoming {
    path: String,
    revision: String,
}

impl GitCommand<'_> {
    pub(super) fn ignored_in_the_way(&self) -> Judged {
        let run = self.run;
        let keeps_ours = run.value("-s --strategy").is_some_and(|strategy| strategy == "ours");
        if run.has("--continue --quit --edit-todo --show-current-patch --no-overwrite-ignore --dry-run")
            || keeps_ours && self.verb != "rebase"
        {
            return Ok(None);
        }
        let Ok(Some(mut repository)) = self.repository() else { return Ok(None) };
        repository.git = repository.git.clone().timeout(PATIENCE);
        let unaware = self.earlier(&repository, Vec::new());
        let mut incoming = self.incoming(&repository, &unaware);
        incoming.retain(|it| !matches_any(it.path.rsplit('/').next().unwrap_or_default(), LOCK_FILES));
        let occupants: BTreeSet<_> =
            incoming.iter().filter_map(|it| occupant(&repository.top, &it.path)).collect();
        let may_be_untracked = |path: &&String| {
            let file = repository.top.join(path);
            file.is_dir() || !self.zones.tracked.has(&file, &file)
        };
        let mut versions: Vec<_> = occupants
            .iter()
            .filter(may_be_untracked)
            .flat_map(|it| self.untracked(&repository, it))
            .collect();

        let left = self.earlier(&repository, ignored(&repository, &versions)).changes;
        let left: BTreeSet<_> = left.iter().filter(|it| it.index == '!').map(|it| &it.path).collect();
        versions.retain(|it| left.contains(&it.path) && !self.is_moved_aside(&repository, &it.path));
        let mut keepers = Keepers::of_files(&unaware);
        keepers.revisions.extend(BTreeSet::from_iter(incoming.iter().map(|it| &*it.revision)));
        Ok(self.refuse("overwrite the ignored", &self.lost(&repository, versions, &keepers)?, ADVICE))
    }

    /// The files that the command writes, or at least those that `HEAD` lacks.
    fn incoming(&self, repository: &Repository, earlier: &Earlier) -> Vec<Incoming> {
        let sources = self.sources(earlier);
        let sources: Vec<_> = sources.iter().map(String::as_str).collect();
        match (self.verb, &*sources) {
            (_, []) => Vec::new(),
            ("cherry-pick" | "revert", _) => {
                let commits = repository.log(&[&[MOST_COMMITS, "--no-walk"], &*sources].concat(), &[]);
                let each = commits.unwrap_or_default().into_iter().flat_map(|commit| match self.verb {
                    "revert" => written(commit.edits.into_iter().map(Edit::reversed), &(commit.id + "^")),
                    _ => written(commit.edits, &commit.id),
                });
                each.collect()
            }
            ("merge" | "pull", _) => {
                sources.iter().flat_map(|source| self.merged(repository, earlier, source)).collect()
            }
            ("rebase", [upstream, branch @ ..]) => {
                self.rebased(repository, upstream, branch.first().copied())
            }
            // Git takes the name of a branch that only the remote has.
            (_, [target, ..]) => checked_out(repository, target)
                .or_else(|| checked_out(repository, &format!("origin/{target}")))
                .unwrap_or_default(),
        }
    }

    /// The revisions that the command names or means. For a pull, that is what was last fetched.
    pub(super) fn sources(&self, earlier: &Earlier) -> Vec<String> {
        let operands = self.run.operands();
        let mut sources: Vec<String> = match (self.verb, operands) {
            _ if !operands.iter().all(Word::is_known) => Vec::new(),
            ("pull", [remote, branches @ ..]) if !branches.is_empty() => {
                branches.iter().map(|branch| format!("{}/{}", remote.as_str(), branch.as_str())).collect()
            }
            ("pull", _) | ("merge" | "rebase", []) => {
                vec![format!("{}@{{upstream}}", earlier.head.unwrap_or_default())]
            }
            _ => operands.iter().map(|word| word.as_str().into()).collect(),
        };
        // After a switch in the same call, `-` is the branch that is checked out now.
        for source in sources.iter_mut().filter(|source| *source == "-") {
            *source = if earlier.head.is_none() { "@{-1}" } else { "HEAD" }.into();
        }
        sources.retain(|source| !source.starts_with('-'));
        sources
    }

    fn merged(&self, repository: &Repository, earlier: &Earlier, source: &str) -> Vec<Incoming> {
        let mut incoming = checked_out(repository, source).unwrap_or_default();
        if !incoming.is_empty() {
            let of_earlier = earlier.head.and_then(|head| since_fork(repository, head, source));
            let changed = of_earlier.or_else(|| since_fork(repository, "HEAD", source)).unwrap_or_default();
            // A rebase begins by checking out all of the source.
            if changed.is_empty() || !self.pulls_by_rebase(repository) {
                incoming.retain(|it| changed.contains(&it.path));
            }
        }
        incoming
    }

    pub(super) fn pulls_by_rebase(&self, repository: &Repository) -> bool {
        let given =
            self.run.has("-r --rebase").then(|| self.run.value("-r --rebase").is_none_or(|it| it != "false"));
        self.verb == "pull"
            && !self.run.has("--no-rebase --ff-only")
            && given.or_else(|| self.setting(repository, "pull.rebase")) == Some(true)
    }

    fn rebased(&self, repository: &Repository, upstream: &str, branch: Option<&str>) -> Vec<Incoming> {
        let onto = self.run.value("--onto").map_or(upstream, Word::as_str);
        let tip = branch.unwrap_or("HEAD");
        let mut incoming = checked_out(repository, onto).unwrap_or_default();
        // One of the branch's own commits may add a file that a later one stops tracking.
        let own = repository.log(&[MOST_COMMITS, &format!("{upstream}..{tip}")], &[]).unwrap_or_default();
        let edits = own.iter().flat_map(|commit| &commit.edits);
        let dropped: BTreeSet<_> = edits.filter(|it| is_absent(&it.new)).map(|it| &it.path).collect();
        for commit in &own {
            let edits = commit.edits.iter().filter(|it| dropped.contains(&it.path));
            incoming.extend(written(edits.cloned(), &commit.id));
        }
        let is_forced = self.run.has("-i --interactive -f --force-rebase --no-ff --onto");
        let is_behind = || since_fork(repository, tip, upstream).is_some_and(|changed| !changed.is_empty());
        if !incoming.is_empty() && !is_forced && !is_behind() {
            incoming.clear();
        }
        incoming.extend(branch.and_then(|branch| checked_out(repository, branch)).into_iter().flatten());
        incoming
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

/// The files of `revision` that `HEAD` lacks and that find their place taken. `None` if git does not know it.
fn checked_out(repository: &Repository, revision: &str) -> Option<Vec<Incoming>> {
    if revision == "HEAD" || repository.branch().is_some_and(|branch| branch == revision) {
        return Some(Vec::new());
    }
    let added = repository.edits("HEAD", revision).ok()?.into_iter().filter(|it| is_absent(&it.old[0]));
    Some(written(added.filter(|it| occupant(&repository.top, &it.path).is_some()), revision))
}

fn written(edits: impl IntoIterator<Item = Edit>, revision: &str) -> Vec<Incoming> {
    let files = edits.into_iter().filter(Edit::writes_file);
    files.map(|edit| Incoming { path: edit.path, revision: revision.into() }).collect()
}

/// The paths that `source` has changed since it parted from `head`.
pub(super) fn since_fork(repository: &Repository, head: &str, source: &str) -> Option<BTreeSet<String>> {
    let args = ["diff", "--raw", "-z", "--no-renames", &format!("{head}...{source}"), "--"];
    let printed = repository.ask(&repository.git, &args, "").ok()?;
    Some(edits_in(&printed).into_iter().map(|edit| edit.path).collect())
}

/// Those of `versions` that git ignores.
fn ignored(repository: &Repository, versions: &[Version]) -> Vec<Change> {
    if versions.is_empty() {
        return Vec::new();
    }
    // With `./`, a name that starts with `:` is no pathspec's magic.
    let input: String = versions.iter().map(|it| format!("./{}\0", it.path)).collect();
    let printed = repository.ask(&repository.git, &["check-ignore", "-z", "--stdin"], &input);
    let change =
        |path: &str| Some(Change { index: '!', work_tree: '!', path: path.strip_prefix("./")?.into() });
    text::decode(&printed.unwrap_or_default()).split('\0').filter_map(change).collect()
}
