//! The hook: every rule that fits a call is judged, and the answers are added up.

mod answers;
mod compaction;
mod notices;
mod script_reply;
mod stop;

use std::cell::LazyCell;
use std::env;
use std::path::Path;
use std::time::{Duration, Instant};

use answers::Answers;
use hookset::effects::Run;
use hookset::events::AnyEvent;
use hookset::{Answer, Call, Event, Project, Reply, Result, client, text, turn};

use crate::fields::Fields;
use crate::rules::{Action, Mechanism, Rule, RuleSet, RunKey};
use crate::script::{self, Locator};
use crate::{entries, plugin, prompt, settings};

/// All scripts of one call share this, so that the client's timeout never takes a denial with it.
const TIME_FOR_SCRIPTS: Duration = Duration::from_secs(entries::TIMEOUT - 10);

/// The most characters of a prompt or a tool's input that a `prompt` rule quotes.
const LONGEST_QUOTE: usize = 2000;

/// `log` gets what the scripts and `HOOKSMITH_DEBUG` have for stderr.
pub(crate) fn answer(call: &AnyEvent, log: &mut String) -> Answer<AnyEvent> {
    // The plugin and a settings entry can both be at work.
    let gate = || if plugin::root().is_some() { "hook-rules plugin" } else { "hook-rules" };
    if call.hook_event_name == "Stop" {
        return turn::judge(call, gate(), || apply_rules(call, &RuleSet::load(call.project()), log));
    }
    let rules = RuleSet::load(call.project());
    let precedes_turn = matches!(call.hook_event_name.as_str(), "SessionStart" | "UserPromptSubmit");
    if precedes_turn && rules.in_force().any(|rule| rule.event.name == "Stop") {
        turn::register(call, gate());
    }
    apply_rules(call, &rules, log)
}

/// The reply after a panic, or to a payload that is too large: each rule that fits fails closed.
pub(crate) fn unchecked(call: &Call, cause: &str) -> Reply<AnyEvent> {
    let notice = format!("hook-rules: this could not be checked: {cause}.");
    let Ok(call) = AnyEvent::from_call(call) else { return Reply::pass().tell_user(notice) };
    let rules = RuleSet::load(call.project());
    let mut answers = Answers::on(&call);
    for rule in fitting(&call, &rules, subject(&call).unwrap_or_default()) {
        if !rules.needs_trust(rule) {
            answers.hold_back(rule, cause);
        }
    }
    answers.notices.push(notice);
    answers.into_reply()
}

/// The rules for this event and [`subject`] that this program judges.
fn fitting<'r>(call: &AnyEvent, rules: &'r RuleSet, subject: Option<String>) -> Vec<&'r Rule> {
    let event = call.hook_event_name.as_str();
    let locator = Locator { project: call.project(), trusted: rules.trusted };
    let aliases: Vec<&str> = client::tool_aliases(subject.as_deref().unwrap_or_default()).collect();
    let after_compaction = event == "SessionStart" && call.is_compaction();
    let fits = |rule: &&Rule| match rule.event.name == event {
        true => subject.as_ref().is_none_or(|subject| rule.matcher.takes(subject, &aliases)),
        false => after_compaction,
    } && entries::event_needed(rule, locator) == event;
    rules.in_force().filter(fits).filter(|rule| rule.judged_prompt().is_none()).collect()
}

