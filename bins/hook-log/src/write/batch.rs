//! Finding the calls of a batch that never ran.
//!
//! The client fires no event of their own for them, and does not mark them in the batch. They are the
//! ones that have no line yet.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use hookset::{Context, Result};
use memchr::memmem;

use crate::files::Log;
use crate::record::Record;

/// Those of `calls` whose outcome the log lacks.
pub(super) fn unlogged<T>(log: &Log, calls: Vec<T>, id: impl Fn(&T) -> &str) -> Result<Vec<T>> {
    if calls.iter().all(|call| id(call).is_empty()) {
        return Ok(calls);
    }
    let mut sought: Vec<_> = calls.into_iter().map(|call| (Record::mark(id(&call)), call)).collect();
    let mut search = || {
        let _paused = log.pause_writers()?;
        if log.path.is_file() {
            strike_found(&log.path, &mut sought)?;
        }
        if !sought.is_empty() {
            for number in log.numbers().into_iter().filter(|number| *number > 0) {
                strike_found(&log.numbered(number), &mut sought)?;
            }
        }
        io::Result::Ok(())
    };
    search().with_context(|| format!("cannot read {}", log.path.display()))?;
    Ok(sought.into_iter().map(|(_, call)| call).collect())
}

/// Reads from the end and in growing steps, since a batch's lines are nearly always the last ones.
fn strike_found<T>(path: &Path, sought: &mut Vec<(String, T)>) -> io::Result<()> {
    let mut file = hookset::text::open(path)?;
    let length = file.metadata()?.len();
    let overlap = sought.iter().map(|(mark, _)| mark.len()).max().unwrap_or(0) as u64;
    let (mut end, mut step, mut chunk) = (length, 4 << 10, Vec::new());
    while end > 0 && !sought.is_empty() {
        let start = end.saturating_sub(step);
        chunk.resize((length.min(end + overlap) - start) as usize, 0);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut chunk)?;
        sought.retain(|(mark, _)| memmem::find(&chunk, mark.as_bytes()).is_none());
        (end, step) = (start, (step * 4).min(256 << 10));
    }
    Ok(())
}
