//! Codex skips, without a word, each hook that the user has not approved as it stands.

use std::path::{Path, PathBuf};

use hookset::client::Client;
use hookset::text::among;
use hookset::{Project, Value, json};
use hookset_claude::json::{Fix, Flaw, Node};
use sha2::{Digest, Sha256};

use super::entry::names;
use crate::commands::doctor::exam::{Exam, File, unless};
use crate::edit::Scope;
use crate::edit::registered::Registered;
use crate::ui;

const EVENTS: &str = "SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact \
                      SubagentStart SubagentStop Stop Interrupt SessionEnd";

const HOW_TO_APPROVE: &str =
    "start `codex` in this folder, and review and trust them when it asks, or under /hooks";

pub(super) fn examine(exam: &mut Exam) {
    let Some(home) = Client::Codex.user_folder() else { return };
    let config = load_folder(exam, Scope::User, &home).unwrap_or_default();
    let mut switch = hooks_switch(&config).map(|is_on| (is_on, home.clone()));
    let top = exam.top().to_owned();
    let folders: Vec<_> = exam.launch.ancestors().take_while(|folder| folder.starts_with(&top)).collect();
    let main = exam.project.checkout().and_then(hookset::Checkout::main_top).unwrap_or(top.clone());
    for folder in folders.into_iter().rev() {
        let own = folder.join(".codex");
        if !own.is_dir() || Project::resolve(&own) == Project::resolve(&home) {
            continue;
        }
        // A linked worktree has the hooks of its main checkout.
        let shared = main.join(folder.strip_prefix(&top).unwrap_or(folder)).join(".codex");
        let before = exam.entries.len();
        let settings = load_folder(exam, Scope::Project, &shared);
        if is_trusted(&config, &[folder, &top, &main]) {
            switch = settings.as_ref().and_then(hooks_switch).map(|is_on| (is_on, shared)).or(switch);
        } else if exam.entries.len() > before {
            exam.sheet.problem(
                &format!(
                    "Codex does not trust {}, so it skips the hooks in {}",
                    main.display(),
                    ui::path(&shared)
                ),
                "start `codex` in this folder, and trust it when it asks",
            );
        }
    }
    if let Some((false, folder)) = switch {
        exam.sheet.problem(
            &format!(
                "`hooks = false` in {} switches off all hooks in Codex",
                ui::path(&folder.join("config.toml"))
            ),
            "delete that line from its [features]",
        );
    }
    check_approvals(exam, &config);
}

/// Loads the hooks of both files, and returns the settings.
fn load_folder(exam: &mut Exam, scope: Scope, folder: &Path) -> Option<Value> {
    if let Some(file) = exam.strict(&folder.join("hooks.json")) {
        let strays =
            file.root.members().filter(|member| !among(member.name(), "hooks description")).map(|stray| {
                let message = "only `hooks` and `description` may stand here";
                Flaw::new("unknown-key", stray.key_span(), message, Fix::without(&file.root, stray))
            });
        if exam.accepts(&file, strays.chain(shape_flaws(&file.root))) {
            exam.load(scope, &file);
        }
    }
    let path = folder.join("config.toml");
    let text = exam.text(&path)?;
    let report = |error: &toml::de::Error| {
        let line = error
            .span()
            .map_or(1, |span| text[..text.floor_char_boundary(span.start)].matches('\n').count() + 1);
        exam.sheet.problem(
            &format!("{}:{line}: Codex cannot read this: {}", ui::path(&path), error.message()),
            "make it valid TOML",
        );
    };
    let config: Value = toml::from_str(&text).inspect_err(report).ok()?;
    let hooks = json!({"hooks": config["hooks"]}).to_string();
    let inline = exam.entries_of(scope, &File::parse(&path, &hooks, &hooks));
    exam.entries.extend(inline.into_iter().map(|hook| Registered { line: None, ..hook }));
    Some(config)
}

