//! Paths as text, and on the disk.

use std::path::{Component, Path, PathBuf};

/// No system opens a longer path, so the disk is not asked about one.
const LONGEST: usize = 32 << 10;

/// Whether `text` starts at a root or a drive.
pub(crate) fn is_rooted(text: &str) -> bool {
    text.starts_with('/') || has_drive(text) || Path::new(text).is_absolute()
}

pub(crate) fn has_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [drive, b':'] | [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// A rooted path as this system spells it. Git Bash writes `C:\x` as `/c/x`.
pub(crate) fn native(text: &str) -> PathBuf {
    match text.as_bytes() {
        [b'/', drive] | [b'/', drive, b'/', ..] if cfg!(windows) && drive.is_ascii_alphabetic() => {
            format!("{}:/{}", drive.to_ascii_uppercase() as char, &text[2..]).into()
        }
        _ if !cfg!(windows) && has_drive(text) => format!("/{}", text.replace('\\', "/")).into(),
        _ => text.into(),
    }
}

/// `path` without `.` and `..`. As for the kernel, `link/..` is the parent of what the link points at.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                if path.as_os_str().len() < LONGEST && tidy.is_symlink() {
                    tidy = real(&tidy);
                }
                tidy.pop();
            }
            part => tidy.push(part),
        }
    }
    tidy
}

/// `path` with the symlinks resolved in as much of it as exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().take_while(|_| path.as_os_str().len() < LONGEST).find_map(|start| {
        let mut real = dunce::canonicalize(start).ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    });
    resolved.unwrap_or_else(|| path.to_owned())
}

/// `path` as a shell on this system would spell it, with forward slashes.
pub(crate) fn spelling(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() }
}
