//! The files of a project that git does not track.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use hookset::{Context, Result};

use super::{ABSENT, Listing, MOST_FILES, is_bystander};

const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".jj", ".svn"];

/// Files by which a folder says that it is a cache or a virtualenv.
const GENERATED: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

/// Lists what is in `folder`, whose path in the tree is `prefix`.
pub(super) fn list(folder: &Path, prefix: &str, listing: &mut Listing) -> Result<()> {
    let entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    if !prefix.is_empty() && is_generated(&entries) {
        return Ok(());
    }
    for entry in entries {
        let name = entry.file_name().into_string().ok().context("a name that is not UTF-8")?;
        let is_folder = entry.file_type()?.is_dir();
        let path = format!("{prefix}{name}{}", if is_folder { "/" } else { "" });
        if VERSION_CONTROL.contains(&name.as_str()) || is_bystander(&path) {
            continue;
        }
        if is_folder { list(&entry.path(), &path, listing)? } else { listing.add(path, ABSENT.into())? }
    }
    Ok(())
}

/// Whether anything in `root` is as new as `time`. `None` if there is too much to look at.
pub(crate) fn has_changed(root: &Path, time: SystemTime) -> Option<bool> {
    // A file that is gone has left its time on its folder.
    let is_new =
        |about: io::Result<Metadata>| about.and_then(|about| about.modified()).is_ok_and(|at| at >= time);
    let (mut left, mut seen) = (vec![String::new()], 0);
    while let Some(prefix) = left.pop() {
        let entries: Vec<_> =
            fs::read_dir(root.join(&prefix)).into_iter().flatten().flatten().take(MOST_FILES + 1).collect();
        if !prefix.is_empty() && is_generated(&entries) {
            continue;
        }
        seen += entries.len();
        if seen > MOST_FILES {
            return None;
        }
        if is_new(fs::metadata(root.join(&prefix))) {
            return Some(true);
        }
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let path = format!("{prefix}{name}{}", if is_folder { "/" } else { "" });
            match is_folder {
                _ if VERSION_CONTROL.contains(&name.as_str()) || is_bystander(&path) => {}
                true => left.push(path),
                false if is_new(entry.metadata()) => return Some(true),
                false => {}
            }
        }
    }
    Some(false)
}

fn is_generated(entries: &[DirEntry]) -> bool {
    entries.iter().any(|entry| GENERATED.iter().any(|name| entry.file_name() == *name))
}
