//! Notification Center on macOS, through `osascript`.

use std::path::Path;
use std::process::Command;

use hookset::{Context, Result, ensure, process, text};

use crate::desktop::PATIENCE;
use crate::notice::Notice;

/// The text comes as arguments, so none of it is ever read as AppleScript.
const SCRIPT: [&str; 3] =
    ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

pub(crate) fn show(program: &Path, Notice { title, body }: &Notice) -> Result<()> {
    let mut command = Command::new(program);
    command.args(SCRIPT.iter().flat_map(|line| ["-e", line])).args(["--", title, body]);
    let finished = process::run(command, b"", PATIENCE).context("cannot start osascript")?;
    ensure!(finished.status.is_some(), "osascript does not answer");
    ensure!(finished.succeeded(), "osascript failed: {}", text::one_line(&text::decode(&finished.stderr)));
    Ok(())
}
