//! Which files a call wrote.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hookset::effects::{Change, Effects, Location, Write, WriteKind};
use hookset::{Result, bail};

/// How long before its command began a file may seem to have changed, for a busy machine or a coarse clock.
const SLACK: Duration = Duration::from_secs(60);

pub(crate) fn files(effects: &Effects, duration_ms: Option<u64>) -> Result<Vec<PathBuf>> {
    if let Some(limit) = effects.limit() {
        bail!("nothing was formatted, as this command passes the limit of {limit}");
    }
    // A command's effects include branches that it did not take, and a file that is only moved keeps its time.
    let window = SLACK + Duration::from_millis(duration_ms.unwrap_or(0));
    let is_recent = |file: &Path| {
        let age =
            file.metadata().and_then(|file| file.modified()).map(|time| time.elapsed().unwrap_or_default());
        effects.runs.is_empty() || age.is_ok_and(|age| age <= window)
    };
    let mut files = named(effects);
    files.retain(|file| is_recent(file));
    Ok(files)
}

/// The files that a call may write.
pub(crate) fn named(effects: &Effects) -> Vec<PathBuf> {
    let writes = effects.writes.iter().filter(|write| is_authored(effects, write));
    let mut files: Vec<_> = writes.map(Change::Write).flat_map(Change::files).collect();
    files.sort_unstable();
    files.dedup();
    files
}

/// What git restores must stay as it was committed, or a change could never be taken back.
fn is_authored(effects: &Effects, write: &Write) -> bool {
    let by_git = |by| effects.run(by).is_some_and(|run| run.program == "git");
    write.target.location == Location::Exact
        && write.kind != WriteKind::Create
        && !by_git(write.by)
        && !effects.sources(write).any(|read| read.revision.is_some())
}
