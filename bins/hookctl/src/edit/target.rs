//! Which settings file a command changes.

use std::path::PathBuf;

use hookset::client::Client;
use hookset::{Context, Project, Result, client, text};

use super::notes::{self, Memory, Whereabouts};
use super::{Editor, Scope, is_same_file, write_atomically};
use crate::ui;

#[derive(Clone)]
pub(crate) struct Target {
    pub client: Client,
    pub scope: Scope,
    pub path: PathBuf,
    pub project: Project,
}

impl Target {
    /// Claude Code's file in the project around the working folder.
    pub(crate) fn new(scope: Option<Scope>, file: Option<PathBuf>) -> Result<Self> {
        let project = Project::find(&std::env::current_dir().context("the working folder")?);
        Self::of(Client::Claude, scope, file, project)
    }

    /// The file of `scope`; or `file`, whose scope is then the one that it is the file of, if any.
    pub(crate) fn of(
        client: Client,
        scope: Option<Scope>,
        file: Option<PathBuf>,
        project: Project,
    ) -> Result<Self> {
        let is_file_of = |scope: Scope, path: &PathBuf| {
            scope.file(client, &project).is_some_and(|own| is_same_file(&own, path))
        };
        let own =
            Scope::ALL.into_iter().find(|scope| file.as_ref().is_some_and(|file| is_file_of(*scope, file)));
        let scope = scope.or(own).unwrap_or(Scope::Local);
        let path = file.or_else(|| scope.file(client, &project)).context("there is no home folder")?;
        // In the home folder, or through a link, a project's file is the one for all projects.
        let scope = if is_file_of(Scope::User, &path) { Scope::User } else { scope };
        let target = Self { client, scope, path: std::path::absolute(path)?, project };
        Ok(if scope == Scope::Local { target.in_present_scope() } else { target })
    }

    /// The files of all of a client's scopes in `project`, the user's first. They need not exist.
    pub(crate) fn all_in(client: Client, project: &Project) -> Vec<Self> {
        let target =
            |scope| Self::of(client, Some(scope), None, project.clone()).ok().map(Self::in_present_scope);
        distinct(Scope::ALL.into_iter().rev().filter_map(target))
    }

    /// For a file that serves two scopes, with the one that it serves now.
    pub(crate) fn in_present_scope(self) -> Self {
        if !self.serves_two_scopes() || !self.path.exists() {
            return self;
        }
        let is_local = match notes::of(&self.path).scope() {
            Some(scope) => scope == Scope::Local && !self.is_tracked(),
            None => self.project.checkout().is_some_and(|checkout| checkout.ignores(&self.path)),
        };
        Self { scope: if is_local { Scope::Local } else { Scope::Project }, ..self }
    }

    fn serves_two_scopes(&self) -> bool {
        self.client != Client::Claude && self.scope != Scope::User && self.is_file_of(Scope::Project)
    }

    fn is_file_of(&self, scope: Scope) -> bool {
        scope.file(self.client, &self.project).is_some_and(|own| is_same_file(&own, &self.path))
    }

    pub(crate) fn is_tracked(&self) -> bool {
        self.project.checkout().is_some_and(|checkout| checkout.tracks(&self.path))
    }

    /// Whether the file was one person's when hookctl last changed it, and is everyone's now.
    pub(crate) fn is_becoming_shared(&self, editor: &Editor) -> bool {
        self.scope == Scope::Project && editor.memory.scope() == Some(Scope::Local)
    }

    /// Whether only one person's client reads the file.
    pub(crate) fn is_personal(&self) -> bool {
        self.scope != Scope::Project
    }

    /// What tells a program which file it is asked about. Claude Code has `HOOKSET_TRUST` for the user's.
    pub(crate) fn flags(&self) -> Vec<String> {
        let user_wide = (self.scope == Scope::User).then_some(client::USER_WIDE_FLAG);
        let flags = ["--client", self.client.name()].into_iter().chain(user_wide);
        flags.filter(|_| self.client != Client::Claude).map(String::from).collect()
    }

    /// What to append to a command of hookctl so that it means this client.
    pub(crate) fn client_flag(&self) -> String {
        if self.client == Client::Claude { String::new() } else { format!(" --client {}", self.client) }
    }

    pub(crate) fn edit(&self, dry_run: bool) -> Result<Editor> {
        let editor = if dry_run { Editor::preview } else { Editor::open }(&self.path, self.client)?;
        Ok(Editor { is_shared: !self.is_personal(), ..editor })
    }

    pub(crate) fn save(&self, mut editor: Editor) -> Result<()> {
        let is_new = editor.is_new();
        // A path that JSON cannot hold must not cost the rest of the note.
        editor.memory.whereabouts = self.path.to_str().and(self.project.root().to_str()).map(|_| self.into());
        editor.save()?;
        if let Err(error) = self.tell_git(is_new) {
            ui::aside(ui::warning(&format!(
                "cannot tell git whether to show {}: {error:#}",
                ui::path(&self.path)
            )));
        }
        Ok(())
    }

    /// Local settings hold one machine's paths and one person's trust, and must not be committed.
    fn tell_git(&self, is_new: bool) -> Result<()> {
        let Some(checkout) = self.project.checkout().filter(|_| self.is_file_of(Scope::Local)) else {
            return Ok(());
        };
        let lines = match self.client {
            Client::Claude => "**/.claude/settings.local.json\n".into(),
            _ => {
                let folder = self.project.root().strip_prefix(&checkout.top)?;
                let name = text::portable(&folder.join(self.client.project_file()));
                format!("# hookctl --scope local\n/{}\n", name.replace('[', r"\["))
            }
        };
        if is_new && self.scope == Scope::Local && !checkout.ignores(&self.path) {
            checkout.exclude(&lines)?;
        } else if self.serves_two_scopes() && (self.scope == Scope::Project || !self.path.exists()) {
            let (file, added) = (checkout.common_dir.join("info/exclude"), format!("\n{lines}"));
            if let Some(excluded) = text::read(&file)?.filter(|excluded| excluded.contains(&added)) {
                write_atomically(&file, excluded.replace(&added, "").as_bytes())?;
            }
        }
        Ok(())
    }
}

/// The first of `targets` for each file.
pub(crate) fn distinct(targets: impl IntoIterator<Item = Target>) -> Vec<Target> {
    let mut seen = std::collections::HashSet::new();
    targets.into_iter().filter(|target| seen.insert(Project::resolve(&target.path))).collect()
}

impl From<&Target> for Whereabouts {
    fn from(target: &Target) -> Self {
        let Target { client, scope, path, project } = target;
        Self {
            client: client.name().into(),
            scope: *scope,
            path: path.clone(),
            project: project.root().into(),
        }
    }
}

impl Memory {
    pub(crate) fn target(&self) -> Option<Target> {
        let Whereabouts { client, scope, path, project } = self.whereabouts.as_ref()?;
        Some(Target {
            client: client.parse().ok()?,
            scope: *scope,
            path: path.clone(),
            project: Project::at(project),
        })
    }
}
