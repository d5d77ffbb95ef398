//! Values whose name stands at the head of their column.

use std::ops::Range;

use memchr::{memchr, memrchr};

use super::label::qualified;
use super::notation::{Cursor, Link};
use super::{Search, judge};
use crate::names::{Promise, promise};

/// The cells of a line, which bars, tabs, commas or wide gaps keep apart.
fn cells(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_border = move |at: usize| match text[at] {
        b' ' => {
            at == 0
                || at + 1 == text.len()
                || !text[at - 1].is_ascii_graphic()
                || !text[at + 1].is_ascii_graphic()
                || text[at - 1] == b'|'
                || text[at + 1] == b'|'
        }
        b'|' => at == 0 || !text[at - 1].is_ascii_graphic(),
        byte => byte == b',' || !byte.is_ascii_graphic(),
    };
    let mut at = line.start;
    std::iter::from_fn(move || {
        let start = (at..line.end).find(|&at| !is_border(at))?;
        at = (start..line.end).find(|&at| is_border(at)).unwrap_or(line.end);
        Some(start..at)
    })
}

impl Search<'_> {
    /// Hides the generated cells under a heading that ends with `word`.
    pub(super) fn column(&mut self, word: Range<usize>) -> Option<()> {
        const WIDEST: usize = 512;
        let text = self.text;
        if !matches!(
            text[word.end..],
            [b' ', b' ' | b'|' | 0xE2, ..] | [b'\t' | b'\r' | b'\n', ..] | [b',', b'A'..=b'z', ..]
        ) {
            return None;
        }
        let line_at = |start: usize| {
            let rest = text.get(start..text.len().min(start + WIDEST)).filter(|rest| !rest.is_empty())?;
            memchr(b'\n', rest)
                .or((rest.len() < WIDEST).then_some(rest.len()))
                .map(|length| start..start + length)
        };
        let from = word.start.saturating_sub(WIDEST);
        let heading = line_at(memrchr(b'\n', &text[from..word.start]).map_or(from, |end| from + end + 1))?;
        if heading.end < word.end || text[heading.clone()].iter().any(|byte| b"=:;\"'({".contains(byte)) {
            return None;
        }
        let column = cells(text, heading.clone()).position(|cell| cell.end == word.end)?;
        let count = cells(text, heading.clone()).count();
        let rows = std::iter::successors(line_at(heading.end + 1), |row| line_at(row.end + 1));
        let is_rule = |(number, row): &(usize, Range<usize>)| {
            *number == 0 && !text[row.clone()].iter().any(u8::is_ascii_alphanumeric)
        };
        let name =
            || promise(self.str(qualified(text, word.clone()))).filter(|promise| *promise != Promise::Key);
        let secrets: Vec<_> = (rows.enumerate().filter(|row| !is_rule(row)))
            .map_while(|(_, row)| {
                let cell = cells(text, row.clone())
                    .nth(column)
                    .filter(|_| count > 1 && cells(text, row).count() == count)?;
                let value = Link::at(Cursor { text, at: cell.start }).value(text);
                let value = value.start..value.end.min(cell.end).max(value.start);
                let written = &text[value.clone()];
                (written.len() >= 12 && judge::is_generated(written, false) && name().is_some())
                    .then_some(value)
            })
            .collect();
        secrets.into_iter().for_each(|value| self.hide(value, self.str(word.clone())));
        Some(())
    }
}
