use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::Checkout;

/// Writes all of a file or none of it, whether the process is killed or the disk is full.
///
/// A symlink stays one, the file keeps its mode and owner, and a missing folder is made.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = hookset_effects::resolve(path);
    let folder = real.parent().unwrap_or(&real);
    fs::create_dir_all(folder)?;
    // What a kill leaves in git's own folder is not in `git status`. That may be read-only, or on another disk.
    match Checkout::around(folder).map(|checkout| write_by_way_of(&checkout.git_dir, &real, bytes)) {
        Some(Ok(())) => Ok(()),
        _ => write_by_way_of(folder, &real, bytes),
    }
}

fn write_by_way_of(folder: &Path, real: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(real).ok();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if old.is_some() {
        0o600
    } else {
        0o666
    }));
    let mut new = builder.prefix(".hookset-").tempfile_in(folder)?;
    new.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root needs to.
            _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(real).map(drop).map_err(|error| error.error)
}
