//! Whether changes live on elsewhere, under other commits: after a squash, a rebase or `git stash apply`.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, iter};

use hookset::Result;

use super::repository::{Edit, LARGEST, Repository, is_absent};

/// The most paths that git is given by name, and the most versions that are read.
const MOST_PATHS: usize = 200;
const MOST_READ: usize = 2_000;

/// Whether each of `edits` is in some commit that `later` selects or, with `or_on_disk`, in the work tree.
pub(super) fn are_applied(
    repository: &Repository,
    edits: &[Edit],
    later: &[&str],
    or_on_disk: bool,
) -> Result<bool> {
    // To delete a file again takes no work.
    let mut left: Vec<_> = edits.iter().filter(|edit| !or_on_disk || !is_absent(&edit.new)).collect();
    if left.is_empty() {
        return Ok(!edits.is_empty() && edits.iter().all(|edit| !repository.top.join(&edit.path).exists()));
    }
    let paths: Vec<_> = left.iter().map(|edit| &*edit.path).filter(|_| left.len() <= MOST_PATHS).collect();
    let commits = repository.log(&[&["--max-count=500", "--full-history"], later].concat(), &paths)?;
    let mut others: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for other in commits.iter().flat_map(|commit| &commit.edits) {
        others.entry(&other.path).or_default().push(other);
    }
    let others = |edit: &Edit| others.get(&*edit.path).into_iter().flatten();
    left.retain(|edit| {
        !others(edit).any(|other| (&other.new, &other.new_mode) == (&edit.new, &edit.new_mode))
    });
    if left.is_empty() || !or_on_disk && left.iter().any(|edit| others(edit).next().is_none()) {
        return Ok(left.is_empty());
    }

    let ids =
        left.iter().flat_map(|edit| others(edit).map(|other| &other.new).chain([&edit.old[0], &edit.new]));
    let ids: BTreeSet<_> = ids.map(String::as_str).filter(|id| !is_absent(id)).take(MOST_READ).collect();
    let ids = Vec::from_iter(ids);
    let blobs: BTreeMap<_, _> = iter::zip(ids.iter().copied(), repository.contents(&ids)?).collect();
    let blob = |id: &str| blobs.get(id)?.as_deref();
    Ok(left.iter().all(|edit| {
        let old = if is_absent(&edit.old[0]) { Some(&[][..]) } else { blob(&edit.old[0]) };
        let Some((old, new)) = old.zip(blob(&edit.new)) else { return false };
        let on_disk = || {
            let file = repository.top.join(&edit.path);
            let found = file.symlink_metadata().ok().filter(|it| it.len() <= LARGEST)?;
            match found.is_symlink() {
                true => Some(fs::read_link(file).ok()?.into_os_string().into_encoded_bytes()),
                false => found.is_file().then(|| fs::read(file).ok())?,
            }
        };
        others(edit).filter_map(|other| blob(&other.new)).any(|other| holds(other, old, new))
            || or_on_disk && on_disk().is_some_and(|other| holds(&other, old, new))
    }))
}

/// Whether `other` has all the lines that the change from `old` to `new` adds, and none that it removes.
fn holds(other: &[u8], old: &[u8], new: &[u8]) -> bool {
    if other == new || [other, old, new].iter().any(|text| text.contains(&0)) {
        // With the same contents before and after, only the mode has changed.
        return other == new && (old != new || new.is_empty());
    }
    let mut counts: BTreeMap<&[u8], [usize; 3]> = BTreeMap::new();
    for (at, text) in [old, new, other].into_iter().enumerate() {
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            counts.entry(line.trim_ascii_end()).or_default()[at] += 1;
        }
    }
    let mut changed = counts.values().filter(|[old, new, _]| old != new).peekable();
    changed.peek().is_some()
        && changed.all(|[old, new, other]| if new > old { other >= new } else { other < old })
}
