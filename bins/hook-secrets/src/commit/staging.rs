//! What a commit would hold: the index, as the same call changes it first.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookset::effects::{Effects, Run, Word, Write, WriteKind};
use hookset::git::Git;
use hookset::{Checkout, Project, Result, text};
use tempfile::TempDir;

use super::{Carried, Visit, history};

/// Visits what the commit that is run number `at` would add or change.
pub(super) fn committed(effects: &Effects, at: usize, visit: Visit) -> Result<()> {
    let (commit, earlier) = (&effects.runs[at], &effects.runs[..at]);
    let Some(repository) = Repository::of(commit, earlier)? else { return Ok(()) };
    let mut index =
        Index { effects, repository, added: BTreeSet::new(), dropped: BTreeSet::new(), reach: Vec::new() };
    for (at, run) in earlier.iter().enumerate() {
        if run.is("git add") && !run.has("-n --dry-run") {
            index.add(at, !run.has("-u --update"))?;
        } else if run.is("git rm")
            || run.is("git reset") && !run.has("--soft")
            || run.is("git restore") && run.has("-S --staged")
        {
            index.unstage(run)?;
        }
    }
    if !commit.operands().is_empty() && !commit.has("-i --include") {
        index.keep_only(commit)?;
    }
    if !commit.operands().is_empty() || commit.has("-a --all") {
        index.add(at, false)?;
    }
    index.visit(at, visit)
}

struct Repository {
    top: PathBuf,
    /// Stands in for the `.git` that the same call makes.
    unborn: Option<TempDir>,
}

impl Repository {
    fn of(commit: &Run, earlier: &[Run]) -> Result<Option<Self>> {
        let Some(cwd) = commit.cwd.as_deref().filter(|cwd| cwd.is_dir()).map(Project::resolve) else {
            return Ok(None);
        };
        let folder_of =
            |init: &Run| Project::resolve(&init.target(init.operands().first().unwrap_or(&".".into())).path);
        let mut made = earlier.iter().filter(|run| run.is("git init")).map(folder_of);
        let Some(top) = made.rfind(|top| cwd.starts_with(top) && !top.join(".git").exists()) else {
            return Ok(Checkout::around(&cwd).map(|checkout| Self { top: checkout.top, unborn: None }));
        };
        let unborn = tempfile::tempdir()?;
        fs::write(unborn.path().join("HEAD"), "ref: refs/heads/main\n")?;
        ["objects", "refs"].iter().try_for_each(|folder| fs::create_dir(unborn.path().join(folder)))?;
        Ok(Some(Self { top, unborn: Some(unborn) }))
    }

    /// `git ls-files` for the paths that `run` names, or for all.
    fn list(&self, run: &Run, paths: &[Word], options: &[String]) -> Result<Vec<PathBuf>> {
        let cwd = run.cwd.as_deref().map(Project::resolve).filter(|cwd| cwd.is_dir() && self.holds(cwd));
        let Some(cwd) = cwd else { return Ok(Vec::new()) };
        let mut args: Vec<OsString> = Vec::new();
        if let Some(unborn) = &self.unborn {
            args.extend([
                "--git-dir".into(),
                unborn.path().into(),
                "--work-tree".into(),
                self.top.clone().into(),
            ]);
        }
        args.extend(["ls-files", "-z", "--full-name"].map(OsString::from));
        args.extend(options.iter().map(OsString::from).chain(["--".into()]));
        match is_everything(paths) {
            true => args.push(":/".into()),
            false => args.extend(paths.iter().map(|path| path.as_str().into())),
        }
        // A path that git does not take fails the command itself as well.
        let listed = Git::at(&cwd).without_filters()?.run(args)?;
        Ok(text::decode(&listed.stdout).split_terminator('\0').map(|name| self.top.join(name)).collect())
    }

    fn holds(&self, folder: &Path) -> bool {
        let inner = Checkout::around(folder).filter(|checkout| !self.top.starts_with(&checkout.top));
        folder.starts_with(&self.top) && inner.is_none()
    }
}

fn is_everything(paths: &[Word]) -> bool {
    paths.is_empty() || !paths.iter().all(Word::is_known)
}

struct Index<'a> {
    effects: &'a Effects,
    repository: Repository,
    /// The files that are taken as they are on the disk.
    added: BTreeSet<PathBuf>,
    /// Those whose staged version is taken back.
    dropped: BTreeSet<PathBuf>,
    /// The files and folders that are staged, also where they do not exist yet.
    reach: Vec<PathBuf>,
}

