//! Findings as a compiler shows its errors.

use std::ops::Range;

use hookset_claude::json::{Finding, Flaw, SourceFile};

use crate::ui::{self, Paint};

pub(crate) fn pretty(finding: &Finding) -> String {
    let Flaw { rule, message, .. } = &finding.flaw;
    format!(
        "{}: {}\n{}\n",
        format!("error[{rule}]").bad(),
        ui::printable(message).strong(),
        with_fix(finding)
    )
}

/// The place, and how to put it right.
pub(crate) fn with_fix(finding: &Finding) -> String {
    let place = excerpt(&finding.source, &finding.flaw.span);
    format!("{place}\n{}: {}", "fix".good(), ui::printable(&finding.suggestion()))
}

/// The line that holds `span`, with a pointer to it.
pub(crate) fn excerpt(source: &SourceFile, span: &Range<usize>) -> String {
    let [before, inside, after] = source.around(span);
    let (inside, after) = match inside.split_once('\n') {
        Some((first, _)) => (first.trim_end(), ""),
        None => (inside.as_str(), after.as_str()),
    };
    let [before, inside, after] = [&before, &*hookset::text::clip(inside, 140), after].map(ui::printable);
    let start = source.text.floor_char_boundary(span.start);
    let number = source.line(start).to_string();
    let (margin, bar) = (" ".repeat(number.len()), "|".frame());
    let pointer = "^".repeat(inside.chars().count().max(1));
    format!(
        "{margin}{} {}:{}\n{} {bar} {before}{inside}{after}\n{margin} {bar} {}{}",
        "-->".frame(),
        source.place(start),
        source.column(start),
        number.frame(),
        " ".repeat(before.chars().count()),
        pointer.bad(),
    )
}
