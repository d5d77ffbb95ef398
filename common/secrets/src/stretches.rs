//! The few places in a text where something generated may stand, so that nothing else need be looked at.

use std::ops::Range;

const BLOCK: usize = 64;
/// No shorter value passes for generated.
const SHORTEST: usize = 8;
/// So many letters of one case in a row are worth a look, whichever they are.
const LONG: usize = 14;

/// Whether the byte may be part of a token, as it is or escaped.
pub(crate) fn in_stretch(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(byte, b'_' | b'-' | b'.' | b'+' | b'/' | b'=' | b':' | b'~')
                || matches!(byte, b'|' | b'!' | b'$' | b'@' | b'%' | b'\\');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The runs of such bytes that hold a long word, or a word with a digit or an odd capital. In order and apart.
pub(crate) fn stretches(text: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let mut odd = match text[at..].first_chunk() {
            Some(block) => odd_places(block),
            None => {
                let mut last = [0; BLOCK];
                last[..text.len() - at].copy_from_slice(&text[at..]);
                odd_places(&last)
            }
        };
        // Blocks overlap, so that each word that counts lies whole in one.
        let mut next = at + BLOCK - LONG + 1;
        while odd != 0 {
            let hit = at + odd.trailing_zeros() as usize;
            let start = hit - text[..hit].iter().rev().take_while(|&&byte| in_stretch(byte)).count();
            let end = hit + text[hit..].iter().take_while(|&&byte| in_stretch(byte)).count();
            found.extend((end - start >= SHORTEST).then_some(start..end));
            odd = if end - at < BLOCK { odd >> (end - at) << (end - at) } else { 0 };
            next = next.max(end);
        }
        at = next;
    }
    found
}

/// A bit for each byte at which such a word starts or goes on.
fn odd_places(block: &[u8; BLOCK]) -> u64 {
    // The compiler does the first step sixteen bytes at a time, and a product gathers eight bits at once.
    let mut classes = [0; BLOCK];
    for (class, byte) in classes.iter_mut().zip(block) {
        *class = u8::from(byte.is_ascii_lowercase())
            | u8::from(byte.is_ascii_uppercase()) << 1
            | u8::from(byte.is_ascii_digit()) << 2;
    }
    let bits = |class: u32| {
        classes.as_chunks().0.iter().rev().fold(0, |bits, eight| {
            let ones = u64::from_le_bytes(*eight) >> class & 0x0101_0101_0101_0101;
            bits << 8 | ones.wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    };
    let (lower, upper, digit) = (bits(0), bits(1), bits(2));
    let five = |bits: u64| {
        let two = bits & bits >> 1;
        two & two >> 2 & bits >> 4
    };
    let long = |bits: u64| five(bits) & five(bits) >> 5 & five(bits) >> (LONG - 5);
    let (letter, any) = (lower | upper, lower | upper | digit);
    let numbered = letter & digit >> 1 | digit & letter >> 1;
    // `AbC` and `aBC`, which `camelCase` seldom has.
    let humped = (upper & lower >> 1 | lower & upper >> 1) & upper >> 2;
    let near = |bits: u64| bits | bits >> 1 | bits >> 2 | bits >> 3;
    long(lower)
        | long(upper)
        | long(digit)
        | five(any) & near(numbered)
        | five(any) & five(any) >> 5 & near(humped | humped >> 4)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_is_found_wherever_it_lies() {
        for word in ["a-qwertyuiopasdf.b", "a-b-abcd1", "abcdeFGhij"] {
            for before in 0..140 {
                let text = format!("{}{word} plainWordsInCamelCase, u32", " ".repeat(before));
                let found = super::stretches(text.as_bytes());
                assert_eq!(found.into_iter().map(|at| &text[at]).collect::<Vec<_>>(), [word], "{before}");
            }
        }
    }
}
