//! Whether each program is there, runs once, gets what it asks for, and blocks in the client's terms.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use hookset::client::{Client, PROJECT_VARIABLE, USER_WIDE_FLAG};
use hookset::manifest::Description;
use hookset::text::among;
use hookset::{Result, Value, json, process};
use hookset_claude::json;

use super::super::options::OptionFiles;
use super::super::outside;
use super::Exam;
use super::hook::Hook;
use crate::edit::{Placed, Scope, answer_of, entries_in, notes};
use crate::family;
use crate::lint::BUILTINS;
use crate::model::Pattern;

const PATIENCE: Duration = Duration::from_secs(10);

/// A command that each guard must refuse.
const TRIALS: [(&str, &str); 2] = [("hook-secrets", "cat .env"), ("hook-destructive", "rm -rf ~")];

/// Where the clients read a refusal in a reply.
const DECISIONS: [&str; 4] =
    ["/decision", "/permission", "/permissionDecision", "/hookSpecificOutput/permissionDecision"];

/// Unless the client `is_armed`, a program that works is not worth a line.
pub(super) fn check(exam: &mut Exam, state: &Path, is_armed: bool) {
    let entries = std::mem::take(&mut exam.entries);
    let mut hooks: Vec<_> = entries.iter().filter_map(|wired| Hook::of(exam, wired)).collect();
    hooks.iter().filter(|hook| hook.file.is_none()).for_each(|hook| report_missing(exam, hook));
    // Started from Claude Code's settings, one of ours steps back for its entries in the client's own file.
    let place = |hook: &Hook| (hook.name.clone(), hook.wired.scope == Scope::User);
    let own: BTreeSet<_> = hooks.iter().filter(|hook| !hook.is_imported()).map(place).collect();
    hooks.retain(|hook| !(hook.is_imported() && family::has(&hook.name) && own.contains(&place(hook))));
    check_doubles(exam, &hooks);

    let options = OptionFiles::check(exam.sheet, exam.project);
    for name in family::all() {
        let hooks: Vec<_> = hooks.iter().filter(|hook| hook.name == name).collect();
        let is_supplied =
            |hook: &&Hook| hook.file.as_ref().is_some_and(|file| outside::is_supplied(exam.project, file));
        if hooks.iter().any(|hook| is_supplied(hook) || !hook.is_plain) {
            exam.sheet
                .untried(name, "not started, since the project supplies the program, or a script starts it");
        } else if !hooks.is_empty() && hooks.iter().all(|hook| hook.file.is_some()) {
            let before = exam.sheet.problem_count();
            let remark = Trial { exam, state, name, hooks }.run(&options);
            if let Some(remark) = remark.filter(|_| is_armed && exam.sheet.problem_count() == before) {
                exam.sheet.fine(name, &remark);
            }
        }
    }
}

/// The words by which `add` and `remove` reach the entry.
fn address(client: Client, hook: &Hook) -> String {
    let client = if hook.is_imported() { Client::Claude } else { client };
    let is_local = hook.wired.file.ends_with("settings.local.json");
    let scope = match hook.wired.scope {
        _ if is_local => " --scope local",
        Scope::User => " --scope user",
        _ if client == Client::Claude => " --scope project",
        // The project's file keeps the scope that it has.
        _ => "",
    };
    format!("{} --client {client}{scope}", hook.name)
}

fn report_missing(exam: &mut Exam, hook: &Hook) {
    if among(&hook.spelling, BUILTINS) {
        return;
    }
    let fault =
        if hook.spelling.contains(std::path::is_separator) { "is no program" } else { "is not on PATH" };
    let fix = match family::has(&hook.name) {
        true => format!(
            "install it and run `hookctl add {0}`, or run `hookctl remove {0}`",
            address(exam.client, hook)
        ),
        false => "install it, or correct the entry".into(),
    };
    exam.sheet.problem(&format!("{}: `{}` {fault}", crate::ui::path(&hook.wired.file), hook.spelling), &fix);
}

