//! What each command that discards uncommitted work would overwrite.

use std::path::Path;
use std::slice::from_ref;

use hookset::effects::Word;
use hookset::text;
use hookset_guard::among;

use super::command::{GitCommand, Judged};
use super::overwrite::{Overwrite, Source};
use super::verb::verb;

/// The files by which git knows that a command of this name has stopped halfway.
const IN_PROGRESS: [(&str, &str); 5] = [
    ("merge", "MERGE_HEAD"),
    ("cherry-pick", "CHERRY_PICK_HEAD sequencer"),
    ("revert", "REVERT_HEAD sequencer"),
    ("am", "rebase-apply"),
    ("rebase", "rebase-merge rebase-apply"),
];

impl GitCommand<'_> {
    /// The commit that the first operand names.
    pub(super) fn target(&self) -> &str {
        match self.run.operand(0) {
            Some("-") => "@{-1}",
            commit => commit.unwrap_or("HEAD"),
        }
    }

    pub(super) fn checkout(&self) -> Judged {
        let (run, operands) = (self.run, self.run.operands());
        let names_branch = self.verb == "switch" || run.has("-b -B --orphan --detach -t --track");
        let from_commit =
            |paths| Overwrite { paths, overlay: !run.has("--no-overlay"), ..Overwrite::all(self.target()) };
        if let Some(paths) = run.after_dashes().filter(|paths| !paths.is_empty() && !names_branch) {
            return self.paths(if paths.len() < operands.len() {
                from_commit(paths)
            } else {
                Overwrite::of(paths)
            });
        }
        match operands {
            _ if run.has("--pathspec-from-file") => self.overwrite(Overwrite::all(self.target())),
            [first, rest @ ..] if !names_branch && self.is_path(first) => {
                // A branch goes before a file of the same name.
                match rest.is_empty() && self.is_branch(first) {
                    true => self.switch(),
                    false => self.paths(Overwrite::of(operands)),
                }
            }
            [_, paths @ ..] if !names_branch && !paths.is_empty() => self.paths(from_commit(paths)),
            _ => self.switch(),
        }
    }

    fn switch(&self) -> Judged {
        match self.run.has("-f --force --discard-changes") {
            true => self.overwrite(Overwrite::all(self.target())),
            false => self.ignored_in_the_way(),
        }
    }

    /// To pick a side for each conflict is how they are resolved.
    fn paths(&self, plan: Overwrite) -> Judged {
        let mut feeders = self.zones.effects.feeders(self.run).into_iter();
        let is_fed_conflicts = plan.paths.iter().any(|path| !path.is_known())
            && feeders.any(|feeder| feeder.value("--diff-filter").is_some_and(|kinds| kinds == "U"));
        if is_fed_conflicts { Ok(None) } else { self.overwrite(plan) }
    }

    /// Asks only the disk, which is quicker than git.
    fn is_path(&self, word: &Word) -> bool {
        let by_spelling =
            word == "." || word.starts_with([':', '*']) || word.starts_with("./") || word.contains("/*");
        let listed = || !word.is_known() && self.is_fed_by("diff status ls-files");
        by_spelling || listed() || self.run.target(word).exact().is_some_and(Path::exists)
    }

    fn is_branch(&self, word: &Word) -> bool {
        let repository = self.repository().ok().flatten().filter(|_| !word.starts_with('.'));
        repository.is_some_and(|repository| repository.has(word).unwrap_or(false))
    }

    fn is_fed_by(&self, verbs: &str) -> bool {
        let feeders = self.zones.effects.feeders(self.run);
        feeders.into_iter().filter_map(verb).any(|verb| among(verb, verbs))
    }

    pub(super) fn restore(&self) -> Judged {
        let (run, staged) = (self.run, self.run.has("-S --staged"));
        let named = !run.operands().is_empty() || run.has("--pathspec-from-file");
        if !named || (staged && !run.has("-W --worktree")) {
            return Ok(None);
        }
        let commit = run.value("-s --source").map(Word::as_str).or(staged.then_some("HEAD"));
        let source = commit.map_or(Source::Index, Source::Commit);
        self.paths(Overwrite {
            source,
            staged,
            overlay: run.has("--overlay"),
            ..Overwrite::of(run.operands())
        })
    }

    /// `git rm -f`. Without force, git itself refuses to lose anything.
    pub(super) fn removed(&self) -> Judged {
        let paths = self.run.operands();
        if self.run.has("--cached -n --dry-run") || paths.is_empty() && !self.run.has("--pathspec-from-file")
        {
            return Ok(None);
        }
        match self.overwrite(Overwrite { source: Source::Nothing, staged: true, ..Overwrite::of(paths) })? {
            None => self.submodules(true),
            found => Ok(found),
        }
    }

    /// `git mv -f` onto a file.
    pub(super) fn moved_over(&self) -> Judged {
        match self.run.operands() {
            [_, to] if !self.run.has("-n --dry-run") && self.folder(to).is_some_and(|to| to.is_file()) => {
                self.overwrite(Overwrite {
                    source: Source::Nothing,
                    staged: true,
                    ..Overwrite::of(from_ref(to))
                })
            }
            _ => Ok(None),
        }
    }

    /// `--abort` and `--skip`. A rebase resets hard, and the others as `git reset --merge` does.
    pub(super) fn abandoned(&self) -> Judged {
        let Some((_, marks)) = IN_PROGRESS.iter().find(|(verb, _)| *verb == self.verb) else {
            return Ok(None);
        };
        // Where that is not known, a merge has more likely just failed than been worked on.
        let repository = self.repository().ok().flatten().filter(|repository| repository.has_file(marks));
        let Some(repository) = repository else { return Ok(None) };
        if self.verb != "rebase" || self.run.has("--skip") {
            return self
                .overwrite(Overwrite { spares_unstaged: self.verb != "rebase", ..Overwrite::all("HEAD") });
        }
        let start = marks
            .split(' ')
            .find_map(|folder| text::read(&repository.git_dir.join(folder).join("orig-head")).ok()?);
        match self.overwrite(Overwrite::all(start.as_deref().map_or("HEAD", str::trim)))? {
            None => self.rebased_by_hand(&repository),
            found => Ok(found),
        }
    }

    /// `git diff | git apply -R`
    pub(super) fn reversed_diff(&self) -> Judged {
        let mut feeders = self.zones.effects.feeders(self.run).into_iter();
        let Some(diff) = feeders.find(|feeder| verb(feeder) == Some("diff")) else { return Ok(None) };
        if self.run.has("--check --stat --numstat --cached") {
            return Ok(None);
        }
        let paths: Vec<_> = diff.operands().iter().filter(|word| *word != "HEAD").cloned().collect();
        self.overwrite(Overwrite::of(&paths))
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
        if copied { Ok(None) } else { self.overwrite(Overwrite::of(&[Word::from(&*path.to_string_lossy())])) }
    }

    /// The submodules among the operands are reset, or with `are_deleted` go with their untracked files.
    pub(super) fn submodules(&self, are_deleted: bool) -> Judged {
        let Some(repository) = self.repository()? else { return Ok(None) };
        let operands = self.run.operands();
        let known = operands.iter().all(|path| path.is_known());
        let paths: Vec<_> = operands.iter().filter(|_| known).map(Word::as_str).collect();
        let is_deep = are_deleted || self.run.has("--recursive");
        self.in_submodules(&repository, &paths, is_deep, &|inner| match inner.repository()? {
            Some(submodule) if are_deleted => inner.deleted_work_tree(&submodule),
            _ => inner.overwrite(Overwrite::all("HEAD")),
        })
    }
}
