//! Tokens that their shape gives away. The shapes are in `tokens.txt`.

use std::ops::Range;

use crate::decoded::{ByteSet, Decoded, Encoding, after_escape, past_escape};
use crate::found::Found;
use crate::generated::{Oddness, is_hex, is_patterned, is_specimen};
use crate::shape::{Run, fit};
use crate::stretches::{in_stretch, stretches};

static TABLE: &[u8] = include_bytes!("tokens.txt");
/// No token is shorter.
const SHORTEST: usize = 16;

/// A row of the table. Its anchor is the first plain text of its shape.
#[derive(Clone, Copy)]
struct Row {
    /// The anchor's first four bytes, or as many as it has, and a mask for them.
    head: u32,
    mask: u32,
    /// Where the row starts in the table, and how far into it the anchor does.
    start: u32,
    lead: u8,
    /// How many letters and digits come before the anchor at least.
    solid: u8,
    /// The next row whose anchor starts alike.
    next: u16,
}

const NONE: u16 = u16::MAX;
/// No row takes fewer bytes of the table.
const MOST_ROWS: usize = TABLE.len() / 40;

/// The way from a place in a text to the rows that may fit there. The compiler works it out.
struct Index {
    /// For the [`KINDS`] of two bytes, a bit for each kind of third with which they start an anchor. The upper
    /// half has only anchors that follow a run, and so may stand inside a word.
    thirds: [u64; 1024],
    /// The first row for the kinds of an anchor's first two bytes. The last of each 33 is for an anchor of one.
    first: [[u16; 33]; 32],
    rows: [Row; MOST_ROWS],
}

/// Five bits for a byte: a letter in either case, a digit, or one of the marks that anchors start with.
static KINDS: [u8; 256] = {
    let (mut kinds, mut byte) = ([31; 256], 0u8);
    while byte < 128 {
        kinds[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => (byte & 31) - 1,
            b'0'..=b'9' => LAST_OF_WORD,
            b'.' => 27,
            b':' | b'|' => 28,
            b'-' => 29,
            b'_' => 30,
            _ => 31,
        };
        byte += 1;
    }
    kinds
};
const LAST_OF_WORD: u8 = 26;

static INDEX: Index = {
    let row = Row { head: 0, mask: 0, start: 0, lead: 0, solid: 0, next: NONE };
    let mut index = Index { thirds: [0; 1024], first: [[NONE; 33]; 32], rows: [row; MOST_ROWS] };
    // From the end, so that each chain is in the table's order.
    let (mut start, mut count) = (TABLE.len(), 0);
    while start > 0 {
        start -= 1;
        if start > 0 && TABLE[start - 1] != b'\n' || matches!(TABLE[start], b'#' | b'\r' | b'\n') {
            continue;
        }
        let mut anchor = start;
        while TABLE[start] == b'<' && TABLE[anchor - 1] != b'>' {
            anchor += 1;
        }
        let (mut head, mut mask, mut length) = ([0; 4], [0; 4], 0);
        while length < 4 && !matches!(TABLE[anchor + length], b'<' | b' ') {
            (head[length], mask[length]) = (TABLE[anchor + length], 0xFF);
            length += 1;
        }
        let first = KINDS[head[0] as usize] as usize;
        let chain = if length > 1 { KINDS[head[1] as usize] as usize } else { 32 };
        let thirds = if length > 2 { 1 << KINDS[head[2] as usize] } else { u32::MAX as u64 };
        let mut second = 0;
        while second < 32 {
            if length == 1 || second == chain {
                let inner = if anchor > start { thirds << 32 } else { 0 };
                index.thirds[first * 32 + second] |= thirds | inner;
            }
            second += 1;
        }
        let (mut solid, mut digit) = (0u8, start + 2);
        while anchor > start
            && matches!(TABLE[start + 1], b'd' | b'h' | b'l' | b'u' | b'w')
            && TABLE[digit].is_ascii_digit()
        {
            solid = solid.saturating_mul(10).saturating_add(TABLE[digit] - b'0');
            digit += 1;
        }
        index.rows[count] = Row {
            head: u32::from_le_bytes(head),
            mask: u32::from_le_bytes(mask),
            start: start as u32,
            lead: (anchor - start) as u8,
            solid,
            next: index.first[first][chain],
        };
        index.first[first][chain] = count as u16;
        count += 1;
    }
    index
};

