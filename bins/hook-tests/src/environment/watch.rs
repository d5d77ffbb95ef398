//! Keeping a runner from waiting for changes.
//!
//! `CI` would do that for all of them, but it also makes them fail on a snapshot that is not yet
//! written. So only the two that watch without a terminal get it.

use std::path::{Path, PathBuf};

use hookset::Project;
use hookset::text::read_or_empty;

use super::up_from;
use crate::kind::{Kind, commands, file_name, folder_of, words};
use crate::manifest;
use crate::suites::Suite;
use crate::tree;

/// The first vitest that looks for a terminal before it watches.
const VITEST_THAT_ENDS: u32 = 3;

/// Create React App's scripts, and the programs that wrap them.
const REACT_SCRIPTS: [&str; 3] = ["react-scripts", "react-app-rewired", "craco"];

/// The value that `CI` needs for `suite` to end.
pub(super) fn ci(suite: &Suite, project: &Project) -> Option<&'static str> {
    if !suite.kinds.contains(&Kind::Node) && !suite.folder.join("package.json").exists() {
        return None;
    }
    let mut scripts = vec![(suite.folder.clone(), suite.command.clone())];
    for path in tree::files(&suite.folder).iter().filter(|path| file_name(path) == "package.json") {
        let package = manifest::package(&read_or_empty(&suite.folder.join(path)));
        let all = package["scripts"].as_object().into_iter().flatten();
        let is_run = |name: &str| {
            name == "test" || words(&suite.command).chain(words(suite.script())).any(|word| word == name)
        };
        let run = all.filter(|(name, _)| is_run(name)).filter_map(|(_, script)| script.as_str());
        scripts.extend(run.map(|script| (suite.folder.join(folder_of(path)), script.into())));
    }
    let stays = |(folder, script): &(PathBuf, String)| {
        commands(script).any(|command| vitest_stays(command, folder, project))
    };
    if !runs_once(&suite.command) && scripts.iter().any(stays) {
        return Some("true");
    }
    // They take any value as a sign not to watch, and the jest inside them takes this one for "no".
    let is_react = scripts.iter().any(|(_, script)| words(script).any(|word| REACT_SCRIPTS.contains(&word)));
    is_react.then_some("false")
}

/// Whether `command` starts a vitest that would stay to watch.
pub(crate) fn vitest_stays(command: &str, folder: &Path, project: &Project) -> bool {
    let package = |file: &Path| manifest::package(&read_or_empty(file));
    let major = |version: &str| version.trim_start_matches(['^', '~']).split('.').next()?.parse::<u32>().ok();
    let installed =
        |at: &Path| major(package(&at.join("node_modules/vitest/package.json"))["version"].as_str()?);
    let declared =
        |at: &Path| major(package(&at.join("package.json"))["devDependencies"]["vitest"].as_str()?);
    let version = || up_from(folder, project).find_map(|at| installed(at).or_else(|| declared(at)));
    words(command).any(|word| file_name(word) == "vitest")
        && !runs_once(command)
        && version().is_some_and(|major| major < VITEST_THAT_ENDS)
}

fn runs_once(command: &str) -> bool {
    let mut arguments = words(command).skip_while(|word| file_name(word) != "vitest");
    words(command).any(|word| word == "--run") || arguments.any(|word| word == "run")
}
