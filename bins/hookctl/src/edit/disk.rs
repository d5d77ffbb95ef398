//! A file's bytes on disk.

use std::fs;
use std::path::Path;

use hookset::{Context, Project, Result, ensure, text};

use crate::ui;

/// A file as it was read.
pub(super) struct Saved {
    /// `None` if there is no file.
    pub text: Option<String>,
    bytes: Option<Vec<u8>>,
}

impl Saved {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let text = text::read(path)?;
        let bytes = text.as_ref().map(|_| fs::read(path)).transpose().with_context(|| ui::path(path))?;
        let saved = Self { text, bytes };
        if let Some(text) = saved.text.as_deref().filter(|text| Some(saved.encode(text)) != saved.bytes) {
            let line = text.split('\u{fffd}').next().unwrap_or_default().split('\n').count();
            hookset::bail!("{}:{line}: this is not UTF-8; the file was left alone", ui::path(path));
        }
        Ok(saved)
    }

    /// `text` with the file's own byte order mark and encoding.
    fn encode(&self, text: &str) -> Vec<u8> {
        let marked = || format!("\u{feff}{text}");
        match self.bytes.as_deref() {
            Some([0xef, 0xbb, 0xbf, ..]) => marked().into(),
            Some([0xff, 0xfe, ..]) => marked().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into(),
        }
    }

    /// Gives the file another text, or deletes it.
    pub(super) fn replace(&self, path: &Path, text: Option<&str>) -> Result<()> {
        let shown = ui::path(path);
        // With no state folder to lock, another run could still write between this look and the rename.
        let _turn = Project::resolve(path).parent().and_then(|folder| {
            let folder = fs::create_dir_all(folder).and_then(|()| fs::File::open(folder)).ok()?;
            folder.lock().ok().map(|()| folder)
        });
        ensure!(
            Self::read(path)?.bytes == self.bytes,
            "{shown} has changed meanwhile and was left alone; run this again"
        );
        // A rename needs only the folder's permission, and would pass over the file's own.
        if self.bytes.is_some() {
            fs::File::options().write(true).open(path).with_context(|| format!("cannot write {shown}"))?;
        }
        match text {
            Some(text) => write_atomically(path, &self.encode(text)),
            None => fs::remove_file(Project::resolve(path)).with_context(|| format!("cannot delete {shown}")),
        }
    }
}

/// Writes all of a file or none of it.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    hookset::write_atomically(path, bytes).with_context(|| format!("cannot write {}", ui::path(path)))
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    hookset::Project::resolve(a) == hookset::Project::resolve(b)
}
