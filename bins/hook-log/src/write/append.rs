//! Adding lines to the log, so that neither other writers nor a kill nor a full disk can damage one.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

use hookset::{Context, Result, text};

use super::ignore;
use crate::Options;
use crate::files::Log;
use crate::record::Record;

pub(super) fn append(log: &Log, record: &Record, options: &Options) -> Result<()> {
    let mut line = serde_json::to_vec(record)?;
    line.push(b'\n');
    append_line(log, line, options).with_context(|| format!("cannot write {}", log.path.display()))
}

fn append_line(log: &Log, mut line: Vec<u8>, options: &Options) -> io::Result<()> {
    let _lock = lock(log)?;
    let (mut file, mut found) = open(log)?;
    if is_full(&mut file, found.len(), line.len(), options)? {
        make_private(&file, &found);
        drop(file);
        rotate(log, *options.max_files)?;
        (file, found) = open(log)?;
    }
    // A line that was torn stays a line of its own.
    if found.len() > 0 && last_byte(&mut file)? != b'\n' {
        line.insert(0, b'\n');
    }
    let is_new_to_us = make_private(&file, &found) || found.len() == 0;
    let hidden = if is_new_to_us { ignore::hide_from_git(log) } else { Ok(()) };
    file.write_all(&line).inspect_err(|_| _ = file.set_len(found.len()))?;
    hidden.map_err(|error| {
        io::Error::other(format!("the line is there, but git is not told to ignore it: {error}"))
    })
}

fn lock(log: &Log) -> io::Result<File> {
    let path = log.lock_path();
    let open = || text::open_with(private().write(true), &path);
    let file = match open() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::metadata(&log.path).ok().map(regular).transpose()?;
            fs::create_dir_all(log.folder())?;
            // Unlike `create`, this follows no symlink that a cloned project has put there.
            match private().write(true).create_new(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => open(),
                created => created,
            }
        }
        opened => opened,
    }?;
    file.lock()?;
    Ok(file)
}

fn open(log: &Log) -> io::Result<(File, Metadata)> {
    let file = text::open_with(private().append(true).create(true), &log.path)?;
    file.metadata().map(|found| (file, found))
}

fn regular(found: Metadata) -> io::Result<Metadata> {
    if found.is_file() { Ok(found) } else { Err(io::Error::other("not a regular file")) }
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Takes over a file that another program began. Returns whether it was one.
#[cfg(unix)]
fn make_private(file: &File, found: &Metadata) -> bool {
    use std::os::unix::fs::PermissionsExt;
    found.permissions().mode() & 0o077 != 0 && file.set_permissions(fs::Permissions::from_mode(0o600)).is_ok()
}

#[cfg(not(unix))]
fn make_private(_: &File, _: &Metadata) -> bool {
    false
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}

fn is_full(file: &mut File, length: u64, more: usize, options: &Options) -> io::Result<bool> {
    match *options.max_lines {
        _ if length == 0 => Ok(false),
        _ if length + more as u64 > *options.max_bytes => Ok(true),
        None => Ok(false),
        Some(most) => {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            Ok(memchr::memchr_iter(b'\n', &bytes).count() >= most)
        }
    }
}

/// Oldest first, so that no step replaces a file that is to be kept.
fn rotate(log: &Log, max_files: u32) -> io::Result<()> {
    for number in log.numbers().into_iter().rev() {
        match number + 1 < max_files.clamp(2, 1000) {
            true => fs::rename(log.numbered(number), log.numbered(number + 1))?,
            false => fs::remove_file(log.numbered(number))?,
        }
    }
    Ok(())
}
