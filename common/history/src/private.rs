//! The store's own files: for the user alone, and whole or not at all.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use hookset::{fingerprint, text};

use crate::name;

const VERSION: &[u8] = b"hookset-history 1\n";

/// Makes a folder and those above it. A file that has taken its place is damage, and goes.
pub(crate) fn make_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).or_else(|_| {
        let store = hookset::paths::history_folder();
        let own = folder.ancestors().take_while(|part| part.starts_with(&store));
        own.filter(|part| part.is_file()).for_each(|part| _ = fs::remove_file(part));
        builder.create(folder)
    })
}

pub(crate) fn options() -> OpenOptions {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

/// Whatever is at `path` goes. It is never written to, as it may be a hard link to a file of the user's.
pub(crate) fn clear(path: &Path) {
    if fs::remove_file(path).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
        _ = fs::remove_dir_all(path);
    }
}

/// A new, empty file, and the folders above it.
pub(crate) fn create(path: &Path) -> io::Result<File> {
    let create = || options().create_new(true).open(path);
    create().or_else(|_| {
        clear(path);
        make_folder(path.parent().unwrap_or(path))?;
        create()
    })
}

pub(crate) fn write(path: &Path, body: &[u8]) -> io::Result<()> {
    let new = name::suffixed(path, ".new");
    let mut file = BufWriter::new(create(&new)?);
    let written =
        [VERSION, body, &fingerprint(body).to_le_bytes()].iter().try_for_each(|part| file.write_all(part));
    written.and_then(|()| file.flush()).inspect_err(|_| clear(&new))?;
    drop(file);
    // A rename over a file makes ext4 wait for the disk. Readers know to bridge the gap.
    clear(path);
    fs::rename(new, path)
}

/// What was [written](write), or `None` if it is missing or damaged.
pub(crate) fn read(path: &Path) -> Option<Vec<u8>> {
    let open = || text::open(path);
    let mut file = open().or_else(|_| text::open(&name::suffixed(path, ".new"))).or_else(|_| open()).ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    let (body, sum) = bytes.strip_prefix(VERSION)?.split_last_chunk()?;
    if fingerprint(body) != u64::from_le_bytes(*sum) {
        return None;
    }
    bytes.truncate(bytes.len() - size_of::<u64>());
    bytes.drain(..VERSION.len());
    Some(bytes)
}
