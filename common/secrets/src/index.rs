//! Where a project's secret files and settings are, remembered between calls. It holds paths, never values.
//!
//! A folder's time of change tells whether to list it again. Each call checks the folders in which a new
//! file is likely. The rest are checked when a text holds something that could be a new secret, and every
//! half minute.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use hookset::{Project, State, fingerprint, text};
use serde::{Deserialize, Serialize};

use crate::coverage::Gap;
use crate::files::SecretFiles;
use crate::settings::Syntax;
use crate::stamp::{self, now};
use crate::table::{is_template_name, kind_of_name};
use crate::words::Words;

/// Every call checks this many folders from the top, and as many further ones that hold a file of ours.
const WATCHED: usize = 24;
const RECHECK_AFTER: Duration = Duration::from_secs(30);
/// Other people's code and version control, besides the folders that tools have to themselves.
const SKIPPED: Words = Words(" .git .hg .svn .jj vendor site-packages .yarn .cargo .rustup .direnv .devenv ");
/// Where a link leads out of the user's own files.
const SYSTEM: Words = Words(" /proc /sys /dev /nix /gnu /usr/lib /usr/share /usr/include /System ");

/// What a folder holds: subfolders, the files that may give values, where its links lead, and what is unknown.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Listing(Vec<String>, Vec<String>, Vec<String>, Option<Gap>);

impl Listing {
    fn fingerprint(&self) -> u64 {
        fingerprint(&serde_json::to_vec(self).unwrap_or_default())
    }
}

/// A folder's time of change (0 to list it again), and what it held then.
#[derive(Default, Serialize, Deserialize)]
struct Folder(u64, Listing);

/// What every call reads.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Summary {
    files: Vec<String>,
    gaps: Vec<(String, Gap)>,
    /// Each with its time of change and the fingerprint of its listing.
    watched: Vec<(String, u64, u64)>,
    /// Whether there are folders beyond `watched`.
    partial: bool,
    /// When all folders were last checked, in seconds.
    checked: u64,
}

/// The times of all but the top folders, for the summary whose files have this fingerprint. While they hold,
/// the tree need not be loaded.
#[derive(Default, Serialize, Deserialize)]
struct Times(u64, Vec<(String, u64)>);

impl Summary {
    fn fingerprint(&self) -> u64 {
        fingerprint(self.files.join("\0").as_bytes())
    }
}

/// How much to look at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    Top,
    All,
}

/// The files that may give values, and the folders that were not searched in full.
pub(crate) struct Indexed {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) gaps: Vec<(PathBuf, Gap)>,
}

pub(crate) struct Index<'a> {
    /// Where the search starts, the most important first.
    starts: &'a [PathBuf],
    /// The outermost folder around the first start. Paths in it are kept as relative ones.
    base: &'a Path,
    files: &'a SecretFiles,
    summary: State<Summary>,
    times: State<Times>,
    tree: State<Vec<(String, Folder)>>,
    read_only: bool,
}

impl<'a> Index<'a> {
    pub(crate) fn new(starts: &'a [PathBuf], files: &'a SecretFiles, read_only: bool) -> Self {
        let names: Vec<_> = starts.iter().map(|start| start.to_string_lossy()).collect();
        let keys: Vec<&str> = names.iter().map(|name| &**name).chain(files.state_keys()).collect();
        Self {
            starts,
            base: starts
                .iter()
                .fold(&starts[0], |inner, next| if inner.starts_with(next) { next } else { inner }),
            files,
            read_only,
            summary: State::new("source-files", &keys),
            times: State::new("source-times", &keys),
            tree: State::new("source-folders", &keys),
        }
    }

    /// `patience` bounds the search; the next one goes on from there.
    pub(crate) fn look(&self, depth: Depth, patience: Duration) -> Indexed {
        let mut summary = self.summary.load();
        let due = depth == Depth::All || now().as_secs().abs_diff(summary.checked) > RECHECK_AFTER.as_secs();
        let unfinished = summary.gaps.iter().any(|(_, gap)| *gap == Gap::CutShort);
        let due = due && summary.partial && !patience.is_zero();
        if summary.watched.is_empty() || due && (unfinished || !self.confirm_all(&summary, patience)) {
            summary = self.search(patience, Depth::All, &summary);
        } else if unfinished && !patience.is_zero() || !self.confirm(&mut summary) {
            summary = self.search(patience, Depth::Top, &summary);
        }
        Indexed {
            files: summary.files.iter().map(|path| self.base.join(path)).collect(),
            gaps: summary.gaps.iter().map(|(path, gap)| (self.base.join(path), *gap)).collect(),
        }
    }

