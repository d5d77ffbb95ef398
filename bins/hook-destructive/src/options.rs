use std::path::Path;

use hookset::options::{Layered, ProjectPath, Trusted};
use hookset::{Project, text};
use hookset_guard::Levels;

pub(crate) type Finding = hookset_guard::Finding<Rule>;

hookset::choice! {
    pub(crate) enum Rule {
        RecursiveDelete = "recursive-delete",
        WildcardDelete = "wildcard-delete",
        GitDiscard = "git-discard",
        GitHistory = "git-history",
        Disk = "disk",
        System = "system",
        Permissions = "permissions",
        DownloadRun = "download-run",
        Database = "database",
        Infrastructure = "infrastructure",
        KillBroad = "kill-broad",
        UndoHistory = "undo-history",
        Unreadable = "unreadable",
    }
}

hookset::options! {
    pub(crate) struct Options {
        /// A rule's level. The rules: recursive-delete, wildcard-delete, git-discard, git-history, disk,
        /// system, permissions, download-run, database, infrastructure, kill-broad, undo-history, unreadable
        rules: Levels<Rule>,
        /// Paths or globs in which anything may be deleted, discarded or changed
        exempt: Trusted<Vec<ProjectPath>>,
        /// Further folders that count as temp folders
        scratch: Trusted<Layered<Vec<ProjectPath>>>,
    }
}

impl Options {
    pub(crate) fn lists_as_exempt(&self, project: &Project, path: &Path) -> bool {
        let path = text::portable(path);
        self.exempt.iter().filter_map(|exempt| exempt.glob(project)).any(|glob| glob.picks(&path))
    }
}
