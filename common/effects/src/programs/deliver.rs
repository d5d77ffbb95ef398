//! Where a program's output goes.

use super::names_only::{self, Shows};
use super::table::CommandLine;
use crate::machine::{End, Machine};
use crate::model::{Origin, Word, WriteKind};

/// Nothing is known but that it is given these words and its input. Those that look like paths may
/// be opened, unless they are an option's value, which tells the program what the file is for.
pub(super) fn unknown_program(m: &mut Machine, words: &[Word]) {
    let mut after_option = false;
    for word in words {
        let path =
            word.contains(['.', '/']) && !word.contains([' ', '\n', '=', ':']) && !word.starts_with('-');
        if path && !after_option {
            let contents = m.read(word);
            m.arrive(contents.origin, End::Handed);
        }
        after_option = word.starts_with("--") && word.len() > 2 && !word.contains('=');
    }
    m.arrive(m.input_origin(), End::Handed);
    m.print_opaque(None);
}

/// Print something made from `origin` and the files of `read` options, unless the call is quiet.
pub(super) fn finish(m: &mut Machine, call: &CommandLine, mut origin: Origin) {
    for file in call.values("read") {
        let contents = m.read(file);
        origin = m.join(origin, contents.origin);
    }
    let mut text = m.opaque(origin.filter(|_| !call.is_quiet()));
    text.text.push('\n');
    deliver(m, call, text);
}

/// Print `text`, or write it to the files of `write` options.
pub(super) fn deliver(m: &mut Machine, call: &CommandLine, text: Word) {
    let before = m.at.outputs[1];
    let mut printed = false;
    for file in call.values("write").filter(|file| *file != "-") {
        let sink = m.open(file, WriteKind::Replace);
        m.at.outputs[1] = sink;
        m.print(text.clone());
        (m.at.outputs[1], printed) = (before, true);
    }
    if !printed {
        m.print(text);
    }
}

/// What is left of `origin` after a filter.
pub(super) fn shown(m: &mut Machine, origin: Origin, shows: Shows) -> Origin {
    match shows {
        Shows::Nothing => None,
        Shows::Names => m.names_of(origin),
        Shows::PlainNames => {
            m.arrive(origin, End::PlainMask);
            m.names_of(origin)
        }
        Shows::Values => origin,
    }
}

/// What is left of `origin`, if to replace `pattern` is to take the values off.
pub(crate) fn without_values(m: &mut Machine, origin: Origin, pattern: &str, with: &str) -> Option<Origin> {
    match names_only::replacement(pattern, with) {
        Shows::Values => None,
        shows => Some(shown(m, origin, shows)),
    }
}
