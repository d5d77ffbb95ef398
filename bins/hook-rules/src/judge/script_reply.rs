//! What a script's exit code and output mean.

use hookset::process::Finished;
use hookset::{Ability, text};
use hookset_claude::{Decision, HookReply, Stdout};

use super::answers::Answers;
use crate::rules::{Action, Rule, RunKey};
use crate::script::{LOG_PREFIX, NOT_FOUND, Script};

/// The most characters of a script's output that are passed on.
const LONGEST: usize = 50_000;

pub(super) fn apply(answers: &mut Answers, rule: &Rule, run: &RunKey, script: &Script, finished: &Finished) {
    let stdout = text::decode(&finished.stdout);
    let stdout = stdout.trim();
    let stderr = quote(answers, &text::decode(&finished.stderr));
    let complaints: Vec<&str> = stderr.lines().filter(|line| !line.starts_with(LOG_PREFIX)).collect();
    answers.log.push_str(&stderr);

    let denials = answers.denials.len();
    let (printed, reply) =
        if run.native { native_reply(answers, rule, stdout) } else { HookReply::meant(stdout, rule.event) };
    if let Some(reply) = &reply {
        take_reply(answers, rule, reply);
    }
    let has_denied = answers.denials.len() > denials;
    let message = if !has_denied && counts_as_message(rule, run, finished) { printed } else { "" };
    let message = quote(answers, message);
    match finished.code() {
        Some(2) if has_denied => {}
        // bash exits with 2 as well when it cannot read a script, which is no verdict.
        Some(2) if !run.native && stumbled_over_syntax(script, &stderr) => {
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
            let lack = complaints.iter().find(|line| line.ends_with(NOT_FOUND));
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

/// Whether `stderr` holds what bash says against the script's syntax, in whatever language it speaks.
fn stumbled_over_syntax(script: &Script, stderr: &str) -> bool {
    let is_told = |error: String| stderr.contains(error.split_once(": ").map_or(&*error, |(_, cause)| cause));
    // bash would have given a line's number, so most refusals need no second bash.
    stderr.contains(|c: char| c.is_ascii_digit()) && script.syntax_error().ok().flatten().is_some_and(is_told)
}

fn quote(answers: &Answers, text: &str) -> String {
    // Cut with room to spare before redacting, so that no secret is cut in two and then missed.
    text::clip(&answers.redact(text::head(text, 2 * LONGEST)), LONGEST).into_owned()
}

/// The client takes plain output from its own hooks on a few events only.
fn counts_as_message(rule: &Rule, run: &RunKey, finished: &Finished) -> bool {
    !run.native || finished.succeeded() && rule.event.takes_plain_context()
}

/// The text and the reply, as the client reads them. Only an objection counts in any form, since the rule protects.
fn native_reply<'t>(answers: &mut Answers, rule: &Rule, stdout: &'t str) -> (&'t str, Option<HookReply>) {
    let (printed, meant) = HookReply::meant(stdout, rule.event);
    let (objection, mut warnings) = (meant.filter(HookReply::objects), Vec::new());
    match Stdout::read(stdout, rule.event, &mut warnings) {
        Stdout::Valid(reply) if reply.objects() || objection.is_none() => ("", Some(reply)),
        Stdout::Plain => (printed, objection),
        Stdout::Void if objection.is_none() => {
            answers.report(rule, &quote(answers, &warnings.join("; ")));
            ("", None)
        }
        _ => ("", objection),
    }
}

fn take_reply(answers: &mut Answers, rule: &Rule, reply: &HookReply) {
    let said = |text: Option<&str>| quote(answers, text.unwrap_or_default());
    let [reason, context, notice, end] =
        [reply.reason(), reply.context(), reply.message(), reply.end()].map(said);
    match reply.permission() {
        Decision::Deny => answers.add(rule, Action::Deny, Some(&reason)),
        Decision::Ask => answers.add(rule, Action::Ask, Some(&reason)),
        // hooksmith's scripts give context together with `allow`, and do not mean to approve.
        Decision::Allow if answers.can(Ability::Allow) => {
            let is_meant = context.is_empty() || rule.run().is_some_and(|run| run.native);
            answers.approval = is_meant.then_some(reason).or(answers.approval.take());
        }
        _ if reply.approves() && !reason.is_empty() => answers.add(rule, Action::Context, Some(&reason)),
        _ => {}
    }
    if !context.is_empty() {
        answers.add(rule, Action::Context, Some(&context));
    }
    answers.notices.push(notice);
    answers.end = reply.end().map(|_| end).or(answers.end.take());
    for (ability, key, value) in reply.others() {
        if answers.can(ability) {
            answers.relayed.push((ability, key.into(), value.clone()));
        }
    }
}
