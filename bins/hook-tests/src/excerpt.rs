//! The part of a runner's output that explains the failure.

use std::borrow::Cow;

use Sign::{Has, Is, Starts};
use hookset::text;

const LONGEST_LINE: usize = 400;

/// Room for the line that stands for a gap.
const GAP: usize = 2;

enum Sign {
    Starts(&'static str),
    Has(&'static str),
    Is(&'static str),
}

/// Where a runner explains a failure, and how many lines before and after belong to that.
const EXPLANATIONS: &[(Sign, usize, usize)] = &[
    // cargo
    (Has("panicked at"), 1, 6),
    (Starts("error["), 0, 12),
    (Starts("error: "), 0, 8),
    // pytest and unittest
    (Starts("E  "), 3, 3),
    (Starts("___"), 0, 0),
    (Starts("Traceback (most recent call last)"), 2, 12),
    // jest, vitest, node and TypeScript
    (Starts("● "), 0, 20),
    (Starts("FAIL "), 0, 0),
    (Starts("AssertionError"), 1, 14),
    (Starts("not ok "), 0, 18),
    (Starts("✖ "), 0, 10),
    (Starts("Failed Tests"), 0, 16),
    (Starts("❯ "), 2, 0),
    (Has("error TS"), 0, 2),
    // go
    (Starts("--- FAIL"), 3, 8),
    (Starts("panic: "), 0, 10),
    (Starts("FAIL\t"), 4, 0),
    (Has("[build failed]"), 6, 0),
];

/// What any other runner, or make, is likely to say.
const HINTS: &[&str] = &["FAIL", "Error:", "error:", "ERROR", "Assert", "assert", ": *** "];
const FAINT_HINTS: &[&str] = &["fail", "Fail", "error", "xpected"];

/// Progress, tests that passed, and the runner's own stack.
const NOISE: &[Sign] = &[
    Has(" ... ok"),
    Has(" ... ignored"),
    Has(" PASSED"),
    Starts("Compiling "),
    Starts("Downloaded "),
    Starts("note: run with `RUST_BACKTRACE"),
    Starts("PASS "),
    Starts("✓ "),
    Starts("✔ "),
    Starts("ok "),
    Starts("# Subtest: "),
    Starts("duration_ms: "),
    Is("---"),
    Is("..."),
    Is("type: 'test'"),
    Starts("=== RUN "),
    Starts("--- PASS"),
    Starts("● Console"),
    Has("[no test files]"),
    Has("(node:"),
    Starts("at node:"),
    Has("node_modules/"),
    Has("/rustc/"),
    Has("Entering directory"),
];

impl Sign {
    fn fits(&self, line: &str) -> bool {
        match self {
            Starts(start) => line.starts_with(start),
            Has(part) => line.contains(part),
            Is(whole) => line == *whole,
        }
    }
}

/// `output` as a terminal would leave it, without escape sequences.
pub(crate) fn plain(output: &str) -> String {
    let mut plain = String::with_capacity(output.len());
    for line in output.lines() {
        let line = line.trim_end();
        plain.extend(anstream::adapter::strip_str(line.rsplit('\r').next().unwrap_or(line)));
        plain.push('\n');
    }
    plain.retain(|c| !hookset::text::is_directive(c) || matches!(c, '\n' | '\t'));
    plain
}

/// At most `limit` characters of `output`: the closing summary, the first failures, then what is around them.
pub(crate) fn of(output: &str, limit: usize) -> String {
    let output = output.lines().map(without_padding).collect::<Vec<_>>().join("\n");
    let output = output.trim_matches('\n').trim_end();
    if text::head(output, limit).len() == output.len() {
        return output.into();
    }
    let mut lines: Vec<_> = output.lines().filter(|line| !is_noise(bare(line))).collect();
    lines.dedup();
    if lines.is_empty() {
        lines.extend(output.lines());
    }
    let longest = LONGEST_LINE.min(limit / 4);
    let mut choice = Choice { chosen: vec![false; lines.len()], lines, longest, room: limit / 4 + GAP };
    let from_end = (0..choice.lines.len()).rev();
    choice.take(from_end.clone());
    choice.room = (choice.room + limit - limit / 4).saturating_sub(2 * GAP);
    let explains = |line: &str| EXPLANATIONS.iter().find(|(sign, ..)| sign.fits(line));
    let hinted = |hints: &[&str], line: &str| hints.iter().any(|hint| line.contains(hint)).then_some((2, 3));
    let is_explained = choice.take_around(|line| explains(line).map(|&(_, before, after)| (before, after)));
    choice.take_around(|line| hinted(HINTS, line));
    if is_explained {
        choice.take_around(|line| explains(line).map(|&(_, before, after)| (before * 3, after * 3)));
    } else {
        choice.take_around(|line| hinted(FAINT_HINTS, line));
        choice.take(from_end);
    }
    text::head(&choice.text(), limit).into()
}

/// A line without what a runner has filled it with to reach the right edge. In an indented message that would wrap.
fn without_padding(line: &str) -> Cow<'_, str> {
    const WIDE: usize = 70;
    let rule = line.chars().next().filter(|&c| "=_-!⎯".contains(c) && line.ends_with(c));
    match (rule, line.rsplit_once("  [")) {
        _ if line.len() < WIDE => line.into(),
        (Some(rule), _) => {
            let end = String::from_iter([rule; 3]);
            match line.trim_matches(rule).trim() {
                title if title.trim_matches([rule, ' ']).is_empty() => end.into(),
                title if line.starts_with(&end) => format!("{end} {title} {end}").into(),
                _ => line.into(),
            }
        }
        (None, Some((done, share))) if share.ends_with("%]") => {
            format!("{} [{share}", done.trim_end()).into()
        }
        _ => line.into(),
    }
}

/// The lines that tell of a failure, without the words that hold a time, a count or an address.
pub(crate) fn symptoms(output: &str) -> impl Iterator<Item = String> {
    let tells = |line: &&str| {
        !NOISE.iter().any(|sign| sign.fits(line))
            && (EXPLANATIONS.iter().any(|(sign, ..)| sign.fits(line))
                || HINTS.iter().any(|it| line.contains(it)))
    };
    let is_steady = |word: &&str| !word.contains(|c: char| c.is_ascii_digit());
    output.lines().map(bare).filter(tells).map(move |line| line.split(' ').filter(is_steady).collect())
}

fn is_noise(line: &str) -> bool {
    NOISE.iter().any(|sign| sign.fits(line)) && !line.contains("rror") && !line.contains("panicked")
}

/// A line without its indent, and without the rule that vitest draws before a heading.
fn bare(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '⎯'])
}

