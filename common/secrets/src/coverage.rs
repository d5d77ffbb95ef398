//! Which files give their values, and which cannot.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use hookset::{Project, text};
use serde::{Deserialize, Serialize};

/// Why the values of a file, or of the files in a folder, are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gap {
    /// Opening it would wait for, or wake, the program that feeds it.
    Fifo,
    /// A device or a socket.
    Device,
    /// The system refuses to read it.
    Unreadable,
    /// It is larger than [`text::FILE_LIMIT`].
    TooLarge,
    /// It is no text, as a key store is not.
    Binary,
    /// The search of this folder ran out of time. Later calls go on with it.
    CutShort,
    /// A folder that the user may not list.
    Closed,
    /// A folder with a subfolder or secret file whose name is not UTF-8.
    OddName,
    /// The home folder or one above it, whose subfolders are not searched.
    TopOnly,
}

impl Gap {
    /// What the user can do, or `None` where it is as it should be and they need not be told.
    pub fn remedy(self) -> Option<&'static str> {
        Some(match self {
            Self::Fifo | Self::Device => {
                "have its variables in the environment of the agent, as `op run` does, so that they are hidden"
            }
            Self::Unreadable => "make it readable, or exempt it",
            Self::TooLarge => "keep its secrets in a smaller file, or exempt it",
            Self::CutShort => {
                "the search goes on with each call, and `hook-redact files` shows when it is done"
            }
            Self::OddName => "rename that file or folder",
            Self::Binary | Self::Closed | Self::TopOnly => return None,
        })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Fifo => "it is a FIFO (named pipe), which is never opened",
            Self::Device => "it is a device or socket, which is never opened",
            Self::Unreadable => "it is unreadable",
            Self::TooLarge => "it is too large (over 64 MiB)",
            Self::Binary => "it is not text",
            Self::CutShort => "the search of this folder was cut short",
            Self::Closed => "the folder is unreadable",
            Self::OddName => "the folder holds a name that is not UTF-8",
            Self::TopOnly => "only the files at the top of this folder are searched",
        })
    }
}

/// Where the values of a project and its user come from.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The files whose secret values are hidden.
    pub covered: Vec<PathBuf>,
    /// The files and folders that may hold values which are not.
    pub gaps: Vec<(PathBuf, Gap)>,
}

impl Coverage {
    /// `path` for people: from the project's root, with `..` in the rest of its checkout, or else from `~`.
    pub fn name(project: &Project, path: &Path) -> String {
        let from_root = |top: &Path| {
            let up = project.root().strip_prefix(top).ok()?.components().map(|_| Component::ParentDir);
            Some(up.chain(path.strip_prefix(top).ok()?.components()).collect::<PathBuf>())
        };
        let near = from_root(project.root()).or_else(|| from_root(&project.checkout()?.top));
        let name =
            text::portable(&near.or_else(|| hookset::paths::from_home(path)).unwrap_or_else(|| path.into()));
        if name.is_empty() { ".".into() } else { text::one_line(&name) }
    }

    /// The gaps that the user should hear of, each as `FILE is not covered: cause` and its remedy.
    pub fn problems(&self, project: &Project) -> Vec<(String, &'static str)> {
        let problem = |(path, gap): &(PathBuf, Gap)| {
            Some((format!("{} is not covered: {gap}", Self::name(project, path)), gap.remedy()?))
        };
        self.gaps.iter().filter_map(problem).collect()
    }
}
