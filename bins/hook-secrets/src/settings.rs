//! The agent changing what holds it to account: the hooks' settings, options, rules and programs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookset::client::{self, Client};
use hookset::effects::{Location, Run, Target, WriteKind};
use hookset::{Project, options, trust};
use hookset_guard::{Scene, commands, matches_any};

use crate::options::{Finding, Rule};

const ADVICE: &str = "Tell the user what should change and why, and leave the decision to them.";

/// Where `hook-deps` looks unless its options say otherwise, from the client's folder in a project.
const USUAL_DEPENDENCIES: &str = "hooks/dependencies.json";
/// Variables that move the rule folders of `hook-rules`.
const RULE_FOLDERS: &str = "PROJECT_RULES_DIR USER_RULES_DIR PACKS_DIR";

hookset::options! {
    struct DepsOptions {
        /// The dependencies file
        file: Option<options::ProjectPath>,
    }
}

commands! {
    /// The commands of each program that change which hooks run.
    fn changes_hooks -> () {
        "hookctl" => "add|remove|trust|untrust|init|record !--dry-run",
        "hook-rules" => "pack install|update|remove; convert +--apply",
        "claude" => "plugin|plugins disable|uninstall|remove; config set|add|remove|rm *hooks|env",
        "cargo" => "uninstall .. hook-*|hookctl",
    }
}

pub(crate) fn judge(scene: &Scene) -> Vec<Finding> {
    let effects = scene.effects;
    let writes = effects.writes.iter().filter(|write| write.kind != WriteKind::Folder);
    let written = writes.map(|write| (write.target.clone(), write.by));
    let deleted = effects.deletes.iter().filter(|delete| !delete.target.fresh);
    let deleted = deleted.map(|delete| (delete.target.clone(), delete.by));
    let locked = effects
        .runs
        .iter()
        .enumerate()
        .flat_map(|(at, run)| locked(run).into_iter().map(move |file| (file, Some(at))));
    let own = Own { scene, elsewhere: OnceCell::new(), dependencies: OnceCell::new() };
    let changes = scene.each(written.chain(deleted).chain(locked)).filter_map(|(target, by)| {
        let path = own.file_in(&target)?;
        Some(format!(
            "{} would change {}, which decides what the hooks do",
            scene.subject(by),
            scene.show(&path)
        ))
    });
    let commands =
        effects.runs.iter().filter(|run| changes_hooks(run).is_some() && !run.remote && !run.asks_for_help());
    let commands =
        commands.map(|run| format!("{} would change which hooks run, or what they allow", Scene::quote(run)));
    changes.chain(commands).map(|harm| Finding::ask(Rule::HookSettings, harm, ADVICE)).collect()
}

/// A file that cannot be read or run is as good as gone.
fn locked(run: &Run) -> Vec<Target> {
    if !run.is("chmod") || run.operands().iter().any(|word| word.contains('+')) {
        return Vec::new();
    }
    run.operands().iter().map(|word| run.target(word)).collect()
}

struct Own<'a> {
    scene: &'a Scene<'a>,
    elsewhere: OnceCell<Vec<PathBuf>>,
    dependencies: OnceCell<Option<PathBuf>>,
}

