//! What the agent and the user are told.

use std::collections::BTreeSet;
use std::time::Duration;

use hookset::client::CONTEXT_LIMIT;
use hookset::{Call, Event, Reply, Result, Scope, can, text};
use hookset_secrets::Redactor;
use similar::TextDiff;

use crate::job::Job;
use crate::tool::Done;

/// A longer diff costs the agent more than reading the part that it wants.
const LONGEST_DIFF: usize = 2000;
const LONGEST_ERROR: usize = 1500;

pub(crate) fn reply<E: Event + can::Context>(call: &E, results: &[(Result<Done>, Job)]) -> Reply<E> {
    let redactor = Redactor::new(call.project());
    let (mut for_agent, mut for_user, mut late) = (Vec::new(), Vec::new(), Vec::new());
    for (done, job) in results {
        let (formatter, name) = (job.tool.name(), text::one_line(&job.name));
        match done {
            Ok(Done::Nothing) => {}
            Ok(Done::Formatted { before, after }) => {
                let advice = match diff(before, after).filter(|_| results.len() <= 4) {
                    Some(diff) => format!(" Base your next edit on the new text:\n{}", diff.trim_end()),
                    None => " Read it again before you edit it.".into(),
                };
                for_agent.push(format!("hook-format: {formatter} reformatted {name}.{advice}"));
            }
            Ok(Done::Refused(said)) => {
                let said = redactor.text(said.trim());
                let said = text::fit_units(&said, LONGEST_ERROR, "\n[truncated]");
                for_agent.push(format!(
                    "hook-format: {formatter} could not parse or format {name}, and left it as it is:\n{said}"
                ));
            }
            Ok(Done::NotInstalled) => for_user.extend(not_installed(call, formatter)),
            Ok(Done::NotTrusted) => for_user.extend(call.untrusted_notice("hook-format", "its formatter")),
            Ok(Done::OutOfTime) => late.push(name),
            Err(error) => for_user.push(format!("hook-format: {}", text::one_line(&format!("{error:#}")))),
        }
    }
    if !late.is_empty() {
        let late = text::clip(&late.join(", "), 200).into_owned();
        for_user.push(format!("hook-format: the timeout passed, and this is not formatted: {late}"));
    }

    let mut reply = Reply::pass();
    if !for_agent.is_empty() {
        let all = for_agent.join("\n\n");
        reply = reply.context(text::fit_units(&redactor.output(&all), CONTEXT_LIMIT, "\n[truncated]"));
    }
    for_user.iter().fold(reply, |reply, message| reply.tell_user(redactor.text(message)))
}

fn diff(before: &str, after: &str) -> Option<String> {
    let diff = TextDiff::configure().timeout(Duration::from_millis(100)).diff_lines(before, after);
    let diff = diff.unified_diff().context_radius(0).missing_newline_hint(false).to_string();
    (!diff.is_empty() && diff.len() <= LONGEST_DIFF).then_some(diff)
}

/// `None` if the user was told in this session.
fn not_installed(call: &Call, formatter: &str) -> Option<String> {
    let told = call.state("no-formatter", Scope::Session);
    let is_news = told.update(|told: &mut BTreeSet<String>| told.insert(formatter.into())).unwrap_or(true);
    is_news.then(|| format!("hook-format: this project formats with {formatter}, which is not installed."))
}
