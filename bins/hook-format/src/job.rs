//! A file that is to be formatted, and what rules one out.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookset::{Glob, Project, text};
use hookset_secrets::{Redactor, SecretFiles};

use crate::Options;
use crate::detect::setup_for;
use crate::tool::Tool;

pub(crate) struct Job<'a> {
    /// The real path.
    pub file: PathBuf,
    /// The project, in the work tree that holds the file.
    pub project: Project,
    /// For messages.
    pub name: String,
    pub tool: Tool<'a>,
}

impl<'a> Job<'a> {
    /// `None` unless the file is the project's, and the project is set up to format it.
    pub(crate) fn plan(project: &Project, file: &Path, options: &'a Options) -> Option<Self> {
        let (tree, relative) = project.locate(file)?;
        let (file, relative) = (tree.root().join(&relative), text::portable(&relative));
        if options.skip.iter().any(|glob| glob.picks(&relative)) {
            return None;
        }
        let custom = options.commands.iter().filter(|(glob, _)| Glob::new(glob).picks(&relative));
        let tool = match custom.max_by_key(|(glob, _)| glob.len()) {
            Some((_, line)) => Tool::Custom(Some(line.trim()).filter(|line| !line.is_empty())?),
            None => Tool::Detected(setup_for(&tree, &file)?),
        };
        Some(Self { name: project.name_of(&file), file, project: tree, tool })
    }

    /// Even a formatter from `PATH` runs what the project supplies: plugins, or settings that are code.
    pub(crate) fn is_allowed(&self) -> bool {
        matches!(self.tool, Tool::Custom(_)) || self.project.is_trusted()
    }
}

/// The project's secrets, loaded once for all the files of a call.
pub(crate) struct Secrets<'a> {
    /// The search passes over folders such as `vendor`, but hook-redact knows the values of any file that a call names.
    named: &'a [PathBuf],
    loaded: OnceCell<(SecretFiles, Redactor)>,
}

impl<'a> Secrets<'a> {
    pub(crate) fn with(named: &'a [PathBuf]) -> Self {
        Self { named, loaded: OnceCell::new() }
    }

    /// When a file changes on disk, Claude Code may send the model the lines around the change, past every hook.
    pub(crate) fn are_in(&self, project: &Project, file: &Path, contents: &[u8]) -> bool {
        let (files, redactor) = self.loaded.get_or_init(|| {
            (SecretFiles::load(project), Redactor::new(project).including(self.named.to_vec()))
        });
        files.kind(file).is_some() || !redactor.find(contents).is_empty()
    }
}