struct Choice<'a> {
    lines: Vec<&'a str>,
    chosen: Vec<bool>,
    longest: usize,
    room: usize,
}

impl Choice<'_> {
    /// Takes lines until one does not fit, and says whether all did.
    fn take(&mut self, numbers: impl Iterator<Item = usize>) -> bool {
        for number in numbers {
            if self.chosen[number] {
                continue;
            }
            let is_chosen = |number: usize| self.chosen.get(number) == Some(&true);
            let gap = if is_chosen(number.wrapping_sub(1)) || is_chosen(number + 1) { 0 } else { GAP };
            let length = self.lines[number].chars().take(self.longest).count() + 1 + gap;
            let Some(room) = self.room.checked_sub(length) else { return false };
            (self.room, self.chosen[number]) = (room, true);
        }
        true
    }

    /// Takes the lines that have a `reach`, with that many before and after, and says whether there is one.
    fn take_around(&mut self, reach: impl Fn(&str) -> Option<(usize, usize)>) -> bool {
        let mut found = false;
        for number in 0..self.lines.len() {
            let Some((before, after)) = reach(bare(self.lines[number])) else { continue };
            found = true;
            let around = (number..self.lines.len().min(number + after + 1))
                .chain((number.saturating_sub(before)..number).rev());
            // Below a heading, go indents all that a test logged, and the failure comes last.
            let indent = |line: &str| line.len() - line.trim_start().len();
            let below =
                self.lines[number + 1..].iter().take_while(|line| indent(line) > indent(self.lines[number]));
            let end = (number + 1..number + 1 + below.count()).rev().take(after);
            if !self.take(around.chain(end)) {
                break;
            }
        }
        found
    }

    fn text(&self) -> String {
        let mut shown = Vec::new();
        for (number, line) in self.lines.iter().enumerate() {
            if self.chosen[number] {
                shown.push(text::clip(line, self.longest));
            } else if number == 0 || self.chosen[number - 1] {
                shown.push("…".into());
            }
        }
        shown.join("\n")
    }
}
