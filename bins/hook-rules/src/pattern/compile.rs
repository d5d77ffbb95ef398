//! From a pattern's tree to a matcher for some given values.
//!
//! Sets are worked out only for the characters that occur in those values. That needs no Unicode
//! tables, and keeps the automaton small.

use std::collections::BTreeSet;

use hookset::{Result, anyhow};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, Look, Repetition};

use super::{Anchor, Expr, Set};

/// From this many bytes on, building the faster engines pays.
const LONG: usize = 512;

pub(super) fn for_values(root: &Expr, values: &[&str]) -> Result<Regex> {
    let mut beyond_ascii = BTreeSet::new();
    for value in values.iter().filter(|value| !value.is_ascii()) {
        beyond_ascii.extend(value.chars().filter(|c| !c.is_ascii()));
    }
    let alphabet: Vec<char> = ('\0'..='\x7f').chain(beyond_ascii).collect();
    let long = values.iter().map(|value| value.len()).sum::<usize>() >= LONG;
    let config = Regex::config().which_captures(WhichCaptures::Implicit).hybrid(long).auto_prefilter(long);
    let built = Regex::builder().configure(config).build_from_hir(&translate(root, &alphabet));
    built.map_err(|_| anyhow!("the pattern is larger than the limit of 10 MiB once its counts are spelt out"))
}

fn translate(node: &Expr, alphabet: &[char]) -> Hir {
    let all = |nodes: &[Expr]| nodes.iter().map(|node| translate(node, alphabet)).collect();
    match node {
        Expr::Text(text) => Hir::literal(text.as_bytes()),
        Expr::Set(set) => class(set, alphabet),
        Expr::Anchor(anchor) => Hir::look(look(*anchor, alphabet.last().is_some_and(char::is_ascii))),
        Expr::Sequence(nodes) => Hir::concat(all(nodes)),
        Expr::Choice(nodes) => Hir::alternation(all(nodes)),
        Expr::Repeat { least, most, node } => {
            let sub = translate(node, alphabet).into();
            Hir::repetition(Repetition { min: *least, max: *most, greedy: true, sub })
        }
    }
}

fn class(set: &Set, alphabet: &[char]) -> Hir {
    let runs = alphabet.split(|c| !set.has(*c));
    let ranges = runs.filter_map(|run| Some(ClassUnicodeRange::new(*run.first()?, *run.last()?)));
    Hir::class(Class::Unicode(ClassUnicode::new(ranges)))
}

fn look(anchor: Anchor, ascii: bool) -> Look {
    let (for_ascii, for_unicode) = match anchor {
        Anchor::Start => return Look::Start,
        Anchor::End => return Look::End,
        Anchor::WordStart => (Look::WordStartAscii, Look::WordStartUnicode),
        Anchor::WordEnd => (Look::WordEndAscii, Look::WordEndUnicode),
        Anchor::WordEdge => (Look::WordAscii, Look::WordUnicode),
        Anchor::NoWordEdge => (Look::WordAsciiNegate, Look::WordUnicodeNegate),
    };
    if ascii { for_ascii } else { for_unicode }
}
