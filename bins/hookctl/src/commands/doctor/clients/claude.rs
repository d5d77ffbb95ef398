//! Claude Code, by the model that `lint` and `test` use.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use hookset::client::{OWN_HOOKS_VARIABLE, PROJECT_VARIABLE, TRUST_VARIABLE};
use hookset::text::among;
use hookset::{Result, Value, anyhow, json};
use hookset_claude::invocation::script_of;
use hookset_claude::json::{Fix, Flaw, Node, SourceFile};

use super::entry::is_plain;
use crate::commands::doctor::exam::Exam;
use crate::commands::doctor::outside;
use crate::commands::doctor::programs::{self, BAIT_VARIABLE, Entry, Hook, Need, PATIENCE, bait};
use crate::commands::doctor::sheet::Sheet;
use crate::family::PREFIX_VARIABLE;
use crate::model::{
    Dispatch, EventCall, HookResult, Invocation, Launcher, Layer, SettingsEntry, SettingsFile, Setup,
    event_named,
};
use crate::{family, lint};

struct InSettings<'a> {
    setup: &'a Setup,
    starter: &'a Launcher,
    entry: &'a SettingsEntry,
    /// The program's arguments, if the entry holds nothing else.
    args: Option<Vec<String>>,
}

pub(in crate::commands::doctor) fn examine(exam: &mut Exam, setup: &Setup) {
    let (mut findings, mut missing) = (lint::findings(setup), BTreeSet::new());
    // A program that is missing is one problem, however many entries it has.
    findings.retain(|it| {
        it.flaw.rule != "command-not-found" || missing.insert((it.flaw.message.clone(), it.suggestion()))
    });
    findings.iter().for_each(|finding| exam.sheet.finding(finding));
    if findings.is_empty() {
        exam.loads(setup.entries().count(), setup.files.len());
    }
    let (launcher, starter) = (Launcher::new(setup, |_| true), starter(setup, exam.state));
    let running = setup.entries().filter(|entry| entry.off.is_none());
    let hooks: Vec<_> = running.filter_map(|entry| hook(setup, &launcher, &starter, entry)).collect();
    programs::check(exam, &hooks, true);
    check_modes(&mut exam.sheet, setup);
    check_prefix(&mut exam.sheet, setup, &launcher);
    check_trust(&mut exam.sheet, setup);
}

fn hook<'a>(
    setup: &'a Setup,
    launcher: &Launcher,
    starter: &'a Launcher,
    entry: &'a SettingsEntry,
) -> Option<Hook<InSettings<'a>>> {
    let Invocation { name, word, .. } = Invocation::of(&entry.node).filter(|own| family::has(&own.name))?;
    let project = &setup.project;
    let file = launcher.expand(entry, &word).and_then(|program| launcher.find(&program, project.root()));
    let command = script_of(&entry.node).commands.pop().filter(is_plain);
    let words: Option<Vec<_>> =
        command.and_then(|command| command.words.iter().map(|word| launcher.expand(entry, word)).collect());
    let is_users = match entry.layer {
        Layer::Project => false,
        Layer::Local => project.checkout().is_some_and(|checkout| !checkout.tracks(&entry.source.path)),
        _ => true,
    };
    let is_inside = file.as_ref().is_some_and(|file| outside::is_supplied(project, file));
    let is_chosen = entry.plugin.is_some() || (is_users && Path::new(entry.command()).is_absolute());
    Some(Hook {
        name,
        label: entry.label(),
        place: entry.place(),
        address: entry.scope_flag(),
        file: file.filter(|file| file.exists()),
        is_supplied: (!is_users && words.is_none()) || (is_inside && !is_chosen),
        entry: InSettings { setup, starter, entry, args: words.map(|words| words[1..].to_vec()) },
    })
}

