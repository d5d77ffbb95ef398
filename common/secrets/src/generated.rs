//! Tells what a machine drew at random from what a person named.

/// For each letter, those that follow it in 96 of 100 pairs of the words that programs are written in.
const FOLLOWERS: &str = "a:bcdfgiklmnprstuvwxy b:aeijlorsuy c:acehiklmorstuy d:adeilorstu e:abcdefgilmnopqrstvwxy \
    f:aefilorstu g:aehilnorsu h:aeiort i:abcdefglmnoprstvxz j:esw k:eis l:adefilopstuy m:abdeimopsu \
    n:acdefgiklnopstuv o:abcdfgiklmnoprstuvw p:aehiloprstuy q:u r:acdefgiklmnoprstuvy s:acehiklopstuwy \
    t:acdefhilmoprstuy u:abcefgilmnprst v:aeio w:aehinor x:ceipt y:npst z:e";

static USUAL: [u32; 32] = {
    let (mut table, list, mut at, mut letter) = ([0; 32], FOLLOWERS.as_bytes(), 0, 0);
    while at < list.len() {
        if list[at] == b':' {
            letter = (list[at - 1] & 31) as usize;
        } else if list[at] != b' ' && (at + 1 == list.len() || list[at + 1] != b':') {
            table[letter] |= 1 << (list[at] & 31);
        }
        at += 1;
    }
    table
};

/// Roughly, in bits, how much likelier two neighbours are in a random text than in a name.
fn surprise(first: u8, second: u8) -> i32 {
    match (first, second) {
        (b'a'..=b'z', b'A'..=b'Z') | (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => 2,
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z' | b'A'..=b'Z') => {
            if USUAL[usize::from(first & 31)] >> (second & 31) & 1 == 1 { -1 } else { 3 }
        }
        (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') => 3,
        (_, b'_' | b'-' | b'.' | b'/' | b':' | b' ') => -3,
        (_, b'!' | b'#' | b'$' | b'%' | b'&' | b'*' | b'?' | b'@' | b'^' | b'~' | b'+') => 2,
        _ => 0,
    }
}

/// How unlike words a text is.
pub(crate) struct Oddness {
    /// Of all of it. Words come to less than nothing, and random text to one or two for each byte.
    pub(crate) total: i32,
    /// Of its oddest part.
    pub(crate) peak: i32,
    /// Of all of it, not counting against it the marks that part words.
    pub(crate) within_words: i32,
    /// The most letters and digits in a row.
    pub(crate) unbroken: usize,
}

impl Oddness {
    pub(crate) fn of(text: &[u8]) -> Self {
        let (mut total, mut peak, mut part, mut within_words, mut before) = (0, 0, 0, 0, 0u8);
        for &[first, second] in text[..text.len().min(1024)].array_windows() {
            // A word of one or two letters, as in `aBC` and `AbC`.
            let is_short = second.is_ascii_uppercase()
                && (before.is_ascii_lowercase() && first.is_ascii_uppercase()
                    || before.is_ascii_uppercase() && first.is_ascii_lowercase());
            let step = surprise(first, second) + 2 * i32::from(is_short);
            before = first;
            within_words += if second.is_ascii_alphanumeric() { step } else { 0 };
            total += step;
            part = (part + step).max(0);
            peak = peak.max(part);
        }
        let unbroken = text.split(|byte| !byte.is_ascii_alphanumeric()).map(<[u8]>::len).max().unwrap_or(0);
        Self { total, peak, within_words, unbroken }
    }
}

/// Hex digits or a UUID. By their letters alone, a short one cannot be told from a word.
pub(crate) fn is_hex(text: &[u8]) -> bool {
    text.len() >= 16
        && text.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
        && text.iter().any(u8::is_ascii_alphabetic)
        && text.iter().any(u8::is_ascii_digit)
}

/// Whether a document made it up, and says so.
pub(crate) fn is_specimen(text: &[u8]) -> bool {
    /// The last starts the key that every Azure storage emulator has.
    const MARKS: &str = "example xxxxxx your- your_ placeholder redacted changeme eby8vdm02x";
    let lower = String::from_utf8_lossy(text).to_ascii_lowercase();
    let variety = text.iter().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones();
    variety <= 4 || MARKS.split(' ').any(|mark| lower.contains(mark))
}

/// Whether a person typed it along the alphabet or in circles: `abcdef123456`, `a1b2c3d4`, `deadbeefdeadbeef`.
pub(crate) fn is_patterned(text: &[u8]) -> bool {
    let text = &text[..text.len().min(256)];
    let share = |distance: usize, step: u8| {
        let follows =
            |(a, b): &(&u8, &u8)| b.to_ascii_lowercase() == a.to_ascii_lowercase().wrapping_add(step);
        text.iter().zip(text.iter().skip(distance)).filter(follows).count()
    };
    let most = [(1, 1), (2, 1), (1, 0), (2, 0), (3, 0), (4, 0), (8, 0)].map(|(far, step)| share(far, step));
    most.into_iter().any(|count| count >= 6 && count * 5 >= text.len() * 2)
}
