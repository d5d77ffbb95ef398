//! Undoes the escapes that programs put into a value, and keeps the way back to the original text.
//!
//! Every library escapes a different set of characters, so the text is decoded, not the value encoded.

use std::ops::Range;

use crate::values::is_base64;

/// Shorter lines are not taken for wrapped base64. Tools wrap at 60, 64 or 76.
pub(crate) const WRAPPED_WIDTH: usize = 40;

pub(crate) type ByteSet = [bool; 256];

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    /// JSON, and the string literals of most languages.
    Backslash,
    Percent,
    /// Percent, with `+` for a space.
    Form,
    /// Base64 over several lines.
    Wrapped,
}

/// The lines of a text that held an escape, decoded.
#[derive(Default)]
pub(crate) struct Decoded {
    pub(crate) bytes: Vec<u8>,
    /// Offsets here and in the original, from which on the two run alike.
    marks: Vec<(usize, usize)>,
}

impl Decoded {
    /// Undoes the escapes that could be part of a value made of `wanted` bytes. Logs are full of others.
    pub(crate) fn new(text: &[u8], encoding: Encoding, wanted: &ByteSet) -> Option<Self> {
        let mut decoded = Self::default();
        // How far the text is dealt with, and where the line of the last escape ends.
        let (mut done, mut line_end) = (0, 0);
        let signs = match encoding {
            Encoding::Backslash => (b'\\', b'\\'),
            Encoding::Percent => (b'%', b'%'),
            Encoding::Form => (b'%', b'+'),
            Encoding::Wrapped => (b'\n', b'\r'),
        };
        let mut from = 0;
        while let Some(at) = next_sign(text, from.max(done), signs) {
            from = at + 1;
            // One that follows a decoded escape may finish it, as in `\r\n` and `\\r\\n`.
            if (at > done + 1 || done == 0)
                && let Some(length) = encoding.unwanted(text, at, wanted)
            {
                from = at + length;
                continue;
            }
            let mut buffer = [0; 4];
            let Some((length, meaning)) = encoding.escape(text, at, &mut buffer) else { continue };
            if at >= line_end {
                decoded.bytes.reserve(text.len() - done);
                decoded.bytes.extend_from_slice(&text[done..line_end]);
                done = memchr::memrchr(b'\n', &text[line_end..at]).map_or(line_end, |end| line_end + end + 1);
                decoded.marks.push((decoded.bytes.len(), done));
            }
            decoded.bytes.extend_from_slice(&text[done..at]);
            meaning.iter().for_each(|&byte| decoded.bytes.push(byte));
            done = at + length;
            decoded.marks.push((decoded.bytes.len(), done));
            if done >= line_end {
                line_end = memchr::memchr(b'\n', &text[done..]).map_or(text.len(), |end| done + end + 1);
            }
        }
        decoded.bytes.extend_from_slice(&text[done..line_end]);
        (line_end > 0).then_some(decoded)
    }

    /// Where a range of the decoded bytes stands in the original.
    pub(crate) fn original(&self, range: &Range<usize>) -> Range<usize> {
        let locate = |at: usize, mark: usize| self.marks[mark].1 + at - self.marks[mark].0;
        let first = self.marks.partition_point(|mark| mark.0 <= range.start) - 1;
        let next = self.marks.partition_point(|mark| mark.0 < range.end);
        let ends_at_mark = self.marks.get(next).is_some_and(|mark| mark.0 == range.end);
        locate(range.start, first)..locate(range.end, if ends_at_mark { next } else { next - 1 })
    }
}

/// Escapes come in crowds, and for so short a way a plain loop beats setting up `memchr`.
fn next_sign(text: &[u8], from: usize, signs: (u8, u8)) -> Option<usize> {
    let near = text[from..].iter().take(12).position(|&byte| byte == signs.0 || byte == signs.1);
    near.or_else(|| memchr::memchr2(signs.0, signs.1, &text[from..])).map(|at| from + at)
}