impl Entry for InSettings<'_> {
    /// A shell starts it only if it needs one.
    fn command(hook: &Hook<Self>, exam: &Exam, question: Option<&str>) -> Result<Command> {
        let mut entry = hook.entry.entry.clone();
        if let Some((args, program)) = hook.entry.args.as_ref().zip(hook.file.as_ref()) {
            entry.node.set("args", Node::texts(question.into_iter().chain(args.iter().map(String::as_str))));
            entry.node.set("command", Node::scalar(program.to_string_lossy()));
        } else if let Some((question, args)) = question.zip(entry.node.strings("args")) {
            entry.node.set("args", Node::texts([&args[..], &[question]].concat()));
        } else if let Some(question) = question {
            entry.node.set("command", Node::scalar(format!("{} {question}", entry.command())));
        }
        hook.entry.starter.command(&entry, exam.project.root()).map_err(|error| anyhow!(error))
    }

    fn needs(&self, _: &str, manifest: &str) -> Vec<Need> {
        let manifest = SourceFile::new("manifest".into(), manifest.into());
        let needs = |wanted: &SettingsEntry| {
            let is_same =
                |entry: &SettingsEntry| entry.off.is_none() && entry.identity() == wanted.identity();
            // Those that take every call can be narrowed at will.
            let is_asked = |value: &&str| wanted.matcher_text().is_some() && wanted.matcher().matches(value);
            match wanted.is_command() {
                true => Need::all(wanted.event.name, wanted.event.matcher_values().filter(is_asked)),
                false if self.setup.entries().any(is_same) => Vec::new(),
                false => vec![Need {
                    event: wanted.event.name.into(),
                    subject: None,
                    prompt: Some(wanted.command().into()),
                }],
            }
        };
        let wanted = SettingsFile::new(manifest, Layer::Explicit, None, self.setup.version).entries;
        wanted.iter().filter(|_| self.entry.plugin.is_none()).flat_map(needs).collect()
    }

    fn meets(&self, need: &Need) -> bool {
        need.prompt.is_none()
            && self.entry.event.name == need.event
            && need.subject.as_ref().is_none_or(|subject| self.entry.matcher().matches(subject))
    }

    fn send(hooks: &[&Hook<Self>], exam: &Exam, call: &Value, printed: Option<&str>) -> Vec<HookResult> {
        let mut given = json!({"tool_name": call["tool_name"], "tool_input": call["tool_input"]});
        if let Some(printed) = printed {
            given["tool_response"] = json!({"stdout": printed, "stderr": "", "interrupted": false});
        }
        let event =
            event_named(if printed.is_some() { "PostToolUse" } else { "PreToolUse" }).expect("an event");
        let call = EventCall::filled(event, None, &given, exam.project.root(), "hookctl-doctor");
        let firing =
            Dispatch::of(hooks.iter().map(|hook| hook.entry.entry), &call, exam.project.root()).firing;
        let run = |hook: &&Hook<Self>| {
            let entry = firing.iter().find(|entry| std::ptr::eq(**entry, hook.entry.entry))?;
            let command = Self::command(hook, exam, None).map_err(|error| error.to_string());
            let patience = entry.timeout().unwrap_or(PATIENCE);
            let run = command.and_then(|command| Launcher::run(command, &call.payload.to_string(), patience));
            Some(HookResult::of(entry, &call, run))
        };
        hooks.iter().filter_map(run).collect()
    }
}

/// Starts programs with nothing in their environment by which a project could add code of its own.
fn starter(setup: &Setup, state: &Path) -> Launcher {
    let mut starter = Launcher::new(setup, |_| true);
    let path = setup.merged("env").remove("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"));
    let in_project = setup.files.iter().filter(|file| matches!(file.layer, Layer::Project | Layer::Local));
    for variable in in_project.filter_map(|file| file.loaded()?.get("env")).flat_map(Node::members) {
        if !variable.name().starts_with("HOOKSET_") {
            starter.reset(variable.name());
        }
    }
    starter.set(PROJECT_VARIABLE, setup.project.root());
    starter.set("PATH", outside::search_path(&setup.project, &path.unwrap_or_default()));
    starter.set("XDG_STATE_HOME", state);
    starter.set(BAIT_VARIABLE, bait());
    starter
}

/// The variables behind `--bare` and `--safe-mode`. Settings come before the shell, but a project's cannot set these.
fn check_modes(sheet: &mut Sheet, setup: &Setup) {
    let is_users =
        |file: &&SettingsFile| file.plugin.is_none() && !matches!(file.layer, Layer::Project | Layer::Local);
    for name in ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"] {
        let in_settings = setup.files.iter().rev().filter(is_users).find_map(|file| {
            let node = file.loaded()?.at(&["env", name])?;
            Some((node.to_string().trim_matches('"').to_owned(), file.source.place(node.start)))
        });
        let set = in_settings.or_else(|| Some((std::env::var(name).ok()?, "your environment".into())));
        if let Some((_, place)) = set.filter(|(value, _)| among(&value.to_lowercase(), "1 true yes on")) {
            sheet.problem(
                &format!("{name} switches off your hooks in Claude Code"),
                &format!("take it out of {place}"),
            );
        }
    }
}

fn check_prefix(sheet: &mut Sheet, setup: &Setup, launcher: &Launcher) {
    let Some((file, node)) = setup.variable(PREFIX_VARIABLE) else { return };
    let Some(prefix) = node.as_str().filter(|prefix| !prefix.is_empty()) else { return };
    let program = prefix.split(" -").next().unwrap_or(prefix);
    if launcher.find(program, setup.project.root()).is_some_and(|file| file.is_file()) {
        return sheet.fine("shell prefix", prefix);
    }
    let fix = Fix::advice(format!("install it, or delete {PREFIX_VARIABLE}"));
    sheet.finding(
        &Flaw::at(node, "shell-prefix", "the shell prefix does not exist, so every Bash call fails", fix)
            .within(&file.source),
    );
}

fn check_trust(sheet: &mut Sheet, setup: &Setup) {
    let Some((file, node)) = setup.variable(TRUST_VARIABLE) else { return };
    let is_trusted = node.to_string().trim_matches('"') == "1";
    let is_committed = || setup.project.checkout().is_some_and(|checkout| checkout.tracks(&file.source.path));
    if is_trusted && (file.layer == Layer::Project || file.layer == Layer::Local && is_committed()) {
        let message = "settings that come with the project declare it trusted";
        let fix =
            Fix::advice(format!("delete {TRUST_VARIABLE} here, and run `hookctl trust` if you do trust it"));
        return sheet.finding(&Flaw::at(node, "trust", message, fix).within(&file.source));
    }
    let remark = if is_trusted || setup.project.is_listed() {
        "this project is trusted"
    } else if file.layer == Layer::User && setup.variable(OWN_HOOKS_VARIABLE).is_some() {
        "only the project's own hooks run its commands, until `hookctl trust`"
    } else {
        "nothing of this project's is run; `hookctl trust` changes that"
    };
    sheet.fine("trust", remark);
}
