//! What is in the way when git writes files from the index or from a commit.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::thread;

use hookset::effects::Word;
use hookset::git::{Change, Git};
use hookset::{Result, ensure, text};

use super::command::{GitCommand, Judged};
use super::earlier::{ADDED, Earlier, HIDDEN, JOIN_THEM, REVEAL_THEM};
use super::repository::{Edit, Repository, SUBMODULE, edits_in, is_absent};
use super::versions::{INDEX, Keepers, Kind, Version};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Source<'a> {
    #[default]
    Index,
    Commit(&'a str),
    /// The files are deleted.
    Nothing,
}

/// A command that replaces files without regard to what they hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Overwrite<'a> {
    /// With none, the whole work tree.
    pub paths: &'a [Word],
    pub source: Source<'a>,
    /// What is staged is replaced too.
    pub staged: bool,
    /// A file that the source lacks stays.
    pub overlay: bool,
    /// A file with only unstaged changes stays, as in `git reset --merge`.
    pub spares_unstaged: bool,
}

impl<'a> Overwrite<'a> {
    /// As `git reset --hard` does.
    pub(super) fn all(commit: &'a str) -> Self {
        Self { source: Source::Commit(commit), staged: true, ..Self::default() }
    }

    /// As `git restore` does.
    pub(super) fn of(paths: &'a [Word]) -> Self {
        Self { paths, ..Self::default() }
    }

    fn other_commit(&self) -> Option<&'a str> {
        match self.source {
            Source::Commit(commit) if !matches!(commit, "HEAD" | "@") => Some(commit),
            _ => None,
        }
    }
}

/// What git says about the paths of an [`Overwrite`].
struct Survey {
    changes: Vec<Change>,
    /// As `git ls-files -v -z` prints it.
    index: String,
    /// From the source to the index, if the source is another commit than `HEAD`.
    differences: Option<BTreeMap<String, Edit>>,
}

impl Survey {
    fn take(git: &Git, plan: &Overwrite, paths: &[&str], untracked_too: bool) -> Result<Self> {
        let untracked = if untracked_too { "--untracked-files=all" } else { "--untracked-files=no" };
        let anywhere = if paths.is_empty() { &[":/"] } else { paths };
        let compare = |commit: &str| {
            let args = [&["diff-index", "--cached", "-z", "--no-renames", commit, "--"], anywhere].concat();
            let edits = edits_in(&git.answer(args, b"").ok()?);
            Some(edits.into_iter().map(|edit| (edit.path.clone(), edit)).collect())
        };
        thread::scope(|scope| {
            let index =
                scope.spawn(|| git.text([&["ls-files", "-vz", "--full-name", "--"], anywhere].concat()));
            // Git takes the name of a branch that only the remote has.
            let compare = |commit| {
                scope.spawn(move || compare(commit).or_else(|| compare(&format!("origin/{commit}"))))
            };
            let differences = plan.other_commit().filter(|commit| !commit.starts_with('-')).map(compare);
            let changes = git.status(&[&[untracked, "--"], paths].concat())?;
            let index = index.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(Self { changes, index, differences: differences.and_then(|it| it.join().ok()?) })
        })
    }

    /// Each file in the index, after the letter that tells whether git looks at it.
    fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.index.split('\0').filter_map(|entry| entry.split_once(' '))
    }

    fn difference(&self, path: &str) -> Option<&Edit> {
        self.differences.as_ref()?.get(path)
    }

    /// The files that `git status` is told not to look at, and that are written all the same.
    fn hidden(&self, top: &Path) -> Vec<Change> {
        let is_written = |(tag, path): &(&str, &str)| match *tag {
            "h" => true,
            // `--skip-worktree`
            "S" | "s" => self.difference(path).is_some(),
            _ => false,
        };
        let written = self.entries().filter(is_written);
        let present =
            written.filter(|(_, path)| top.join(path).symlink_metadata().is_ok_and(|it| it.is_file()));
        present.map(|(_, path)| Change { index: HIDDEN, work_tree: 'M', path: path.into() }).collect()
    }

    /// The untracked files and folders that lie where a file is written.
    fn in_the_way(&self, top: &Path, plan: &Overwrite) -> BTreeSet<String> {
        let from_head = plan.other_commit().is_none() && plan.source != Source::Index;
        let missing = self.changes.iter().filter(|it| it.work_tree == 'D' || from_head && it.index == 'D');
        let new = self.differences.iter().flat_map(BTreeMap::values);
        let new = new.filter(|edit| is_absent(&edit.new) && edit.old_mode != SUBMODULE);
        let written = missing.map(|change| &change.path).chain(new.map(|edit| &edit.path));
        written.filter(|_| plan.source != Source::Nothing).filter_map(|path| occupant(top, path)).collect()
    }
}

