//! Programs that print, filter or edit text.

use super::deliver::{deliver, finish, shown};
use super::names_only;
use super::table::CommandLine;
use crate::machine::{Machine, Reading};
use crate::model::{Word, WriteKind};
use crate::shell::builtins;

/// The contents of `files` or, with none, the input.
pub(super) fn contents(m: &mut Machine, files: &[&Word], how: &Reading) -> Word {
    let mut all = if files.is_empty() { m.input() } else { Word::default() };
    for file in files {
        let more = m.read_as(file, how.clone());
        m.append(&mut all, &more);
    }
    all
}

pub(super) fn edit(m: &mut Machine, files: &[&Word]) {
    for file in files {
        m.open(file, WriteKind::Edit);
    }
}

pub(super) fn consume(m: &mut Machine, call: &CommandLine) {
    for file in call.files() {
        m.read(file);
    }
    if call.is("inplace") && !call.is("dry") {
        edit(m, call.files());
    }
    m.print_opaque(None);
}

pub(super) fn show(m: &mut Machine, call: &CommandLine) {
    // `less +F`, `vim +10`
    let files: Vec<&Word> = call.files().iter().copied().filter(|file| !file.starts_with('+')).collect();
    let text = contents(m, &files, &Reading::tree(call.is("tree")));
    if call.is("inplace") {
        edit(m, &files);
    }
    match call.row.kind {
        // What `head` or `sort` passes on is among the lines that it got.
        "cat" | "lines" => deliver(m, call, text),
        _ if call.program == "sd" && !call.files().is_empty() => {}
        _ => finish(m, call, text.origin),
    }
}

pub(super) fn tr(m: &mut Machine, call: &CommandLine) {
    let text = m.input();
    let blank = |set: &&Word| matches!(set.as_str(), " " | "\\n" | "\\0" | "\\r" | "\n");
    if call.args.operands().iter().all(blank) { m.print(text) } else { m.print_opaque(text.origin) }
}

pub(super) fn tee(m: &mut Machine, call: &CommandLine) {
    let kind = if call.args.has("-a --append") { WriteKind::Append } else { WriteKind::Replace };
    let text = m.input();
    for file in call.files() {
        m.spend(text.len());
        m.write(file, kind, text.clone());
    }
    if call.program == "tee" || call.files().is_empty() {
        m.print(text);
    }
}

pub(super) fn cut(m: &mut Machine, call: &CommandLine) {
    let origin = contents(m, call.files(), &Reading::default()).origin;
    let origin = shown(m, origin, names_only::cut(&call.args));
    m.print_opaque(origin);
}

pub(super) fn jq(m: &mut Machine, call: &CommandLine) {
    // These options take a name and a value.
    let (mut words, mut origin) = (Vec::new(), None);
    let mut given = call.words.iter();
    while let Some(word) = given.next() {
        let more = match word.as_str() {
            "--arg" | "--argjson" => given.nth(1).and_then(|value| value.origin),
            "--slurpfile" | "--rawfile" => given.nth(1).and_then(|file| m.read(file).origin),
            "e" | "eval" if words.is_empty() => None,
            _ => {
                words.push(word.clone());
                None
            }
        };
        origin = m.join(origin, more);
    }
    let call = CommandLine { args: crate::Args::scan(&words, call.syntax), words: &words, ..*call };
    let (filters, mut files) = call.patterns_and_files(call.files());
    let filter = filters.first().map_or(".", |filter| filter.trim());
    // `yq file.yml`
    if call.program == "yq" && files.is_empty() && m.at.input.is_none() {
        files = call.args.operands();
    }
    let text = contents(m, files, &Reading::default());
    if call.is("inplace") {
        return edit(m, files);
    }
    let last = filter.rsplit('|').next().unwrap_or_default().trim();
    let shape = matches!(last, "keys" | "keys[]" | "keys_unsorted" | "length" | "type" | "empty" | "paths")
        || last.starts_with("has(");
    match filter.strip_prefix("env").or_else(|| filter.strip_prefix("$ENV")).filter(|_| !shape) {
        Some(rest) if rest.is_empty() || rest.trim_start().starts_with('|') => return builtins::dump(m),
        Some(name) if name.starts_with('.') => origin = m.variable(&name[1..], m.at.by).origin,
        _ => origin = m.join(origin, text.origin),
    }
    m.print_opaque(origin.filter(|_| !shape || filter.contains(',')));
}