impl Index<'_> {
    fn add(&mut self, at: usize, untracked: bool) -> Result<()> {
        let run = &self.effects.runs[at];
        let mut options = vec!["--modified".to_owned()];
        options.extend(untracked.then(|| "--others".into()));
        if !run.has("-f --force") {
            options.push("--exclude-standard".into());
            options.extend(self.newly_ignored(at).map(|pattern| format!("--exclude={pattern}")));
        }
        self.added.extend(self.repository.list(run, run.operands(), &options)?);
        match is_everything(run.operands()) {
            true => self.reach.push(self.repository.top.clone()),
            false => self.reach.extend(run.operands().iter().map(|path| run.target(path).real())),
        }
        Ok(())
    }

    fn unstage(&mut self, run: &Run) -> Result<()> {
        // What is no file is a revision, as in `git reset HEAD`.
        let is_path =
            |word: &&Word| !run.is("git reset") || word.contains('*') || run.target(word).path.exists();
        let paths: Vec<Word> = run.operands().iter().filter(is_path).cloned().collect();
        for path in self.named(run, &paths)? {
            self.added.remove(&path);
            self.dropped.insert(path);
        }
        Ok(())
    }

    /// A commit that names files leaves the rest of the index out.
    fn keep_only(&mut self, commit: &Run) -> Result<()> {
        let named: BTreeSet<PathBuf> = self.named(commit, commit.operands())?.into_iter().collect();
        self.added.retain(|path| named.contains(path));
        self.reach.clear();
        self.dropped.extend(self.named(commit, &[])?.into_iter().filter(|path| !named.contains(path)));
        Ok(())
    }

    fn named(&self, run: &Run, paths: &[Word]) -> Result<Vec<PathBuf>> {
        self.repository.list(run, paths, &["--cached", "--others", "--exclude-standard"].map(String::from))
    }

    fn written_before(&self, at: usize) -> impl Iterator<Item = (&Write, &str)> {
        let earlier = self.effects.writes.iter().filter(move |write| write.by.is_none_or(|by| by < at));
        earlier.filter_map(|write| Some((write, write.text.as_deref()?)))
    }

    fn newly_ignored(&self, at: usize) -> impl Iterator<Item = &str> {
        let lists = self.written_before(at).filter(|(write, _)| {
            write.target.path.ends_with(".gitignore") || write.target.path.ends_with("info/exclude")
        });
        lists
            .flat_map(|(_, text)| text.lines())
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    fn visit(self, at: usize, visit: Visit) -> Result<()> {
        let top = &self.repository.top;
        let git = Git::at(top);
        let is_earlier = |by: Option<usize>| by.is_none_or(|by| by < at);
        let deleted = self
            .effects
            .deletes
            .iter()
            .filter(|delete| is_earlier(delete.by) && delete.target.filter.is_none());
        let replaced = self.written_before(at).filter(|(write, _)| write.kind == WriteKind::Replace);
        let gone: Vec<PathBuf> = deleted
            .map(|delete| delete.target.entry())
            .chain(replaced.map(|(write, _)| write.target.real()))
            .collect();
        let name_of = |path: &Path| path.strip_prefix(top).ok().map(text::portable);
        let removed = self.added.iter().filter(|path| !path.exists()).chain(&gone);
        let removed: Rc<[_]> = removed.filter_map(|path| Some(format!("HEAD:{}", name_of(path)?))).collect();
        let visit: Visit = &mut |mut carried| {
            if let Some(name) = name_of(&carried.path).filter(|_| self.repository.unborn.is_none()) {
                let parents = ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD"];
                carried.replaces.extend(parents.map(|parent| format!("{parent}:{name}")));
                carried.removed = removed.clone();
            }
            visit(carried)
        };
        if self.repository.unborn.is_none() {
            let mut staged =
                history::changes(top, &git.text(["diff", "--cached"].into_iter().chain(history::RAW))?);
            staged.retain(|change| {
                ![&self.added, &self.dropped].iter().any(|set| set.contains(&change.carried.path))
            });
            history::read(&git, staged, visit)?;
        }
        let kept = self
            .added
            .iter()
            .filter(|path| !path.is_symlink() && !gone.iter().any(|gone| path.starts_with(gone)));
        let written = self.written_before(at).filter_map(|(write, text)| {
            let path = write.target.real();
            let is_ignored = || Checkout::around(top).is_some_and(|checkout| checkout.ignores(&path));
            let is_staged = self.reach.iter().any(|reach| path.starts_with(reach)) && !is_ignored();
            let present = (write.kind == WriteKind::Append).then(|| text::read(&path).ok()?).flatten();
            is_staged.then(|| Carried {
                text: present.unwrap_or_default() + text,
                path,
                ..Carried::default()
            })
        });
        _ = kept.filter_map(|path| Carried::from_disk(path)).chain(written).all(visit);
        Ok(())
    }
}
