//! What git knows about a tree. It has to look at every file; this looks only at those that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use hookset::git::{Git, blob_id};
use hookset::text::among;
use hookset::{Project, Result, bail, ensure};

use super::{ABSENT, Listing, installed, is_bystander};
use crate::kind::file_name;

const EMPTY_TREE: &str = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
const SUBMODULE: &str = "160000";

const OUTPUT_ENDINGS: &str = "DS_Store a bak cache class coverage d db db-shm db-wal dll dylib eslintcache exe \
                              jsonl lock log map o obj out pid pyc so sqlite sqlite3 swp tmp tsbuildinfo";

/// Turns a repository's paths into the project's. Those outside the project start with `..`.
pub(super) struct Paths {
    /// The project's folder in the checkout: empty, or ending in a slash.
    project: String,
    /// The repository's folder in the checkout, likewise.
    repository: String,
}

impl Paths {
    pub(super) fn of(project: &Project) -> Self {
        let inside = project.root().strip_prefix(project.top()).unwrap_or(Path::new(""));
        let project = inside.iter().map(|name| format!("{}/", name.to_string_lossy())).collect();
        Self { project, repository: String::new() }
    }

    pub(super) fn own(&self, path: &str) -> String {
        let path = format!("{}{path}", self.repository);
        match path.strip_prefix(&self.project) {
            Some(inside) => inside.into(),
            None => "../".repeat(self.project.matches('/').count()) + &path,
        }
    }
}

/// Whether git sees the project. It may lie ignored in someone's repository of dotfiles.
pub(super) fn tracks(project: &Project) -> Result<bool> {
    match project.checkout() {
        None => Ok(false),
        Some(checkout) if checkout.top == project.root() => Ok(true),
        Some(_) => Ok(git(project.root()).run(["rev-parse", "--verify", "--quiet", "HEAD:./"])?.succeeded()),
    }
}

/// Lists what is not committed in the repository at `folder` and those inside it, and returns its commit.
pub(super) fn list(folder: &Path, paths: &Paths, listing: &mut Listing) -> Result<Option<String>> {
    let status = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all \
                  --ignored=matching --ignore-submodules=none";
    let status = git(folder).text(status.split_whitespace())?;
    ensure!(!status.contains(char::REPLACEMENT_CHARACTER), "a name that is not UTF-8");
    let mut commit = None;
    let ignored = status.split('\0').filter_map(|line| line.strip_prefix("! "));
    listing.homes.extend(ignored.clone().filter_map(installed::home_of).map(|home| paths.own(home)));
    let of_tools: BTreeSet<&str> = ignored.filter_map(|path| path.strip_suffix("/.gitignore")).collect();
    for line in status.split_terminator('\0') {
        let fields = |count| line.splitn(count, ' ').collect::<Vec<_>>();
        let (path, committed, is_repository) = match line.as_bytes().first() {
            Some(b'#') => {
                commit = commit.or(line.strip_prefix("# branch.oid ").filter(|id| *id != "(initial)"));
                continue;
            }
            Some(b'?' | b'!') if is_bystander(&line[2..]) => continue,
            Some(b'!') if is_output(&line[2..], &of_tools) => continue,
            Some(b'?' | b'!') => (&line[2..], ABSENT.into(), line.ends_with('/')),
            Some(b'u') => (fields(11)[10], "in conflict".into(), fields(4)[2].starts_with('S')),
            _ => match fields(9)[..] {
                ["1", _, _, mode, _, now, id, _, path] => (path, known_version(mode, id), now == SUBMODULE),
                _ => bail!("git: unknown status"),
            },
        };
        if is_repository && folder.join(path).join(".git").exists() {
            let repository = format!("{}{}/", paths.repository, path.trim_end_matches('/'));
            let inner = Paths { project: paths.project.clone(), repository };
            let version =
                format!("{SUBMODULE} {}", list(&folder.join(path), &inner, listing)?.unwrap_or_default());
            if version != committed {
                listing.tree.files.insert(inner.own(""), version);
            }
        } else {
            listing.tree.ignored.extend(line.starts_with('!').then(|| paths.own(path)));
            listing.add(paths.own(path), committed)?;
        }
    }
    Ok(commit.map(String::from))
}

/// Whether an ignored path is something that programs write, unlike `.env` or `settings.local.py`.
/// `of_tools` are the folders that ignore themselves, as caches do.
fn is_output(path: &str, of_tools: &BTreeSet<&str>) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    name.is_empty() || of_tools.contains(folder) || is_output_file(name)
}

pub(super) fn is_output_file(path: &str) -> bool {
    file_name(path).split('.').skip(1).any(|ending| among(ending, OUTPUT_ENDINGS))
}

/// The names of the files below `folder`. No contents are compared, so none of the repository's filters runs.
pub(super) fn files(folder: &Path) -> Result<BTreeSet<String>> {
    ensure!(tracks(&Project::at(folder))?, "git does not see the folder");
    let listed =
        git(folder).text("ls-files -z -t --cached --deleted --others --exclude-standard".split(' '))?;
    let tagged = |tags: &'static str| {
        let entries = listed.split('\0').filter_map(|entry| entry.split_once(' '));
        entries.filter(move |(tag, _)| tags.contains(tag)).map(|(_, path)| path)
    };
    let deleted: BTreeSet<_> = tagged("R").collect();
    Ok(tagged("HM?")
        .filter(|path| !deleted.contains(path) && !is_bystander(path))
        .map(String::from)
        .collect())
}

/// Each file of `commit` as its mode and id, a tab, its path and a NUL.
pub(super) fn commit_listing(project: &Project, commit: &str) -> Result<String> {
    git(project.top()).text(["ls-tree", "-r", "-z", commit])
}

/// The text of a file's `version`, if git has it.
pub(crate) fn text_of(project: &Project, version: &str) -> Option<String> {
    let (_, id) = version.split_once(' ')?;
    git(project.top()).text(["cat-file", "blob", id]).ok()
}

/// The paths that differ between two commits, each with its two versions.
pub(super) fn diff(
    project: &Project,
    from: Option<&str>,
    to: Option<&str>,
) -> Result<BTreeMap<String, [String; 2]>> {
    let commits = [from, to].map(|commit| commit.unwrap_or(EMPTY_TREE));
    let arguments = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];
    let (diff, paths) = (git(project.top()).text(arguments.into_iter().chain(commits))?, Paths::of(project));
    let mut words = diff.split('\0');
    let mut changes = BTreeMap::new();
    while let Some((change, path)) = words.next().zip(words.next()) {
        let [old_mode, mode, old_id, id, _] =
            change.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..]
        else {
            bail!("git: unknown change");
        };
        let slash = if [old_mode, mode].contains(&SUBMODULE) { "/" } else { "" };
        changes.insert(paths.own(path) + slash, [known_version(old_mode, old_id), known_version(mode, id)]);
    }
    Ok(changes)
}

/// The mode and the id that git would give these contents. Where it would not, as with converted
/// line ends, a commit looks like a change, which costs a run.
pub(super) fn version(mode: &str, contents: &[u8]) -> String {
    format!("{mode} {}", blob_id(contents))
}

fn known_version(mode: &str, id: &str) -> String {
    if mode == "000000" { ABSENT.into() } else { format!("{mode} {id}") }
}

fn git(folder: &Path) -> Git {
    // Below the 30 seconds that the client allows a hook on a prompt.
    Git::at(folder).timeout(Duration::from_secs(15))
}
