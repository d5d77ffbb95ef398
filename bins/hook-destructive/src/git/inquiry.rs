//! Which versions of files would be lost for good.
//!
//! A version can go if git keeps the same contents, or if the agent made it in this turn out of nothing or out
//! of contents that git keeps.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::path::{Path, PathBuf};

use hookset::Result;
use hookset_guard::{Draft, Work};

use super::command::GitCommand;
use super::converted;
use super::repository::{Commit, LARGEST, Repository};
use super::versions::{INDEX, Keepers, Kind, Loss, Place, Version};

/// How many commits that change a path are searched for an old version of it, and for how many paths.
const SEARCHED: (&str, usize) = ("--max-count=300", 200);

impl GitCommand<'_> {
    /// Those of `versions` that nobody could get back and that are not the agent's own, by name.
    pub(super) fn lost(
        &self,
        repository: &Repository,
        versions: Vec<Version>,
        keepers: &Keepers,
    ) -> Result<Vec<Loss>> {
        if versions.is_empty() {
            return Ok(Vec::new());
        }
        let (ids, hashes, taints) = Default::default();
        let mut inquiry = Inquiry { repository, work: self.zones.work(), keepers, ids, hashes, taints };
        let loss = |it: Traced| Loss { file: repository.top.join(&it.version.named), kind: it.version.kind };
        let mut lost: Vec<_> = inquiry.lost(versions)?.into_iter().map(loss).collect();
        lost.sort_by(|a, b| a.file.cmp(&b.file));
        Ok(lost)
    }

    /// Whether the agent made all these commits in this turn, and they hold nothing but its own work.
    /// `history` selects the commits that stay.
    pub(super) fn are_own(
        &self,
        repository: &Repository,
        commits: &[Commit],
        history: &[&str],
    ) -> Result<bool> {
        let mut versions = Vec::new();
        for commit in commits {
            let Some(made) = self.made(repository, commit) else { return Ok(false) };
            versions.extend(Version::of_commit(commit, made));
        }
        let keepers = Keepers { history: history.into(), ..Keepers::default() };
        Ok(self.lost(repository, versions, &keepers)?.is_empty())
    }

    /// The record of the call of this turn that made `commit`.
    pub(super) fn made(&self, repository: &Repository, commit: &Commit) -> Option<u64> {
        self.zones.work()?.stored(&repository.common_dir, &commit.id)
    }
}

/// A version, with what is known of where it came from.
struct Traced {
    version: Version,
    /// The work tree that it came from.
    top: PathBuf,
    /// Its id, if it is in git.
    id: Option<String>,
    /// What the file held when the version was taken from it, and before each of the agent's changes.
    drafts: Vec<Draft>,
    /// The call that stored it may have gone on from the first draft. Otherwise it is one of the drafts.
    is_later: bool,
    /// The agent has put it there, even if it is older.
    is_brought: bool,
    /// The ids that its keepers have at its paths.
    kept: BTreeSet<String>,
    /// An id that is kept, but shows only that its contents are as they were.
    unchanged: Option<String>,
}

impl Traced {
    fn has_history(&self) -> bool {
        self.is_later
            || self.is_brought
            || self.drafts.len() > 1
            || matches!(self.version.place, Place::Commit { .. })
    }

    /// The files whose ids may tell something.
    fn files(&self) -> impl Iterator<Item = &Path> {
        let may_be_kept = self.id.is_none() && self.kept.iter().any(|id| Some(id) != self.unchanged.as_ref());
        let drafts = self.drafts.iter().filter(move |_| may_be_kept || self.has_history());
        drafts.filter_map(|draft| draft.contents.as_deref())
    }

    fn path_of<'a>(&'a self, draft: &'a Draft) -> Option<String> {
        draft.path.strip_prefix(&self.top).ok().map(hookset::text::portable)
    }

    fn paths(&self) -> BTreeSet<String> {
        self.drafts
            .iter()
            .filter_map(|draft| self.path_of(draft))
            .chain([self.version.path.clone()])
            .collect()
    }
}

