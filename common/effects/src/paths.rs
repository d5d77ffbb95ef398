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

/// `path` made absolute, with `..` and symlinks resolved, also where its end does not exist yet.
pub fn real(path: &Path) -> PathBuf {
    const MOST_LINKS: u8 = 40;
    fn resolve(path: &Path, links_left: &mut u8) -> PathBuf {
        let mut starts = path.ancestors().take_while(|_| path.as_os_str().len() < LONGEST);
        let real = starts.find_map(|start| Some((dunce::canonicalize(start).ok()?, start)));
        let Some((mut resolved, existing)) = real else { return path.into() };
        for component in path.components().skip(existing.components().count()) {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(component);
            // A write through a dangling link creates its target.
            if let (1.., Ok(target)) = (*links_left, resolved.read_link()) {
                *links_left -= 1;
                resolved.pop();
                resolved = resolve(&resolved.join(target), links_left);
            }
        }
        resolved
    }
    resolve(&std::path::absolute(path).unwrap_or_else(|_| path.into()), &mut { MOST_LINKS })
}

/// What `path` stands for, if its first part is `~` and there is a home folder.
pub fn expand_home(path: impl AsRef<Path>, home: Option<PathBuf>) -> Option<PathBuf> {
    let rest = path.as_ref().strip_prefix("~").ok()?;
    Some(home?.components().chain(rest.components()).collect())
}

/// `path` with `/` between its parts, on every system.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
