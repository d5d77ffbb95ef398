//! Text as people save it, and text cut to size.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

pub use crate::effects::{among, is_directive, portable};

/// The largest file that [`read`] takes.
pub const FILE_LIMIT: u64 = 64 << 20;

/// Bytes as text. A byte order mark is obeyed and dropped, and what is invalid becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file's text, or `None` if there is no such file.
///
/// # Errors
/// Names the file if it cannot be read, is larger than [`FILE_LIMIT`], or is no regular file (a
/// FIFO would hang the hook).
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(read_bytes(path)?.map(|bytes| decode(&bytes).into_owned()))
}

/// As [`read`], with the bytes as they are.
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let bytes = regular(path).and_then(|file| match file.len() {
        length if length > FILE_LIMIT => Err(io::Error::other("larger than the limit of 64 MiB")),
        length => read_sized(path, length as usize),
    });
    match bytes {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        bytes => Ok(Some(bytes.with_context(|| path.display().to_string())?)),
    }
}

/// Opens a regular file for reading.
///
/// # Errors
/// As [`open_with`].
pub fn open(path: &Path) -> io::Result<fs::File> {
    regular(path).and_then(|_| fs::File::open(path))
}

/// Opens a regular file, or creates one if `options` say so.
///
/// # Errors
/// With [`InvalidInput`](io::ErrorKind::InvalidInput) for anything else, which is not even opened: a FIFO
/// would hang the hook, or wake the program that feeds it.
pub fn open_with(options: &fs::OpenOptions, path: &Path) -> io::Result<fs::File> {
    match regular(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => options.open(path),
    }
}

fn regular(path: &Path) -> io::Result<fs::Metadata> {
    let irregular = || io::Error::new(io::ErrorKind::InvalidInput, "not a regular file");
    Some(fs::metadata(path)?).filter(fs::Metadata::is_file).ok_or_else(irregular)
}

/// `fs::read` would ask for the length again, and read once more to find the end. With a folder of
/// rule files, that is a third of all system calls.
fn read_sized(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (fs::File::open(path)?, vec![0; length + 1]);
    let count = file.read(&mut bytes)?;
    bytes.truncate(count);
    if count != length {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// The first `characters` characters of `text`.
///
/// ```
/// assert_eq!(hookset::text::head("déjà vu", 4), "déjà");
/// ```
pub fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

/// `text` in at most `characters` characters, the last of them `…` if something was cut.
///
/// ```
/// assert_eq!(hookset::text::clip("déjà vu", 5), "déjà…");
/// ```
pub fn clip(text: &str, characters: usize) -> Cow<'_, str> {
    match characters {
        _ if head(text, characters).len() == text.len() => text.into(),
        0 => "".into(),
        _ => format!("{}…", head(text, characters - 1)).into(),
    }
}

/// The length of `text` as the client counts it for [its limit](crate::client::CONTEXT_LIMIT): an emoji is two.
pub fn units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// `text` in at most `limit` [`units`]. If it is cut, that is at a line's end where one is near, and
/// `note` follows.
///
/// ```
/// use hookset::text::fit_units;
///
/// assert_eq!(fit_units("first line\nsecond line", 16, " [cut]"), "first line [cut]");
/// assert_eq!(fit_units("🦀🦀🦀", 5, "…"), "🦀🦀…");
/// ```
pub fn fit_units<'t>(text: &'t str, limit: usize, note: &str) -> Cow<'t, str> {
    let within = |limit: usize| {
        let mut used = 0;
        let end = text.find(|c: char| {
            used += c.len_utf16();
            used > limit
        });
        &text[..end.unwrap_or(text.len())]
    };
    if within(limit).len() == text.len() {
        return text.into();
    }
    let Some(head) = limit.checked_sub(units(note)).map(within) else { return within(limit).into() };
    let line_end = head.rfind('\n').filter(|end| head.len() - end < 200 && *end > head.len() / 2);
    format!("{}{note}", &head[..line_end.unwrap_or(head.len())]).into()
}

/// A number with its noun, which takes an `s` in the plural.
///
/// ```
/// assert_eq!([1, 2].map(|n| hookset::text::count(n, "file")), ["1 file", "2 files"]);
/// ```
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` on one line and harmless to a terminal: each run of white space and control characters
/// becomes one space.
///
/// ```
/// assert_eq!(hookset::text::one_line(" a\r\n\x1b[2Jb "), "a [2Jb");
/// ```
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || is_directive(c)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// As [`one_line`], where a reader must see exactly what is there: white space stays, and directives are spelt out.
///
/// ```
/// assert_eq!(hookset::text::printable("a  b\n\u{202e}"), r"a  b\n\u{202e}");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            c if is_directive(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown
}

/// The line, counted from 1, on which `part` starts. `part` must be a slice of `whole`.
pub fn line_of(whole: &str, part: &str) -> usize {
    let offset = part.as_ptr().addr() - whole.as_ptr().addr();
    1 + memchr::memchr_iter(b'\n', &whole.as_bytes()[..offset]).count()
}

/// The one of `known` that `word` is most likely a misspelling of.
///
/// ```
/// assert_eq!(hookset::text::closest("comand", ["command", "timeout"]), Some("command"));
/// assert_eq!(hookset::text::closest("colour", ["command", "timeout"]), None);
/// ```
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_ascii_lowercase();
    let distances =
        known.into_iter().map(|known| (strsim::osa_distance(&word, &known.to_ascii_lowercase()), known));
    distances.filter(|(distance, known)| *distance <= (known.len() / 4).max(1)).min().map(|(_, known)| known)
}

/// A JSON error as `FILE:LINE: cause`.
pub fn json_error(file: &Path, error: &serde_json::Error) -> String {
    format!("{}:{}: {}", file.display(), error.line(), json_cause(error))
}

/// What a JSON error says, without its position.
pub fn json_cause(error: &serde_json::Error) -> String {
    let position = format!(" at line {} column {}", error.line(), error.column());
    error.to_string().replace(&position, "")
}

/// Makes each escaped half of an emoji in JSON text a `\ufffd`, so that every offset stays. The client
/// reads and writes such halves, and no Rust string holds one.
pub fn replace_lone_surrogates(json: &mut String) {
    let unit = |json: &str, at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut lone = Vec::new();
    let mut paired_until = 0;
    for at in memchr::memmem::find_iter(json.as_bytes(), b"\\u") {
        let escaped = || json[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        match unit(json, at) {
            _ if at < paired_until => {}
            Some(0xD800..=0xDFFF) if escaped() => {}
            Some(0xD800..=0xDBFF) if matches!(unit(json, at + 6), Some(0xDC00..=0xDFFF)) => {
                paired_until = at + 12
            }
            Some(0xD800..=0xDFFF) => lone.push(at),
            _ => {}
        }
    }
    for at in lone {
        json.replace_range(at..at + 6, "\\ufffd");
    }
}
