//! A repository, and the questions that git is asked about it.

use std::cell::OnceCell;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use hookset::git::Git;
use hookset::{Checkout, Result, text};

/// Larger files are not compared with what git has.
pub(super) const LARGEST: u64 = 128 << 20;

pub(super) struct Repository {
    checkout: Checkout,
    /// Where the command is run.
    pub folder: PathBuf,
    pub git: Git,
    comparing: OnceCell<Git>,
}

/// What a commit does to one file. An id of zeros is no file.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    /// From the top of the work tree.
    pub path: String,
    /// One for each parent.
    pub old: Vec<String>,
    pub new: String,
    pub old_mode: String,
    pub new_mode: String,
}

impl Edit {
    /// Whether it leaves a file there, and not nothing or a submodule.
    pub(super) fn writes_file(&self) -> bool {
        !is_absent(&self.new) && self.new_mode != SUBMODULE
    }

    /// What takes it back to the first parent.
    pub(super) fn reversed(self) -> Self {
        let Self { path, mut old, new, old_mode, new_mode } = self;
        Self { path, new: old.swap_remove(0), old: vec![new], old_mode: new_mode, new_mode: old_mode }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    /// The files that differ from every parent's.
    pub edits: Vec<Edit>,
}

pub(super) const SUBMODULE: &str = "160000";

pub(super) fn is_absent(id: &str) -> bool {
    id.bytes().all(|digit| digit == b'0')
}

impl Deref for Repository {
    type Target = Checkout;

    fn deref(&self) -> &Checkout {
        &self.checkout
    }
}

impl Repository {
    pub(super) fn around(folder: PathBuf) -> Option<Self> {
        let checkout = Checkout::around(&folder)?;
        Some(Self { checkout, git: Git::at(&folder), folder, comparing: OnceCell::new() })
    }

    /// Git for questions that read the work tree. LFS is off too, since its filter stores what it reads.
    pub(super) fn comparing(&self) -> Result<&Git> {
        if let Some(git) = self.comparing.get() {
            return Ok(git);
        }
        let git = match self.may_have_filters() {
            true => self.git.without_filters()?,
            false => self.git.clone().with_no_own_filters(),
        };
        Ok(self.comparing.get_or_init(|| git.without_filter("lfs")))
    }

    fn may_have_filters(&self) -> bool {
        let may_set = |file: PathBuf| {
            let text = text::read(&file).map(|text| text.unwrap_or_default().to_ascii_lowercase());
            text.map_or(true, |text| text.contains("filter") || text.contains("include"))
        };
        // Git may take a bare repository on the way, or pass over a damaged one.
        let mut way = self.folder.ancestors().take_while(|folder| folder.starts_with(&self.top));
        let is_whole =
            [self.git_dir.join("HEAD"), self.common_dir.join("objects"), self.common_dir.join("refs")];
        way.any(|folder| folder.join("HEAD").exists())
            || !is_whole.iter().all(|part| part.exists())
            || may_set(self.common_dir.join("config"))
            || may_set(self.git_dir.join("config.worktree"))
    }

    /// What `git` prints at the top of the work tree.
    pub(super) fn ask(&self, git: &Git, args: &[&str], input: &str) -> Result<Vec<u8>> {
        let top = [Path::new("-C"), &self.top];
        git.answer(top.into_iter().chain(args.iter().map(Path::new)), input.as_bytes())
    }

    pub(super) fn lines(&self, args: &[&str]) -> Result<Vec<String>> {
        Ok(text::decode(&self.ask(&self.git, args, "")?).lines().map(String::from).collect())
    }

    /// The id of each object, such as `HEAD:src/a.c`, if there is one of that name.
    pub(super) fn ids(&self, names: &[String]) -> Result<Vec<Option<String>>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let line =
            |name: &String| if name.contains(['\n', '\r']) { "\n".into() } else { format!("{name}\n") };
        let input: String = names.iter().map(line).collect();
        let printed = self.ask(&self.git, &["cat-file", "--batch-check=%(objectname)"], &input)?;
        Ok(text::decode(&printed).lines().map(|id| (!id.contains(' ')).then(|| id.into())).collect())
    }

    pub(super) fn has(&self, revision: &str) -> Result<bool> {
        Ok(self.ids(&[format!("{revision}^{{commit}}")])?.iter().any(Option::is_some))
    }

    /// The contents of the objects with these ids, as far as they can be read.
    pub(super) fn contents(&self, ids: &[&str]) -> Result<Vec<Option<Vec<u8>>>> {
        let printed = self.ask(&self.git, &["cat-file", "--batch"], &(ids.join("\n") + "\n"))?;
        let mut rest = &*printed;
        let mut next = |id: &str| {
            let end = rest.iter().position(|byte| *byte == b'\n')?;
            let header = str::from_utf8(&rest[..end]).ok().filter(|header| header.starts_with(id))?;
            rest = &rest[end + 1..];
            let size: usize = header.rsplit(' ').next()?.parse().ok()?;
            let (contents, after) = rest.split_at_checked(size + 1)?;
            rest = after;
            Some(contents[..size].to_vec())
        };
        Ok(ids.iter().map(|id| next(id)).collect())
    }

