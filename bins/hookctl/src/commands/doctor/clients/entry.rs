//! How the clients beside Claude Code start an entry, and read its answer.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::process::Command;

use hookset::client::{Client, FOLDER, PROJECT_VARIABLE, USER_WIDE_FLAG};
use hookset::text::{self, among};
use hookset::{Context, Result, Value, json, process};
use hookset_claude::invocation::{name_of, script_of};
use hookset_claude::json::{self, Node};
use hookset_claude::shell;

use crate::commands::doctor::exam::Exam;
use crate::commands::doctor::outside;
use crate::commands::doctor::programs::{BAIT_VARIABLE, Entry, Hook, Need, PATIENCE, TRIALS, bait};
use crate::edit::registered::Registered;
use crate::edit::{Placed, Scope, entries_in, is_notice};
use crate::lint::BUILTINS;
use crate::model::{Decision, HookResult, Invocation, Pattern};
use crate::{family, ui};

/// Where the clients read a refusal in a reply.
const DECISIONS: [&str; 4] =
    ["/decision", "/permission", "/permissionDecision", "/hookSpecificOutput/permissionDecision"];

/// Where they read what takes the place of a tool's output.
const OUTPUTS: [&str; 3] = ["/reason", "/output", "/modifiedResult/textResultForLlm"];

/// Stands for their names, of which only the hyphen is known in Copilot CLI.
const MCP_TOOL: &str = "any-MCP-tool";

/// An entry that is one simple command.
pub(super) struct InFile<'a> {
    pub found: &'a Registered,
    client: Client,
    args: Vec<String>,
}

/// The entries that start a program. Reports those that cannot, or should not.
pub(super) fn hooks<'a>(exam: &mut Exam, entries: &'a [Registered]) -> Vec<Hook<InFile<'a>>> {
    let mut hooks: Vec<_> = entries.iter().filter_map(|found| hook(exam, found)).collect();
    // Started from Claude Code's settings, one of ours steps back for its entries in the client's own file.
    let place = |hook: &Hook<InFile>| (hook.name.clone(), hook.entry.found.scope == Scope::User);
    let own: BTreeSet<_> = hooks.iter().filter(|hook| !hook.entry.is_imported()).map(place).collect();
    hooks.retain(|hook| !(hook.entry.is_imported() && family::has(&hook.name) && own.contains(&place(hook))));
    for name in family::NEEDING_TRUST {
        let trusts_all =
            |hook: &&Hook<InFile>| hook.entry.found.scope == Scope::User && !hook.entry.is_user_wide();
        if let Some(Hook { place, address, .. }) =
            hooks.iter().filter(|hook| hook.name == name).find(trusts_all)
        {
            let message =
                format!("{name} in {place} lacks `{USER_WIDE_FLAG}`, so it runs what any clone supplies");
            exam.sheet.problem(&message, &format!("run `hookctl add {name} {address}`"));
        }
    }
    hooks
}

fn hook<'a>(exam: &mut Exam, found: &'a Registered) -> Option<Hook<InFile<'a>>> {
    let client = exam.client;
    let script = script_of(&as_started(client, &found.entry.node));
    let [command] = script.commands.as_slice() else { return None };
    let variable = |name: &str| match name.strip_suffix("_PROJECT_DIR") {
        Some(_) if matches!(client, Client::Codex | Client::OpenCode) => None,
        Some(_) => Some(exam.project.root().to_string_lossy().into()),
        None => env::var(name).ok(),
    };
    let words = command.words[command.script().unwrap_or(0)..].iter().map(|word| word.expand(variable));
    let words = words.collect::<Option<Vec<_>>>()?;
    let (spelling, args) = words.split_first()?;
    let folder = match client {
        Client::Copilot => exam.top(),
        Client::Cursor if found.scope == Scope::User => found.file.parent()?,
        Client::Cursor => exam.project.root(),
        _ => exam.launch,
    };
    let file = match command.script() {
        Some(_) => Some(folder.join(spelling)).filter(|file| file.exists()),
        None => which::which_in(spelling, env::var_os("PATH"), folder).ok(),
    };
    let entry = InFile { found, client, args: args.into() };
    let (name, address) = (name_of(spelling), entry.address());
    if file.is_none() && !among(spelling, BUILTINS) {
        let fault =
            if spelling.contains(std::path::is_separator) { "is no program" } else { "is not on PATH" };
        let fix = match family::has(name) {
            true => format!(
                "install it and run `hookctl add {name} {address}`, or run `hookctl remove {name} {address}`"
            ),
            false => "install it, or correct the entry".into(),
        };
        exam.sheet.problem(&format!("{}: `{spelling}` {fault}", ui::path(&found.file)), &fix);
    }
    let is_supplied =
        !is_plain(command) || file.as_ref().is_some_and(|file| outside::is_supplied(exam.project, file));
    Some(Hook {
        name: name.into(),
        label: words.join(" "),
        place: found.place(),
        address,
        file,
        is_supplied,
        entry,
    })
}

