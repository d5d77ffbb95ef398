//! What differs when the plugin starts this program.

use std::env;
use std::path::{Path, PathBuf};

use hookset::{Project, client};

/// The plugin's entries, if it made this call.
pub(crate) fn hooks_file() -> Option<PathBuf> {
    env::var_os(client::PLUGIN_VARIABLE)
        .filter(|root| !root.is_empty())
        .map(|root| Path::new(&root).join("hooks").join("hooks.json"))
}

/// A plugin meets every project, so there trust must be given.
pub(crate) fn trusts(project: &Project) -> bool {
    project.is_trusted() && (hooks_file().is_none() || env::var_os(client::TRUST_VARIABLE).is_some())
}
