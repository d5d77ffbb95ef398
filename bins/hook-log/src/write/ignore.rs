//! Keeping the log's files out of `git status`, and no others.

use std::path::Path;
use std::{fs, io};

use hookset::{Checkout, text};

use crate::files::Log;

const HEADING: &str = "# hook-log\n";

/// A folder that holds nothing but the log gets a `.gitignore`, which also serves a repository that is
/// made later. Any other is the user's, so the patterns go to the repository's own `info/exclude`.
pub(super) fn hide_from_git(log: &Log) -> io::Result<()> {
    let name = log.path.file_name().unwrap_or_default().to_string_lossy();
    let own = log.folder().join(".gitignore");
    if holds(&own, &patterns(Path::new(""), &name)) {
        return Ok(());
    }
    let is_log = |entry: fs::DirEntry| entry.path() == log.path || entry.path() == log.lock_path();
    if log.folder() != log.root && fs::read_dir(log.folder())?.flatten().all(is_log) {
        return fs::write(own, format!("{HEADING}/.gitignore\n{}", patterns(Path::new(""), &name)));
    }
    let Some(checkout) = Checkout::around(log.folder()) else { return Ok(()) };
    let patterns = patterns(log.folder().strip_prefix(&checkout.top).unwrap_or(log.folder()), &name);
    checkout.exclude(&format!("{HEADING}{patterns}"))
}

fn holds(file: &Path, patterns: &str) -> bool {
    matches!(text::read(file), Ok(Some(text)) if text.contains(patterns))
}

fn patterns(folder: &Path, name: &str) -> String {
    let folder: String = folder.iter().map(|part| format!("/{}", literal(&part.to_string_lossy()))).collect();
    let name = literal(name);
    format!("{folder}/{name}\n{folder}/{name}.[0-9]*\n{folder}/.{name}.lock\n")
}

/// A pattern cannot hold a line break, so it takes any character there.
fn literal(name: &str) -> String {
    let escape = |c: char| match c {
        '\n' | '\r' => "?".into(),
        '*' | '?' | '[' | '\\' | ' ' => format!("\\{c}"),
        c => c.to_string(),
    };
    name.chars().map(escape).collect()
}
