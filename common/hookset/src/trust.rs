//! The projects whose own commands, scripts and options a user-wide hook may use.
//!
//! An entry in a project's own hooks file trusts that project, which could run anything already. An entry for all
//! projects says so with [`--user-wide`](crate::client::USER_WIDE_FLAG), and trusts only those on this list.
//!
//! A hook may have both entries. The user-wide one then does nothing if the project is on the list, and in
//! Claude Code also if the hook [protects](crate::Hook::protects) nothing. Otherwise both run, so that no clone
//! can switch a guard off. In the other clients both copies of a guard always judge, and give the same reply once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, anyhow};

use crate::{atomic, text};

/// The list, from the home folder: a JSON array of folders.
pub const FILE: &str = ".config/hookset/trusted.json";

/// Where the list is. No variable but the home folder's moves it, since a project can set others.
pub fn file() -> Option<PathBuf> {
    Some(env::home_dir()?.join(FILE).components().collect())
}

/// The roots of the trusted projects.
pub fn list() -> Result<BTreeSet<PathBuf>> {
    let Some(file) = file() else { return Ok(BTreeSet::new()) };
    let Some(json) = text::read(&file)?.filter(|json| !json.trim().is_empty()) else {
        return Ok(BTreeSet::new());
    };
    serde_json::from_str(&json).map_err(|error| anyhow!(text::json_error(&file, &error)))
}

/// Puts the project at `root` on the list or takes it off, and says whether that changed the list. Its subfolders
/// and linked worktrees go with it, but no other repository below it.
pub fn set(root: &Path, is_trusted: bool) -> Result<bool> {
    let (file, root) = (file().context("there is no home folder")?, hookset_effects::resolve(root));
    let mut roots = list()?;
    let changed = if is_trusted { roots.insert(root) } else { roots.remove(&root) };
    if changed {
        let json = serde_json::to_string_pretty(&roots)? + "\n";
        let written = match roots.is_empty() {
            true => fs::remove_file(&file),
            false => atomic::write_atomically(&file, json.as_bytes()),
        };
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(changed)
}