/// What must make way for a file at `path`: anything there, or a file in the place of a folder above it.
pub(super) fn occupant(top: &Path, path: &str) -> Option<String> {
    let mut way = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    let is_there = |part: &&str| {
        top.join(part).symlink_metadata().is_ok_and(|it| !it.is_dir() || part.len() == path.len())
    };
    way.find(is_there).map(String::from)
}

impl GitCommand<'_> {
    pub(super) fn overwrite(&self, plan: Overwrite) -> Judged {
        let Some(repository) = self.repository()? else { return Ok(None) };
        let known = plan.paths.iter().all(|path| path.is_known());
        let paths: Vec<_> = plan.paths.iter().filter(|_| known).map(|path| path.as_str()).collect();
        let (versions, earlier) = self.overwritten_versions(&repository, &plan, &paths)?;
        let mut keepers = Keepers::of_files(&earlier);
        keepers.revisions.extend(plan.other_commit());
        if is_merging(&repository) {
            // What git has made of the two sides, and each of them.
            keepers.revisions.extend(["AUTO_MERGE", ":2", ":3"]);
        }
        let lost = self.lost(&repository, versions, &keepers)?;
        ensure!(known || lost.is_empty(), "its paths are not known before it runs");
        let has = |kind| lost.iter().any(|loss| loss.kind == kind);
        let advice = match () {
            _ if has(Kind::Hidden) => REVEAL_THEM,
            _ if earlier.may_not_save => JOIN_THEM,
            _ if has(Kind::Untracked) => {
                "Move what is untracked out of the way, and commit or stash the rest."
            }
            _ if is_merging(&repository) => {
                "Finish what is in progress, or put them aside with `git add -u` and `git stash`."
            }
            _ => "Commit or stash them first.",
        };
        if let Some(finding) = self.refuse("discard changes to", &lost, advice) {
            return Ok(Some(finding));
        }
        ensure!(!earlier.popped, "a stash is put back just before it");
        if let Some(to) = earlier.rewound.filter(|to| repository.has(to).unwrap_or(false))
            && let Some(finding) = self.dropped_commits(&repository, "HEAD", to)?
        {
            return Ok(Some(finding));
        }
        match self.inside.is_none() && self.recurses(&repository) {
            true => self
                .in_submodules(&repository, &paths, true, &|inner| inner.overwrite(Overwrite::all("HEAD"))),
            false => Ok(None),
        }
    }

    fn recurses(&self, repository: &Repository) -> bool {
        let is_set = || self.setting(repository, "submodule.recurse") == Some(true);
        matches!(self.verb, "reset" | "checkout" | "switch" | "restore" | "read-tree")
            && !self.run.has("--no-recurse-submodules")
            && repository.top.join(".gitmodules").exists()
            && (self.run.has("--recurse-submodules") || is_set())
    }

    fn overwritten_versions<'r>(
        &'r self,
        repository: &'r Repository,
        plan: &Overwrite,
        paths: &[&str],
    ) -> Result<(Vec<Version>, Earlier<'r>)> {
        let (top, unaware) = (&repository.top, self.earlier(repository, Vec::new()));
        let survey = Survey::take(repository.comparing()?, plan, paths, unaware.restaged)?;
        let mut in_the_way = Vec::new();
        let occupants = survey.in_the_way(top, plan);
        if !occupants.is_empty() {
            let tracked: BTreeSet<_> = survey.entries().map(|(_, path)| path).collect();
            in_the_way.extend(occupants.iter().flat_map(|path| self.untracked(repository, path)));
            in_the_way.retain(|version| !tracked.contains(&*version.path));
        }
        let mut changes = [&survey.changes[..], &survey.hidden(top)].concat();
        let may_be_saved = unaware.restaged || !unaware.stashes.is_empty();
        changes.extend(untracked_changes(repository, &in_the_way, may_be_saved)?);
        let earlier = self.earlier(repository, changes);

        let left: BTreeSet<_> = earlier.changes.iter().map(|change| &change.path).collect();
        in_the_way.retain(|version| left.contains(&version.path));
        let lacks = |change: &Change| match plan.other_commit() {
            Some(_) => survey.difference(&change.path).is_some_and(|edit| is_absent(&edit.old[0])),
            None => change.index == 'A',
        };
        let by_hand = ByHand::in_repository(repository)?;
        let mut versions = in_the_way;
        for change in earlier.changes.iter().filter(|change| !plan.overlay || !lacks(change)) {
            let path = &*change.path;
            match (change.index, change.work_tree) {
                ('?' | '!', _) => {}
                (' ' | HIDDEN, _) if plan.spares_unstaged => {}
                (HIDDEN, _) => versions.push(Version::file(path, Kind::Hidden, None)),
                ('U', _) | (_, 'U') | ('A', 'A') | ('D', 'D') => {
                    // Outside a merge, to pick a side is how a conflict is resolved.
                    let counts =
                        by_hand.as_ref().map_or(plan.paths.is_empty(), |it| it.may_have_changed(top, path));
                    versions.extend(counts.then(|| Version::file(path, Kind::Tracked, None)));
                }
                (staged, unstaged) => {
                    // Putting back a deleted file loses nothing.
                    if matches!(unstaged, 'M' | 'T' | 'A') || plan.staged && staged == ADDED {
                        versions.push(Version::file(path, Kind::Tracked, Some(INDEX)));
                    }
                    if plan.staged && matches!(staged, 'M' | 'T' | 'A') {
                        versions.extend(match &by_hand {
                            Some(by_hand) => {
                                by_hand.may_have_staged(path).then(|| Version::staged(path, None))
                            }
                            None => Some(Version::staged(path, Some("HEAD"))),
                        });
                    }
                }
            }
        }
        // A submodule that is at another commit, and a file that is gone, hold nothing that is overwritten.
        versions.retain(|version| match top.join(&version.path).symlink_metadata() {
            Ok(found) => !found.is_dir() || !top.join(&version.path).join(".git").exists(),
            Err(_) => version.is_staged() || version.path.contains(char::REPLACEMENT_CHARACTER),
        });
        Ok((versions, earlier))
    }
}

