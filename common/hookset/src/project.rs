use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::dialects::claude_code::files::{self, SettingsLayer};
use crate::dialects::{self, Client};
use crate::{Checkout, text, trust};

/// The folder that the agent works on, wherever it has gone with `cd`.
///
/// It is `CLAUDE_PROJECT_DIR`, or else the nearest folder at or above the working folder that holds
/// `.git`, `.claude` or the client's own folder, but no temp folder and none above the home. In a linked worktree it
/// is the matching folder of that worktree.
#[derive(Clone, Debug)]
pub struct Project {
    root: PathBuf,
    checkout: Option<Checkout>,
    trusted: OnceLock<bool>,
}

impl Project {
    /// The project of an agent or a person whose working folder is `cwd`.
    pub fn find(cwd: &Path) -> Self {
        let launch = dialects::launch_folder();
        if launch.as_deref() == Some(cwd) {
            return Self::at(cwd);
        }
        let cwd = Self::resolve(cwd);
        let Some(launch) = launch else {
            // The client's own `~/.claude` does not make the home folder a project.
            let home = env::home_dir().map(|home| Self::resolve(&home));
            let marks = [dialects::FOLDER, dialects::running().project_file()];
            let marked = |folder: &&Path| {
                folder.join(".git").exists()
                    || (home.as_deref() != Some(folder)
                        && marks.iter().any(|mark| folder.join(mark).exists()))
            };
            let is_above_home = |folder: &Path| {
                home.as_ref().is_some_and(|home| cwd.starts_with(home) && !folder.starts_with(home))
            };
            let found = cwd.ancestors().find(marked);
            return Self::at(
                found.filter(|folder| !is_above_home(folder) && !is_temp(folder)).unwrap_or(&cwd),
            );
        };
        let project = Self::at(&launch);
        let linked = |other: &Self| other.checkout().is_some_and(Checkout::is_linked);
        project.in_work_tree_around(&cwd).filter(linked).unwrap_or(project)
    }

    /// The project whose root is `root`.
    pub fn at(root: &Path) -> Self {
        let root = Self::resolve(root);
        Self { checkout: Checkout::around(&root), root, trusted: OnceLock::new() }
    }

    fn in_work_tree_around(&self, path: &Path) -> Option<Self> {
        let own = self.checkout.as_ref()?;
        let mut around =
            std::iter::successors(Checkout::around(path), |inner| Checkout::around(inner.top.parent()?));
        let worktree = around.find(|checkout| checkout.common_dir == own.common_dir)?;
        let root = worktree.top.join(self.root.strip_prefix(&own.top).ok()?).components().collect();
        Some(Self { root, checkout: Some(worktree), trusted: self.trusted.clone() })
    }