fn apply_rules(call: &AnyEvent, rules: &RuleSet, log: &mut String) -> Answer<AnyEvent> {
    let event = call.hook_event_name.as_str();
    // A compaction ends as a subagent without a type, which no rule about subagents means.
    if event == "SubagentStop" && call.is_compaction() {
        return Ok(Reply::pass());
    }
    let locator = Locator { project: call.project(), trusted: rules.trusted };
    let (fields, answers) = (Fields::of(call)?, Answers::on(call));
    let mut judge = Judge { call, locator, fields, answers, started: Instant::now() };
    let is_second = LazyCell::new(|| settings::is_plugin_beside_settings(call.project(), event));
    let debug = env::var_os("HOOKSMITH_DEBUG").is_some_and(|value| value == "1");
    let (mut judged, mut skipped_script) = (false, false);
    for rule in fitting(call, rules, subject(call)?) {
        if matches!(rule.mechanism, Mechanism::Broken { .. }) && judge.mends(&rules.broken) {
            continue;
        }
        judged = true;
        let holds = judge.conditions_hold(rule);
        if debug {
            let outcome = if holds { "applies" } else { "does not match" };
            judge.answers.log += &format!("{}{} ({}) {outcome}\n", script::LOG_PREFIX, rule.name, rule.place);
        }
        // An objection given twice does no harm, unlike a script run twice or context given twice.
        let repeatable = rule.run().is_none() && rule.action != Action::Context;
        match () {
            () if !holds => {}
            () if rules.needs_trust(rule) => skipped_script = true,
            () if !repeatable && *is_second => {}
            () => judge.act(rule),
        }
    }

    let mut answers = judge.answers;
    if judged && matches!(event, "Stop" | "SubagentStop" | "TeammateIdle") {
        stop::limit_blocks(call, &mut answers);
    }
    compaction::carry_context(call, rules, &mut answers);
    if event != "SessionStart" || !*is_second {
        notices::tell_problems(call, rules, &mut answers);
    }
    notices::tell_untrusted(call, rules, skipped_script, &mut answers);
    *log = std::mem::take(&mut answers.log);
    Ok(answers.into_reply())
}

/// What a rule's matcher is compared with: the tool's name, or whatever the client compares.
fn subject(call: &AnyEvent) -> Result<Option<String>> {
    let Some(field) = call.facts().and_then(|facts| facts.matches_on) else { return Ok(None) };
    let subject = call.field::<String>(field)?;
    let name_of =
        |path: String| Path::new(&path).file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(if field == "file_path" { subject.map(name_of) } else { subject })
}

struct Judge<'a> {
    call: &'a AnyEvent,
    locator: Locator<'a>,
    fields: Fields<'a>,
    answers: Answers<'a>,
    started: Instant,
}

impl Judge<'_> {
    fn conditions_hold(&mut self, rule: &Rule) -> bool {
        self.fields.satisfy(rule).unwrap_or_else(|error| {
            self.answers.fail_closed(rule, &format!("{error:#}"));
            false
        })
    }

    /// Whether the call only reads or edits a file of these rules, or checks the rules.
    fn mends(&self, broken: &[Rule]) -> bool {
        let Ok(effects) = self.fields.effects() else { return false };
        let changed = || effects.changes().map(|change| change.target());
        if !effects.runs.is_empty() {
            let checks = |run: &Run| run.program == "hook-rules" && run.operand(0) == Some("check");
            return effects.runs.iter().all(checks)
                && changed().next().is_none()
                && effects.limit().is_none();
        }
        let files: Vec<_> = broken.iter().map(|rule| Project::resolve(&rule.place.source.path)).collect();
        let mut touched = changed().chain(effects.reads.iter().map(|read| &read.target)).peekable();
        touched.peek().is_some() && touched.all(|target| files.contains(&target.real()))
    }

    fn act(&mut self, rule: &Rule) {
        let done = match &rule.mechanism {
            Mechanism::Match(_) => return self.answers.add(rule, rule.action, None),
            Mechanism::Broken { problem, .. } => {
                return self.answers.hold_back(rule, &format!("the rule must be mended first: {problem}"));
            }
            Mechanism::Prompt(text) => self.prompt(rule, text),
            Mechanism::Run(run) => self.run(rule, run),
        };
        if let Err(error) = done {
            self.answers.fail_closed(rule, &format!("{error:#}"));
        }
    }

    fn prompt(&mut self, rule: &Rule, text: &str) -> Result<()> {
        let quote = |text: &str| text::clip(&self.answers.redact(text), LONGEST_QUOTE).into_owned();
        let mut message = text.to_owned();
        if text.contains("USER_PROMPT") {
            message = prompt::fill_user_prompt(text, &quote(&self.fields.values("user_prompt")?.concat()));
        }
        if let (Action::Ask, Some(input)) = (rule.action, self.call.raw_field("tool_input")) {
            message += &format!("\n\nTool input:\n{}", quote(input));
        }
        self.answers.add(rule, rule.action, Some(&message));
        Ok(())
    }

    fn run(&mut self, rule: &Rule, run: &RunKey) -> Result<()> {
        let script = self.locator.locate(rule, run)?;
        let timeout = run.timeout.min(TIME_FOR_SCRIPTS.saturating_sub(self.started.elapsed()));
        let finished = script::run(self.call, rule, run, &script, timeout)?;
        script_reply::apply(&mut self.answers, rule, run, &script, &finished);
        Ok(())
    }
}
