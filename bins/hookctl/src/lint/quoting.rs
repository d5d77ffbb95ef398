//! Variables that the shell would split at a space.

use hookset::text::among;
use hookset_claude::json::{Fix, Flaw, quoted};
use hookset_claude::shell::{Part, Word};

use super::commands::Site;

/// Commands whose operands are not split, or are numbers.
const UNHARMED: &str = "[[ case exit export local readonly declare return shift sleep kill wait";
const NUMBER_TESTS: &str = "-eq -ne -lt -le -gt -ge";
/// Variables of the shell and the client that hold one word.
const ONE_WORD: &str = "PPID UID EUID RANDOM SECONDS LINENO SHLVL COLUMNS LINES HOSTNAME OSTYPE TERM CLAUDECODE \
                        CLAUDE_PID CLAUDE_EFFORT CLAUDE_CODE_SESSION_ID";

pub(super) fn unquoted(site: &Site) -> Option<Flaw> {
    let mut spans = Vec::new();
    for command in site.script.commands.iter().filter(|command| !among(&command.words[0].text(), UNHARMED)) {
        let is_number = |index: usize| {
            let beside = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
            among(&command.words[0].text(), "[ test")
                && beside
                    .filter_map(|index| command.words.get(index))
                    .any(|word| among(&word.text(), NUMBER_TESTS))
        };
        let words =
            command.words.iter().enumerate().filter(|(index, _)| !is_number(*index)).map(|(_, word)| word);
        spans.extend(words.chain(&command.files).flat_map(|word| &word.parts).filter_map(
            |part| match part {
                Part::Variable { name, bare } if !is_foreseen(site, name, 3) => bare.clone(),
                _ => None,
            },
        ));
    }
    spans.sort_by_key(|span| span.start);
    let mut line = site.entry.command().to_owned();
    let message = format!(
        "the shell splits {} at a space, as in a folder called \"My Project\"",
        &line[spans.first()?.clone()]
    );
    let (mut corrected, mut done) = (String::new(), 0);
    for span in spans {
        corrected.extend([&line[done..span.start], "\"", &line[span.clone()], "\""]);
        done = span.end;
    }
    line.replace_range(..done, &corrected);
    Some(Flaw::at(site.node(), "unquoted-var", message, Fix::value(site.node(), quoted(&line))))
}

/// Whether the variable holds only numbers or what the author wrote. A space in that is meant to split.
fn is_foreseen(site: &Site, name: &str, depth: u8) -> bool {
    let is_plain = |word: &Word, value: &str| {
        let is_part_plain = |part: &Part| match part {
            Part::Text(_) => true,
            Part::Variable { name: other, .. } => depth > 0 && is_foreseen(site, other, depth - 1),
            Part::Computed => false,
        };
        among(value, "$? $$ $# $!") || value.starts_with("${#") || word.parts.iter().all(is_part_plain)
    };
    let line = site.entry.command();
    let mut values = (site.script.assignments.iter())
        .filter_map(|word| Some((word, line[word.span.clone()].strip_prefix(name)?.strip_prefix('=')?)))
        .peekable();
    among(name, ONE_WORD)
        || (values.peek().is_some() && values.all(|(word, value)| is_plain(word, value.trim_matches('"'))))
}
