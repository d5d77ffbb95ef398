//! The agent changing what holds it to account: the hooks' settings, options, rules and programs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookset::effects::{Location, Run, Target, WriteKind};
use hookset::{Project, client, options};
use hookset_guard::{Scene, among, commands, matches_any};

use crate::options::{Finding, Rule};

const ADVICE: &str = "Tell the user what should change and why, and leave the decision to them.";

/// What counts in any project's `.claude` folder.
const IN_CLAUDE: &str = "settings.json settings.local.json hookset.json hooks/dependencies.json";
/// Variables that move the rule folders of `hook-rules`.
const RULE_FOLDERS: &str = "PROJECT_RULES_DIR USER_RULES_DIR PACKS_DIR";

commands! {
    /// The commands of each program that change which hooks run.
    fn rewiring -> () {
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
    let own = Own { scene, elsewhere: OnceCell::new() };
    let changes = scene.each(written.chain(deleted).chain(locked)).filter_map(|(target, by)| {
        let path = own.file_in(&target)?;
        Some(format!(
            "{} would change {}, which decides what the hooks do",
            scene.subject(by),
            scene.show(&path)
        ))
    });
    let commands =
        effects.runs.iter().filter(|run| rewiring(run).is_some() && !run.remote && !run.asks_for_help());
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
}

impl Own<'_> {
    fn file_in(&self, target: &Target) -> Option<PathBuf> {
        const MOST_ENTRIES: usize = 20_000;
        match (&target.location, &target.filter) {
            (Location::Remote, _) => None,
            (Location::Exact, None) => {
                [target.path.clone(), target.real()].into_iter().find(|path| self.holds(path))
            }
            (Location::Exact, Some(filter)) if !self.holds(&target.path) => {
                let names = filter.names().join(" ");
                let may_pick = IN_CLAUDE.split([' ', '/']).any(|name| matches_any(name, &names));
                may_pick.then(|| target.picked(MOST_ENTRIES))??.into_iter().find(|path| self.holds(path))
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
            || (may_be_elsewhere(path)
                && self.elsewhere().iter().any(|own| own.starts_with(path) || path.starts_with(own)))
    }

    /// Files that need not lie in a `.claude` folder: moved, managed or linked ones, and the programs.
    fn elsewhere(&self) -> &[PathBuf] {
        self.elsewhere.get_or_init(|| {
            let settings = client::settings_files(self.scene.project).into_iter().map(|(_, file)| file);
            let mut files: Vec<_> = settings
                .chain(options::files(self.scene.project).into_iter().map(|(_, file)| file))
                .collect();
            files.extend(
                client::SettingsLayer::Managed.file(Path::new("")).map(|file| file.with_extension("d")),
            );
            let program =
                std::env::current_exe().ok().filter(|own| !own.starts_with(self.scene.project.root()));
            let suffix = std::env::consts::EXE_SUFFIX;
            let beside = |name: &str| Some(program.as_ref()?.with_file_name(format!("hook-{name}{suffix}")));
            files.extend("secrets destructive redact rules deps tests".split(' ').filter_map(beside));
            files.iter().map(|file| Project::resolve(file)).collect()
        })
    }
}

fn is_named_like_ours(path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase().replace('\\', "/");
    let (in_claude, path) = (path.rsplit_once(".claude/").map(|parts| parts.1), format!("/{path}/"));
    in_claude.is_some_and(|rest| rest == "hooks" || among(rest, IN_CLAUDE))
        || path.ends_with("/.claude/")
        || path.contains("/.hooksmith/")
        || path.contains("/.config/hooksmith/")
}

/// Spares an ordinary write the look at where the settings really lie.
fn may_be_elsewhere(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    matches_any(&name, "*settings*.json hookset.json hook-* claude-code ClaudeCode")
        || path.parent().is_some_and(|folder| folder.ends_with("managed-settings.d"))
}
