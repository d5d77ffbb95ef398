//! Gemini CLI runs no hook at all in a folder that is not trusted, and reads a project's settings only where it starts.

use std::env;
use std::path::{Path, PathBuf};

use hookset::Project;
use hookset::client::Client;
use hookset_claude::json::{Fix, Flaw, Node};

use crate::commands::doctor::exam::{Exam, File, is_set_to};
use crate::edit::Scope;
use crate::ui;

/// No one means so few milliseconds.
const SHORTEST_TIMEOUT: f64 = 1000.0;

const SYSTEM_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/GeminiCli/settings.json"
} else if cfg!(windows) {
    r"C:\ProgramData\gemini-cli\settings.json"
} else {
    "/etc/gemini-cli/settings.json"
};

pub(super) fn examine(exam: &mut Exam) {
    let Some(home) = Client::Gemini.user_folder() else { return };
    let moved = |variable, usual: PathBuf| env::var_os(variable).map_or(usual, PathBuf::from);
    let (user, own) = (home.join("settings.json"), exam.launch.join(Client::Gemini.project_file()));
    let is_home = Project::resolve(&own) == Project::resolve(&user);
    let system = moved("GEMINI_CLI_SYSTEM_SETTINGS_PATH", SYSTEM_SETTINGS.into());
    // Weakest first.
    let mut files = Vec::new();
    for (scope, path) in [(Scope::User, user), (Scope::Project, own), (Scope::User, system)] {
        let Some(file) = exam.lenient(&path).filter(|_| !(is_home && scope == Scope::Project)) else {
            continue;
        };
        if refuses_to_start(exam, &file) {
            continue;
        }
        check_timeouts(exam, scope, &file);
        exam.load(scope, &file);
        files.push((scope, file));
    }
    check_subfolder(exam);
    if exam.entries.is_empty() {
        return;
    }

    let personal = files.iter().filter(|(scope, _)| *scope == Scope::User);
    let needs_trust =
        personal.rev().find_map(|(_, file)| file.root.at(&["security", "folderTrust"])?.flag("enabled"));
    if !is_trusted(
        exam,
        needs_trust != Some(false),
        &moved("GEMINI_CLI_TRUSTED_FOLDERS_PATH", home.join("trustedFolders.json")),
    ) {
        exam.sheet.problem(
            &format!(
                "Gemini CLI does not trust {}, so it runs no hooks there, not even your own",
                exam.launch.display()
            ),
            "start `gemini` in this folder, and trust it when it asks, or with /permissions trust",
        );
    }
    let switch =
        files.iter().rev().find_map(|(_, file)| Some((file, file.root.at(&["hooksConfig", "enabled"])?)));
    if let Some((file, switch)) =
        switch.filter(|(_, switch)| switch.as_scalar().is_some_and(|on| on == false))
    {
        exam.switched_off(file, switch, "all hooks", Fix::value(switch, true));
    }
    for (_, file) in &files {
        for name in file.root.at(&["hooksConfig", "disabled"]).map(Node::items).unwrap_or_default() {
            let is_named = |node: &Node| node.text("name").or(node.text("command")) == name.as_str();
            if let Some(found) = exam.entries.iter().find(|found| is_named(&found.entry.written)) {
                let hook = super::entry::names(&[found]);
                exam.switched_off(file, name, &hook, Fix::advice("take it off this list"));
            }
        }
    }
}

fn refuses_to_start(exam: &mut Exam, file: &File) -> bool {
    for mut flaw in file.flaws.iter().cloned() {
        flaw.message += ", so Gemini CLI does not start";
        exam.sheet.finding(&flaw.within(&file.source));
    }
    !file.flaws.is_empty()
}

fn check_timeouts(exam: &mut Exam, scope: Scope, file: &File) {
    for found in exam.entries_of(scope, file) {
        let written = &found.entry.written;
        let Some((node, time)) = written.get("timeout").zip(written.number("timeout")) else { continue };
        if time < SHORTEST_TIMEOUT {
            let message =
                "Gemini CLI counts this in milliseconds, and goes on without a hook that takes longer";
            let flaw = Flaw::at(node, "timeout-seconds", message, Fix::value(node, time * 1000.0));
            exam.sheet.finding(&flaw.within(&file.source));
        }
    }
}

fn check_subfolder(exam: &mut Exam) {
    let root = exam.project.root();
    if root == exam.launch || exam.entries.iter().any(|found| found.scope == Scope::Project) {
        return;
    }
    let path = root.join(Client::Gemini.project_file());
    if exam.lenient(&path).is_some_and(|file| !exam.entries_of(Scope::Project, &file).is_empty()) {
        exam.sheet.problem(
            &format!("Gemini CLI does not load {} when it starts in this subfolder", ui::path(&path)),
            &format!("start it in {}, or add the hooks with --scope user", root.display()),
        );
    }
}

/// Of the listed folders around the launch folder, the longest decides.
fn is_trusted(exam: &mut Exam, needs_trust: bool, list: &Path) -> bool {
    const VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";
    if is_set_to(VARIABLE, "false") || is_set_to("GEMINI_RESTRICTED_MODE", "true") {
        return false;
    }
    if is_set_to(VARIABLE, "true") || !needs_trust {
        return true;
    }
    let Some(list) = exam.lenient(list).filter(|list| !refuses_to_start(exam, list)) else { return false };
    let covers = |rule: &&Node| {
        let named = Path::new(rule.name());
        let folder = named.parent().filter(|_| rule.as_str() == Some("TRUST_PARENT")).unwrap_or(named);
        exam.launch.starts_with(Project::resolve(folder))
    };
    let rule = list.root.members().filter(covers).max_by_key(|rule| rule.name().len());
    matches!(rule.and_then(Node::as_str), Some("TRUST_FOLDER" | "TRUST_PARENT"))
}
