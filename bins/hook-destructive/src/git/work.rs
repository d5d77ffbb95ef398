//! Commands that discard what is not committed.

use std::path::{Path, PathBuf};

use hookset::effects::Word;
use hookset::git::Change;
use hookset::{Context, bail, ensure, text};
use hookset_guard::{among, first_not_exempt};

use super::command::{GitCommand, Judged, Repository};
use super::verb::verb;
use crate::options::{Finding, Rule};
use crate::output::output_around;

impl GitCommand<'_> {
    pub(super) fn all_changes(&self) -> Judged {
        self.changes(&[], true)
    }

    /// The changes in `paths`, or with none in the whole work tree. What is staged is lost too only
    /// if the files come `from_commit`.
    pub(super) fn changes(&self, paths: &[Word], from_commit: bool) -> Judged {
        let known = paths.iter().all(|path| path.is_known());
        let repository = if !known && self.is_fed_conflicts() { None } else { self.repository()? };
        let Some(repository) = repository else { return Ok(None) };
        let mut status = vec!["--untracked-files=no", "--"];
        status.extend(paths.iter().filter(|_| known).map(|path| path.as_str()));
        let earlier = self.earlier(&repository, repository.git.status(&status)?);
        // Putting back a deleted file loses nothing, and picking a side is how a conflict is resolved.
        let lost = |change: &&Change| match (change.index, change.work_tree) {
            ('U', _) | (_, 'U') | ('A', 'A') => paths.is_empty(),
            (_, 'M' | 'T' | 'A') => true,
            (staged, _) => from_commit && matches!(staged, 'M' | 'T' | 'A'),
        };
        let files: Vec<_> =
            earlier.changes.iter().filter(lost).map(|change| repository.top.join(&change.path)).collect();
        ensure!(known || files.is_empty(), "its paths are not known before it runs");
        ensure!(!earlier.popped || !files.is_empty(), "a stash is put back just before it");
        Ok(self.loss("discard changes to", &files, "Commit or stash them first."))
    }

    pub(super) fn checkout(&self) -> Judged {
        let (run, operands) = (self.run, self.run.operands());
        let names_branch = self.verb == "switch" || run.has("-b -B --orphan --detach -t --track");
        if let Some(paths) = run.after_dashes().filter(|paths| !paths.is_empty() && !names_branch) {
            return self.changes(paths, paths.len() < operands.len());
        }
        match operands {
            _ if run.has("--pathspec-from-file") => self.all_changes(),
            [first, rest @ ..] if !names_branch && self.is_path(first) => self
                .changes(operands, false)
                .map(|found| found.filter(|_| !rest.is_empty() || !self.is_branch(first))),
            [_, paths @ ..] if !names_branch && !paths.is_empty() => self.changes(paths, true),
            _ if run.has("-f --force --discard-changes") => self.all_changes(),
            _ => Ok(None),
        }
    }

    /// Asks only the disk, so that switching branches starts no git process.
    fn is_path(&self, word: &Word) -> bool {
        let by_spelling =
            word == "." || word.starts_with([':', '*']) || word.starts_with("./") || word.contains("/*");
        let listed = || !word.is_known() && self.is_fed_by("diff status ls-files");
        by_spelling || listed() || self.run.target(word).exact().is_some_and(Path::exists)
    }

    fn is_branch(&self, word: &Word) -> bool {
        self.repository().ok().flatten().is_some_and(|repository| repository.has(word).unwrap_or(false))
    }

    fn is_fed_by(&self, verbs: &str) -> bool {
        let feeders = self.zones.effects.feeders(self.run);
        feeders.into_iter().filter_map(verb).any(|verb| among(verb, verbs))
    }

    fn is_fed_conflicts(&self) -> bool {
        let mut feeders = self.zones.effects.feeders(self.run).into_iter();
        feeders.any(|feeder| feeder.value("--diff-filter").is_some_and(|kinds| kinds == "U"))
    }

    pub(super) fn restore(&self) -> Judged {
        let staged = self.run.has("-S --staged");
        let named = !self.run.operands().is_empty() || self.run.has("--pathspec-from-file");
        if !named || (staged && !self.run.has("-W --worktree")) {
            return Ok(None);
        }
        self.changes(self.run.operands(), staged)
    }

    /// `git diff | git apply -R`
    pub(super) fn reversed_diff(&self) -> Judged {
        let mut feeders = self.zones.effects.feeders(self.run).into_iter();
        let Some(diff) = feeders.find(|feeder| verb(feeder) == Some("diff")) else { return Ok(None) };
        if self.run.has("--check --stat --numstat --cached") {
            return Ok(None);
        }
        let paths: Vec<_> = diff.operands().iter().filter(|word| *word != "HEAD").cloned().collect();
        self.changes(&paths, false)
    }

    /// `git show HEAD:app.py > app.py`, unless a copy was put aside first.
    pub(super) fn overwritten(&self) -> Judged {
        let reads = &self.zones.effects.reads;
        let own = reads.iter().filter(|read| read.by == Some(self.index) && read.revision.is_some());
        let mut restored = own.filter(|read| read.to.files.iter().any(|file| file.path == read.target.path));
        let Some(path) = restored.next().and_then(|read| read.target.exact()) else { return Ok(None) };
        let copied = reads.iter().any(|read| {
            read.by < Some(self.index) && path.starts_with(&read.target.path) && !read.to.files.is_empty()
        });
        if copied { Ok(None) } else { self.changes(&[Word::from(&*path.to_string_lossy())], false) }
    }

    pub(super) fn clean(&self) -> Judged {
        let mut settings = self.run.global_flags().iter().filter_map(|flag| flag.value.as_ref());
        let unforced = settings.any(|word| word.to_ascii_lowercase().starts_with("clean.requireforce"));
        if self.run.has("-n --dry-run") || !(unforced || self.run.has("-f --force")) {
            return Ok(None);
        }
        let Some(repository) = self.repository()? else { return Ok(None) };
        // `-ff` adds the repositories inside this one to the list.
        let mut dry_run = vec!["-c", "core.quotePath=false", "clean", "-n"];
        let forces = self.run.flags().filter(|flag| flag.is("-f --force")).count();
        dry_run.extend((forces > 1).then_some("-ff"));
        dry_run.extend(["-d", "-x", "-X"].into_iter().filter(|option| self.run.has(option)));
        dry_run.extend(self.run.values("-e --exclude").flat_map(|pattern| ["-e", pattern]));
        let paths = self.run.operands();
        dry_run.push("--");
        match paths.iter().all(|path| path.is_known()) {
            true => dry_run.extend(paths.iter().map(|path| path.as_str())),
            false => dry_run.push("."),
        }
        let listed = repository.git.text(dry_run)?;
        let files = listed.lines().filter_map(|line| line.strip_prefix("Would remove "));
        let below = repository.folder.strip_prefix(&repository.top)?;
        let untracked = |file: &str| Change {
            index: '?',
            work_tree: '?',
            path: below.join(file).to_string_lossy().into(),
        };
        let mut changes: Vec<_> = files.map(untracked).collect();
        // No earlier command saves what git ignores.
        if !self.run.has("-x -X") {
            changes = self.earlier(&repository, changes).changes;
        }
        let files = self.without_output(&repository, changes.iter().filter(|change| change.index == '?'));
        Ok(self.loss(
            "delete the untracked",
            &files,
            "Put them aside with `git stash -u`, or name only paths that you made.",
        ))
    }

    pub(super) fn worktree(&self) -> Judged {
        let Some(name) = self.run.operands().first() else { return Ok(None) };
        let target = self.run.target(name);
        if self.zones.is_scratch_target(&target) {
            return Ok(None);
        }
        let mut folder = self.folder(name).context("its worktree is not known before it runs")?;
        // Git also takes the last parts of a worktree's path.
        if !folder.exists()
            && let Some(Repository { git, .. }) = self.repository()?
        {
            let listed = git.text(["worktree", "list", "--porcelain"])?;
            let mut all = listed.lines().filter_map(|line| line.strip_prefix("worktree ")).map(Path::new);
            folder = all.find(|path| path.ends_with(name.as_str())).map_or(folder, Path::to_owned);
        }
        let linked = self.repository_at(&folder).filter(|worktree| worktree.folder.join(".git").is_file());
        let Some(worktree) = linked else { return Ok(None) };
        let changes = worktree.git.status(&[])?;
        let files = self.without_output(&worktree, changes.iter().filter(|change| change.work_tree != 'D'));
        Ok(self.loss("discard changes to", &files, "Commit them in that worktree first."))
    }

    /// Git is not run in a submodule, whose own configuration could start programs.
    pub(super) fn submodules(&self) -> Judged {
        match self.repository()? {
            Some(repository) if repository.top.join(".gitmodules").exists() => {
                bail!("changes inside submodules are not looked at")
            }
            _ => Ok(None),
        }
    }

    fn without_output<'c>(
        &self,
        repository: &Repository,
        changes: impl Iterator<Item = &'c Change>,
    ) -> Vec<PathBuf> {
        let files = changes.map(|change| {
            (change.index, repository.top.join(&change.path).components().collect::<PathBuf>())
        });
        let is_output = |file: &Path| output_around(file, &repository.top, &self.zones.tracked).is_some();
        files.filter(|(index, file)| *index != '?' || !is_output(file)).map(|(_, file)| file).collect()
    }

    fn loss(&self, what: &str, files: &[PathBuf], advice: &str) -> Option<Finding> {
        let files: Vec<_> = files.iter().filter(|file| !self.zones.is_scratch(file)).collect();
        let first = first_not_exempt(&files, |file| self.zones.is_exempt(file))?;
        let more = match files.len() - 1 {
            0 => String::new(),
            others => format!(" and {}", text::count(others, "more file")),
        };
        Some(
            self.deny(Rule::GitDiscard, &format!("{what} {}{more}", self.zones.show(first)), advice)
                .at(first),
        )
    }
}
