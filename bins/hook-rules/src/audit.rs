//! Rules that load, and yet cannot do what they say.

use std::collections::BTreeSet;
use std::path::Path;

use hookset::client::{self, TOOLS};
use hookset::{Ability, Project, text};
use hookset_claude::SettingsEntry;

use crate::fields::{EFFECTS, OF_A_COMMAND, SYNONYMS};
use crate::rules::files::{self, FileSearch};
use crate::rules::{Action, Condition, Matcher, Problem, Rule, RuleScope, RuleSet, suggestion};
use crate::script::{Locator, Script};
use crate::settings::{self, Settings};
use crate::{entries, prompt};

const COMMON_FIELDS: &str = "hook_event_name session_id transcript_path cwd prompt_id permission_mode agent_id \
                             agent_type model effort context_window branch";

const ADD_AGAIN: &str = "run `hookctl add hook-rules`";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    SessionStart,
    /// Also what takes a process for each script, or a look at other files.
    Full,
}

pub(crate) fn problems(project: &Project, rules: &RuleSet, depth: Depth) -> Vec<Problem> {
    let locator = Locator { project, trusted: rules.trusted };
    let mut problems = of_rules(rules, locator, depth);
    let settings = Settings::find(project);
    // In a session this program runs, whatever the settings in sight say.
    let obstacle = (depth == Depth::Full && rules.enabled().next().is_some()).then(|| settings.obstacle());
    problems
        .extend(obstacle.flatten().map_or_else(|| missing_entries(rules, locator, &settings), |it| vec![it]));
    if depth == Depth::Full {
        let idle = "this switches off no rule, since none has its name";
        let untrusted = "it cannot override your own rule, since the project is not trusted";
        for (entries, cause) in [(&rules.idle_switches, idle), (&rules.withheld, untrusted)] {
            problems
                .extend(entries.iter().map(|(name, place)| Problem::new(place, cause).of_rule(name).note()));
        }
        if rules.trusted && settings.distrusts() {
            let cause = "in a session it does not run, since the project is not trusted; see `hookctl trust`";
            let scripts =
                rules.enabled().filter(|rule| rule.scope() == RuleScope::Project && rule.run().is_some());
            problems.extend(scripts.map(|rule| Problem::in_rule(rule, rule.place.line, cause).note()));
        }
        let read = rules.files.iter().map(|file| file.path.as_path()).collect();
        for base in [Ok(files::project_base(project)), files::user_base()].into_iter().flatten() {
            unread_files(&base, &read, 4, &mut problems);
        }
    }
    problems
}

/// All but missing settings entries.
pub(crate) fn of_rules(rules: &RuleSet, locator: Locator, depth: Depth) -> Vec<Problem> {
    let mut problems = rules.problems.clone();
    for rule in rules.enabled() {
        problems.extend(on_event(rule).map(|cause| Problem::in_rule(rule, rule.event_line, cause)));
        problems.extend(matcher(rule));
        problems.extend(rule.conditions().filter_map(|condition| field(rule, condition)));
        for condition in rule.conditions() {
            problems.extend(pattern(condition).map(|cause| Problem::in_rule(rule, condition.line, cause)));
        }
        if rules.needs_trust(rule) {
            let cause = "it does not run, since the project is not trusted; see `hookctl trust`";
            problems.push(Problem::in_rule(rule, rule.place.line, cause).note());
        } else {
            problems.extend(script(rule, locator, depth));
        }
    }
    problems
}

fn on_event(rule: &Rule) -> Option<String> {
    let event = rule.event;
    let cause = match rule.action {
        _ if !entries::can_be_registered(event) => {
            "is never registered, because a hook there replaces the client's own worktrees"
        }
        Action::Deny if rule.judged_prompt().is_some() && prompt::entry(rule).is_none() => {
            "is not an event on which the client lets a model judge"
        }
        Action::Deny if rule.judged_prompt().is_some() && !rule.when.is_empty() => {
            "is judged by the model each time, so `when` has no effect"
        }
        Action::Deny if !entries::can_deny(event) => "cannot be denied, so the message is only shown to you",
        Action::Ask if !event.can(Ability::Ask) && !event.can(Ability::Grant) => {
            "cannot ask, so the message is only shown to you"
        }
        _ => return None,
    };
    Some(format!("{} {cause}", event.name))
}

