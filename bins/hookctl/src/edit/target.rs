//! Which settings file a command changes.

use std::path::PathBuf;

use hookset::client::SettingsLayer;
use hookset::{Context, Project, Result};

use super::Editor;
use crate::ui;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Scope {
    /// You, in this project: .claude/settings.local.json
    Local,
    /// Everyone in this project: .claude/settings.json
    Project,
    /// You, in every project: ~/.claude/settings.json
    User,
}

pub(crate) struct Target {
    pub scope: Scope,
    pub path: PathBuf,
    pub project: Project,
}

impl Scope {
    pub(crate) const ALL: [Self; 3] = [Self::Local, Self::Project, Self::User];

    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(crate) fn file(self, project: &Project) -> Option<PathBuf> {
        let layer = match self {
            Self::Local => SettingsLayer::Local,
            Self::Project => SettingsLayer::Project,
            Self::User => SettingsLayer::User,
        };
        layer.file(project.root())
    }
}

impl Target {
    /// The file of `scope`; or `file`, whose scope is then the one that it is the file of, if any.
    pub(crate) fn new(scope: Option<Scope>, file: Option<PathBuf>) -> Result<Self> {
        let project = Project::find(&std::env::current_dir().context("the working folder")?);
        let is_file_of = |scope: &Scope| {
            scope.file(&project).zip(file.as_ref()).is_some_and(|(own, file)| super::is_same_file(&own, file))
        };
        let scope = scope.or(Scope::ALL.into_iter().rfind(is_file_of)).unwrap_or(Scope::Local);
        let path = file.or_else(|| scope.file(&project)).context("there is no home folder")?;
        // In the home folder, or through a link, a project's file is the one for all projects.
        let is_users = Scope::User.file(&project).is_some_and(|user| super::is_same_file(&user, &path));
        let scope = if is_users { Scope::User } else { scope };
        Ok(Self { scope, path: std::path::absolute(path)?, project })
    }

    /// Whether only one person's client reads the file.
    pub(crate) fn is_personal(&self) -> bool {
        self.scope != Scope::Project
    }

    pub(crate) fn edit(&self, dry_run: bool) -> Result<Editor> {
        if dry_run { Editor::preview(&self.path) } else { Editor::open(&self.path) }
    }

    pub(crate) fn save(&self, editor: Editor) -> Result<()> {
        let is_new = editor.is_changed() && !self.path.exists();
        editor.save()?;
        if let Some(Err(error)) = (is_new && Scope::Local.file(&self.project).as_ref() == Some(&self.path))
            .then(|| self.hide_from_git())
        {
            ui::aside(ui::warning(&format!("git may show {}: {error:#}", ui::path(&self.path))));
        }
        Ok(())
    }

    /// Local settings hold one machine's paths and one person's trust, and must not be committed.
    fn hide_from_git(&self) -> Result<()> {
        let Some(checkout) = self.project.checkout() else { return Ok(()) };
        if checkout.ignores(&self.project.root().join(".claude/settings.local.json")) {
            return Ok(());
        }
        Ok(checkout.exclude("**/.claude/settings.local.json\n")?)
    }
}
