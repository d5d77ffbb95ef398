//! Scripts that a call runs from the disk.

/// A script in which something is done. See [`Effects::with_scripts`](super::Effects::with_scripts).
#[derive(Debug)]
#[non_exhaustive]
pub struct Script {
    /// Where it is kept.
    pub kind: ScriptKind,
    /// Its name in the manifest, or its file as the command names it.
    pub name: String,
    /// The manifest, from the call's folder if it lies in there.
    pub manifest: Option<String>,
}

/// Where a [`Script`] is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScriptKind {
    /// In a package's manifest: `npm run clean`.
    Package,
    /// In a file of its own: `bash clean.sh`.
    File,
}

impl std::fmt::Display for Script {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.manifest {
            Some(manifest) => write!(f, "the script `{}` of {manifest}", self.name),
            None => write!(f, "the script {}", self.name),
        }
    }
}
