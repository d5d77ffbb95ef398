//! What the system tells about a path without opening it.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, SystemTime};

use hookset::fingerprint;

/// What a path can be. Sockets, pipes and devices count as nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A symlink. Its contents are its target.
    Link,
}

/// Times are in nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Meta {
    pub kind: Kind,
    pub mode: u16,
    pub size: u64,
    pub node: u64,
    pub links: u64,
    pub modified: i64,
    /// The last change of any kind. On Unix no program can set it.
    pub changed: i64,
}

pub(crate) const SECOND: i64 = 1_000_000_000;

/// How far the clock that dates files can lag behind the real one.
pub(crate) const TICK: i64 = if cfg!(windows) { 20_000_000 } else { 12_000_000 };

pub(crate) fn now() -> i64 {
    nanoseconds(SystemTime::now())
}

pub(crate) fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

fn hash(numbers: [u64; 5]) -> u64 {
    fingerprint(numbers.map(u64::to_le_bytes).as_flattened())
}

impl Meta {
    /// Differs after any change, if the file was [settled](Self::unsettled_for). It is never 0.
    pub(crate) fn stamp(&self) -> u64 {
        hash([self.node, self.size, self.modified as u64, self.changed as u64, self.mode.into()]) | 1
    }

    /// Stays the same when the file is renamed or linked.
    pub(crate) fn mark(&self) -> u64 {
        hash([self.node, self.size, self.modified as u64, 0, 0])
    }

    /// For how long after `now` a further change could still get the same time as the last.
    pub(crate) fn unsettled_for(&self, now: i64) -> Option<Duration> {
        // Some disks count in steps of one or two seconds, or of a hundredth.
        let step = [2 * SECOND, SECOND / 100].into_iter().find(|step| self.changed % (step / 2) == 0);
        let left = self.changed.saturating_add(step.unwrap_or(0) + TICK).saturating_sub(now);
        // A time far ahead is not one that the next change will get.
        (1..60 * SECOND).contains(&left).then(|| Duration::from_nanos(left as u64))
    }
}

fn absent_if_missing(meta: io::Result<Option<Meta>>) -> io::Result<Option<Meta>> {
    match meta {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        meta => meta,
    }
}

pub(crate) use system::{OpenFolder, set_mode, symlink};

#[cfg(unix)]
mod system {
    use std::os::fd::{AsFd, OwnedFd};
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::{fs, io};

    use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags};

    use super::{Kind, Meta, SECOND, absent_if_missing};

    /// Asking through an open folder spares the system the way to it, which is half the time of a look.
    pub(crate) struct OpenFolder(OwnedFd);

    impl OpenFolder {
        pub(crate) fn open(path: &Path) -> io::Result<Self> {
            let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            Ok(Self(rustix::fs::open(path, flags, Mode::empty())?))
        }

        pub(crate) fn meta(&self, name: &[u8]) -> io::Result<Option<Meta>> {
            absent_if_missing(stat(&self.0, name))
        }
    }

    impl Meta {
        pub(crate) fn of(path: &Path) -> io::Result<Option<Self>> {
            absent_if_missing(stat(CWD, crate::name::bytes(path)))
        }
    }

    #[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
    fn stat(folder: impl AsFd, name: &[u8]) -> io::Result<Option<Meta>> {
        let stat = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
        let (kind, mode) = match FileType::from_raw_mode(stat.st_mode) {
            FileType::RegularFile => (Kind::File, stat.st_mode),
            FileType::Directory => (Kind::Folder, stat.st_mode),
            FileType::Symlink => (Kind::Link, 0o777),
            _ => return Ok(None),
        };
        let time = |seconds: i64, rest: i64| seconds.wrapping_mul(SECOND).wrapping_add(rest);
        Ok(Some(Meta {
            kind,
            mode: (mode & 0o7777) as u16,
            size: if kind == Kind::Folder { 0 } else { stat.st_size as u64 },
            node: stat.st_ino as u64,
            links: stat.st_nlink as u64,
            modified: time(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: time(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        }))
    }

    pub(crate) fn set_mode(path: &Path, mode: u16) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode.into()))
    }

    pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }
}

#[cfg(windows)]
mod system {
    use std::path::{Path, PathBuf};
    use std::{fs, io};

    use super::{Kind, Meta, absent_if_missing, nanoseconds};
    use crate::name;

    pub(crate) struct OpenFolder(PathBuf);

    impl OpenFolder {
        pub(crate) fn open(path: &Path) -> io::Result<Self> {
            Ok(Self(path.into()))
        }

        pub(crate) fn meta(&self, name: &[u8]) -> io::Result<Option<Meta>> {
            Meta::of(&self.0.join(name::of(name)))
        }
    }

    impl Meta {
        pub(crate) fn of(path: &Path) -> io::Result<Option<Self>> {
            absent_if_missing(fs::symlink_metadata(path).and_then(|meta| {
                let (kind, mode, size) = match meta.file_type() {
                    kind if kind.is_symlink() => {
                        (Kind::Link, 0o777, fs::read_link(path)?.as_os_str().len() as u64)
                    }
                    kind if kind.is_dir() => (Kind::Folder, 0o755, 0),
                    _ => (Kind::File, if meta.permissions().readonly() { 0o444 } else { 0o644 }, meta.len()),
                };
                let modified = nanoseconds(meta.modified()?);
                let node = meta.created().map_or(0, nanoseconds) as u64;
                Ok(Some(Self { kind, mode, size, node, links: 1, modified, changed: modified }))
            }))
        }
    }

    pub(crate) fn set_mode(path: &Path, mode: u16) -> io::Result<()> {
        let mut permissions = fs::metadata(path)?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }

    pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
        match link.with_file_name("").join(target).is_dir() {
            true => std::os::windows::fs::symlink_dir(target, link),
            false => std::os::windows::fs::symlink_file(target, link),
        }
    }
}

/// Whether `folder` is a folder, and the way to it leads through no symlink.
pub(crate) fn is_real_folder(folder: &Path) -> bool {
    let is_folder = |part: &Path| matches!(Meta::of(part), Ok(Some(Meta { kind: Kind::Folder, .. })));
    folder.ancestors().filter(|part| part.parent().is_some()).all(is_folder)
}