/// Whether it is nothing but a program and its arguments.
pub(super) fn is_plain(command: &shell::Command) -> bool {
    command.script().is_none() && command.assignments.is_empty() && command.files.is_empty()
}

impl InFile<'_> {
    pub(super) fn is_imported(&self) -> bool {
        is_claudes(&self.found.file)
    }

    pub(super) fn is_user_wide(&self) -> bool {
        self.args.iter().any(|arg| arg == USER_WIDE_FLAG)
            || (self.is_imported() && self.found.scope == Scope::User)
    }

    fn address(&self) -> String {
        let client = if self.is_imported() { Client::Claude } else { self.client };
        let scope = match self.found.scope {
            _ if self.found.file.ends_with("settings.local.json") => " --scope local",
            Scope::User => " --scope user",
            _ if client == Client::Claude => " --scope project",
            // The project's file keeps the scope that it has.
            _ => "",
        };
        format!("--client {client}{scope}")
    }
}

impl Entry for InFile<'_> {
    fn command(hook: &Hook<Self>, exam: &Exam, question: Option<&str>) -> Result<Command> {
        let (project, mut command) =
            (exam.project, Command::new(hook.file.as_ref().context("it is missing")?));
        command.current_dir(project.root()).env(PROJECT_VARIABLE, project.root()).env(BAIT_VARIABLE, bait());
        command.env("PATH", outside::own_search_path(project)).env("XDG_STATE_HOME", exam.state);
        command.args(question.into_iter().flat_map(|question| [question, "--client", exam.client.name()]));
        command.args(&hook.entry.args);
        Ok(command)
    }

    fn needs(&self, name: &str, manifest: &str) -> Vec<Need> {
        if self.is_imported() {
            // A guard's matcher that was written for Claude Code alone misses tools that this client names otherwise.
            let tool = if self.client == Client::Cursor { "Shell" } else { MCP_TOOL };
            let is_guard = TRIALS.iter().any(|(guard, _)| *guard == name);
            return if is_guard {
                Need::all(self.client.event_names("PreToolUse")[0], [tool].into_iter())
            } else {
                Vec::new()
            };
        }
        let wanted = json::parse(manifest).0.map(|manifest| entries_in(&manifest, self.client));
        wanted.iter().flatten().flat_map(|wanted| Need::all(&wanted.event, tools(wanted))).collect()
    }

    fn meets(&self, need: &Need) -> bool {
        let entry = &self.found.entry;
        // Cursor renames a piece of a matcher that is nothing but this name.
        let has_bash =
            || entry.matcher.iter().flat_map(|matcher| matcher.split('|')).any(|piece| piece == "Bash");
        let is_taken = |tool| takes(entry, tool) || (tool == "Shell" && self.is_imported() && has_bash());
        entry.event.eq_ignore_ascii_case(&need.event) && need.subject.as_deref().is_none_or(is_taken)
    }

    fn send(hooks: &[&Hook<Self>], exam: &Exam, call: &Value, printed: Option<&str>) -> Vec<HookResult> {
        const TIME: &str = "2026-01-01T00:00:00.000Z";
        let event = exam.client.event_names(if printed.is_some() { "PostToolUse" } else { "PreToolUse" })[0];
        let mut payload = match exam.client {
            Client::Gemini => json!({"tool_name": "run_shell_command", "timestamp": TIME}),
            Client::Copilot => json!({"tool_name": "Bash", "timestamp": TIME}),
            Client::OpenCode => json!({"tool_name": "bash"}),
            Client::Cursor => json!({"tool_name": "Shell", "cursor_version": "3.0.0"}),
            Client::Claude | Client::Codex => json!({"tool_name": "Bash", "turn_id": "1", "model": "any"}),
        };
        (payload["hook_event_name"], payload["tool_input"]) = (event.into(), call["tool_input"].clone());
        payload["cwd"] = exam.launch.to_string_lossy().into();
        match (printed, exam.client) {
            (None, _) => {}
            (_, Client::Gemini) => payload["tool_response"] = json!({"llmContent": printed}),
            (_, Client::Copilot) => payload["tool_result"] = json!({"text_result_for_llm": printed}),
            _ => payload["tool_response"] = printed.into(),
        }
        let run = |hook: &&Hook<Self>| {
            let command = Self::command(hook, exam, None).ok()?;
            let finished = process::run(command, payload.to_string().as_bytes(), PATIENCE).ok()?;
            let (stdout, code) = (text::decode(&finished.stdout).into_owned(), finished.code().unwrap_or(-1));
            // Copilot CLI takes messages on the lines before it.
            let reply: Value = stdout.lines().last().and_then(|line| line.parse().ok()).unwrap_or_default();
            let at = |place: &&str| reply.pointer(place)?.as_str();
            let decision = match DECISIONS.iter().find_map(at) {
                _ if code == 2 || reply["refusal"].is_string() => Decision::Deny,
                Some("deny" | "block") => Decision::Deny,
                Some("ask") => Decision::Ask,
                _ => Decision::Pass,
            };
            let updated_output = OUTPUTS.iter().find_map(at).map(|output| json!({"stdout": output}));
            Some(HookResult { code, stdout, decision, updated_output, ..HookResult::default() })
        };
        let firing = hooks.iter().filter(|hook| hook.entry.found.entry.event.eq_ignore_ascii_case(event));
        firing.filter_map(run).collect()
    }
}

