//! Whether a file or folder is as it was, told without reading it.

use std::fs::Metadata;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) fn now() -> Duration {
    since_epoch(SystemTime::now())
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// The time of the last change in nanoseconds, never 0.
pub(crate) fn changed_at(file: &Metadata) -> u64 {
    // Unlike the time of modification, `tar` and `rsync` cannot set this one back.
    #[cfg(unix)]
    let time = {
        use std::os::unix::fs::MetadataExt;
        Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32)
    };
    #[cfg(not(unix))]
    let time = file.modified().map(since_epoch).unwrap_or_default();
    (time.as_nanos() as u64).max(1)
}

/// Whether another change would give another time. Within one tick of the file system's clock it would not.
pub(crate) fn is_settled(time: u64) -> bool {
    let coarse = time.is_multiple_of(1_000_000_000);
    now().abs_diff(Duration::from_nanos(time)) > Duration::from_millis(if coarse { 2000 } else { 20 })
}

/// Numbers that differ once a path leads to other contents.
pub(crate) fn identity(file: &Metadata) -> [u64; 3] {
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(file);
    #[cfg(not(unix))]
    let number = file.created().map_or(0, |time| since_epoch(time).as_nanos() as u64);
    [changed_at(file), file.len(), number]
}
