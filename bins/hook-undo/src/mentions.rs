//! Paths that a command, or a script that it runs, only mentions. Nothing says what is done to them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookset::effects::{Place, Run};
use hookset::text::{self, among};
use hookset::{Project, paths};

const SCRIPT_ENDS: &str = "sh bash zsh py js mjs cjs ts rb pl php";
const LONGEST_SCRIPT: u64 = 64 << 10;
const MOST_SCRIPTS: usize = 8;
const MOST_PATHS: usize = 50;

/// What the system installs. Scripts mention it all the time.
const INSTALLED: &str =
    "/bin /sbin /usr /lib /lib64 /etc /private/etc /run /nix /System /Library /Applications";

/// The paths outside `top` that exist or could be made, with symlinks resolved.
pub(crate) fn outside(command: &str, runs: &[&Run], top: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    let folders: BTreeSet<&Path> = runs.iter().filter_map(|run| run.cwd.as_deref()).collect();
    for folder in folders {
        let is_script = |word: &&str| {
            word.starts_with("./") || word.rsplit_once('.').is_some_and(|(_, end)| among(end, SCRIPT_ENDS))
        };
        let recipes = runs.iter().filter_map(|run| match run.canonical() {
            "npm" | "pnpm" | "yarn" | "bun" => Some("package.json"),
            "make" => Some("Makefile"),
            "just" => Some("justfile"),
            _ => None,
        });
        let read = |word: &str| {
            let path = paths::absolute(word, folder);
            path.metadata().ok().filter(|meta| meta.is_file() && meta.len() <= LONGEST_SCRIPT)?;
            text::read(&path).ok()?
        };
        let scripts = recipes.chain(paths::possible_in(command).filter(is_script)).take(MOST_SCRIPTS);
        let scripts: Vec<String> = scripts.filter_map(read).collect();
        let texts = [command].into_iter().chain(scripts.iter().map(String::as_str));
        let spelt: BTreeSet<String> = texts.flat_map(paths::possible_in).filter_map(leading_out).collect();
        let paths = spelt.iter().map(|word| paths::absolute(word, folder));
        let existing = paths.filter(|path| path.exists() || is_worth_waiting_for(path, top));
        let is_somebodys = |path: &PathBuf| {
            !path.starts_with(top)
                && !top.starts_with(path)
                && !INSTALLED.split(' ').any(|folder| path.starts_with(folder))
        };
        found.extend(existing.map(|path| Project::resolve(&path)).filter(is_somebodys).take(MOST_PATHS));
    }
    found
}

/// A missing path right below the root is a route or a pattern, and what appears in a temp folder may go anyway.
fn is_worth_waiting_for(path: &Path, top: &Path) -> bool {
    path.ancestors().find(|part| part.exists()).is_some_and(|part| part.parent().is_some())
        && !paths::is_in_temp(&Project::resolve(path), &Place::new(top), top)
}

/// The word as a path, if it can lead out of the project.
fn leading_out(word: &str) -> Option<String> {
    // What follows `sqlite:` is a path only from its fourth slash on.
    let word = word.strip_prefix("///").filter(|rest| rest.starts_with(['.', '~', '$'])).unwrap_or(word);
    // Under Windows, two slashes would ask another machine.
    let is_url = word.starts_with("//") && !word.starts_with("///");
    let word = word
        .strip_prefix("//")
        .map_or(word, |rest| &word[word.len() - rest.trim_start_matches('/').len() - 1..]);
    let word = paths::with_tilde(word);
    (!is_url && ["/", "~/", "../"].iter().any(|start| word.starts_with(start))).then(|| word.into())
}
