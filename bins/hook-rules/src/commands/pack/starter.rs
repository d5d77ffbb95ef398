//! The starter pack, which is part of the program.

use std::fs;
use std::path::Path;

use hookset::{Result, ensure};

macro_rules! files {
    ($($path:literal,)*) => { [$(($path, include_str!(concat!("../../../starter/", $path)))),*] };
}

/// Each file is named after the rule that it belongs to.
const FILES: [(&str, &str); 11] = files![
    "autopilot-redirect.yaml",
    "bash-safety-guard.yaml",
    "git-hooks.yaml",
    "loop-detector.yaml",
    "post-compact-reminders.yaml",
    "process-kill-guard.yaml",
    "protected-branches.yaml",
    "protected-files.yaml",
    "worktree-boundary.yaml",
    "scripts/loop-detector.sh",
    "scripts/process-kill-guard.sh",
];

/// Whether `name` is the pack or one of its rules.
pub(super) fn has(name: &str) -> bool {
    files_of(name).next().is_some()
}

pub(super) fn write(name: &str, folder: &Path) -> Result<()> {
    ensure!(has(name), "its .packinfo names no repository");
    for (path, contents) in files_of(name) {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, contents)?;
    }
    Ok(())
}

fn files_of(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES
        .into_iter()
        .filter(move |(path, _)| name == "starter" || Path::new(path).file_stem() == Some(name.as_ref()))
}