struct Inquiry<'a> {
    repository: &'a Repository,
    work: Option<&'a Work>,
    keepers: &'a Keepers<'a>,
    /// Git's answers for `REVISION:PATH`.
    ids: BTreeMap<String, Option<String>>,
    hashes: BTreeMap<PathBuf, String>,
    /// The paths that hold somebody's work in a commit or stash which has lost its name in this turn, each with
    /// the record in which it did. Until then, a call may have brought that work to the file.
    taints: BTreeMap<String, u64>,
}

impl Inquiry<'_> {
    /// Each question is dearer than the last, and is only asked about what is left.
    fn lost(&mut self, versions: Vec<Version>) -> Result<Vec<Traced>> {
        if versions.iter().any(Version::is_staged) {
            self.look_up(versions.iter().flat_map(|it| self.names(it, [it.path.clone()].into())).collect())?;
        }
        let mut all: Vec<_> = versions.into_iter().flat_map(|version| self.trace(version)).collect();
        let unnamed = self.unnamed(&all)?;
        if unnamed.is_empty() {
            all.retain(|it| !self.can_go(it));
        }
        self.find_kept(&mut all)?;
        self.hash(all.iter().chain(unnamed.iter().map(|(_, it)| it)))?;
        for (record, it) in unnamed {
            if !self.can_go(&it) {
                self.taint(it.version.path, record);
            }
        }
        all.retain(|it| !self.can_go(it));
        self.undo_conversions(&mut all)?;
        all.retain(|it| !self.can_go(it));
        // Not to find anything in time is no reason to ask.
        let older = self.older_versions(&all).unwrap_or_default();
        for it in all.iter_mut().filter(|it| it.has_history()) {
            it.kept.extend(older.get(&it.version.path).into_iter().flatten().cloned());
        }
        all.retain(|it| !self.can_go(it));
        Ok(all)
    }

    fn can_go(&self, it: &Traced) -> bool {
        let id_of = |draft: &Draft| self.hashes.get(draft.contents.as_ref()?);
        let own_id = it.id.as_ref().or_else(|| id_of(it.drafts.first()?));
        if own_id.is_some_and(|id| Some(id) != it.unchanged.as_ref() && it.kept.contains(id)) {
            return true;
        }
        let path = &it.version.path;
        if let (Kind::Untracked, Some(work)) = (it.version.kind, self.work)
            && it.drafts.len() <= 1
        {
            let is_tainted = self.taints.keys().any(|tainted| Path::new(tainted).starts_with(path));
            return !is_tainted && work.is_own(&it.top.join(path));
        }
        let is_new = matches!((&it.version.place, &*it.drafts), (Place::Commit { .. }, [only]) if only.contents.is_none());
        let first_source = match &it.id {
            None => Some(1),
            Some(_) if it.is_later || is_new => Some(0),
            Some(id) => it.drafts.iter().position(|draft| id_of(draft) == Some(id)).map(|at| at + 1),
        };
        let is_tainted = |draft: &Draft| {
            let paths = it.path_of(draft).into_iter().chain([path.clone()]);
            !self.taints.is_empty()
                && paths.filter_map(|path| self.taints.get(&path)).any(|at| draft.until <= *at)
        };
        let sources = it.drafts.iter().skip(first_source.unwrap_or(usize::MAX));
        (sources.take_while(|draft| !is_tainted(draft)))
            .any(|draft| draft.contents.is_none() || id_of(draft).is_some_and(|id| it.kept.contains(id)))
    }

    /// A commit may have been made in any of several work trees.
    fn trace(&self, version: Version) -> Vec<Traced> {
        let (top, common_dir) = (&self.repository.top, &self.repository.common_dir);
        let (id, made) = match &version.place {
            Place::Disk => (None, None),
            Place::Index => (Some(self.id(INDEX, &version.path).cloned().unwrap_or_default()), None),
            Place::Commit { id, made, .. } => (Some(id.clone()), Some(*made)),
        };
        let stored = id.as_ref().and_then(|id| self.work?.stored(common_dir, id));
        let moment = stored.or(made);
        let tops = made.and(moment).zip(self.work).map(|(record, work)| work.work_trees(common_dir, record));
        let kept = match &version.place {
            Place::Commit { id, replaced, .. } => replaced.iter().filter(|old| *old != id).cloned().collect(),
            _ => BTreeSet::new(),
        };
        let traced = |top: PathBuf| {
            let file = top.join(&version.path);
            let drafts = match self.work {
                Some(work) => {
                    // Contents that git already had may have been written by the call that committed them.
                    let after =
                        made.filter(|_| stored.is_none()).map(|made| work.drafts(&file, Some(made + 1)));
                    let is_written = |after: &Vec<Draft>| after.get(1).map(|it| it.until) == made;
                    after.filter(is_written).unwrap_or_else(|| work.drafts(&file, moment))
                }
                None => vec![Draft { path: file.clone(), contents: Some(file.clone()), until: u64::MAX }],
            };
            let is_brought = drafts.len() == 1 && self.work.is_some_and(|work| work.before(&file).is_some());
            let (version, id, kept) = (version.clone(), id.clone(), kept.clone());
            Traced { version, top, id, drafts, is_later: stored.is_some(), is_brought, kept, unchanged: None }
        };
        tops.filter(|tops| !tops.is_empty())
            .unwrap_or_else(|| vec![top.clone()])
            .into_iter()
            .map(traced)
            .collect()
    }

    /// What the commits and stashes that lost their names in this turn hold of the same paths, oldest loss first.
    /// All in one that the agent did not make is a taint at once.
    fn unnamed(&mut self, all: &[Traced]) -> Result<Vec<(u64, Traced)>> {
        let may_be_own = |it: &Traced| it.has_history() || it.version.kind == Kind::Untracked;
        let Some(work) = self.work.filter(|_| all.iter().any(may_be_own)) else { return Ok(Vec::new()) };
        let (git_dir, common_dir) = (&self.repository.git_dir, &self.repository.common_dir);
        let mut records: BTreeMap<String, u64> = work.left_commits(git_dir, common_dir).into_iter().collect();
        let (refs, drops_stashes) = &self.keepers.deleted;
        let stashes = if *drops_stashes { self.repository.stashes()? } else { Vec::new() };
        let refs = refs.iter().filter(|name| !name.starts_with('-')).map(|name| name.to_string());
        records.extend(refs.chain(stashes).map(|name| (name, u64::MAX)));
        if records.is_empty() {
            return Ok(Vec::new());
        }
        let tips = records.keys().map(String::as_str);
        let revisions: Vec<_> = tips.chain(["--not"]).chain(self.keepers.history.iter().copied()).collect();
        let commits = self.repository.log(&[&["--topo-order"], &revisions[..]].concat(), &[])?;
        let paths: BTreeSet<_> = all.iter().flat_map(Traced::paths).collect();
        let matters = |it: &Version| {
            Path::new(&it.path).ancestors().any(|part| paths.contains(&*part.to_string_lossy()))
        };
        let mut unnamed = Vec::new();
        for commit in &commits {
            let record = records.get(&commit.id).copied().unwrap_or(u64::MAX);
            for parent in &commit.parents {
                records.entry(parent.clone()).and_modify(|at| *at = record.max(*at)).or_insert(record);
            }
            let made = work.stored(common_dir, &commit.id);
            for version in Version::of_commit(commit, made.unwrap_or_default()).filter(matters) {
                match made {
                    Some(_) => unnamed.extend(self.trace(version).into_iter().map(|it| (record, it))),
                    None => self.taint(version.path, record),
                }
            }
        }
        unnamed.sort_by_key(|(record, _)| *record);
        Ok(unnamed)
    }

    fn taint(&mut self, path: String, record: u64) {
        self.taints.entry(path).and_modify(|at| *at = record.max(*at)).or_insert(record);
    }

    fn id(&self, revision: &str, path: &str) -> Option<&String> {
        self.ids.get(&format!("{revision}:{path}"))?.as_ref()
    }

    fn names(&self, version: &Version, paths: BTreeSet<String>) -> Vec<String> {
        let own = version.differs_from.into_iter().chain(version.is_staged().then_some(INDEX));
        let revisions = self.keepers.revisions.iter().copied().chain(own);
        revisions.flat_map(|revision| paths.iter().map(move |path| format!("{revision}:{path}"))).collect()
    }

    fn look_up(&mut self, mut names: BTreeSet<String>) -> Result<()> {
        names.retain(|name| !self.ids.contains_key(name));
        let names = Vec::from_iter(names);
        let ids = self.repository.ids(&names)?;
        self.ids.extend(iter::zip(names, ids));
        Ok(())
    }

    fn find_kept(&mut self, all: &mut [Traced]) -> Result<()> {
        self.look_up(all.iter().flat_map(|it| self.names(&it.version, it.paths())).collect())?;
        for it in all {
            let keepers =
                self.keepers.revisions.iter().filter(|it_is| **it_is != INDEX || !it.version.is_staged());
            let paths = it.paths();
            let kept = keepers.flat_map(|revision| paths.iter().filter_map(|path| self.id(revision, path)));
            let kept: Vec<_> = kept.cloned().collect();
            it.kept.extend(kept);
            it.unchanged = it.version.differs_from.and_then(|from| self.id(from, &it.version.path)).cloned();
        }
        Ok(())
    }

    fn hash<'t>(&mut self, all: impl Iterator<Item = &'t Traced>) -> Result<()> {
        let is_fit =
            |file: &&Path| file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST);
        let files = Vec::from_iter(all.flat_map(Traced::files).filter(is_fit).collect::<BTreeSet<_>>());
        self.hashes = iter::zip(files.iter().map(PathBuf::from), self.repository.hashes(&files)?).collect();
        Ok(())
    }

    /// Finds the files that are what git keeps, in the form in which it checks that out.
    fn undo_conversions(&mut self, all: &mut [Traced]) -> Result<()> {
        let stored = converted::in_lfs(self.repository, all.iter().flat_map(|it| &it.kept))?;
        let mut tries = 0..converted::MOST_TRIES;
        for it in all {
            for (at, draft) in it.drafts.iter().enumerate() {
                let Some(file) = &draft.contents else { continue };
                let is_same =
                    |id: &&String| stored.get(*id).is_some_and(|object| converted::are_same(object, file));
                let mut id = it.kept.iter().find(is_same).cloned();
                if id.is_some() && at == 0 {
                    it.unchanged = None;
                }
                let is_source = at + 1 == it.drafts.len() && it.has_history() && *file != draft.path;
                if id.is_none()
                    && is_source
                    && converted::may_be(self.repository, file)
                    && tries.next().is_some()
                {
                    id = converted::id(self.repository, &it.version.path, file)?;
                }
                self.hashes.extend(id.map(|id| (file.clone(), id)));
            }
        }
        Ok(())
    }

    /// The ids that history has for each path, if git has any of those that are sought.
    fn older_versions(&self, all: &[Traced]) -> Result<BTreeMap<String, Vec<String>>> {
        let all: Vec<_> = all.iter().filter(|it| it.has_history()).collect();
        let drafts =
            all.iter().flat_map(|it| it.files().filter_map(|file| self.hashes.get(file)).chain(&it.id));
        let mut older: BTreeMap<_, Vec<_>> = BTreeMap::new();
        if all.len() <= SEARCHED.1
            && self.repository.ids(&Vec::from_iter(drafts.cloned()))?.iter().any(Option::is_some)
        {
            let paths: Vec<_> = all.iter().map(|it| &*it.version.path).collect();
            let commits =
                self.repository.log(&[&[SEARCHED.0], &self.keepers.history[..]].concat(), &paths)?;
            for edit in commits.into_iter().flat_map(|commit| commit.edits) {
                older.entry(edit.path).or_default().extend(edit.old.into_iter().chain([edit.new]));
            }
        }
        Ok(older)
    }
}