/// The marks that tokens hold, and the backslash of an escape within an escape.
static ESCAPED: ByteSet = {
    let (mut set, marks, mut at) = ([false; 256], b"+/=:~|!$@.-_\\%", 0);
    while at < marks.len() {
        set[marks[at] as usize] = true;
        at += 1;
    }
    set
};

/// Adds the tokens that stand in these stretches of `text`.
pub(crate) fn find(text: &[u8], stretches: &[Range<usize>], found: &mut Vec<Found>) {
    for stretch in stretches.iter().filter(|stretch| stretch.len() >= SHORTEST) {
        // What comes before may be the start of a colour code.
        let from = stretch.start.saturating_sub(2);
        let first = found.len();
        find_escaped(&text[from..stretch.end], 3, found);
        found[first..]
            .iter_mut()
            .for_each(|find| find.range = from + find.range.start..from + find.range.end);
    }
}

fn find_escaped(text: &[u8], depth: usize, found: &mut Vec<Found>) {
    let is_escaped = memchr::memchr2(b'\\', b'%', text).is_some();
    find_plain(text, is_escaped || matches!(text, [b'[' | b';', ..] | [_, b'[' | b';', ..]), found);
    if depth == 0 || !is_escaped {
        return;
    }
    let decode = |encoding| Decoded::new(text, encoding, &ESCAPED);
    if let Some(decoded) = decode(Encoding::Percent).or_else(|| decode(Encoding::Backslash)) {
        let first = found.len();
        find_escaped(&decoded.bytes, depth - 1, found);
        found[first..].iter_mut().for_each(|find| find.range = decoded.original(&find.range));
    }
}

fn find_plain(text: &[u8], is_escaped: bool, found: &mut Vec<Found>) {
    let mut at = 0;
    while let Some(place) = next_anchor(text, at, is_escaped) {
        let mut best: Option<(Range<usize>, Row)> = None;
        at = place + 1;
        for (start, row) in rows_at(text, place) {
            let fitted = fit(row.tail(), &text[place..]);
            let (Ok(length) | Err(length)) = fitted;
            // To go over so long a run from each place in it would take quadratic time.
            at = at.max((place + length).saturating_sub(200));
            let token = start..place + length;
            let longer = best.as_ref().is_none_or(|(best, _)| token.len() > best.len());
            if fitted.is_ok() && longer && row.is_real(text, token.clone()) {
                best = Some((token, row));
            }
        }
        if let Some((token, row)) = best {
            at = token.end;
            found.push(Found::new(token, row.name().trim_end_matches('?'), !row.name().ends_with('?')));
        }
    }
}

/// The next place whose three bytes may start an anchor. After an escape, a word starts after a letter too.
fn next_anchor(text: &[u8], from: usize, is_escaped: bool) -> Option<usize> {
    let kind = |byte: u8| KINDS[usize::from(byte)];
    let last_of_word = if is_escaped { 0 } else { LAST_OF_WORD + 1 };
    let mut before = text.get(from.wrapping_sub(1)).map_or(31, |&byte| kind(byte));
    let [first, second, rest @ ..] = text.get(from..)? else { return None };
    let (mut first, mut second) = (kind(*first), kind(*second));
    let found = rest.iter().position(|&third| {
        let thirds = INDEX.thirds[(usize::from(first) * 32 + usize::from(second)) % 1024];
        let half = 32 * u8::from(before < last_of_word);
        (before, first, second) = (first, second, kind(third));
        thirds.wrapping_shr(u32::from(half + second)) & 1 == 1
    });
    Some(from + found?)
}

