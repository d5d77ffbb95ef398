//! A file that is to be formatted, and what rules one out.

use std::path::{Path, PathBuf};

use hookset::{Glob, Project, text};
use hookset_secrets::Redactor;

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

/// The search for secrets passes over folders such as `vendor`, but hook-redact knows the values of any file that
/// a call names.
pub(crate) fn redactor(project: &Project, named: &[PathBuf]) -> Redactor {
    Redactor::new(project).including(named.iter().cloned())
}
