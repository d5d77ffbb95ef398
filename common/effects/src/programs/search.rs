//! grep and its kin.

use super::sed_awk::is_any_name;
use super::text::contents;
use super::{Call, find, git};
use crate::machine::{Machine, Reading};
use crate::model::{Filter, Limit, Test, Word};
use crate::shell::braces;

/// `root`, or the files below it that the globs pick. A glob that starts with `!` leaves files out.
pub(crate) fn picked_by_globs(m: &mut Machine, root: &Word, globs: &[String]) -> Word {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for glob in globs {
        let Some(all) = braces::expand(glob, Limit::PATHS).filter(|all| m.step(all.len() * 256)) else {
            m.stop(Limit::Paths);
            break;
        };
        for glob in all {
            match glob.strip_prefix('!') {
                Some(glob) => unwanted.push(Test::below(glob)),
                None => wanted.push(Test::below(&glob)),
            }
        }
    }
    // A file that is named is searched whatever the globs say.
    if wanted.is_empty() || m.folder(root).is_some_and(|path| path.is_file()) {
        return root.clone();
    }
    let unwanted = Test::Any(unwanted);
    let test = Test::All(vec![Test::Any(wanted), Test::Folder.not(), unwanted.clone().not()]);
    m.listing(root, Filter { prune: unwanted, ..Filter::new(test) })
}

pub(super) fn search(m: &mut Machine, call: &Call) {
    if call.is("dry") {
        return m.print_opaque(None);
    }
    for list in call.args.values("-f --file") {
        m.read(list);
    }
    let (patterns, files) = call.patterns_and_files();
    let recursive = call.is("tree") || call.args.value("-d").is_some_and(|action| action == "recurse");
    let mut globs: Vec<String> = call.values("only").map(|glob| glob.text.clone()).collect();
    globs.extend(call.values("except").map(|glob| format!("!{glob}")));
    let here = Word::from(".");
    let piped = call.row.role("tree") == "always" && m.at.input.is_some() && call.program != "git";
    let files = if files.is_empty() && recursive && !piped { &[&here] } else { files };
    let mut roots = Vec::new();
    for file in files {
        match call.program {
            "git" => roots.extend(git::pathspec(m, file)),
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
    } else if only_matches && patterns.iter().all(|pattern| matches_names_only(pattern)) {
        let names = m.names_of(text.origin);
        m.print_opaque(names);
    } else if only_matches || (text.is_known() && !roots.is_empty()) {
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

/// `^[A-Z_]+=`, `^[^=]*` or `^API_KEY=`: a match cannot reach past the first `=`.
fn matches_names_only(pattern: &str) -> bool {
    let name = pattern.strip_suffix('=').or(pattern.strip_suffix("(?==)")).unwrap_or(pattern);
    let literal =
        name.chars().all(|c| c.is_ascii_alphanumeric() || "^_|()\\".contains(c)) && !name.contains("\\S");
    let open_ended =
        name.split("[^").skip(1).any(|class| !class.split(']').next().unwrap_or_default().contains('='));
    let anchored = pattern.starts_with('^') || pattern.ends_with('=');
    (literal && !name.contains("\\w"))
        || (anchored
            && !open_ended
            && !name.contains("[:")
            && is_any_name(&name.replace(char::is_alphanumeric, "").replace(['_', '|'], ""))
            && !name.contains("\\S"))
}