/// The rows whose anchor may be at `at`, each with the place where its token would start.
fn rows_at(text: &[u8], at: usize) -> impl Iterator<Item = (usize, Row)> {
    let head = u32::from_le_bytes(std::array::from_fn(|byte| text.get(at + byte).copied().unwrap_or(0)));
    let row = |number: u16| INDEX.rows.get(usize::from(number)).copied();
    let [first, second, ..] = head.to_le_bytes().map(|byte| usize::from(KINDS[usize::from(byte)]));
    let chain =
        |second: usize| std::iter::successors(row(INDEX.first[first][second]), move |last| row(last.next));
    chain(second)
        .chain(chain(32))
        .filter(move |row| head & row.mask == row.head)
        .filter(move |row| {
            let before = text[..at].iter().rev().take(row.solid.into());
            before.take_while(|byte| byte.is_ascii_alphanumeric()).count() == usize::from(row.solid)
        })
        .filter_map(move |row| {
            let (least, most) = match Run::parse(&TABLE[row.start as usize..]) {
                Some((run, _)) => (run.least, run.take(text[..at].iter().rev())),
                None => (0, 0),
            };
            let start = (least..=most)
                .rev()
                .map(|lead| at - lead)
                .find(|&start| starts_word(text, start) && past_escape(text, start) == start)?;
            Some((start, row))
        })
}

fn starts_word(text: &[u8], at: usize) -> bool {
    !text[..at].last().is_some_and(u8::is_ascii_alphanumeric) || after_escape(&text[..at])
}

pub(crate) fn holds_token(text: &str) -> bool {
    let mut found = Vec::new();
    find(text.as_bytes(), &stretches(text.as_bytes()), &mut found);
    !found.is_empty()
}

/// Where a token starts that more bytes may complete or lengthen.
pub(crate) fn unfinished(text: &[u8]) -> Option<usize> {
    let word = text.len() - text.iter().rev().take_while(|&&byte| in_stretch(byte)).count();
    // Some tokens show what they are only in their middle or at their end.
    if Oddness::of(&text[word..]).peak >= 12 {
        return Some(word);
    }
    let from = word.max(text.len().saturating_sub(256));
    std::iter::successors(next_anchor(text, from, true), |at| next_anchor(text, at + 1, true)).find_map(
        |at| {
            let reaches_end =
                |row: &Row| fit(row.tail(), &text[at..]).unwrap_or_else(|far| far) == text.len() - at;
            let (start, _) =
                rows_at(text, at).find(|(_, row)| reaches_end(row) && text.len() - at >= row.prefix())?;
            Some(start)
        },
    )
}

impl Row {
    /// The shape from its anchor on.
    fn tail(self) -> &'static [u8] {
        let rest = &TABLE[self.start as usize + usize::from(self.lead)..];
        &rest[..rest.iter().take_while(|&&byte| byte != b' ').count()]
    }

    /// The length of the plain text that the shape starts with.
    fn prefix(self) -> usize {
        TABLE[self.start as usize..].iter().take_while(|&&byte| byte != b'<').count()
    }

    fn name(self) -> &'static str {
        let rest = &TABLE[self.start as usize + usize::from(self.lead) + self.tail().len()..];
        str::from_utf8(rest.split(|&byte| byte == b'\n').next().unwrap_or(rest)).unwrap_or_default().trim()
    }

    /// Not a document's stand-in, nor a long name or a piece of base64 that happens to look like a token.
    fn is_real(self, text: &[u8], token: Range<usize>) -> bool {
        // `{"sub":"1234567890"`, the claim of the JSON web token that every library's documents copy.
        const SPECIMEN: &[u8] = b".eyJzdWIiOiIxMjM0NTY3ODkwI";
        let body = &text[token.start + self.prefix()..token.end];
        let Oddness { total, peak, within_words, .. } = Oddness::of(body);
        let numeric = body.iter().filter(|byte| byte.is_ascii_digit()).count() * 2 > body.len();
        // The less the prefix says, the more the rest has to.
        let random = match self.prefix() {
            _ if self.name().ends_with('?') => {
                total >= 10 && total as usize * 2 >= body.len().min(60) && !is_patterned(body)
            }
            5.. if within_words >= 6 => true,
            _ if body.len() < 20 => total >= -6,
            _ => total >= 4 || peak >= 16,
        };
        (random || is_hex(body) || numeric && peak >= 4)
            && !is_specimen(body)
            && memchr::memmem::find(body, SPECIMEN).is_none()
            && !(self.prefix() == 2 && matches!(text[..token.start], [.., b'-' | b'_' | b'.' | b'+']))
            && !(self.prefix() <= 5 && lies_in_base64(text, token))
    }
}

