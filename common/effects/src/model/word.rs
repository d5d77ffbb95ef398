//! One argument, after expansion.

use std::ops::Range;
use std::sync::Arc;

use super::Filter;

/// Where a value comes from: a node in the graph that follows data.
pub(crate) type Origin = Option<u32>;

/// One argument as the program would get it: quotes removed, variables and globs expanded.
///
/// It derefs to its text. A part that is only known at run time stays as it was spelt (`$DIR/x`).
#[derive(Debug, Clone, Default)]
pub struct Word {
    pub(crate) text: String,
    /// In order. Only these say what is unknown: its spelling in `text` is for people.
    pub(crate) unknown_parts: Vec<UnknownPart>,
    /// The glob that this word is a match of.
    pub(crate) glob: Option<Arc<str>>,
    pub(crate) origin: Origin,
}

#[derive(Debug, Clone)]
pub(crate) struct UnknownPart {
    pub range: Range<usize>,
    pub kind: PartKind,
    pub origin: Origin,
}

/// What an unknown part stands for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PartKind {
    /// A variable whose value is not known, and may be empty.
    Variable,
    /// Something worked out at run time, such as a program's output.
    Computed,
    /// An argument of a function that nobody calls.
    NeverPassed,
    /// The rest of each path that this picks below its folder.
    Listing(Arc<Filter>),
}

impl Word {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether all of the text is known.
    pub fn is_known(&self) -> bool {
        self.unknown_parts.is_empty()
    }

    /// The byte at which the first part begins that is only known at run time.
    pub fn unknown_from(&self) -> Option<usize> {
        self.unknown_parts.first().map(|part| part.range.start)
    }

    /// The word from byte `start` on: the path in `of=PATH`.
    pub fn tail(&self, start: usize) -> Word {
        Word { glob: self.glob.clone(), ..self.slice(start..self.len()) }
    }

    pub(crate) fn unknown(spelling: String, kind: PartKind, origin: Origin) -> Word {
        let unknown_parts = vec![UnknownPart { range: 0..spelling.len(), kind, origin }];
        Word { text: spelling, unknown_parts, glob: None, origin }
    }

    pub(crate) fn starts_unknown(&self) -> bool {
        self.unknown_from() == Some(0)
    }

    pub(crate) fn has_part(&self, kind: &PartKind) -> bool {
        self.unknown_parts.iter().any(|part| part.kind == *kind)
    }

    /// The filter, if the word stands for each path that one picks, and for nothing more.
    pub(crate) fn listing(&self) -> Option<&Arc<Filter>> {
        let UnknownPart { range, kind: PartKind::Listing(filter), .. } = self.unknown_parts.last()? else {
            return None;
        };
        let folder = self.text[..range.start].strip_suffix('/')?;
        (range.end == self.len() && folder == filter.root.trim_end_matches('/')).then_some(filter)
    }

    /// The folder below which its [`listing`](Self::listing) picks.
    pub(crate) fn listed_folder(&self, filter: &Filter) -> Word {
        Word { text: filter.root.clone(), ..self.slice(0..filter.root.trim_end_matches('/').len()) }
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Word {
        let (start, end) = (self.floor_char_boundary(range.start), self.floor_char_boundary(range.end));
        let first = self.unknown_parts.partition_point(|part| part.range.end <= start);
        let cut = |part: &UnknownPart| {
            let whole = start <= part.range.start && part.range.end <= end;
            let kind =
                if whole || part.kind == PartKind::NeverPassed { &part.kind } else { &PartKind::Computed };
            let range = part.range.start.max(start) - start..part.range.end.min(end) - start;
            UnknownPart { range, kind: kind.clone(), origin: part.origin }
        };
        let inside = self.unknown_parts[first..].iter().take_while(|part| part.range.start.max(start) < end);
        let text = self.get(start..end).unwrap_or_default().to_owned();
        Word { text, unknown_parts: inside.map(cut).collect(), glob: None, origin: self.origin }
    }

    /// The word for a `piece` that was borrowed from its text, as by `split`. Any other text is known.
    pub(crate) fn part(&self, piece: &str) -> Word {
        match range_in(self, piece) {
            Some(range) => self.slice(range),
            None => Word { origin: self.origin, ..piece.into() },
        }
    }

    /// Its known and unknown stretches in turn, each with no origin but its own.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = Word> {
        let ends = self.unknown_parts.iter().flat_map(|part| [part.range.start, part.range.end]);
        let mut start = 0;
        let ranges = ends.chain([self.len()]).map(move |end| std::mem::replace(&mut start, end)..end);
        ranges.filter(|range| !range.is_empty()).map(|range| {
            let stretch = self.slice(range);
            Word { origin: stretch.unknown_parts.first().and_then(|part| part.origin), ..stretch }
        })
    }

    /// The word with each known stretch rewritten.
    pub(crate) fn map_known(&self, rewrite: impl Fn(&str) -> String) -> Word {
        let mut word = Word { origin: self.origin, ..Word::default() };
        for stretch in self.stretches() {
            word.push(&if stretch.is_known() { rewrite(&stretch).into() } else { stretch });
        }
        word
    }

    /// Add the text of `more`, but not its origin.
    pub(crate) fn push(&mut self, more: &Word) {
        let start = self.len();
        self.text.push_str(more);
        self.unknown_parts.extend(more.unknown_parts.iter().map(|part| {
            // A value that is one unknown has had its origin kept up on the way here.
            let alone = part.range.start == 0 && matches!(&more[part.range.end..], "" | "\n");
            let origin = if alone { more.origin } else { part.origin };
            UnknownPart {
                range: start + part.range.start..start + part.range.end,
                origin,
                kind: part.kind.clone(),
            }
        }));
    }

    pub(crate) fn between(&self, before: &str, after: &str) -> Word {
        let mut word = Word { origin: self.origin, ..before.into() };
        word.push(self);
        word.text.push_str(after);
        word
    }

    /// About how many bytes a copy takes.
    pub(crate) fn size(&self) -> usize {
        size_of::<Word>() + self.len() + size_of_val(&self.unknown_parts[..])
    }

    /// The last part of a path.
    pub(crate) fn file_name(&self) -> &str {
        self.text.trim_end_matches('/').rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// Where `piece` lies in `text`, if it was borrowed from it.
pub(crate) fn range_in(text: &str, piece: &str) -> Option<Range<usize>> {
    let start = piece.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + piece.len() <= text.len()).then(|| start..start + piece.len())
}

impl From<&str> for Word {
    fn from(text: &str) -> Word {
        Word::from(text.to_owned())
    }
}

impl From<String> for Word {
    fn from(text: String) -> Word {
        Word { text, ..Word::default() }
    }
}

impl std::ops::Deref for Word {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<str> for Word {
    fn eq(&self, other: &str) -> bool {
        self.text == other
    }
}

impl PartialEq<&str> for Word {
    fn eq(&self, other: &&str) -> bool {
        self.text == *other
    }
}

impl std::fmt::Display for Word {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}