fn check_doubles(exam: &mut Exam, hooks: &[Hook]) {
    let mut told = BTreeSet::new();
    for (index, later) in hooks.iter().enumerate() {
        let is_ours = family::has(&later.name);
        // The user's copy steps back for one that they trust or have added. A guard's is meant to stay.
        let is_added =
            |hook: &Hook| !is_user_wide(hook) && notes::of(&hook.wired.file).has_program(&hook.name);
        let is_settled = exam.project.is_listed() || family::PROTECTING.contains(&later.name.as_str());
        let is_double = |earlier: &&Hook| {
            let [a, b] = [earlier, &later].map(|hook| &hook.wired.entry);
            let is_merged = matches!(exam.client, Client::Gemini | Client::OpenCode)
                && ["name", "command", "args"].iter().all(|key| {
                    a.written.get(key).map(ToString::to_string) == b.written.get(key).map(ToString::to_string)
                });
            let is_same = if is_ours {
                earlier.name == later.name
            } else {
                earlier.wired.label() == later.wired.label()
            };
            is_same
                && !is_merged
                && a.event.eq_ignore_ascii_case(&b.event)
                && overlap(a, b)
                && !(is_user_wide(earlier) != is_user_wide(later)
                    && (is_settled || is_added(earlier) || is_added(later)))
                && !(is_ours
                    && earlier.is_imported()
                    && later.is_imported()
                    && earlier.wired.file != later.wired.file)
        };
        let Some(earlier) = hooks[..index].iter().find(is_double).filter(|_| told.insert(&later.name)) else {
            continue;
        };
        let fix = match () {
            () if is_user_wide(earlier) != is_user_wide(later) => {
                "if you trust this project, run `hookctl trust`, and your own copy steps back".into()
            }
            () if is_ours && earlier.wired.file != later.wired.file && later.is_imported() => {
                format!(
                    "run `hookctl add {} --client {}`, and these copies step back",
                    later.name, exam.client
                )
            }
            () => "delete one of the two".into(),
        };
        let (first, second) = (earlier.wired.place(), later.wired.place());
        exam.sheet.problem(&format!("{} runs twice, from {first} and from {second}", later.name), &fix);
    }
}

fn is_user_wide(hook: &Hook) -> bool {
    hook.args.iter().any(|arg| arg == USER_WIDE_FLAG)
        || (hook.is_imported() && hook.wired.scope == Scope::User)
}

fn overlap(a: &Placed, b: &Placed) -> bool {
    a.matcher == b.matcher
        || tools(a).any(|tool| takes(b, tool))
        || tools(b).any(|tool| takes(a, tool))
        || takes(a, "")
}