    /// The ids that these files would get.
    pub(super) fn hashes(&self, files: &[&Path]) -> Result<Vec<String>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let line = |file: &&Path| {
            // Attributes only apply to a path from the top.
            let name = text::portable(file.strip_prefix(&self.top).unwrap_or(file));
            format!("\"{}\"\n", name.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
        };
        let input: String = files.iter().map(line).collect();
        let printed = self.ask(self.comparing()?, &["hash-object", "--stdin-paths"], &input)?;
        Ok(text::decode(&printed).lines().map(String::from).collect())
    }

    /// The commits that `revisions` select, children first, with what they do to `paths`, or with none to all.
    pub(super) fn log(&self, revisions: &[&str], paths: &[&str]) -> Result<Vec<Commit>> {
        let log = "--literal-pathspecs -c log.follow=false log --format=%H,%P --raw -c --root -z --no-abbrev \
            --no-renames --ignore-missing --ignore-submodules=none";
        let args: Vec<_> = log.split(' ').chain(revisions.iter().copied()).chain(["--"]).collect();
        Ok(parse(&self.ask(&self.git, &[&args, paths].concat(), "")?))
    }

    /// What differs between two commits.
    pub(super) fn edits(&self, from: &str, to: &str) -> Result<Vec<Edit>> {
        Ok(edits_in(&self.ask(&self.git, &["diff-tree", "-r", "-z", "--no-renames", from, to, "--"], "")?))
    }

    /// The stashes' commits, latest first.
    pub(super) fn stashes(&self) -> Result<Vec<String>> {
        self.lines(&["rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--"])
    }

    /// The value of a setting that is true or false.
    pub(super) fn setting(&self, name: &str) -> Option<bool> {
        self.git.text(["config", "--bool", "--get", name]).ok().map(|value| value == "true")
    }

    /// Whether a hook or a signature can make a commit fail.
    pub(super) fn may_refuse_commits(&self) -> bool {
        let hooks = self.common_dir.join("hooks");
        // We start git with a hooks folder of our own, so it has to say where each setting comes from.
        let moved =
            self.lines(&["config", "--show-origin", "--get-all", "core.hooksPath"]).unwrap_or_default();
        ["pre-commit", "prepare-commit-msg", "commit-msg"].iter().any(|hook| hooks.join(hook).exists())
            || moved.iter().any(|line| line.starts_with("file:"))
            || self.setting("commit.gpgsign") == Some(true)
    }

    /// The submodules that are checked out in `paths`, or with none anywhere.
    pub(super) fn submodules(&self, paths: &[&str]) -> Result<Vec<Self>> {
        if !self.top.join(".gitmodules").exists() {
            return Ok(Vec::new());
        }
        let paths = if paths.is_empty() { &[":/"] } else { paths };
        let listed = self.git.text([&["ls-files", "-z", "--stage", "--full-name", "--"], paths].concat())?;
        let entries = listed.split('\0').filter(|entry| entry.starts_with(SUBMODULE));
        let folders = entries.filter_map(|entry| Some(self.top.join(entry.split_once('\t')?.1)));
        Ok(folders.filter_map(Self::around).filter(|inner| inner.top == inner.folder).collect())
    }

    /// Whether this work tree's git folder has any of these files.
    pub(super) fn has_file(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.git_dir.join(name).exists())
    }
}

/// The edits in what git prints with `--raw -z`.
pub(super) fn edits_in(printed: &[u8]) -> Vec<Edit> {
    parse(printed).into_iter().flat_map(|commit| commit.edits).collect()
}

fn parse(printed: &[u8]) -> Vec<Commit> {
    let printed = String::from_utf8_lossy(printed);
    let mut fields = printed.split('\0');
    let mut commits: Vec<Commit> = Vec::new();
    while let Some(field) = fields.next().map(str::trim) {
        if let Some((id, parents)) = field.split_once(',') {
            let parents = parents.split_whitespace().map(String::from).collect();
            commits.push(Commit { id: id.into(), parents, edits: Vec::new() });
        } else if field.starts_with(':') {
            // A mode for each side, then an id for each, then a letter.
            let words: Vec<_> = field.trim_start_matches(':').split(' ').collect();
            let (modes, ids) = words[..words.len() - 1].split_at(words.len() / 2);
            let (Some(path), [old_mode, .., new_mode], [old @ .., new]) = (fields.next(), modes, ids) else {
                continue;
            };
            let old = old.iter().map(|id| id.to_string()).collect();
            let [path, new, old_mode, new_mode] = [path, new, old_mode, new_mode].map(String::from);
            if commits.is_empty() {
                commits.push(Commit::default());
            }
            let last = commits.len() - 1;
            commits[last].edits.push(Edit { path, old, new, old_mode, new_mode });
        }
    }
    commits
}
