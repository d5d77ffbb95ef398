//! A git work tree, and the small questions about it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use hookset_effects::resolve;

use crate::git::Git;
use crate::{git_index, text};

/// A git work tree, found without running git.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The top folder of the work tree.
    pub top: PathBuf,
    /// The folder with this work tree's `HEAD` and index.
    pub git_dir: PathBuf,
    /// The folder that all work trees of the repository share.
    pub common_dir: PathBuf,
}

/// What git has said that each work tree tracks, so that it is asked once however many paths a hook looks at.
#[derive(Debug, Default)]
pub struct TrackedFiles {
    lists: Mutex<BTreeMap<PathBuf, Option<Listing>>>,
    questions: AtomicUsize,
}

/// Up to so many questions, to read the index for each is quicker than to have git list it once.
const FEW_QUESTIONS: usize = 8;

/// Each file with a final `/`, so that it is found as a folder's contents are.
type Listing = BTreeSet<Vec<u8>>;

impl Checkout {
    /// The nearest work tree at or above `folder`.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    fn at(top: &Path) -> Option<Self> {
        let dot_git = top.join(".git");
        if fs::metadata(&dot_git).ok()?.is_dir() {
            // A sandbox leaves an empty one wherever it has forbidden to make one.
            let is_repository = ["HEAD", "config"].iter().any(|file| dot_git.join(file).exists());
            return is_repository.then(|| Self {
                top: top.into(),
                git_dir: dot_git.clone(),
                common_dir: dot_git,
            });
        }
        let pointer = text::read(&dot_git).ok()??;
        let git_dir = resolve(&top.join(pointer.strip_prefix("gitdir:")?.trim()));
        let common_dir = match text::read(&git_dir.join("commondir")) {
            Ok(Some(relative)) => resolve(&git_dir.join(relative.trim())),
            _ => git_dir.clone(),
        };
        Some(Self { top: top.into(), git_dir, common_dir })
    }

    /// The top of the main work tree, if this one is linked to it.
    pub fn main_top(&self) -> Option<PathBuf> {
        self.common_dir
            .parent()
            .filter(|_| self.is_linked() && self.common_dir.ends_with(".git"))
            .map(Path::to_owned)
    }

    /// Whether `git worktree add` made this work tree.
    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The branch that is checked out, such as `fix/login`. `None` on a detached `HEAD`.
    pub fn branch(&self) -> Option<String> {
        let head = text::read(&self.git_dir.join("HEAD")).ok()??;
        let name = match head.trim() {
            // The repository keeps its refs in a table that only git reads.
            "ref: refs/heads/.invalid" => &Git::at(&self.top).text(["symbolic-ref", "HEAD"]).ok()?,
            head => head.strip_prefix("ref: ")?,
        };
        name.strip_prefix("refs/heads/").map(String::from)
    }

    /// Whether git ignores `path`, which is absolute. If git does not answer, it does not.
    pub fn ignores(&self, path: &Path) -> bool {
        self.says_yes(&["check-ignore", "--quiet"], path)
    }

    /// Whether git tracks `path`, which is absolute. If git does not answer, it does not.
    pub fn tracks(&self, path: &Path) -> bool {
        self.says_yes(&["--literal-pathspecs", "ls-files", "--error-unmatch"], path)
    }

    /// Whether git tracks `path` or a file below it. `None` if git does not answer.
    pub fn tracks_below(&self, path: &Path, known: &TrackedFiles) -> Option<bool> {
        self.tracks_any_below(path, known, |_| true)
    }

    /// The same for the files that `counts`, which gets the way from `path` to each, such as `src/a.c`.
    pub fn tracks_any_below(
        &self,
        path: &Path,
        known: &TrackedFiles,
        counts: impl Fn(&str) -> bool,
    ) -> Option<bool> {
        let list = || {
            let listed = Git::at(&self.top).answer(["ls-files", "-z"], b"").ok()?;
            let files = listed.split(|byte| *byte == 0).filter(|file| !file.is_empty());
            Some(files.map(|file| [file, b"/"].concat()).collect())
        };
        let parts = path.strip_prefix(&self.top).ok()?.iter();
        let prefix: Vec<u8> = parts.flat_map(|part| [part.as_encoded_bytes(), b"/"].concat()).collect();
        let is_early = known.questions.fetch_add(1, Relaxed) < FEW_QUESTIONS;
        let read: Option<Listing> = is_early
            .then(|| git_index::below(&self.git_dir, &self.common_dir, &prefix))
            .flatten()
            .map(Listing::from_iter);
        let mut lists = known.lists.lock().unwrap_or_else(PoisonError::into_inner);
        let files = read.as_ref().or_else(|| lists.entry(self.top.clone()).or_insert_with(list).as_ref())?;
        let mut below = files.range(prefix.clone()..).map_while(|file| file.strip_prefix(&*prefix));
        Some(below.any(|way| counts(String::from_utf8_lossy(way).trim_end_matches('/'))))
    }

    /// False if it is sure, without running git, that no file has `--assume-unchanged`.
    pub fn may_assume_unchanged(&self) -> bool {
        git_index::assumes_unchanged(&self.git_dir, &self.common_dir) != Some(false)
    }

    /// It is asked beside the path, which may lie in a submodule.
    fn says_yes(&self, question: &[&str], path: &Path) -> bool {
        let folder = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&self.top);
        // With `./`, a name that starts with `:` is no pathspec's magic.
        let name = Path::new(".").join(path.strip_prefix(folder).unwrap_or(path));
        let args = question.iter().map(Path::new).chain([Path::new("--"), &name]);
        Git::at(folder).run(args).is_ok_and(|answer| answer.succeeded())
    }

    /// Adds lines to the repository's own `info/exclude`, unless it has them.
    pub fn exclude(&self, lines: &str) -> io::Result<()> {
        let folder = self.common_dir.join("info");
        let file = folder.join("exclude");
        if matches!(text::read(&file), Ok(Some(present)) if present.contains(lines)) {
            return Ok(());
        }
        fs::create_dir_all(folder)?;
        text::open_with(OpenOptions::new().append(true).create(true), &file)?
            .write_all(format!("\n{lines}").as_bytes())
    }
}
