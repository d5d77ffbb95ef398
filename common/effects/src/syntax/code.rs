//! Text that is read as code, though parts of it may be unknown: `sh -c "rm $(pick)"`.

use std::borrow::Cow;

use crate::model::{Word, range_in};

pub(crate) struct Code<'a> {
    spelt: &'a str,
    /// Without it, all is known.
    word: Option<&'a Word>,
    text: Cow<'a, str>,
}

impl<'a> Code<'a> {
    pub(crate) fn new(word: &'a Word) -> Code<'a> {
        let mut text = Cow::Borrowed(word.as_str());
        for part in &word.unknown_parts {
            text.to_mut().replace_range(part.range.clone(), &"+".repeat(part.range.len()));
        }
        Code { spelt: word, word: Some(word), text }
    }

    pub(crate) fn known(text: &'a str) -> Code<'a> {
        Code { spelt: text, word: None, text: text.into() }
    }

    /// All of it as a person would read it.
    pub(crate) fn spelt(&self) -> &str {
        self.spelt
    }

    /// The text to read. Unknown parts are blanked out, so that their spelling is not taken for syntax.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// A stretch of it as a person would read it.
    pub(crate) fn spelling(&self, range: std::ops::Range<usize>) -> Option<&str> {
        self.spelt.get(range)
    }

    /// What a piece that was borrowed from [`text`](Self::text) stands for.
    pub(crate) fn part(&self, piece: &str) -> Word {
        let place = self.word.zip(range_in(&self.text, piece));
        let part = place.map_or_else(|| piece.into(), |(word, range)| word.slice(range));
        Word { origin: part.unknown_parts.first().and_then(|first| first.origin), ..part }
    }
}