fn matcher(rule: &Rule) -> Option<Problem> {
    let (event, problem) = (rule.event, |cause: String| Problem::in_rule(rule, rule.event_line, cause));
    match event.matches_on {
        None if !rule.matcher.takes_all() => {
            return Some(
                problem(format!("{} has no matcher, so `{}` is ignored", event.name, rule.matcher.text))
                    .note(),
            );
        }
        Some("file_path") if rule.matcher.takes_all() => {
            return Some(problem(format!("{} needs the names of the files to watch", event.name)));
        }
        _ => {}
    }
    event.matcher_values().next()?;
    let is_known = |name: &&str| {
        event
            .matcher_values()
            .any(|value| value == *name || client::tool_aliases(value).any(|alias| alias == *name))
            || event.has_tool()
                && (name.starts_with("mcp__") && name[5..].contains("__") || client::is_retired_tool(name))
    };
    let name = rule.matcher.names()?.find(|name| !is_known(name))?;
    let meant = match name.starts_with("mcp__") {
        true => format!("; did you mean `{name}__.*`?"),
        false => suggestion(name, event.matcher_values()),
    };
    let problem = problem(format!("{} never has the {} `{name}`{meant}", event.name, event.matches_on?));
    // A later client may have more tools.
    Some(if meant.is_empty() && !name.contains(' ') { problem.note() } else { problem })
}

fn field(rule: &Rule, condition: &Condition) -> Option<Problem> {
    let (event, name) = (rule.event, condition.field.split('.').next()?);
    let mut known: Vec<&str> = COMMON_FIELDS.split_whitespace().chain(event.fields()).collect();
    if event.has_tool() {
        let takes = |tool: &str| rule.matcher.takes(tool, &client::tool_aliases(tool).collect::<Vec<_>>());
        known.retain(|field| *field != "prompt");
        known.extend(TOOLS.iter().filter(|tool| takes(tool.name)).flat_map(|tool| tool.input_fields()));
        known.extend(EFFECTS.into_iter().chain(OF_A_COMMAND));
        known.extend(known.contains(&"command").then_some("content"));
    }
    let has = |synonym: &str| known.contains(&synonym) && (synonym != "prompt" || !event.has_tool());
    let synonyms: Vec<&str> =
        SYNONYMS.iter().filter(|(_, synonym)| has(synonym)).map(|(field, _)| *field).collect();
    known.extend(synonyms);
    if known.contains(&name) {
        return None;
    }
    let is_typed = |name: &str| TOOLS.iter().any(|tool| tool.name == name);
    let names_others = event.has_tool() && rule.matcher.names().is_none_or(|mut names| !names.all(is_typed));
    if names_others && !rule.matcher.takes_all() {
        return None;
    }
    let owner = format!("{} {}", event.name, rule.matcher.text);
    let meant = suggestion(name, known);
    let hint = if names_others && meant.is_empty() {
        "; if an MCP tool has, name that tool in `on`"
    } else {
        &meant
    };
    Some(Problem::in_rule(rule, condition.line, format!("{} has no field `{name}`{hint}", owner.trim_end())))
}

fn pattern(condition: &Condition) -> Option<String> {
    if let Err(error) = condition.pattern.check_size() {
        return Some(error.to_string());
    }
    let letter = condition.pattern.plain_escape?;
    let instead = match letter {
        'd' => "; write [0-9]",
        'n' | 'r' | 't' => "; write [[:space:]]",
        _ => "",
    };
    Some(format!("in a POSIX pattern `\\{letter}` is just the letter {letter}{instead}"))
}

