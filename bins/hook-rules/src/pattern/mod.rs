//! POSIX extended regular expressions, as bash's `=~` reads them with glibc in a UTF-8 locale.
//!
//! Compiling a pattern costs more than all the rest of a call. So it is only parsed, and compiled
//! when a value holds all that a match needs, in the right order.

mod compile;
mod parse;

use hookset::Result;
use memchr::memmem;

#[derive(Debug)]
pub(crate) struct Pattern {
    root: Expr,
    /// A letter after a backslash that is special in other dialects and plain here, as in `\d`.
    pub(crate) plain_escape: Option<char>,
}

#[derive(Debug)]
enum Expr {
    Text(String),
    Set(Set),
    Anchor(Anchor),
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
    Repeat { least: u32, most: Option<u32>, node: Box<Expr> },
}

#[derive(Debug)]
struct Set {
    negated: bool,
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
enum Member {
    Range(char, char),
    Class(fn(char) -> bool),
}

#[derive(Clone, Copy, Debug)]
enum Anchor {
    Start,
    End,
    WordStart,
    WordEnd,
    WordEdge,
    NoWordEdge,
}

impl Pattern {
    pub(crate) fn parse(source: &str) -> Result<Self> {
        parse::pattern(source)
    }

    /// The same pattern, which must now match all of a value.
    pub(crate) fn whole(self) -> Self {
        let root = Expr::Sequence(vec![Expr::Anchor(Anchor::Start), self.root, Expr::Anchor(Anchor::End)]);
        Self { root, ..self }
    }

    /// The first of `values` in which the pattern is found. It fails if the pattern is too large.
    pub(crate) fn find<'a>(&self, values: &'a [impl AsRef<str>]) -> Result<Option<&'a str>> {
        let candidates: Vec<&str> = values
            .iter()
            .map(AsRef::as_ref)
            .filter(|value| self.root.earliest_end(value, 0).is_some())
            .collect();
        if candidates.is_empty() || matches!(self.root, Expr::Text(_)) {
            return Ok(candidates.first().copied());
        }
        let regex = compile::for_values(&self.root, &candidates)?;
        Ok(candidates.into_iter().find(|value| regex.is_match(*value)))
    }

    /// Fails as [`find`](Self::find) would.
    pub(crate) fn check_size(&self) -> Result<()> {
        compile::for_values(&self.root, &[]).map(drop)
    }
}

impl Expr {
    /// Where a match from `start` on would end at the earliest, if any gaps were allowed between its
    /// parts. With `None` there is certainly no match.
    fn earliest_end(&self, value: &str, start: usize) -> Option<usize> {
        match self {
            Self::Text(text) => {
                Some(start + memmem::find(&value.as_bytes()[start..], text.as_bytes())? + text.len())
            }
            Self::Set(set) => value[start..]
                .char_indices()
                .find(|(_, c)| set.has(*c))
                .map(|(at, c)| start + at + c.len_utf8()),
            Self::Anchor(_) | Self::Repeat { least: 0, .. } => Some(start),
            Self::Repeat { node, .. } => node.earliest_end(value, start),
            Self::Choice(nodes) => nodes.iter().filter_map(|node| node.earliest_end(value, start)).min(),
            Self::Sequence(nodes) => match nodes.as_slice() {
                [Self::Anchor(Anchor::Start), Self::Text(text), ..] if !value.starts_with(text) => None,
                [.., Self::Text(text), Self::Anchor(Anchor::End)] if !value.ends_with(text) => None,
                _ => nodes.iter().try_fold(start, |start, node| node.earliest_end(value, start)),
            },
        }
    }
}

impl Set {
    fn has(&self, c: char) -> bool {
        let holds = |member: &Member| match *member {
            Member::Range(from, to) => (from..=to).contains(&c),
            Member::Class(test) => test(c),
        };
        self.members.iter().any(holds) != self.negated
    }
}
