//! What a project's files hold, small enough to keep and to compare.
//!
//! A change is any difference since the user's prompt, committed or not. Untracked files, single ignored files
//! such as `.env`, submodules and what lies behind symlinks count. Ignored folders, ignored output, files that
//! git assumes unchanged and what the tests themselves write do not. Each look costs one `git status`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::path::Path;
use std::time::UNIX_EPOCH;

use hookset::text::read_or_empty;
use hookset::{Project, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::kind::Kind;
use crate::manifest;

pub(crate) use self::git::text_of;
use self::installed::Installed;
pub(crate) use self::walk::has_changed;

mod git;
mod installed;
mod links;
mod walk;

/// The most files that a tree lists. Past that there is no telling what changed.
const MOST_FILES: usize = 20_000;

/// Up to this many files, and this size each, contents are compared. Beyond, sizes and times.
const MOST_HASHED: usize = 1000;
const LARGEST_HASHED: u64 = 1 << 20;

/// The version of a file that is not there.
pub(crate) const ABSENT: &str = "";

/// How the version of a symlink starts.
const LINK: &str = "120000";

/// The paths that differ between two trees, each with its earlier version.
pub(crate) type Changes = BTreeMap<String, String>;

/// A commit, and the files that differ from it. Paths start at the project's root.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Tree {
    commit: Option<String>,
    /// Each file's version, as git would name it: so committing a file does not change it.
    files: BTreeMap<String, String>,
    /// The manifests among them that declare a suite. Git could not show their text later.
    declaring: BTreeSet<String>,
    /// No change to these makes tests due, but it can be why they cannot run.
    pub installed: Installed,
    /// The versions of `files` in the commit.
    #[serde(skip)]
    committed: BTreeMap<String, String>,
    /// Symlinks, each with its target in the tree.
    #[serde(skip)]
    aliases: Vec<(String, String)>,
    #[serde(skip)]
    ignored: BTreeSet<String>,
}

/// The files below `folder` that git does not ignore, and all that lie directly in it.
pub(crate) fn files(folder: &Path) -> BTreeSet<String> {
    // Past the limit, what has been seen must do.
    let walked = |folder: &Path, prefix: &str| {
        let mut listing = Listing::default();
        _ = walk::list(folder, prefix, &mut listing);
        listing.unread.into_iter().map(|file| file.path)
    };
    let mut files = git::files(folder).unwrap_or_else(|_| walked(folder, "").collect());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_file() {
            files.insert(name);
        } else if matches!(name.as_str(), "test" | "tests") && entry.path().is_symlink() {
            files.extend(walked(&entry.path(), &format!("{name}/")));
        }
    }
    files
}

impl Tree {
    /// # Errors
    /// If there is no telling: git fails, a file cannot be read, or there are too many.
    pub(crate) fn of(project: &Project) -> Result<Self> {
        // `git status` runs the filters that a repository configures.
        ensure!(project.is_trusted(), "the project is not trusted");
        let mut listing = Listing::default();
        let commit = if git::tracks(project)? {
            git::list(project.top(), &git::Paths::of(project), &mut listing)?
        } else {
            walk::list(project.root(), "", &mut listing)?;
            None
        };
        let Listing { mut tree, unread, mut homes } = listing;
        homes.insert(String::new());
        tree.installed = Installed::count(homes, project);
        let by_content = unread.len() <= MOST_HASHED;
        let mut links = Vec::new();
        for Unread { path, committed } in unread {
            let file = project.root().join(&path);
            let version = version(&file, by_content)?;
            if version == committed {
                continue;
            }
            if Kind::of_manifest(&path).is_some()
                && file.is_file()
                && manifest::declares(&path, &read_or_empty(&file))
            {
                tree.declaring.insert(path.clone());
            }
            links.extend(version.starts_with(LINK).then(|| path.clone()));
            tree.committed.insert(path.clone(), committed);
            tree.files.insert(path, version);
        }
        tree.commit = commit;
        links::follow(&mut tree, links, project)?;
        Ok(tree)
    }

