//! Whether each of hookset's programs starts, gets the calls that it asks for, and protects, in any client.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use hookset::client::Client;
use hookset::manifest::Description;
use hookset::{Result, Value, json};

use super::exam::Exam;
use super::options::OptionFiles;
use super::{secrets, versions};
use crate::edit::answer_of;
use crate::family::{self, REDACT};
use crate::model::{Decision, HookResult};

pub(super) const PATIENCE: Duration = Duration::from_secs(10);

/// A command that each guard must refuse.
pub(super) const TRIALS: [(&str, &str); 2] = [("hook-secrets", "cat .env"), ("hook-destructive", "rm -rf ~")];

/// Our events, as a user would put them.
const MOMENTS: [(&str, &str); 14] = [
    ("PreToolUse", "before a tool call"),
    ("PostToolUse", "after a tool call"),
    ("PostToolUseFailure", "after a failed tool call"),
    ("PostToolBatch", "after each round of tool calls"),
    ("PreSkillShellCommand", "before a shell command inside a slash command or skill"),
    ("UserPromptSubmit", "when you send a prompt"),
    ("SessionStart", "when a session starts"),
    ("SessionEnd", "when a session ends"),
    ("Stop", "when the agent has finished"),
    ("StopFailure", "when a turn fails"),
    ("SubagentStop", "when a subagent has finished"),
    ("Notification", "when the agent waits for you"),
    ("PreCompact", "before the conversation is compacted"),
    ("PostCompact", "after the conversation is compacted"),
];

/// An entry that starts a program.
pub(super) struct Hook<E> {
    pub name: String,
    /// What it runs, as one would type it.
    pub label: String,
    /// `FILE:LINE`
    pub place: String,
    /// The flags with which `add` and `remove` reach it.
    pub address: String,
    /// The program's file, if that exists.
    pub file: Option<PathBuf>,
    /// Whether it may run code that came with the project. A clone can call any program by one of our names.
    pub is_supplied: bool,
    pub entry: E,
}

/// How one client treats an entry. A slice holds all the entries of one program, and is never empty.
pub(super) trait Entry: Sized {
    /// The entry's process, with a `question` such as `--describe` before its arguments, where no flag can take it
    /// for its value.
    fn command(hook: &Hook<Self>, exam: &Exam, question: Option<&str>) -> Result<Command>;

    /// What a program with this manifest must be started for.
    fn needs(&self, name: &str, manifest: &str) -> Vec<Need>;

    fn meets(&self, need: &Need) -> bool;

    /// The answer of each entry that fires for a call, or for what it has `printed`.
    fn send(hooks: &[&Hook<Self>], exam: &Exam, call: &Value, printed: Option<&str>) -> Vec<HookResult>;
}

/// An occasion on which a program must run.
pub(super) struct Need {
    /// As the client names it.
    pub event: String,
    /// What a matcher must take, such as a tool.
    pub subject: Option<String>,
    /// The prompt, if it is the client's model that must judge.
    pub prompt: Option<String>,
}

impl Need {
    /// The event itself, and then each of its `subjects`.
    pub(super) fn all<'a>(event: &str, subjects: impl Iterator<Item = &'a str>) -> Vec<Self> {
        let need = |subject: Option<&str>| Self {
            event: event.into(),
            subject: subject.map(Into::into),
            prompt: None,
        };
        [None].into_iter().chain(subjects.map(Some)).map(need).collect()
    }

    fn in_words(&self, client: Client) -> String {
        let known = MOMENTS.iter().find(|(ours, _)| client.event_names(ours).contains(&&*self.event));
        let moment = known.map_or_else(|| format!("on {}", self.event), |(_, moment)| (*moment).into());
        match (&self.subject, &self.prompt) {
            (Some(subject), _) => format!("{moment} ({subject})"),
            (_, Some(prompt)) => format!("{moment} with its prompt `{}`", hookset::text::clip(prompt, 40)),
            _ => moment,
        }
    }
}

/// Unless the client `is_armed`, a program that works is not worth a line. Whoever made `hooks` has reported those
/// whose program is missing.
pub(super) fn check<E: Entry>(exam: &mut Exam, hooks: &[Hook<E>], is_armed: bool) {
    let options = OptionFiles::check(&mut exam.sheet, exam.project);
    let (mut started, mut losses) = (Vec::new(), Vec::new());
    for name in family::all() {
        let hooks: Vec<_> = hooks.iter().filter(|hook| hook.name == name).collect();
        if hooks.iter().any(|hook| hook.is_supplied) {
            exam.sheet
                .untried(name, "not started, since the project supplies the program, or a script starts it");
        } else if !hooks.is_empty() && hooks.iter().all(|hook| hook.file.is_some()) {
            let before = exam.sheet.problem_count();
            let Some(description) = examine(exam, &hooks, &options).filter(|_| is_armed) else { continue };
            losses.extend(versions::losses(exam.client, &description));
            match description.findings.join("; ") {
                _ if exam.sheet.problem_count() > before => {}
                remark if remark.is_empty() => started.push(name),
                remark => exam.sheet.fine(name, &remark),
            }
        }
    }
    if !started.is_empty() {
        exam.sheet.fine("started", &started.join(", "));
    }
    let mut seen = BTreeSet::new();
    losses.iter().filter(|loss| seen.insert(*loss)).for_each(|loss| exam.sheet.untried("missing", loss));
}

