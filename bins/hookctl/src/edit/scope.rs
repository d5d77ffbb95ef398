//! For whom hooks are added.

use std::path::PathBuf;

use hookset::Project;
use hookset::client::{Client, SettingsLayer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize, serde::Serialize)]
pub(crate) enum Scope {
    /// You, in this project: a file that git does not see
    Local,
    /// Everyone in this project: a file to commit
    Project,
    /// You, in every project: a file in your home folder
    User,
}

impl Scope {
    pub(crate) const ALL: [Self; 3] = [Self::Local, Self::Project, Self::User];

    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Only Claude Code has a local file. In the others it is the project's, kept out of git.
    pub(crate) fn file(self, client: Client, project: &Project) -> Option<PathBuf> {
        match self {
            Self::User => client.user_file(),
            Self::Local if client == Client::Claude => SettingsLayer::Local.file(project.root()),
            _ => Some(project.root().join(client.project_file())),
        }
    }
}
