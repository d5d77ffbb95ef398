//! Telling the user about rules that cannot work.

use std::collections::BTreeSet;

use hookset::{Call, Scope, fingerprint};

use super::answers::Answers;
use crate::rules::RuleSet;
use crate::script::Locator;
use crate::settings::Settings;
use crate::{audit, entries};

const MOST_SHOWN: usize = 20;

/// At session start all problems. Later, each new one that costs next to nothing to find.
pub(super) fn tell_problems(call: &Call, rules: &RuleSet, answers: &mut Answers) {
    let starting = call.hook_event_name == "SessionStart";
    let mut problems = match call.hook_event_name.as_str() {
        "SessionStart" => audit::problems(call.project(), rules, audit::Depth::SessionStart),
        "UserPromptSubmit" if rules.enabled().any(entries::needs_own_entry) => {
            let locator = Locator { project: call.project(), trusted: rules.trusted };
            [rules.problems.clone(), audit::missing_entries(rules, locator, &Settings::find(call.project()))]
                .concat()
        }
        _ => rules.problems.clone(),
    };
    problems.retain(|problem| !problem.is_note);
    if problems.is_empty() {
        return;
    }
    let mut lines: Vec<String> = problems.iter().map(ToString::to_string).collect();
    _ = call.state("rules-told", Scope::Session).update(|told: &mut BTreeSet<u64>| {
        lines.retain(|line| told.insert(fingerprint(line.as_bytes())) || starting);
    });
    if lines.len() > MOST_SHOWN {
        let more = lines.split_off(MOST_SHOWN).len();
        lines.push(format!("… and {more} more"));
    }
    if !lines.is_empty() {
        let listing = format!(
            "hook-rules: some rules do not work as written (see `hook-rules check`):\n{}",
            lines.join("\n")
        );
        // A headless client shows no message at session start, so the agent is told too.
        answers.contexts.extend(starting.then(|| listing.clone()));
        answers.notices.push(listing);
    }
}

/// Once in a session, where something of the project's was left out.
pub(super) fn tell_untrusted(call: &Call, rules: &RuleSet, skipped_script: bool, answers: &mut Answers) {
    let starting = call.hook_event_name == "SessionStart";
    let scripts = skipped_script || starting && rules.enabled().any(|rule| rules.needs_trust(rule));
    if scripts || !rules.withheld.is_empty() {
        answers.notices.extend(call.untrusted_notice("hook-rules", "a script or an override in its rules"));
    }
}