fn script(rule: &Rule, locator: Locator, depth: Depth) -> Option<Problem> {
    let run = rule.run()?;
    let cause = locator.locate(rule, run).and_then(|script| {
        if let Script::Inline(code) = script
            && let Some(path) = locator.missing_program(code)
        {
            return Ok(Some(format!("the script {} does not exist", path.display())));
        }
        match depth {
            Depth::Full => {
                Ok(script.syntax_error()?.map(|error| format!("bash cannot read {script}: {error}")))
            }
            Depth::SessionStart => script.code().map(|_| None),
        }
    });
    Some(Problem::in_rule(rule, run.line, cause.unwrap_or_else(|error| Some(format!("{error:#}")))?))
}

pub(crate) fn missing_entries(rules: &RuleSet, locator: Locator, settings: &Settings) -> Vec<Problem> {
    let commands: Vec<&SettingsEntry> = settings.commands().collect();
    // With no entry in sight, the client may have been given one by `--settings` or `--plugin-dir`.
    let in_sight = !commands.is_empty();
    let (mut problems, mut prompts, mut noted) = (Vec::new(), Vec::new(), BTreeSet::new());
    for rule in rules.enabled().filter(|rule| entries::can_be_registered(rule.event)) {
        let problem =
            |cause: String| Problem::in_rule(rule, rule.event_line, format!("{cause}; {ADD_AGAIN}"));
        if rule.judged_prompt().is_some() {
            let Some(entry) = prompt::entry(rule) else { continue };
            let is_it = |ours: &&SettingsEntry| {
                (ours.event.name, settings::matcher(ours), Some(ours.command()))
                    == (entry.event, entry.matcher.as_deref(), entry.prompt.as_deref())
            };
            let found: Vec<&SettingsEntry> = settings.prompts().filter(is_it).collect();
            if found.is_empty() && !rules.needs_trust(rule) {
                problems
                    .push(problem("no model judges it until the settings have its present prompt".into()));
            }
            prompts.extend(found.into_iter().map(SettingsEntry::command));
            continue;
        }
        let event = entries::event_needed(rule, locator);
        let present: Vec<&SettingsEntry> =
            commands.iter().copied().filter(|entry| entry.event.name == event).collect();
        if !in_sight {
            let cause = format!("{event} is not registered in any settings file");
            problems.extend(noted.insert(event).then(|| problem(cause).note()));
        } else if present.is_empty() {
            problems.push(problem(format!("{event} is not registered")));
        } else if let Some(matchers) = narrower(&present, rule, event) {
            problems.push(problem(format!("{event} is registered only for `{matchers}`")));
        }
    }
    let stale = settings.prompts().filter(|ours| !prompts.contains(&ours.command()));
    let cause = format!("a model still judges a prompt that no rule here has; {ADD_AGAIN}");
    problems.extend(stale.map(|ours| settings::problem(ours, &cause)));
    problems
}

/// The entries' matchers, if they certainly miss something that `rule` needs.
fn narrower(entries: &[&SettingsEntry], rule: &Rule, event: &str) -> Option<String> {
    let matchers: Option<Vec<&str>> = entries.iter().copied().map(settings::matcher).collect();
    let matchers = matchers.filter(|_| rule.event.matches_on.is_some())?.join("|");
    let list = Matcher::parse(&matchers).ok().filter(|list| list.names().is_some())?;
    let covered = match rule.matcher.names() {
        _ if event != rule.event.name => list.takes("compact", &[]),
        Some(mut names) => names.all(|name| list.takes(name, &[]) || client::is_retired_tool(name)),
        None => false,
    };
    (!covered).then_some(matchers)
}

fn unread_files(folder: &Path, read: &BTreeSet<&Path>, levels: u8, problems: &mut Vec<Problem>) {
    for (name, is_folder) in
        FileSearch::default().entries(folder).into_iter().filter(|(name, _)| !name.starts_with('.'))
    {
        let path = folder.join(&name);
        if is_folder && levels > 0 {
            unread_files(&path, read, levels - 1, problems);
        } else if files::is_yaml(&name)
            && !read.contains(&*path)
            && let Ok(Some(file)) = text::read(&path)
            && let Some(index) = file.lines().position(|line| line.starts_with("rules:"))
        {
            let cause = "this file is not read: rules go in hooksmith.yaml, hooks/ or one folder below that";
            problems.push(Problem::new(&format_args!("{}:{}", path.display(), index + 1), cause).note());
        }
    }
}