pub(super) fn is_claudes(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with(FOLDER))
        || Client::Claude.user_file().is_some_and(|own| own == file)
}

/// The programs of these entries, each once.
pub(super) fn names(entries: &[&Registered]) -> String {
    let mut names = Vec::new();
    for found in entries {
        let name = match Invocation::of(&found.entry.node) {
            _ if is_notice(&found.entry.node) => "the check that hookset is installed".into(),
            Some(invocation) => invocation.name,
            None => text::clip(found.command(), 30).into(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names.join(", ")
}

/// The plain names in a matcher.
pub(super) fn tools(entry: &Placed) -> impl Iterator<Item = &str> {
    let names =
        entry.matcher.iter().flat_map(|matcher| matcher.trim_matches(['^', '(', ')', '$']).split('|'));
    names.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

pub(super) fn takes(entry: &Placed, tool: &str) -> bool {
    let matcher = entry.matcher.as_deref().filter(|matcher| !matches!(*matcher, "" | "*" | "null"));
    matcher.is_none_or(|matcher| Pattern::new(matcher, "").is_ok_and(|pattern| pattern.finds(tool)))
}

/// The entry in Claude Code's form, with only what `client` takes from it.
fn as_started(client: Client, entry: &Node) -> Node {
    let named = |key: &str| Some(entry.get(key)?.clone().named("command"));
    let direct = match client {
        Client::OpenCode => named("command"),
        Client::Copilot => named("exec"),
        _ => None,
    };
    match direct {
        Some(program) => {
            Node::object([program, entry.get("args").cloned().unwrap_or(Node::array([])).named("args")])
        }
        None => {
            Node::object(named("bash").filter(|_| client == Client::Copilot).or_else(|| named("command")))
        }
    }
}
