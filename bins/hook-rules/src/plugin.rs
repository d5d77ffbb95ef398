//! What differs when the plugin starts this program.

use std::env;
use std::path::PathBuf;

use hookset::{Project, client};

/// The plugin's folder, if it made this call.
pub(crate) fn root() -> Option<PathBuf> {
    env::var_os(client::PLUGIN_VARIABLE).filter(|root| !root.is_empty()).map(PathBuf::from)
}

/// A plugin meets every project, so there trust must be given.
pub(crate) fn trusts(project: &Project) -> bool {
    project.is_trusted()
        && (root().is_none() || env::var_os(client::TRUST_VARIABLE).is_some() || project.is_listed())
}