    /// The paths that differ from `earlier`, committed or not.
    pub(crate) fn changes_since(&self, earlier: &Self, project: &Project) -> Result<Changes> {
        let committed = match self.has_commit_of(earlier) {
            true => BTreeMap::new(),
            false => git::diff(project, earlier.commit.as_deref(), self.commit.as_deref())?,
        };
        let change = |path: &String| {
            let [then, now] = committed.get(path).map_or([None; 2], |versions| versions.each_ref().map(Some));
            let then = earlier.files.get(path).or(then);
            (then != self.files.get(path).or(now))
                .then(|| (path.clone(), then.or(self.committed.get(path)).cloned().unwrap_or_default()))
        };
        let paths = earlier.files.keys().chain(self.files.keys()).chain(committed.keys());
        let mut changes: Changes = paths.filter_map(change).collect();
        for (link, target) in &self.aliases {
            let near = changes
                .range(target.clone()..)
                .map_while(|(path, then)| Some((path.strip_prefix(target)?, then)));
            let below = near.filter(|(rest, _)| rest.is_empty() || rest.starts_with('/'));
            let aliases: Vec<_> = below.map(|(rest, then)| (format!("{link}{rest}"), then.clone())).collect();
            changes.extend(aliases);
        }
        Ok(changes)
    }

    /// This tree without the edits to files that are in its commit.
    pub(crate) fn unedited(&self) -> Self {
        let mut tree = self.clone();
        tree.files.retain(|path, _| self.committed.get(path).is_none_or(|version| version == ABSENT));
        tree
    }

    /// Whether the manifest at `path` declares a suite, unless it is as in the commit.
    pub(crate) fn declared(&self, path: &str) -> Option<bool> {
        self.files.contains_key(path).then(|| self.declaring.contains(path))
    }

    pub(crate) fn has_commit_of(&self, other: &Self) -> bool {
        self.commit == other.commit
    }

    pub(crate) fn has_created(&self, path: &str, earlier: &Self) -> bool {
        self.committed.get(path).is_some_and(|version| version == ABSENT) && !earlier.files.contains_key(path)
    }

    pub(crate) fn ignores(&self, path: &str) -> bool {
        self.ignored.contains(path)
    }

    /// Makes `path` as it is in `later`, which has the same commit.
    pub(crate) fn take_over(&mut self, path: &str, later: &Self) {
        self.declaring.remove(path);
        self.declaring.extend(later.declaring.get(path).cloned());
        match later.files.get(path) {
            Some(version) => self.files.insert(path.into(), version.clone()),
            None => self.files.remove(path),
        };
    }
}

/// A tree in the making.
#[derive(Default)]
struct Listing {
    tree: Tree,
    unread: Vec<Unread>,
    /// The folders that have packages or a virtualenv.
    homes: BTreeSet<String>,
}

/// A file that may differ from its committed version.
struct Unread {
    path: String,
    committed: String,
}

impl Listing {
    fn add(&mut self, path: String, committed: String) -> Result<()> {
        ensure!(self.unread.len() < MOST_FILES, "too many files");
        self.unread.push(Unread { path, committed });
        Ok(())
    }
}

/// Whether it is what tools keep in a project, ignored or not. Other output, such as `target`, may be source.
fn is_bystander(path: &str) -> bool {
    let is_session_file = |name| path.match_indices(name).any(|(at, _)| at == 0 || path[..at].ends_with('/'));
    path.rsplit('/').skip(1).any(hookset::paths::is_never_source)
        || hookset::client::SESSION_FILES.into_iter().any(is_session_file)
}

fn version(file: &Path, by_content: bool) -> Result<String> {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    let about = match fs::symlink_metadata(file) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(ABSENT.into()),
        about => about?,
    };
    Ok(if about.is_symlink() {
        git::version(LINK, fs::read_link(file)?.as_os_str().as_encoded_bytes())
    } else if !about.is_file() {
        ABSENT.into()
    } else if by_content
        && about.len() <= LARGEST_HASHED
        && let Ok(contents) = fs::read(file)
    {
        git::version(mode(&about), &contents)
    } else {
        format!("{} {} {}", mode(&about), about.len(), changed(&about))
    })
}

#[cfg(unix)]
fn mode(about: &Metadata) -> &'static str {
    if std::os::unix::fs::MetadataExt::mode(about) & 0o100 == 0 { "100644" } else { "100755" }
}

#[cfg(not(unix))]
fn mode(_: &Metadata) -> &'static str {
    "100644"
}

/// When the file last changed. A program can set its modification time back, but not its status time.
fn changed(about: &Metadata) -> String {
    let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    #[cfg(unix)]
    let status = {
        use std::os::unix::fs::MetadataExt;
        (about.ctime(), about.ctime_nsec())
    };
    #[cfg(not(unix))]
    let status = (0, 0);
    format!("{} {}.{}", modified.unwrap_or_default().as_nanos(), status.0, status.1)
}
