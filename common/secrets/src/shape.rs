//! Matches the shapes of `tokens.txt`, straight from their text.

/// A shape's `<…>`: so many bytes of a class.
#[derive(Clone, Copy)]
pub(crate) struct Run<'s> {
    class: u8,
    marks: &'s [u8],
    pub(crate) least: usize,
    pub(crate) most: usize,
}

impl<'s> Run<'s> {
    /// The run that `shape` starts with, and the rest of the shape.
    pub(crate) fn parse(shape: &'s [u8]) -> Option<(Self, &'s [u8])> {
        let [b'<', class, rest @ ..] = shape else { return None };
        let (marks, rest) = rest.split_at(rest.iter().position(u8::is_ascii_digit)?);
        let (least, rest) = number(rest);
        let (most, rest) = match rest {
            [b'.', b'.', b'>', ..] => (usize::MAX, &rest[2..]),
            [b'.', b'.', rest @ ..] => number(rest),
            _ => (least, rest),
        };
        Some((Self { class: *class, marks, least, most }, rest.strip_prefix(b">")?))
    }

    pub(crate) fn allows(self, byte: u8) -> bool {
        let alphanumeric = byte.is_ascii_alphanumeric();
        let in_class = match self.class {
            b'd' => byte.is_ascii_digit(),
            b'h' => byte.is_ascii_hexdigit(),
            b'l' => alphanumeric && !byte.is_ascii_uppercase(),
            b'u' => alphanumeric && !byte.is_ascii_lowercase(),
            b'w' => alphanumeric,
            b't' => alphanumeric || matches!(byte, b'_' | b'-'),
            b'b' => alphanumeric || matches!(byte, b'+' | b'/' | b'='),
            b'a' => alphanumeric || matches!(byte, b'_' | b'-' | b'+' | b'/' | b'=' | b'.'),
            _ => false,
        };
        in_class || !alphanumeric && self.marks.contains(&byte)
    }

    /// How many of `bytes` it takes.
    pub(crate) fn take<'t>(self, bytes: impl Iterator<Item = &'t u8>) -> usize {
        bytes.take(self.most).take_while(|&&byte| self.allows(byte)).count()
    }
}

fn number(text: &[u8]) -> (usize, &[u8]) {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    (digits.iter().fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0')), rest)
}

/// The length of the start of `text` that has this shape, or else how far the two agree.
pub(crate) fn fit(mut shape: &[u8], text: &[u8]) -> Result<usize, usize> {
    let mut at = 0;
    while let [first, rest @ ..] = shape {
        if let Some((run, rest)) = Run::parse(shape) {
            let mut length = run.take(text[at..].iter());
            if length < run.least {
                return Err(at + length);
            }
            // The full stop of a sentence.
            while rest.is_empty() && length > run.least && text[at + length - 1] == b'.' {
                length -= 1;
            }
            (shape, at) = (rest, at + length);
        } else if text.get(at) == Some(first) {
            (shape, at) = (rest, at + 1);
        } else {
            return Err(at);
        }
    }
    if text.get(at).is_some_and(u8::is_ascii_alphanumeric) { Err(at) } else { Ok(at) }
}