impl Encoding {
    /// The length of the escape at `at`, however deeply it is nested, if it stands for no `wanted` byte.
    fn unwanted(self, text: &[u8], at: usize, wanted: &ByteSet) -> Option<usize> {
        let nesting = match self {
            Self::Wrapped => return None,
            Self::Backslash if wanted[usize::from(b'\\')] => return None,
            Self::Backslash => text[at + 1..].iter().take_while(|&&byte| byte == b'\\').count(),
            Self::Percent | Self::Form => 0,
        };
        match self.escape(text, at + nesting, &mut [0; 4]) {
            Some((_, b"\n" | b"\r")) if ends_wrapped_line(&text[..at]) => None,
            Some((length, meaning)) => (!wanted[usize::from(meaning[0])]).then_some(nesting + length),
            None => Some(nesting + 1),
        }
    }

    /// The length and the meaning of the escape that starts at `at`.
    fn escape<'a>(self, text: &[u8], at: usize, buffer: &'a mut [u8; 4]) -> Option<(usize, &'a [u8])> {
        let hex = |from: usize, digits: usize| {
            text.get(at + from..at + from + digits)?
                .iter()
                .try_fold(0, |sum, &digit| Some(sum * 16 + char::from(digit).to_digit(16)?))
        };
        let (length, byte) = match (self, &text[at..]) {
            (Self::Wrapped, rest) => {
                let wrapped = ends_wrapped_line(&text[..at]);
                let gap = rest
                    .iter()
                    .take(if wrapped { 32 } else { 0 })
                    .take_while(|b| b.is_ascii_whitespace())
                    .count();
                return (wrapped && rest.get(gap).is_some_and(|&byte| is_base64(byte))).then_some((gap, &[]));
            }
            (Self::Form, [b'+', ..]) => (1, b' '),
            (Self::Percent | Self::Form, _) => (3, hex(1, 2)? as u8),
            (_, [_, b'u', ..]) => {
                let units = [hex(2, 4)? as u16, hex(8, 4).unwrap_or(0) as u16];
                let character = char::decode_utf16(units).next()?.ok()?;
                return Some((6 * character.len_utf16(), character.encode_utf8(buffer).as_bytes()));
            }
            (_, [_, b'x', ..]) => (4, hex(2, 2)? as u8),
            (_, [_, b'n', ..]) => (2, b'\n'),
            (_, [_, b'r', ..]) => (2, b'\r'),
            (_, [_, b't', ..]) => (2, b'\t'),
            (_, &[_, sign, ..]) if sign.is_ascii_punctuation() || sign == b' ' => (2, sign),
            _ => return None,
        };
        buffer[0] = byte;
        Some((length, &buffer[..1]))
    }
}

/// Whether the letter or digit that `text` ends with closes an escape or a colour code, so that a word may follow.
pub(crate) fn after_escape(text: &[u8]) -> bool {
    match text {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'\\', b'u', _, _, _, _] | [.., b'\\', b'x', _, _] => true,
        [.., b'%', high, low] | [.., b'%', b'2', b'5', high, low] => {
            high.is_ascii_hexdigit() && low.is_ascii_hexdigit()
        }
        // Before the bracket stands the escape character, or the end of `\u001b`, `\033` or `\e`.
        [.., 0x1B | b'b' | b'3' | b'e', b'[', b'm' | b'K'] => true,
        [code @ .., b'0'..=b'9', b'm'] => {
            matches!(code.iter().rev().take(3).find(|byte| !byte.is_ascii_digit()), Some(b'[' | b';'))
        }
        _ => false,
    }
}

/// Where a word that seems to start at `at` does, since the letters and digits of an escape may come first.
pub(crate) fn past_escape(text: &[u8], at: usize) -> usize {
    let is_open = matches!(text[..at], [.., b'\\' | b'%' | b'[' | b';']);
    let word =
        text[at..].iter().take(if is_open { 5 } else { 0 }).take_while(|byte| byte.is_ascii_alphanumeric());
    (at + 1..=at + word.count()).find(|&end| after_escape(&text[..end])).unwrap_or(at)
}

pub(crate) fn ends_wrapped_line(text: &[u8]) -> bool {
    text.last_chunk::<WRAPPED_WIDTH>()
        .is_some_and(|end| end.iter().rev().all(|&byte| is_base64(byte) || byte == b'-' || byte == b'_'))
}

/// `value` with its escapes undone, if it has any.
pub(crate) fn decode(value: &str, encoding: Encoding) -> Option<String> {
    String::from_utf8(Decoded::new(value.as_bytes(), encoding, &[true; _])?.bytes).ok()
}
