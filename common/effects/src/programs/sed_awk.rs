//! sed and awk: which files their scripts touch, and whether values survive them.

use super::Call;
use super::text::{contents, edit, print_part};
use crate::machine::{Machine, Reading};
use crate::model::{Word, WriteKind};

pub(super) fn sed(m: &mut Machine, call: &Call) {
    // The suffix in `-i.bak` is no cluster of options, and BSD's `-i ''` no script.
    let in_place = |word: &Word| {
        word.starts_with("--in-place")
            || (word.starts_with('-')
                && word[1..].trim_start_matches(['n', 'E', 'r', 's', 'z']).starts_with('i'))
    };
    let suffix =
        call.words.windows(2).position(|pair| pair[0] == "-i" && pair[1].is_empty()).map(|at| at + 1);
    let kept = call.words.iter().enumerate().filter(|(at, word)| Some(*at) != suffix && !in_place(word));
    let words: Vec<Word> = kept.map(|(_, word)| word.clone()).collect();
    let plain = Call { args: crate::Args::scan(&words, call.syntax), words: &words, ..*call };
    let (scripts, files) = plain.patterns_and_files();
    let mut origin = contents(m, files, &Reading::default()).origin;
    for line in scripts.iter().flat_map(|script| script.lines()) {
        // The commands `r FILE` and `w FILE`, after an address if there is one.
        let command =
            line.strip_prefix('/').and_then(|rest| rest.split_once('/')).map_or(line, |(_, command)| command);
        match command.trim_start_matches(|c: char| c.is_ascii_digit() || "$, ".contains(c)).split_once(' ') {
            Some(("r", file)) => {
                let inserted = m.read(&file.into());
                origin = m.join(origin, inserted.origin);
            }
            Some(("w", file)) => {
                m.write(&file.into(), WriteKind::Replace, Word { origin, ..Word::default() })
            }
            _ => {}
        }
    }
    if call.words.iter().any(in_place) {
        return edit(m, files);
    }
    let masks = scripts.iter().flat_map(|script| script.split(';')).any(masks_values);
    let origin =
        origin.filter(|_| !(plain.args.has("-n") && scripts.iter().all(|script| script.ends_with("$="))));
    let spliced = m.origin_of(scripts);
    let origin = if masks { m.names_of(origin) } else { origin };
    let origin = m.join(origin, spliced);
    m.print_opaque(origin);
}

/// Whether a sed command drops all that follows the `=` on every line, as `s/=.*/=…/` does.
fn masks_values(command: &str) -> bool {
    let mut chars = command.trim().chars();
    let (Some('s'), Some(delimiter)) = (chars.next(), chars.next()) else { return false };
    let mut parts = chars.as_str().split(delimiter);
    let (pattern, replacement) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let name = [".*", ".+", ".\\+"].iter().find_map(|rest| pattern.trim_end_matches('$').strip_suffix(rest));
    let name = name.map(|name| name.trim_end_matches([')', '\\']).trim_end_matches('.'));
    name.and_then(|name| name.strip_suffix('=')).is_some_and(is_any_name) && !replacement.contains('&')
}

/// Whether a regular expression is made of character classes and punctuation alone.
pub(super) fn is_any_name(pattern: &str) -> bool {
    let outside_classes = pattern.split('[').map(|part| part.rsplit(']').next().unwrap_or_default());
    outside_classes
        .flat_map(|part| part.split("\\w"))
        .all(|part| part.chars().all(|c| "^\\()*+?".contains(c)))
}

pub(super) fn awk(m: &mut Machine, call: &Call) {
    let (programs, files) = call.patterns_and_files();
    let program = m.joined(programs, "\n");
    let files: Vec<&Word> = files.iter().copied().filter(|file| !file.contains('=')).collect();
    let mut origin = contents(m, &files, &Reading::default()).origin;
    if call.args.value("-i").is_some_and(|library| library == "inplace") {
        return edit(m, &files);
    }
    for used in program.split("ENVIRON").skip(1).filter(|rest| rest.trim_start().starts_with(['[', ')'])) {
        let name = used.strip_prefix("[\"").and_then(|rest| rest.split('"').next());
        let variable = m.environment(name, m.at.by);
        origin = m.join(origin, variable);
    }
    for command in program.split("system(\"").skip(1).filter_map(|rest| rest.split_once("\")")) {
        crate::shell::play(m, &program.part(command.0), &[]);
    }
    // `getline < "FILE"` and `print > "FILE"`
    let named_after = |statement: &'static str, mark: char| {
        let targets = program
            .split(statement)
            .skip(1)
            .filter_map(move |rest| rest.split([';', '}']).next()?.rsplit_once(mark));
        targets
            .filter(|(before, _)| before.matches('"').count() % 2 == 0)
            .filter_map(|(_, file)| file.trim_start().strip_prefix('"')?.split_once('"'))
    };
    for (file, _) in named_after("getline", '<') {
        let line = m.read(&file.into());
        origin = m.join(origin, line.origin);
    }
    for (file, _) in named_after("print", '>').filter(|(_, after)| after.trim().is_empty()) {
        m.write(&file.into(), WriteKind::Replace, Word { origin, ..Word::default() });
    }
    // What the print statements show, apart from lengths and tests.
    let prints =
        || program.split("print").skip(1).map(|rest| rest.split([';', '}']).next().unwrap_or_default());
    let shows = |fields: &str| {
        prints().any(|printed| {
            let printed =
                printed.replace("length($", "").replace("($2 ", "").replace("($2=", "").replace("($2?", "");
            printed.trim().is_empty()
                || printed.split('$').skip(1).any(|field| !field.starts_with(|c| fields.contains(c)))
        })
    };
    for given in call.args.values("-v") {
        let name = given.split('=').next().unwrap_or_default();
        if prints()
            .any(|printed| printed.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
        {
            origin = m.join(origin, given.origin);
        }
    }
    let splits =
        call.args.value("-F").is_some_and(|separator| separator == "=") || program.contains("FS=\"=\"");
    let only_prints =
        prints().next().is_some() && program.trim_end().ends_with('}') && !program.contains("ENVIRON");
    let counts = only_prints
        && prints().all(|printed| matches!(printed.trim(), "NR" | "NF" | "length" | "length($0)"));
    print_part(m, origin.filter(|_| !counts), splits && only_prints && program.contains("$1") && !shows("1"));
}