fn shape_flaws(root: &Node) -> Vec<Flaw> {
    let is_text = |node: &Node| node.as_str().is_some();
    let one_of =
        |words: &'static str| move |node: &Node| node.as_str().is_some_and(|word| among(word, words));
    let mut flaws = vec![
        unless(Some(root), Node::is_object, "the file", "an object"),
        unless(root.get("hooks"), Node::is_object, "`hooks`", "an object"),
    ];
    for list in
        root.get("hooks").into_iter().flat_map(Node::members).filter(|list| among(list.name(), EVENTS))
    {
        flaws.push(unless(Some(list), Node::is_array, "an event's value", "a list"));
        for group in list.items() {
            flaws.extend([
                unless(Some(group), Node::is_object, "a group", "an object"),
                unless(given(group, "matcher"), is_text, "`matcher`", "a string"),
                unless(group.get("hooks"), Node::is_array, "`hooks`", "a list"),
            ]);
            for entry in group.get("hooks").map(Node::items).unwrap_or_default() {
                let is_whole = |it: &Node| {
                    it.text("type").is_some_and(|kind| kind != "command" || it.text("command").is_some())
                };
                let is_count = |it: &Node| it.as_scalar().is_some_and(Value::is_u64);
                let is_flag = |it: &Node| it.as_scalar().is_some_and(Value::is_boolean);
                flaws.extend([
                    unless(Some(entry), is_whole, "an entry", r#"like {"type": "command", "command": "…"}"#),
                    unless(
                        entry.get("type"),
                        one_of("command mcp_tool prompt agent"),
                        "`type`",
                        r#""command""#,
                    ),
                    unless(given(entry, "timeout"), is_count, "`timeout`", "a whole number"),
                    unless(entry.get("async"), is_flag, "`async`", "true or false"),
                    unless(
                        given(entry, "onFailure"),
                        one_of("block continue"),
                        "`onFailure`",
                        r#""block" or "continue""#,
                    ),
                ]);
            }
        }
    }
    flaws.into_iter().flatten().collect()
}

fn given<'a>(object: &'a Node, key: &str) -> Option<&'a Node> {
    object.get(key).filter(|value| !value.is_null())
}

fn hooks_switch(config: &Value) -> Option<bool> {
    ["hooks", "codex_hooks"].iter().find_map(|key| config["features"][key].as_bool())
}

/// The first of `folders` that is listed decides. A folder above the repository does not count.
fn is_trusted(config: &Value, folders: &[&Path]) -> bool {
    let level = |folder: &&Path| {
        let mut listed = config["projects"].as_object()?.iter();
        listed.find(|(key, _)| Path::new(key) == *folder)?.1["trust_level"].as_str()
    };
    folders.iter().find_map(level) == Some("trusted")
}

fn check_approvals(exam: &mut Exam, config: &Value) {
    const FAULTS: [(&str, &str); 3] = [
        ("you have not approved them", HOW_TO_APPROVE),
        ("they have changed or moved since you approved them", HOW_TO_APPROVE),
        ("you have switched them off", "start `codex` in this folder, and switch them on under /hooks"),
    ];
    let fault = |hook: &Registered| {
        let state = |file: PathBuf| config["hooks"]["state"].get(key(&file, hook));
        let state = state(hook.file.clone()).or_else(|| state(Project::resolve(&hook.file)));
        let state = state.unwrap_or(&Value::Null);
        match state["trusted_hash"].as_str() {
            _ if state["enabled"] == false => Some(2),
            None => Some(0),
            Some(approved) => (approved != hash(hook)).then_some(1),
        }
    };
    exam.entries.retain(|hook| {
        among(&hook.entry.event, EVENTS) && hook.entry.written.text("type") == Some("command")
    });
    for file in exam.entries.chunk_by(|a, b| a.file == b.file) {
        for (number, (cause, fix)) in FAULTS.iter().enumerate() {
            let skipped: Vec<_> = file.iter().filter(|hook| fault(hook) == Some(number)).collect();
            if let Some(first) = skipped.first() {
                let (count, path) = (skipped.len(), ui::path(&first.file));
                let message =
                    format!("Codex skips {count} of the hooks in {path}, as {cause}: {}", names(&skipped));
                exam.sheet.problem(&message, fix);
            }
        }
    }
}

/// What an approval is filed under.
fn key(file: &Path, Registered { entry, .. }: &Registered) -> String {
    format!("{}:{}:{}:{}", file.display(), snake_case(&entry.event), entry.group, entry.index.unwrap_or(0))
}

/// What an approval holds: a hash of the entry as Codex will use it, with its keys sorted.
fn hash(Registered { entry, .. }: &Registered) -> String {
    let (event, written) = (entry.event.as_str(), entry.written.to_value());
    let (usual, longest) = if among(event, "SessionEnd Interrupt") { (1, 3) } else { (600, u64::MAX) };
    let mut hook = json!({
        "type": "command",
        "command": written["commandWindows"].as_str().filter(|_| cfg!(windows)).or(written["command"].as_str()),
        "async": written["async"] == true,
        "timeout": written["timeout"].as_u64().unwrap_or(usual).clamp(1, longest),
    });
    for key in ["onFailure", "statusMessage", "additionalContextLimit"] {
        if !written[key].is_null() {
            hook[key] = written[key].clone();
        }
    }
    let mut whole = json!({"event_name": snake_case(event), "hooks": [hook]});
    let is_used = |matcher: &&str| *matcher != "null" && !among(event, "UserPromptSubmit Stop Interrupt");
    if let Some(matcher) = entry.matcher.as_deref().filter(is_used) {
        whole["matcher"] = matcher.into();
    }
    whole.sort_all_objects();
    let digits: String = Sha256::digest(whole.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{digits}")
}

fn snake_case(event: &str) -> String {
    let letters = event.chars().flat_map(|c| [c.is_uppercase().then_some('_'), Some(c.to_ascii_lowercase())]);
    letters.flatten().skip(1).collect()
}