/// Base64 holds any short prefix now and then. Its kind for URLs has `-` and `_` where the other has `+` and `/`.
fn lies_in_base64(text: &[u8], token: Range<usize>) -> bool {
    let goes_on = |side: &mut dyn Iterator<Item = &u8>| {
        let is_mark = |byte: &u8| matches!(byte, b'+' | b'/' | b'-' | b'_');
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || is_mark(byte);
        let side: Vec<u8> = side.take(32).take_while(is_part).copied().collect();
        let mixed = side.iter().any(u8::is_ascii_uppercase) && side.iter().any(u8::is_ascii_lowercase);
        mixed && side.first().is_some_and(is_mark) && Oddness::of(&side).total >= 12
    };
    goes_on(&mut text[..token.start].iter().rev()) || goes_on(&mut text[token.end..].iter())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::found::merge;

    /// Each row's shape and name.
    fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
        let lines = str::from_utf8(TABLE).unwrap().lines();
        let rows = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        rows.map(|row| row.split_once(' ').map(|(shape, name)| (shape, name.trim())).expect(row))
    }

    /// A token of that shape. It has no mark at the end of a run, where a vendor has none either.
    fn sample(shape: &str, rng: &mut fastrand::Rng) -> String {
        let (mut rest, mut token) = (shape.as_bytes(), String::new());
        while let [first, after @ ..] = rest {
            let Some((run, after)) = Run::parse(rest) else {
                assert!(in_stretch(*first), "{shape}");
                token.push(char::from(*first));
                rest = after;
                continue;
            };
            let length = rng.usize(run.least..=run.most.min(run.least + 20));
            let bytes: Vec<u8> = (0..128).filter(|&byte| run.allows(byte)).collect();
            let plain: Vec<u8> = bytes.iter().copied().filter(u8::is_ascii_alphanumeric).collect();
            for at in 0..length {
                let inner = at > 0 && at + 1 < length && at % 9 == 0;
                token.push(char::from(*rng.choice(if inner { &bytes } else { &plain }).expect(shape)));
            }
            rest = after;
        }
        token
    }

    fn hidden(text: &str) -> Vec<&str> {
        let mut found = Vec::new();
        find(text.as_bytes(), &stretches(text.as_bytes()), &mut found);
        merge(&mut found);
        found.into_iter().map(|find| &text[find.range]).collect()
    }

    #[test]
    fn every_row_hides_its_whole_token_however_it_is_written() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut missed = Vec::new();
        for (shape, name) in rows() {
            assert!(!name.is_empty(), "{shape}");
            let is_hidden = |token: &String| {
                let escaped = |escape: fn(u8) -> String| -> String {
                    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
                    token
                        .bytes()
                        .map(|byte| if plain(byte) { char::from(byte).into() } else { escape(byte) })
                        .collect()
                };
                [
                    ("", token.clone(), ""),
                    ("Use ", token.clone(), ". Then"),
                    ("\x1b[1;32m", token.clone(), "\x1b[0m"),
                    (r"\u001b[32m", token.replace('/', r"\/"), r"\n"),
                    (r#""one\n"#, escaped(|byte| format!("\\u{byte:04x}")), "\""),
                    ("?q=a%20", escaped(|byte| format!("%{byte:02X}")), "&b"),
                ]
                .iter()
                .all(|(before, token, after)| hidden(&format!("{before}{token}{after}")) == [token])
            };
            // Chance draws a word now and then.
            let misses: Vec<_> =
                (0..4).map(|_| sample(shape, &mut rng)).filter(|token| !is_hidden(token)).collect();
            if misses.len() > 1 {
                missed.push((shape, misses));
            }
        }
        assert!(missed.is_empty(), "{missed:#?}");
    }

    #[test]
    fn names_and_base64_are_no_tokens() {
        let (before, after) = (hookset_testkit::token::random(1, 40), hookset_testkit::token::random(2, 40));
        for text in [
            "napi_createThreadsafeFunctionWithVeryLongDescriptiveName hf_downloadRepositorySnapshotToLocalFolder",
            "sk-learn-is-not-a-token-however-long-it-gets-in-2024 live_reload_server_settings_for_windows",
            "applicationConfiguration.server.connectionTimeoutInMilliseconds",
            &format!("{before}/{}+{after}", hookset_testkit::token::aws_key_id()),
        ] {
            assert_eq!(hidden(text), [""; 0], "{text}");
        }
    }
}