/// The plain names in a matcher.
fn tools(entry: &Placed) -> impl Iterator<Item = &str> {
    let names =
        entry.matcher.iter().flat_map(|matcher| matcher.trim_matches(['^', '(', ')', '$']).split('|'));
    names.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

fn takes(entry: &Placed, tool: &str) -> bool {
    let matcher = entry.matcher.as_deref().filter(|matcher| !matches!(*matcher, "" | "*" | "null"));
    matcher.is_none_or(|matcher| Pattern::new(matcher, "").is_ok_and(|pattern| pattern.finds(tool)))
}

/// Starting one of hookset's programs with the arguments of its entries.
struct Trial<'a, 'b> {
    exam: &'a mut Exam<'b>,
    state: &'a Path,
    name: &'a str,
    hooks: Vec<&'a Hook<'a>>,
}

impl Trial<'_, '_> {
    /// What there is to say of a program that works.
    fn run(&mut self, options: &OptionFiles) -> Option<String> {
        let (name, last, mut seen) = (self.name, *self.hooks.last()?, BTreeSet::new());
        let mut description = Description::default();
        for hook in self.hooks.clone().into_iter().filter(|hook| seen.insert((&hook.file, &hook.args))) {
            let answer = self.ask(hook, "--describe").and_then(|json| Ok(serde_json::from_str(&json)?));
            let fix = format!("correct the entry's arguments, or install {name} again");
            let report = |error: &hookset::Error| {
                self.exam
                    .sheet
                    .problem(&format!("{}: {name} does not start: {error:#}", hook.wired.place()), &fix);
            };
            description = answer.inspect_err(report).ok()?;
            options.relay(self.exam.sheet, name, &description.problems);
        }
        let careless = self.hooks.iter().find(|hook| self.trusts_all(hook)).map(|hook| {
            let place = hook.wired.place();
            (*hook, format!("in {place} lacks `{USER_WIDE_FLAG}`, so it runs what any clone supplies"))
        });
        let gap = || Some((last, format!("is not wired to {}", self.gap(last)?)));
        if let Some((hook, fault)) = careless.or_else(gap) {
            let fix = format!("run `hookctl add {}`", address(self.exam.client, hook));
            self.exam.sheet.problem(&format!("{name} {fault}"), &fix);
            return None;
        }
        let Some((_, line)) = TRIALS.iter().find(|(guard, _)| *guard == name) else {
            return Some(if description.findings.is_empty() {
                "starts".into()
            } else {
                description.findings.join("; ")
            });
        };
        if !self.blocks(line) {
            let fix =
                "take out what loosens it: an exemption or rule in hookset.json, or a flag in its entry";
            self.exam.sheet.problem(&format!("{name} does not block `{line}`"), fix);
        }
        Some(format!("blocks `{line}`"))
    }

    fn command(&self, hook: &Hook) -> Command {
        let project = self.exam.project;
        let mut command = Command::new(hook.file.as_deref().unwrap_or(Path::new("")));
        command.current_dir(project.root()).env(PROJECT_VARIABLE, project.root());
        command.env("PATH", outside::own_search_path(project)).env("XDG_STATE_HOME", self.state);
        command
    }

    fn ask(&self, hook: &Hook, question: &str) -> Result<String> {
        let mut command = self.command(hook);
        // The question comes first, where no flag can take it for its value.
        command.args([question, "--client", self.exam.client.name()]).args(&hook.args);
        answer_of(command)
    }

    /// Whether the entry meets every clone, and takes each for trusted.
    fn trusts_all(&self, hook: &Hook) -> bool {
        hook.wired.scope == Scope::User && !is_user_wide(hook) && family::NEEDING_TRUST.contains(&self.name)
    }

    /// The first event or tool that the program asks for and does not get.
    fn gap(&self, hook: &Hook) -> Option<String> {
        if hook.is_imported() {
            return self.gap_in_import();
        }
        let manifest = json::parse(&self.ask(hook, "--manifest").ok()?).0?;
        entries_in(&manifest, self.exam.client).iter().find_map(|wanted| {
            let entries = self.hooks.iter().map(|hook| &hook.wired.entry);
            let own: Vec<_> =
                entries.filter(|entry| entry.event.eq_ignore_ascii_case(&wanted.event)).collect();
            let missed = tools(wanted).find(|tool| !own.iter().any(|entry| takes(entry, tool)));
            if own.is_empty() {
                Some(wanted.event.clone())
            } else {
                Some(format!("{} for {}", wanted.event, missed?))
            }
        })
    }

    /// A guard's matcher that was written for Claude Code alone misses tools that this client names otherwise.
    fn gap_in_import(&self) -> Option<String> {
        let (tool, kind) = match self.exam.client {
            _ if TRIALS.iter().all(|(guard, _)| *guard != self.name) => return None,
            Client::Cursor => ("Shell", "Shell"),
            _ => ("server-tool", "MCP tools"),
        };
        // Cursor renames a piece of a matcher that is nothing but this name.
        let is_renamed = |entry: &Placed| {
            tool == "Shell"
                && entry.matcher.iter().flat_map(|matcher| matcher.split('|')).any(|piece| piece == "Bash")
        };
        let mut entries = self.hooks.iter().map(|hook| &hook.wired.entry);
        let is_covered = entries.any(|entry| {
            entry.event.eq_ignore_ascii_case("PreToolUse") && (takes(entry, tool) || is_renamed(entry))
        });
        (!is_covered).then(|| format!("PreToolUse for {kind}"))
    }

    fn blocks(&self, line: &str) -> bool {
        const TIME: &str = "2026-01-01T00:00:00.000Z";
        let (event, tool, mut payload) = match self.exam.client {
            Client::Gemini => ("BeforeTool", "run_shell_command", json!({"timestamp": TIME})),
            Client::Copilot => ("PreToolUse", "Bash", json!({"timestamp": TIME})),
            Client::OpenCode => ("PreToolUse", "bash", json!({})),
            Client::Cursor => ("preToolUse", "Shell", json!({"cursor_version": "3.0.0"})),
            Client::Claude | Client::Codex => ("PreToolUse", "Bash", json!({"turn_id": "1", "model": "any"})),
        };
        (payload["hook_event_name"], payload["tool_name"]) = (event.into(), tool.into());
        (payload["cwd"], payload["tool_input"]) =
            (self.exam.launch.to_string_lossy().into(), json!({"command": line}));
        let refuses = |hook: &&Hook| {
            let mut command = self.command(hook);
            command.args(&hook.args);
            process::run(command, payload.to_string().as_bytes(), PATIENCE).is_ok_and(|finished| {
                let reply: Value = serde_json::from_slice(&finished.stdout).unwrap_or_default();
                let mut decisions = DECISIONS.iter().filter_map(|place| reply.pointer(place)?.as_str());
                finished.status.is_some_and(|status| status.code() == Some(2))
                    || decisions.any(|decision| among(decision, "deny block ask"))
                    || reply["refusal"].is_string()
            })
        };
        self.hooks.iter().filter(|hook| hook.wired.entry.event.eq_ignore_ascii_case(event)).any(refuses)
    }
}