    /// Whether no folder below the top ones has changed.
    fn confirm_all(&self, summary: &Summary, patience: Duration) -> bool {
        let (Times(files, times), started) = (self.times.load(), Instant::now());
        let is_same = |(path, time): &(String, u64)| changed_at(&self.base.join(path)) == *time;
        let same = files == summary.fingerprint()
            && times.chunks(256).all(|times| started.elapsed() < patience && times.iter().all(is_same));
        if same && !self.read_only {
            _ = self.summary.update(|saved| saved.checked = now().as_secs());
        }
        same
    }

    /// Whether the watched folders hold what they did. Saving any file changes a folder's time, and that
    /// alone is no reason to load the whole tree.
    fn confirm(&self, summary: &mut Summary) -> bool {
        let mut touched = false;
        for (path, time, listing) in &mut summary.watched {
            let absolute = self.base.join(&*path);
            let changed = changed_at(&absolute);
            if changed != *time {
                let folder = self.list(&absolute, changed);
                if folder.1.fingerprint() != *listing {
                    return false;
                }
                (*time, touched) = (folder.0, true);
            }
        }
        if touched && !self.read_only {
            // Another call may have found more meanwhile.
            _ = self.summary.update(|saved| {
                for folder in &mut saved.watched {
                    let same = summary.watched.iter().find(|own| (&own.0, own.2) == (&folder.0, folder.2));
                    folder.1 = same.map_or(folder.1, |own| own.1);
                }
            });
        }
        true
    }

    fn search(&self, patience: Duration, depth: Depth, last: &Summary) -> Summary {
        let mut known: HashMap<_, _> = self.tree.load().into_iter().collect();
        let started = Instant::now();
        let mut tree = Vec::with_capacity(known.len());
        let checked = if depth == Depth::All { now().as_secs() } else { last.checked };
        let mut summary = Summary { checked, ..Summary::default() };
        let mut times = Vec::with_capacity(known.len());
        let (mut unsaved, mut cut_short) = (false, false);
        let home = env::home_dir().map(|home| Project::resolve(&home));
        let home_key = home.as_deref().map(|home| self.key(home));
        // Each with whether to go into its subfolders. Paths are real ones, so a loop comes back to a seen one.
        let mut queue: VecDeque<_> =
            self.starts.iter().map(|start| (self.key(start), start.parent().is_some())).collect();
        let mut seen = HashSet::with_capacity(known.len());
        while let Some((path, deep)) = queue.pop_front() {
            if !seen.insert(fingerprint(path.as_bytes())) {
                continue;
            }
            let top = tree.len() < WATCHED;
            let mut folder = known.remove(&path).unwrap_or_default();
            let wanted = depth == Depth::All || folder.0 == 0;
            if top
                || wanted && started.elapsed() < patience
                || !folder.1.1.is_empty() && last.watched.iter().any(|watched| watched.0 == path)
            {
                let absolute = self.base.join(&path);
                let time = changed_at(&absolute);
                if time != folder.0 {
                    let listed = self.list(&absolute, time);
                    // A top folder changes with every saved file, and its time is in the summary anyway.
                    unsaved |= !top || listed.1 != folder.1 || folder.0 == 0;
                    folder = listed;
                }
            } else {
                cut_short |= wanted;
            }
            let Listing(folders, files, links, gap) = &folder.1;
            let below =
                |name: &String| if path.is_empty() { name.clone() } else { [&*path, "/", name].concat() };
            summary.files.extend(files.iter().map(below));
            summary.gaps.extend(gap.map(|gap| (path.clone(), gap)));
            // All of a user's folders are no project, and macOS asks before it lets a program into some.
            if deep && home_key.as_ref() != Some(&path) {
                queue.extend(folders.iter().map(|name| (below(name), true)));
                for link in links.iter().map(|link| self.base.join(&path).join(link)) {
                    let target = Project::resolve(&link);
                    // It may lead through another link, which can change too.
                    times.push((self.key(&link), changed_at(&link)));
                    if target.is_file() {
                        summary.files.push(self.key(&target));
                    } else if !SYSTEM.iter().any(|folder| target.starts_with(folder)) {
                        let wide =
                            target.parent().is_none() || home.iter().any(|home| home.starts_with(&target));
                        queue.push_back((self.key(&target), !wide));
                    }
                }
            } else {
                summary.gaps.push((path.clone(), Gap::TopOnly));
            }
            if top || !files.is_empty() && summary.watched.len() < 2 * WATCHED {
                summary.watched.push((path.clone(), folder.0, folder.1.fingerprint()));
            } else {
                summary.partial = true;
            }
            times.extend((!top).then(|| (path.clone(), folder.0)));
            tree.push((path, folder));
        }
        summary.gaps.extend(cut_short.then(|| (String::new(), Gap::CutShort)));
        // Without a state folder every call searches anew, which is slower and as right.
        if !self.read_only {
            if unsaved {
                _ = self.tree.update(|saved| *saved = tree);
            }
            if summary.partial {
                _ = self.times.update(|saved| *saved = Times(summary.fingerprint(), times));
            }
            _ = self.summary.update(|saved| *saved = summary.clone());
        }
        summary
    }

