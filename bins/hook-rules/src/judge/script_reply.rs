//! What a script's exit code and output mean.

use hookset::process::Finished;
use hookset::{Ability, Value, text};

use super::answers::Answers;
use crate::rules::{Action, Rule, RunKey};
use crate::script::{LOG_PREFIX, Script};

/// The most characters of a script's output that are passed on.
const LONGEST: usize = 50_000;

/// The keys that make a JSON object a reply to the client, and not a message.
const REPLY_KEYS: [&str; 5] =
    ["hookSpecificOutput", "decision", "systemMessage", "continue", "suppressOutput"];

pub(super) fn apply(answers: &mut Answers, rule: &Rule, run: &RunKey, script: &Script, finished: &Finished) {
    let stdout = text::decode(&finished.stdout);
    let stdout = stdout.trim();
    let stderr = quote(answers, &text::decode(&finished.stderr));
    let complaints: Vec<&str> = stderr.lines().filter(|line| !line.starts_with(LOG_PREFIX)).collect();
    answers.log.push_str(&stderr);

    let denials = answers.denials.len();
    let (printed, reply) = split_reply(stdout);
    if let Some(reply) = &reply {
        take_reply(answers, rule, reply);
    }
    let has_denied = answers.denials.len() > denials;
    let message = if !has_denied && counts_as_message(rule, run, finished) { printed } else { "" };
    let message = quote(answers, message);
    match finished.code() {
        Some(2) if has_denied => {}
        // bash exits with 2 as well when it cannot read a script, which is no verdict.
        Some(2)
            if !run.native
                && stderr.contains(": line ")
                && script.syntax_error().is_ok_and(|error| error.is_some()) =>
        {
            answers.fail_closed(
                rule,
                &format!("bash cannot read {script}: {}", complaints.first().unwrap_or(&"")),
            );
        }
        Some(2) => {
            let reason = Some(complaints.join("\n")).filter(|said| !said.trim().is_empty());
            answers.add(rule, Action::Deny, Some(&reason.unwrap_or(message)));
        }
        code => {
            if !message.is_empty() {
                answers.add(rule, rule.action, Some(&message));
            }
            // bash goes on without a program that it lacks, and the script then finds nothing wrong.
            let lack = complaints.iter().find(|line| line.ends_with(": command not found"));
            match (code, complaints.last()) {
                (None, _) if finished.status.is_none() => {
                    answers.fail_closed(rule, &format!("{script} timed out after {:?}", run.timeout));
                }
                (None, _) => answers.fail_closed(rule, &format!("{script} was killed")),
                (Some(0), _) if lack.is_some() => {
                    answers.fail_closed(rule, &format!("{script} lacks a program: {}", lack.unwrap_or(&"")));
                }
                // A script that ends in a test which does not hold exits with 1.
                (Some(0), _) | (Some(1), None) => {}
                (Some(code), said) => {
                    let said = said.map(|said| format!(": {said}")).unwrap_or_default();
                    let cause = format!("{script} exited with {code}{said}");
                    // That is how one of the client's own hooks warns.
                    let warns = run.native && code == 1 && lack.is_none();
                    if warns { answers.report(rule, &cause) } else { answers.fail_closed(rule, &cause) }
                }
            }
        }
    }
}

fn quote(answers: &Answers, text: &str) -> String {
    // Cut with room to spare before redacting, so that no secret is cut in two and then missed.
    text::clip(&answers.redact(text::head(text, 2 * LONGEST)), LONGEST).into_owned()
}

/// The client takes plain output from its own hooks on a few events only.
fn counts_as_message(rule: &Rule, run: &RunKey, finished: &Finished) -> bool {
    !run.native || finished.succeeded() && rule.event.takes_plain_context()
}

/// The text and the reply. A script that says something and then calls `deny` means to deny. The
/// text still counts, so a reply that it only quotes cannot soften the rule's action.
fn split_reply(stdout: &str) -> (&str, Option<Value>) {
    let is_reply = |json: &Value| {
        json.as_object()
            .is_some_and(|keys| keys.is_empty() || REPLY_KEYS.iter().any(|key| keys.contains_key(*key)))
    };
    if let Some(whole) = serde_json::from_str(stdout).ok().filter(is_reply) {
        return ("", Some(whole));
    }
    let is_objection = |json: &Value| matches!(decision(json), Some("deny" | "block" | "ask"));
    let split_at = |start: &str| {
        let (text, rest) = stdout.split_at(stdout.rfind(start)?);
        Some((text.trim_end(), Some(serde_json::from_str(rest).ok().filter(is_objection)?)))
    };
    ["\n", r#"{"hookSpecificOutput""#, r#"{"decision""#]
        .into_iter()
        .find_map(split_at)
        .unwrap_or((stdout, None))
}

fn decision(reply: &Value) -> Option<&str> {
    let specific = &reply["hookSpecificOutput"];
    [&specific["permissionDecision"], &specific["decision"]["behavior"], &reply["decision"]]
        .into_iter()
        .find_map(Value::as_str)
}

fn take_reply(answers: &mut Answers, rule: &Rule, reply: &Value) {
    let specific = &reply["hookSpecificOutput"];
    let said =
        |values: &[&Value]| quote(answers, values.iter().find_map(|value| value.as_str()).unwrap_or(""));
    let reason =
        said(&[&specific["permissionDecisionReason"], &specific["decision"]["message"], &reply["reason"]]);
    let context = said(&[&specific["additionalContext"]]);
    let (notice, end) = (said(&[&reply["systemMessage"]]), said(&[&reply["stopReason"]]));
    match decision(reply) {
        Some("deny" | "block") => answers.add(rule, Action::Deny, Some(&reason)),
        Some("ask") => answers.add(rule, Action::Ask, Some(&reason)),
        // hooksmith's scripts give context together with `allow`, and do not mean to approve.
        Some("allow" | "approve") if answers.can(Ability::Allow) => {
            let is_meant = context.is_empty() || rule.run().is_some_and(|run| run.native);
            answers.approval = is_meant.then_some(reason).or(answers.approval.take());
        }
        Some("approve") if !reason.is_empty() => answers.add(rule, Action::Context, Some(&reason)),
        _ => {}
    }
    if !context.is_empty() {
        answers.add(rule, Action::Context, Some(&context));
    }
    answers.notices.push(notice);
    if reply["continue"] == false {
        answers.end = Some(end);
    }
    for (key, value) in specific.as_object().into_iter().flatten() {
        let taken = key.starts_with("permissionDecision") || key == "additionalContext" || value.is_null();
        let carries = |ability: &&Ability| answers.can(**ability) && ability.keys().any(|own| own == key);
        if let Some(ability) = rule.event.abilities.iter().find(carries).filter(|_| !taken) {
            answers.relayed.push((*ability, key.clone(), value.clone()));
        }
    }
}
