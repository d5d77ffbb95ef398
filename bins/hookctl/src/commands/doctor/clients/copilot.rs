//! Copilot CLI has hooks in many files, Claude Code's among them, and skips a project's until it is trusted.

use std::path::Path;

use hookset::client::Client;
use hookset::text::among;
use hookset::{Project, Value};
use hookset_claude::json::{Fix, Flaw, Node};

use crate::commands::doctor::exam::{Exam, File, is_set_to, unless};
use crate::edit::Scope;
use crate::edit::registered::json_files;
use crate::ui;

/// Weakest first.
const PROJECT_SETTINGS: [&str; 4] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
];

pub(super) fn examine(exam: &mut Exam) {
    let Some(home) = Client::Copilot.user_folder() else { return };
    let top = exam.top().to_owned();
    let is_trusted = is_trusted(exam, &home.join("config.json"));
    load_folder(exam, Scope::User, &home.join("hooks"));
    let mut settings: Vec<_> = exam.lenient(&home.join("settings.json")).into_iter().collect();
    settings.iter().for_each(|file| load_settings(exam, Scope::User, file));

    let before = exam.entries.len();
    load_folder(exam, Scope::Project, &top.join(".github/hooks"));
    for name in PROJECT_SETTINGS {
        let path = top.join(name);
        let file = if name.starts_with(".claude") { exam.strict(&path) } else { exam.lenient(&path) };
        file.iter().for_each(|file| load_settings(exam, Scope::Project, file));
        settings.extend(file.filter(|_| is_trusted));
    }
    if !is_trusted && exam.entries.len() > before {
        exam.sheet.problem(
            &format!("Copilot CLI does not trust {}, so it skips the project's hooks", top.display()),
            "start `copilot` in that folder, and when it asks, have it remember that you trust it",
        );
    }
    let switch = settings.iter().rfind(|file| file.root.flag("disableAllHooks").is_some());
    switch.into_iter().for_each(|file| check_switch(exam, file, "all hooks"));
}

fn check_switch(exam: &mut Exam, file: &File, reach: &str) {
    if let Some(switch) =
        file.root.get("disableAllHooks").filter(|_| file.root.flag("disableAllHooks") == Some(true))
    {
        exam.switched_off(file, switch, reach, Fix::value(switch, false));
    }
}

/// In these files a bad entry costs only itself.
fn load_folder(exam: &mut Exam, scope: Scope, folder: &Path) {
    for path in json_files(folder) {
        let Some(file) = exam.strict(&path) else { continue };
        let is_one = |version: &Node| version.as_scalar().is_some_and(|number| number == 1);
        if !exam.accepts(&file, unless(file.root.get("version"), is_one, "`version`", "1")) {
            continue;
        }
        check_switch(exam, &file, "the hooks of this file");
        for found in exam.entries_of(scope, &file) {
            let Some(mut flaw) = entry_flaw(&found.entry.event, &found.entry.written) else {
                exam.entries.push(found);
                continue;
            };
            flaw.message += ", so Copilot CLI skips this entry";
            exam.sheet.finding(&flaw.within(&file.source));
        }
    }
}

fn load_settings(exam: &mut Exam, scope: Scope, file: &File) {
    let entries = exam.entries_of(scope, file);
    let flaws = entries.iter().filter_map(|found| entry_flaw(&found.entry.event, &found.entry.written));
    let flaws: Vec<_> = flaws.chain(empty_matchers(file)).collect();
    // What is right for Claude Code need not be mended for a client that has its own hooks.
    let has_own = exam.entries.iter().any(|found| found.scope == Scope::Project);
    if has_own && super::entry::is_claudes(&file.source.path) && !(flaws.is_empty() && file.flaws.is_empty())
    {
        let remark = format!("Copilot CLI does not load those of {}", ui::path(&file.source.path));
        exam.sheet.untried("other hooks", &remark);
    } else if exam.accepts(file, flaws) {
        exam.entries.extend(entries);
    }
}

/// Claude Code takes one for all, and many of its settings have one.
fn empty_matchers(file: &File) -> impl Iterator<Item = Flaw> {
    const MATCHING: &str = "pretooluse posttooluse permissionrequest precompact notification subagentstart";
    let events = file.root.get("hooks").into_iter().flat_map(Node::members);
    let groups = events.filter(|event| among(&event.name().to_lowercase(), MATCHING)).flat_map(Node::items);
    let is_filled = |matcher: &Node| matcher.as_str() != Some("");
    groups.filter_map(move |group| unless(group.get("matcher"), is_filled, "a matcher for all", r#""*""#))
}

fn entry_flaw(event: &str, entry: &Node) -> Option<Flaw> {
    let is_number = |node: &Node| node.as_scalar().is_some_and(Value::is_number);
    // Its own `prompt` entry types a first prompt.
    let is_known = |kind: &Node| match kind.as_str() {
        Some("prompt") => event.eq_ignore_ascii_case("SessionStart"),
        kind => matches!(kind, Some("command" | "http")),
    };
    let timeout = entry.get("timeout").or(entry.get("timeoutSec"));
    unless(entry.get("type"), is_known, "`type`", r#""command""#)
        .or_else(|| unless(timeout, is_number, "a timeout", "a number"))
}

fn is_trusted(exam: &mut Exam, config: &Path) -> bool {
    let lists_it = |file: File| {
        let lists =
            ["trustedFolders", "trusted_folders"].into_iter().filter_map(|key| file.root.strings(key));
        lists.flatten().any(|folder| exam.top().starts_with(Project::resolve(Path::new(folder))))
    };
    let listed = hookset::text::read(config).ok().flatten().map(|text| File::parse(config, &text, &text));
    ["COPILOT_ALLOW_ALL", "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS"].iter().any(|name| is_set_to(name, "true"))
        || listed.is_some_and(lists_it)
}