impl Own<'_> {
    fn file_in(&self, target: &Target) -> Option<PathBuf> {
        match (&target.location, &target.filter) {
            (Location::Remote, _) => None,
            (Location::Exact, None) => {
                [target.path.clone(), target.real()].into_iter().find(|path| self.holds(path))
            }
            (Location::Exact, Some(filter)) if !self.holds(&target.path) => {
                let names = filter.names().join(" ");
                let moved = self.dependencies().and_then(|file| file.file_name()?.to_str());
                let may_pick = in_client_folder()
                    .chain(of_other_clients())
                    .flat_map(|file| file.split('/'))
                    .chain(moved)
                    .any(|name| matches_any(name, &names));
                may_pick.then(|| target.files())??.into_iter().find(|path| self.holds(path))
            }
            _ => Some(target.path.clone()).filter(|path| self.holds(path)),
        }
    }

    fn holds(&self, path: &Path) -> bool {
        // A copy in a temp folder is nobody's settings.
        let in_use = || {
            let roots = [
                Some(self.scene.project.root()),
                self.scene.project.checkout().map(|checkout| &*checkout.top),
            ];
            path.is_relative()
                || roots.into_iter().chain([self.scene.home()]).flatten().any(|root| path.starts_with(root))
        };
        let moved = RULE_FOLDERS
            .split(' ')
            .filter_map(|name| self.scene.place.variable(name))
            .filter(|set| !set.is_empty());
        (is_named_like_ours(path) && in_use())
            || moved.into_iter().any(|folder| path.starts_with(self.scene.project.root().join(folder)))
            || self.dependencies() == Some(path)
            || (may_be_elsewhere(path)
                && self.elsewhere().iter().any(|own| own.starts_with(path) || path.starts_with(own)))
    }

    /// The dependencies file, if the options have moved it.
    fn dependencies(&self) -> Option<&Path> {
        let project = self.scene.project;
        let find = || options::load::<DepsOptions>(project, "deps").options.file?.resolve(project).ok();
        self.dependencies.get_or_init(find).as_deref()
    }

    /// Files that need not lie in the client's folder: moved, managed or linked ones, and the programs.
    fn elsewhere(&self) -> &[PathBuf] {
        self.elsewhere.get_or_init(|| {
            let settings = client::settings_files(self.scene.project).into_iter().map(|(_, file)| file);
            let mut files: Vec<_> = settings
                .chain(options::files(self.scene.project).into_iter().map(|(_, file)| file))
                .collect();
            files.extend(client::managed_settings_folder());
            files.extend(Client::ALL.into_iter().filter_map(Client::user_file).chain(trust::file()));
            let program =
                std::env::current_exe().ok().filter(|own| !own.starts_with(self.scene.project.root()));
            let suffix = std::env::consts::EXE_SUFFIX;
            let beside = |name: &str| Some(program.as_ref()?.with_file_name(format!("hook-{name}{suffix}")));
            files.extend("secrets destructive undo redact rules deps tests".split(' ').filter_map(beside));
            files.iter().map(|file| Project::resolve(file)).collect()
        })
    }
}

/// What counts in the client's folder of any project.
fn in_client_folder() -> impl Iterator<Item = &'static str> {
    client::SETTINGS_NAMES.into_iter().chain([options::NAME, USUAL_DEPENDENCIES])
}

fn is_named_like_ours(path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase().replace('\\', "/");
    let path = format!("/{path}/");
    let inside =
        path.rsplit_once(&["/", client::FOLDER, "/"].concat()).map(|(_, rest)| rest.trim_end_matches('/'));
    inside.is_some_and(|rest| matches!(rest, "" | "hooks") || in_client_folder().any(|file| file == rest))
        || is_of_another_client(&path)
        || path.contains("/.hooksmith/")
        || path.contains("/.config/hooksmith/")
}

fn of_other_clients() -> impl Iterator<Item = &'static str> {
    Client::ALL.into_iter().filter(|client| *client != Client::Claude).flat_map(Client::hook_files)
}

/// Whether `path`, in lower case and between slashes, is such a file or the trusted list, or a folder on the way.
fn is_of_another_client(path: &str) -> bool {
    let is_or_holds = |file: &str| {
        let parts: Vec<_> = file.split('/').collect();
        // `.config` and `.github` are everybody's.
        let shared = usize::from(matches!(parts[0], ".config" | ".github"));
        (shared + 1..=parts.len()).any(|count| {
            let mut names = path.trim_end_matches('/').rsplit('/');
            let mut wanted = parts[..count].iter().rev();
            wanted.all(|part| names.next().is_some_and(|name| matches_any(name, &part.to_ascii_lowercase())))
        })
    };
    path.contains("/.") && of_other_clients().chain([trust::FILE]).any(is_or_holds)
}

/// Spares an ordinary write the look at where the settings really lie.
fn may_be_elsewhere(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    client::is_named_like_settings(path) || matches_any(&name, "hook-* hooks.json hookset.js* trusted.json")
}
