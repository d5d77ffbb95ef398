//! Logged values, as people read them.

use hookset::text::{self, is_directive};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::record::{CallEnd, Record, Rule};

/// `text` on one line, with directives spelt out.
pub(super) fn plain(text: &str) -> String {
    text::printable(&text.trim().replace('\n', " ↵ "))
}

/// The same JSON, with an escape for each directive that JSON allows in a string.
pub(super) fn inert(json: String) -> String {
    if !json.contains(is_directive) {
        return json;
    }
    let escape = |c: char| match c {
        '\t' | '\r' => " ".into(),
        c if is_directive(c) => format!("\\u{:04x}", u32::from(c)),
        c => c.to_string(),
    };
    json.chars().map(escape).collect()
}

pub(super) fn duration(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    match seconds {
        0 => format!("{milliseconds} ms"),
        1..60 => format!("{seconds}.{} s", milliseconds % 1000 / 100),
        60..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        _ => format!("{}h {:02}m", seconds / 3600, seconds % 3600 / 60),
    }
}

/// The local date and time, or nothing for a line that has none.
pub(super) fn local(time: Option<Timestamp>, zone: &TimeZone, format: &str) -> String {
    time.map(|time| zone.to_datetime(time).strftime(format).to_string()).unwrap_or_default()
}

/// Enough of a session's or an agent's id to tell it from the others.
pub(super) fn short(id: &str) -> String {
    plain(text::head(id, 8))
}

/// A rule's name, or else its hook's.
pub(super) fn rule_name(rule: &Rule) -> &str {
    if rule.rule.is_empty() { &rule.hook } else { &rule.rule }
}

/// Which rules objected to a call, and what came of it.
pub(super) fn verdict(record: &Record) -> String {
    let rules = record.rules.iter().map(rule_name).collect::<Vec<_>>().join(", ");
    match record.outcome {
        _ if rules.is_empty() => rules,
        _ if !record.asked => format!("refused: {rules}"),
        Some(CallEnd::Denied) => format!("asked, not approved: {rules}"),
        _ => format!("asked and approved: {rules}"),
    }
}

/// Why a call did not succeed.
pub(super) fn problem(record: &Record) -> String {
    let error = bare_reason(record);
    match record.secrets.join(", ") {
        names if names.is_empty() => error.into(),
        names if record.turn_ended => format!("turn ended: {names} in the output\n{error}"),
        names => format!("{names} in the output\n{error}"),
    }
}

/// The error, without the client's preamble and the names that the [`verdict`] gives.
fn bare_reason<'r>(record: &'r Record) -> &'r str {
    let mut reason = &*record.error;
    for Rule { hook, rule } in record.rules.iter().filter(|_| record.outcome == Some(CallEnd::Denied)) {
        let is_preamble =
            |before: &str| before.is_empty() || before.ends_with(": ") && !before.contains('\n');
        let parts = reason.split_once(&format!("{hook}: ")).filter(|(before, _)| is_preamble(before));
        reason = parts.map_or(reason, |(_, rest)| rest);
        reason = reason.strip_suffix(&format!(" (rule: {rule})")).unwrap_or(reason);
    }
    reason
}
