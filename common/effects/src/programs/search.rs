//! grep and its kin.

use super::deliver::shown;
use super::globs::{pathspec, picked_by_globs};
use super::table::CommandLine;
use super::text::contents;
use super::{find, names_only};
use crate::machine::{Machine, Reading};
use crate::model::Word;

pub(super) fn search(m: &mut Machine, call: &CommandLine) {
    if call.is("dry") {
        return m.print_opaque(None);
    }
    for list in call.args.values("-f --file") {
        m.read(list);
    }
    let (patterns, files) = call.patterns_and_files(call.files());
    let recursive = call.is("tree") || call.args.value("-d").is_some_and(|action| action == "recurse");
    let mut globs: Vec<String> = call.values("only").map(|glob| glob.text.clone()).collect();
    globs.extend(call.values("except").map(|glob| format!("!{glob}")));
    let here = Word::from(".");
    let piped = call.row.role("tree") == "always" && m.at.input.is_some() && call.program != "git";
    let files = if files.is_empty() && recursive && !piped { &[&here] } else { files };
    let mut roots = Vec::new();
    for file in files {
        match call.program {
            "git" => roots.extend(pathspec(m, file)),
            _ => roots.push(picked_by_globs(m, file, &globs)),
        }
    }
    let text =
        contents(m, &roots.iter().collect::<Vec<_>>(), &Reading { recursive, search: true, revision: None });
    let only_matches = call.args.has("-o --only-matching");
    if call.args.has("-l --files-with-matches") && !recursive && !roots.is_empty() {
        let names = m.joined(&roots, "\n");
        m.print_line(names);
    } else if call.is("quiet") {
        m.print_opaque(None);
    } else if only_matches {
        let origin = shown(m, text.origin, names_only::grep(&call.args, &patterns));
        m.print_opaque(origin);
    } else if text.is_known() && !roots.is_empty() {
        m.print_opaque(text.origin);
    } else if let [pattern] = patterns[..]
        && pattern.is_known()
        && let Some(listing) = find::narrowed(m, &text, pattern, &call.args)
    {
        m.print_line(Word { origin: text.origin, ..listing });
    } else {
        // The lines that pass are among those that came.
        m.print_line(Word { text: text.trim_end().to_owned(), ..text });
    }
}
