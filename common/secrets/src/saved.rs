//! The text of a file that more than one program has written to.
//!
//! Windows PowerShell's `>>` adds UTF-16 to a file in UTF-8, and other programs add UTF-8 to its files. No
//! decoder reads both halves, and a value in either must be found.

use std::borrow::Cow;

use hookset::text;
use memchr::memchr;

/// Each text that a program may take `bytes` for, the likeliest first.
pub(crate) fn readings(bytes: &[u8]) -> Vec<Cow<'_, str>> {
    let whole = text::decode(bytes);
    let is_plain = matches!(whole, Cow::Borrowed(_)) && memchr(0, bytes).is_none();
    if is_plain || bytes.starts_with(b"\xfe\xff") {
        return vec![whole];
    }
    let by_line = by_line(bytes);
    if by_line == whole || whole.contains('\0') { vec![by_line.into()] } else { vec![by_line.into(), whole] }
}

/// Whether some of it is UTF-16, which `cat` prints with a NUL after each letter.
pub(crate) fn is_wide(bytes: &[u8]) -> bool {
    memchr::memchr_iter(0, bytes).any(|at| matches!(bytes[at..], [0, 1..=255, 0, 1..=255, 0, ..]))
}

pub(crate) fn is_binary(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(4096)];
    let controls = start.iter().filter(|&&byte| matches!(byte, 1..=8 | 14..=25 | 28..=31)).count();
    controls * 32 > start.len() || text.starts_with("SQLite format")
}

fn by_line(mut rest: &[u8]) -> String {
    // A process's environment has a NUL in place of each line's end.
    let line_end = if memchr(b'\n', rest).is_none() && !is_wide(rest) { 0 } else { b'\n' };
    let mut text = String::with_capacity(rest.len());
    while let Some(start) = rest.iter().position(|&byte| byte != 0) {
        rest = &rest[start..];
        let unmarked = rest.strip_prefix(b"\xff\xfe");
        let length = if unmarked.is_some() || matches!(rest, [b'\r' | b'\n', 0, ..] | [_, 0, _, 0, ..]) {
            rest = unmarked.unwrap_or(rest);
            let units = rest.chunks(2).map(|pair| u16::from_le_bytes([pair[0], *pair.get(1).unwrap_or(&0)]));
            let line: Vec<u16> = units.take_while(|&unit| unit != u16::from(b'\n')).collect();
            text += &String::from_utf16_lossy(&line);
            line.len() * 2 + 2
        } else {
            let line = &rest[..memchr(line_end, rest).unwrap_or(rest.len())];
            for chunk in line.utf8_chunks() {
                text += chunk.valid();
                // What Windows calls ANSI.
                text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
            }
            line.len() + 1
        };
        text.extend((length <= rest.len()).then_some('\n'));
        rest = rest.get(length..).unwrap_or_default();
    }
    text.replace(['\0', '\u{feff}'], "")
}
