//! Files as people save them.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

/// The largest file that [`read`] takes.
pub const FILE_LIMIT: u64 = 64 << 20;

/// Bytes as text. A byte order mark is obeyed and dropped, and what is invalid becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file's text, or `None` if there is no such file.
///
/// # Errors
/// Names the file if it cannot be read, is larger than [`FILE_LIMIT`], or is no regular file (a
/// FIFO would hang the hook).
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(read_bytes(path)?.map(|bytes| decode(&bytes).into_owned()))
}

/// A file's text, where one that is missing or cannot be read is as good as an empty one.
pub fn read_or_empty(path: &Path) -> String {
    read(path).ok().flatten().unwrap_or_default()
}

/// As [`read`], with the bytes as they are.
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let bytes = regular(path).and_then(|file| match file.len() {
        length if length > FILE_LIMIT => Err(io::Error::other("larger than the limit of 64 MiB")),
        length => read_sized(path, length as usize),
    });
    match bytes {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        bytes => Ok(Some(bytes.with_context(|| path.display().to_string())?)),
    }
}

/// Opens a regular file for reading.
///
/// # Errors
/// As [`open_with`].
pub fn open(path: &Path) -> io::Result<fs::File> {
    regular(path).and_then(|_| fs::File::open(path))
}

/// Opens a regular file, or creates one if `options` say so.
///
/// # Errors
/// With [`InvalidInput`](io::ErrorKind::InvalidInput) for anything else, which is not even opened: a FIFO
/// would hang the hook, or wake the program that feeds it.
pub fn open_with(options: &fs::OpenOptions, path: &Path) -> io::Result<fs::File> {
    match regular(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => options.open(path),
    }
}

fn regular(path: &Path) -> io::Result<fs::Metadata> {
    let irregular = || io::Error::new(io::ErrorKind::InvalidInput, "not a regular file");
    Some(fs::metadata(path)?).filter(fs::Metadata::is_file).ok_or_else(irregular)
}

/// `fs::read` would ask for the length again, and read once more to find the end. With a folder of
/// rule files, that is a third of all system calls.
fn read_sized(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (fs::File::open(path)?, vec![0; length + 1]);
    let count = file.read(&mut bytes)?;
    bytes.truncate(count);
    if count != length {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