/// The versions as changes. If an earlier command `may_be_saving` them, it matters which are ignored.
pub(super) fn untracked_changes(
    repository: &Repository,
    versions: &[Version],
    may_be_saving: bool,
) -> Result<Vec<Change>> {
    let mut ignored = Vec::new();
    if may_be_saving && !versions.is_empty() {
        let list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
        ignored = repository.ask(&repository.git, &list, "")?;
    }
    let ignored = text::decode(&ignored);
    let ignored: BTreeSet<_> = ignored.split_terminator('\0').map(Path::new).collect();
    let change = |version: &Version| {
        let is_ignored = Path::new(&version.path).ancestors().any(|part| ignored.contains(part));
        let state = if is_ignored { '!' } else { '?' };
        Change { index: state, work_tree: state, path: version.path.clone() }
    };
    Ok(versions.iter().map(change).collect())
}

/// Whether a merge, or one of its kin, has stopped for conflicts to be resolved.
fn is_merging(repository: &Repository) -> bool {
    repository.has_file("rebase-apply")
        || repository.has_file("MERGE_MSG")
            && repository.has_file("MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge")
}

/// How to tell, in a merge, what was done by hand from what git did.
enum ByHand {
    /// Git has kept its own result, to compare with.
    Compared,
    /// An older git, or `git am`, only lists the files whose conflicts were marked as resolved.
    Resolved(BTreeSet<String>),
}

impl ByHand {
    fn in_repository(repository: &Repository) -> Result<Option<Self>> {
        if !is_merging(repository) {
            return Ok(None);
        }
        if repository.has_file("AUTO_MERGE") && !repository.has_file("rebase-apply") {
            return Ok(Some(Self::Compared));
        }
        let listed = repository.ask(&repository.git, &["ls-files", "-z", "--resolve-undo"], "")?;
        let listed = text::decode(&listed);
        let paths = listed.split('\0').filter_map(|entry| Some(entry.split_once('\t')?.1.into()));
        Ok(Some(Self::Resolved(paths.collect())))
    }

    fn may_have_changed(&self, top: &Path, conflicted: &str) -> bool {
        let is_marked = |text: String| text.lines().any(|line| line.starts_with("<<<<<<< "));
        matches!(self, Self::Compared)
            || !text::read(&top.join(conflicted)).ok().flatten().is_some_and(is_marked)
    }

    fn may_have_staged(&self, path: &str) -> bool {
        match self {
            Self::Compared => true,
            Self::Resolved(paths) => paths.contains(path),
        }
    }
}
