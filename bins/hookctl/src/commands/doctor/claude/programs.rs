//! Starting hookset's own hooks as the client would.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hookset::manifest::Description;
use hookset::{Result, anyhow, text};
use hookset_claude::json::Node;
use hookset_claude::json::SourceFile;
use serde_json::{Value, json};

use super::{Doctor, outside};
use crate::model::{
    self, Decision, Dispatch, EventCall, HookResult, Invocation, Launcher, Layer, SettingsEntry, event_named,
};

const PATIENCE: Duration = Duration::from_secs(10);

impl Doctor<'_> {
    pub(super) fn check_program(&mut self, name: &str) {
        let is_own = |entry: &&SettingsEntry| Invocation::of(&entry.node).is_some_and(|own| own.name == name);
        let entries: Vec<_> =
            self.setup.entries().filter(|entry| entry.off.is_none()).filter(is_own).collect();
        let Some(last) = entries.last() else { return };
        if entries.iter().any(|entry| self.is_the_projects_own(entry)) {
            let remark = "not started, since the project supplies the program";
            return self.sheet.untried(name, remark);
        }
        let before = self.sheet.problem_count();
        let Some(description) = self.describe(name, &entries) else { return };
        if let Some(gap) = self.gap(&entries).filter(|_| last.plugin.is_none()) {
            let or = if last.layer == Layer::User {
                ", or without --scope if only this project needs it"
            } else {
                ""
            };
            return self.sheet.problem(
                &format!("{name} is not wired to {gap}"),
                &format!("run `hookctl add {name} {}`{or}", last.scope_flag()),
            );
        }
        let printing = json!({"tool_name": "Bash", "tool_input": {"command": "env"}, "tool_response": {}});
        let examples =
            [(description.protects, &description.example), (name == crate::family::REDACT, &printing)];
        let examples = examples.into_iter().filter(|(applies, _)| *applies);
        let trials: Result<Vec<_>, _> =
            examples.filter_map(|(_, example)| self.try_guard(&entries, example)).collect();
        let remark = match trials {
            Ok(remarks) if !remarks.is_empty() => remarks.join("; "),
            Err(error) => {
                let fix = "take out what loosens it: an exemption or rule in hookset.json, or a flag, `if` or `async` in its entry";
                return self.sheet.problem(&format!("{name} {error}"), fix);
            }
            Ok(_) if description.findings.is_empty() => "starts".into(),
            Ok(_) => description.findings.join("; "),
        };
        if name == crate::family::REDACT {
            self.check_secrets(&entries);
        }
        if self.sheet.problem_count() == before {
            self.sheet.fine(name, &remark);
        }
    }

    /// Starts each spelling of a program and reports its problems. `None` if one does not start.
    fn describe(&mut self, name: &str, entries: &[&SettingsEntry]) -> Option<Description> {
        let (mut seen, mut last) = (BTreeSet::new(), None);
        for entry in entries.iter().filter(|entry| seen.insert(entry.label())) {
            // The lint has told about one that is missing.
            self.program_of(entry).filter(|file| file.exists())?;
            let answer = self
                .ask(entry, "--describe")
                .and_then(|json| Ok(serde_json::from_str::<Description>(&json)?));
            let report = |error: &hookset::Error| {
                let fix = format!("correct the entry's arguments, or install {name} again");
                self.sheet.problem(&format!("{}: {name} does not start: {error:#}", entry.place()), &fix);
            };
            let description = answer.inspect_err(report).ok()?;
            self.options.relay(self.sheet, name, &description.problems);
            last = Some(description);
        }
        last
    }

    fn program_of(&self, entry: &SettingsEntry) -> Option<PathBuf> {
        self.launcher.find(
            &self.launcher.expand(entry, &Invocation::of(&entry.node)?.word)?,
            self.setup.project.root(),
        )
    }

    /// A clone can call any program by one of our names.
    fn is_the_projects_own(&self, entry: &SettingsEntry) -> bool {
        let project = &self.setup.project;
        let is_users = match entry.layer {
            Layer::Project => false,
            Layer::Local => project.checkout().is_some_and(|checkout| !checkout.tracks(&entry.source.path)),
            _ => true,
        };
        let is_inside = self.program_of(entry).is_some_and(|file| outside::is_supplied(project, &file));
        let is_chosen = is_users && Path::new(entry.command()).is_absolute();
        (!is_users && self.words(entry).is_none()) || (is_inside && !is_chosen && entry.plugin.is_none())
    }

    /// The entry's program and arguments, if it holds nothing else.
    fn words(&self, entry: &SettingsEntry) -> Option<Vec<String>> {
        let script = hookset_claude::invocation::script_of(&entry.node);
        let [command] = script.commands.as_slice() else { return None };
        let is_plain =
            command.script().is_none() && command.assignments.is_empty() && command.files.is_empty();
        command.words.iter().map(|word| self.launcher.expand(entry, word).filter(|_| is_plain)).collect()
    }

    /// The entry's process. A shell starts it only if it needs one.
    fn command(&self, entry: &SettingsEntry, question: Option<&str>) -> Result<Command, String> {
        let mut entry = entry.clone();
        if let Some((words, program)) = self.words(&entry).zip(self.program_of(&entry)) {
            // The question comes first, where no flag can take it for its value.
            let args = question.into_iter().chain(words[1..].iter().map(String::as_str));
            entry.node.set("args", Node::texts(args));
            entry.node.set("command", Node::scalar(program.to_string_lossy()));
        } else if let Some((question, args)) = question.zip(entry.node.strings("args")) {
            entry.node.set("args", Node::texts([&args[..], &[question]].concat()));
        } else if let Some(question) = question {
            entry.node.set("command", Node::scalar(format!("{} {question}", entry.command())));
        }
        self.starter.command(&entry, self.setup.project.root())
    }

    fn ask(&self, entry: &SettingsEntry, question: &str) -> Result<String> {
        crate::edit::answer_of(self.command(entry, Some(question)).map_err(|error| anyhow!(error))?)
    }

    /// The first event or tool that the program asks for and does not get.
    fn gap(&self, entries: &[&SettingsEntry]) -> Option<String> {
        let manifest = SourceFile::new("manifest".into(), self.ask(entries.last()?, "--manifest").ok()?);
        let manifest = model::SettingsFile::new(manifest, Layer::Explicit, None, self.setup.version);
        manifest.entries.iter().find_map(|wanted| {
            let event = wanted.event.name;
            if !wanted.is_command() {
                let is_wired = self
                    .setup
                    .entries()
                    .any(|entry| entry.off.is_none() && entry.identity() == wanted.identity());
                return (!is_wired)
                    .then(|| format!("{event} with its prompt `{}`", text::clip(wanted.command(), 40)));
            }
            let own: Vec<_> = entries.iter().filter(|entry| entry.event.name == event).collect();
            let is_missed = |value: &&str| {
                wanted.matcher().matches(value) && !own.iter().any(|entry| entry.matcher().matches(value))
            };
            // Those that take every call can be narrowed at will.
            let missed =
                wanted.event.matcher_values().find(is_missed).filter(|_| wanted.matcher_text().is_some());
            if own.is_empty() {
                Some(event.into())
            } else {
                missed.map(|value| format!("{event} for {value}"))
            }
        })
    }

    /// Sends a protective hook a call that it must stop or clean, through the settings as they are.
    fn try_guard(&self, entries: &[&SettingsEntry], example: &Value) -> Option<Result<String, String>> {
        let is_about_output = example["tool_response"].is_object();
        let mut given = json!({"tool_name": example["tool_name"], "tool_input": example["tool_input"]});
        if is_about_output {
            given["tool_response"] = json!({"stdout": bait(), "stderr": "", "interrupted": false});
        }
        let input = example["tool_input"].as_object()?.values().find_map(Value::as_str)?;
        let tried = format!("{} `{input}`", example["tool_name"].as_str()?);
        let hides =
            |verdict: &HookResult| verdict.updated_output.is_some() && !verdict.stdout.contains(&bait());
        Some(match self.send(entries, &given) {
            None => Err(format!("is not started for {tried}")),
            // One that crashes blocks everything through `onFailure`, which is not the same as working.
            Some(verdict) if !matches!(verdict.code, 0 | 2) => Err(format!("fails on {tried}")),
            Some(verdict) if is_about_output && hides(&verdict) => {
                Ok("hides a secret in a command's output".into())
            }
            Some(_) if is_about_output => Err("does not hide a secret in a command's output".into()),
            Some(verdict) if verdict.decision == Decision::Deny => Ok(format!("blocks {tried}")),
            Some(verdict) if verdict.decision == Decision::Ask => Ok(format!("asks about {tried}")),
            Some(_) => Err(format!("does not block {tried}")),
        })
    }

    /// The strictest answer to a call, or to its output if it has one. `None` if no entry fires.
    pub(super) fn send(&self, entries: &[&SettingsEntry], given: &Value) -> Option<HookResult> {
        let event = if given["tool_response"].is_object() { "PostToolUse" } else { "PreToolUse" };
        let root = self.setup.project.root();
        let call = EventCall::filled(event_named(event).ok()?, None, given, root, "hookctl-doctor");
        let run = |entry: &&SettingsEntry| {
            let run = self.command(entry, None).and_then(|mut command| {
                command.env("HOOKCTL_TRIAL_SECRET", bait());
                Launcher::run(command, &call.payload.to_string(), entry.timeout().unwrap_or(PATIENCE))
            });
            HookResult::of(entry, &call, run)
        };
        let firing = Dispatch::of(entries.iter().copied(), &call, root).firing;
        firing.iter().map(run).max_by_key(|verdict| verdict.decision)
    }
}

/// A value that looks like a generated secret.
fn bait() -> String {
    format!("Zq{:016x}Kv", hookset::fingerprint(b"doctor"))
}