/// What the program says of itself. A guard's findings are what it was seen to do.
fn examine<E: Entry>(exam: &mut Exam, hooks: &[&Hook<E>], options: &OptionFiles) -> Option<Description> {
    let (last @ Hook { name, address, .. }, mut seen) = (*hooks.last()?, BTreeSet::new());
    let ask = |exam: &Exam, hook, question| answer_of(E::command(hook, exam, Some(question))?);
    let mut description = Description::default();
    for hook in hooks.iter().filter(|hook| seen.insert((&hook.file, &hook.label))) {
        let answer = ask(exam, hook, "--describe").and_then(|json| Ok(serde_json::from_str(&json)?));
        let report = |error: &hookset::Error| {
            let fix = format!("correct the entry's arguments (see `{name} --help`), or install {name} again");
            exam.sheet.problem(&format!("{}: {name} does not start: {error:#}", hook.place), &fix);
        };
        description = answer.inspect_err(report).ok()?;
        options.relay(&mut exam.sheet, name, &description.problems);
    }

    let needs = last.entry.needs(name, &ask(exam, last, "--manifest").unwrap_or_default());
    if let Some(need) = needs.iter().find(|need| !hooks.iter().any(|hook| hook.entry.meets(need))) {
        let or =
            if address == "--scope user" { ", or without --scope if only this project needs it" } else { "" };
        let message = format!("{name} is not registered to run {}", need.in_words(exam.client));
        exam.sheet.problem(&message, &format!("run `hookctl add {name} {address}`{or}"));
        return None;
    }

    match protection(exam, hooks, &description) {
        Ok(deed) => deed.into_iter().for_each(|deed| description.findings = vec![deed]),
        Err(fault) => {
            let fix = format!(
                "take out what loosens it: an exemption or rule in hookset.json, or a flag or condition in {}",
                last.place
            );
            exam.sheet.problem(&format!("{name} {fault}"), &fix);
        }
    }
    Some(description)
}

/// Sends a guard what it must refuse or hide, through the entries as they are. Returns the last thing that it did.
fn protection<E: Entry>(
    exam: &mut Exam,
    hooks: &[&Hook<E>],
    description: &Description,
) -> Result<Option<String>, String> {
    let name = &hooks[0].name;
    // A program's own example is in Claude Code's terms.
    let example =
        Some(description.example.clone()).filter(|_| description.protects && exam.client == Client::Claude);
    let trial = TRIALS.iter().find(|(guard, _)| guard == name).map(|(_, line)| bash(line));
    let mut deed = None;
    for call in example.iter().chain(&trial) {
        let input = call["tool_input"].as_object().and_then(|input| input.values().find_map(Value::as_str));
        let tool = call["tool_name"].as_str().filter(|tool| *tool != "Bash").map(|tool| format!("{tool} "));
        let tried = format!("{}`{}`", tool.unwrap_or_default(), input.unwrap_or_default());
        deed = Some(match strictest(E::send(hooks, exam, call, None), &tried)?.decision {
            Decision::Deny => format!("blocks {tried}"),
            Decision::Ask => format!("asks about {tried}"),
            _ => return Err(format!("does not block {tried}")),
        });
    }
    // Cursor lets no hook change a command's output.
    if name == REDACT && exam.client != Client::Cursor {
        let print = |text: &str| strictest(E::send(hooks, exam, &bash("env"), Some(text)), "`env`");
        let answer = print(&bait())?;
        if answer.updated_output.is_none() || answer.stdout.contains(&bait()) {
            return Err("does not hide a secret in a command's output".into());
        }
        let shown = |text: &str| {
            let output = print(text).ok()?.updated_output.unwrap_or_default();
            Some(output["stdout"].as_str().unwrap_or(text).into())
        };
        for (problem, fix) in secrets::problems(exam.project, shown) {
            exam.sheet.problem(&problem, fix);
        }
        deed = Some("hides a secret in a command's output".into());
    }
    Ok(deed)
}

fn strictest(answers: Vec<HookResult>, tried: &str) -> Result<HookResult, String> {
    let answer = answers.into_iter().max_by_key(|answer| (answer.decision, answer.updated_output.is_some()));
    let answer = answer.ok_or_else(|| format!("is not started for {tried}"))?;
    // One that crashes may block everything, which is not the same as working.
    if matches!(answer.code, 0 | 2) { Ok(answer) } else { Err(format!("fails on {tried}")) }
}

fn bash(line: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": line}})
}

/// A variable that each hook gets, with a value that looks like a generated secret.
pub(super) const BAIT_VARIABLE: &str = "HOOKCTL_TRIAL_SECRET";

pub(super) fn bait() -> String {
    format!("Zq{:016x}Kv", hookset::fingerprint(b"doctor"))
}
