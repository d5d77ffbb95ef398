//! Text that is read as code, though parts of it may be unknown: `sh -c "rm $(pick)"`.

use std::borrow::Cow;

use crate::model::{Word, range_in};

pub(crate) struct Code<'a> {
    word: &'a Word,
    text: Cow<'a, str>,
}

impl<'a> Code<'a> {
    pub(crate) fn new(word: &'a Word) -> Code<'a> {
        let mut text = Cow::Borrowed(word.as_str());
        for part in &word.unknown_parts {
            text.to_mut().replace_range(part.range.clone(), &"+".repeat(part.range.len()));
        }
        Code { word, text }
    }

    /// The text to read. Unknown parts are blanked out, so that their spelling is not taken for syntax.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A stretch of it as a person would read it.
    pub(crate) fn spelling(&self, range: std::ops::Range<usize>) -> Option<&str> {
        self.word.get(range)
    }

    /// What a piece that was borrowed from [`text`](Self::text) stands for.
    pub(crate) fn part(&self, piece: &str) -> Word {
        let part = range_in(&self.text, piece).map_or_else(|| piece.into(), |range| self.word.slice(range));
        Word { origin: part.unknown_parts.first().and_then(|first| first.origin), ..part }
    }
}
