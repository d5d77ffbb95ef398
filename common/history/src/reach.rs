//! The paths that a look is about.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::name;

/// What a call may change.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Reach {
    /// Paths that it names, with no symlink above them. A file among them is covered even if it is build output.
    #[serde(with = "name::many")]
    pub named: Vec<PathBuf>,
    /// Folders in which it may change anything.
    #[serde(with = "name::many")]
    pub trees: Vec<PathBuf>,
}

impl Reach {
    /// Whether `path` is named or lies in a folder that is. The list must be [in order](Self::sorted).
    pub(crate) fn names(&self, path: &Path) -> bool {
        !self.named.is_empty()
            && path.ancestors().any(|part| self.named.binary_search_by(|named| (**named).cmp(part)).is_ok())
    }

    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.trees.iter().any(|tree| path.starts_with(tree)) || self.names(path)
    }

    pub(crate) fn add(&mut self, more: &Self) {
        self.named.extend_from_slice(&more.named);
        self.trees.extend_from_slice(&more.trees);
    }

    pub(crate) fn sorted(mut self) -> Self {
        for list in [&mut self.named, &mut self.trees] {
            list.sort();
            list.dedup();
        }
        self.trees.dedup_by(|inner, outer| inner.starts_with(outer));
        self
    }
}