    fn key(&self, path: &Path) -> String {
        text::portable(path.strip_prefix(self.base).unwrap_or(path))
    }

    fn list(&self, path: &Path, time: u64) -> Folder {
        let time = if stamp::is_settled(time) { time } else { 0 };
        let (mut folders, mut files, mut links, mut gap) = (Vec::new(), Vec::new(), Vec::new(), None);
        let by_path =
            self.files.globs().next().is_some() || is_hidden(path.strip_prefix(self.base).unwrap_or(path));
        let parent = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let entries = fs::read_dir(path).inspect_err(|error| {
            gap = (error.kind() == io::ErrorKind::PermissionDenied).then_some(Gap::Closed);
        });
        for entry in entries.into_iter().flatten().flatten() {
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            let lower = name.to_string_lossy().to_ascii_lowercase();
            let (list, item) = if lower == "pyvenv.cfg" && !self.starts.iter().any(|start| start == path) {
                return Folder(time, Listing::default());
            } else if SKIPPED.has(&lower) || name.to_str().is_some_and(hookset::paths::is_tool_folder) {
                continue;
            } else if kind.is_dir() {
                (&mut folders, name)
            } else if kind.is_symlink() && entry.path().is_dir() {
                // Bazel links its caches into the checkout.
                let target = fs::read_link(entry.path()).ok().filter(|_| !lower.starts_with("bazel-"));
                let Some(target) = target else { continue };
                (&mut links, target.into())
            } else if kind_of_name(&lower).is_some()
                || is_template_name(&lower)
                || Syntax::of_name(&parent, &lower).is_some()
                || by_path && self.files.suggested(&entry.path()).is_some()
            {
                (&mut files, name)
            } else if kind.is_symlink()
                && let Ok(target) = fs::read_link(entry.path())
                && (self.files.may_give_values(&target) || !entry.path().exists())
            {
                (&mut links, target.into())
            } else {
                continue;
            };
            match item.into_string() {
                Ok(item) => list.push(item),
                Err(_) => gap = Some(Gap::OddName),
            }
        }
        [&mut folders, &mut files, &mut links].into_iter().for_each(|list| list.sort_unstable());
        Folder(time, Listing(folders, files, links, gap))
    }
}

fn is_hidden(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

fn changed_at(folder: &Path) -> u64 {
    fs::metadata(folder).map_or(1, |folder| stamp::changed_at(&folder))
}

#[cfg(test)]
mod tests {
    use hookset_testkit::Sandbox;

    use super::*;

    #[test]
    fn a_search_that_runs_out_of_time_says_so() {
        let sandbox = Sandbox::new();
        (0..50).for_each(|number| _ = sandbox.write(format!("p{number}/.env"), ""));
        let files = SecretFiles::new(&Project::at(sandbox.project()), &crate::Options::default());
        let starts = [sandbox.project().to_owned()];
        let look = |seconds| Index::new(&starts, &files, true).look(Depth::All, Duration::from_secs(seconds));
        assert_eq!(look(0).gaps, [(starts[0].clone(), Gap::CutShort)]);
        assert_eq!((look(600).files.len(), look(600).gaps.len()), (50, 0));
    }
}