    /// The project's folder: absolute, with symlinks resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The git work tree that holds the project.
    pub fn checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref()
    }

    /// The top of that work tree, or the project's folder if there is none.
    pub fn top(&self) -> &Path {
        self.checkout.as_ref().map_or(&self.root, |checkout| &checkout.top)
    }

    /// In a linked worktree, the matching folder of the main checkout.
    pub fn main_root(&self) -> Option<PathBuf> {
        let checkout = self.checkout.as_ref()?;
        Some(checkout.main_top()?.join(self.root.strip_prefix(&checkout.top).ok()?).components().collect())
    }

    /// The folders that make up the user's work, nearest first: the root, the top of each work tree around it
    /// (a submodule's, then its parent's), and the same for the main checkout of a linked worktree.
    ///
    /// A repository in the home folder, as for dotfiles, is not around a project below it.
    pub fn extent(&self) -> Vec<PathBuf> {
        let home = env::home_dir().map(|home| Self::resolve(&home));
        let is_own = |checkout: &Checkout| {
            let reaches_home =
                |home: &PathBuf| self.root.starts_with(home) && home.starts_with(&checkout.top);
            checkout.top.parent().is_some() && !home.as_ref().is_some_and(reaches_home)
        };
        let around = |first: Option<Checkout>| {
            let all = std::iter::successors(first, |inner| Checkout::around(inner.top.parent()?));
            all.take_while(is_own)
        };
        let mut folders = vec![self.root.clone()];
        for checkout in around(self.checkout.clone()) {
            let main = checkout.main_top();
            folders.push(checkout.top);
            folders.extend(around(main.as_deref().and_then(Checkout::around)).map(|checkout| checkout.top));
        }
        folders.extend(self.main_root());
        let mut seen = std::collections::BTreeSet::new();
        folders.retain(|folder| seen.insert(folder.clone()));
        folders
    }

    /// A file or folder of the project. What a linked worktree lacks comes from the main checkout.
    pub fn file(&self, relative: impl AsRef<Path>) -> PathBuf {
        let own = self.root.join(&relative);
        let shared = self.main_root().filter(|_| !own.exists()).map(|main| main.join(&relative));
        shared.filter(|shared| shared.exists()).unwrap_or(own)
    }

    /// Where `path` lies in the project once symlinks are resolved, or `None` if it lies outside.
    /// A relative `path` starts at the root.
    ///
    /// An agent can reach into another work tree of the repository, and a path there counts from that
    /// tree's own root. [`locate`](Self::locate) also tells which tree it is.
    pub fn relative(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.locate(path).map(|(_, relative)| relative)
    }

    /// The project as it is in the work tree that holds `path`, and [where](Self::relative) that lies in it.
    pub fn locate(&self, path: impl AsRef<Path>) -> Option<(Self, PathBuf)> {
        let real = Self::resolve(&self.root.join(path));
        let project = self.in_work_tree_around(&real).unwrap_or_else(|| self.clone());
        let relative = real.strip_prefix(&project.root).ok()?.into();
        Some((project, relative))
    }

    /// `path` for people and globs: from the root if it starts there, with `/` between its parts.
    /// Symlinks are not resolved.
    pub fn name_of(&self, path: &Path) -> String {
        text::portable(path.strip_prefix(&self.root).unwrap_or(path))
    }

    /// Whether what the project supplies may be run, or may loosen a rule: it is [listed](Self::is_listed), or
    /// the hook was started by an entry of the project's own.
    ///
    /// `HOOKSET_TRUST=0` leaves only the list, but in Claude Code's user settings it is not meant for a project's
    /// own hooks. In Claude Code, `HOOKSET_TRUST=1` trusts any project.
    pub fn is_trusted(&self) -> bool {
        *self.trusted.get_or_init(|| {
            let is_granted = match env::var_os(dialects::TRUST_VARIABLE) {
                Some(value) if value != "1" => is_projects_own_hook(),
                Some(_) if dialects::running() == Client::Claude => true,
                _ => !dialects::is_user_wide(),
            };
            is_granted || self.is_listed()
        })
    }

    /// Whether the user has put it on the [list of trusted projects](crate::trust).
    pub fn is_listed(&self) -> bool {
        let listed = trust::list().unwrap_or_default();
        let top = self.checkout.as_ref().map_or(&self.root, |checkout| &checkout.top);
        let mut own = self.root.ancestors().take_while(|folder| folder.starts_with(top));
        // A folder can claim to be a worktree of any repository, but only a real one is known there.
        let is_known = |checkout: &&Checkout| {
            let back = text::read(&checkout.git_dir.join("gitdir")).ok().flatten();
            checkout.git_dir.starts_with(&checkout.common_dir)
                && back.is_some_and(|back| {
                    Self::resolve(&checkout.git_dir.join(back.trim())) == top.join(".git")
                })
        };
        let main = || self.checkout.as_ref().filter(is_known).and_then(Checkout::main_top);
        own.any(|folder| {
            let in_main = || Some(main()?.join(folder.strip_prefix(top).ok()?));
            listed.contains(folder)
                || !listed.is_empty() && in_main().is_some_and(|main| listed.contains(&main))
        })
    }

    pub(crate) fn settings_files(&self) -> Vec<(SettingsLayer, PathBuf)> {
        let top = self.checkout().map(|checkout| Self::at(&checkout.top));
        let top = top.map_or_else(|| self.root.clone(), |top| top.main_root().unwrap_or(top.root));
        files::settings_files(&self.root, &top)
    }

    /// `path` made absolute, with `..` and symlinks resolved, also where its end does not exist yet.
    pub fn resolve(path: &Path) -> PathBuf {
        hookset_effects::resolve(path)
    }
}

/// Whether it is a temp folder, where any program or user may have left a project's marks.
fn is_temp(folder: &Path) -> bool {
    #[cfg(unix)]
    if let Ok(found) = folder.metadata() {
        const STICKY: u32 = 0o1000;
        if std::os::unix::fs::MetadataExt::mode(&found) & STICKY != 0 {
            return true;
        }
    }
    let temp = env::temp_dir();
    temp.file_name() == folder.file_name() && Project::resolve(&temp) == folder
}

/// Whether the distrust comes from Claude Code's user settings alone, and the project's own start this program.
fn is_projects_own_hook() -> bool {
    let launch = dialects::launch_folder()
        .filter(|_| dialects::running() == Client::Claude && !dialects::is_user_wide());
    let program =
        env::args_os().next().and_then(|path| Some(Path::new(&path).file_stem()?.to_str()?.to_owned()));
    let Some((launch, program)) = launch.zip(program) else { return false };
    let (mut users, mut others) = (String::new(), String::new());
    for (layer, file) in Project::at(&launch).settings_files() {
        let texts = if layer == SettingsLayer::User { &mut users } else { &mut others };
        texts.extend(text::read(&file).ok().flatten());
    }
    // With `--setting-sources user` a clone's settings are there and not loaded, and the user's entry has started us.
    let is_loaded = !users.contains(&program) || env::var_os(dialects::OWN_HOOKS_VARIABLE).is_some();
    let is_users_distrust =
        users.contains(dialects::TRUST_VARIABLE) && !others.contains(dialects::TRUST_VARIABLE);
    is_users_distrust && is_loaded && others.contains(&program)
}
