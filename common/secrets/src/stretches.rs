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
    let [letter, small, digit] = classes(block);
    let (lower, upper, any) = (letter & small, letter & !small, letter | digit);
    let five = |bits: u64| {
        let two = bits & bits >> 1;
        two & two >> 2 & bits >> 4
    };
    let long = |bits: u64| five(bits) & five(bits) >> 5 & five(bits) >> (LONG - 5);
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

/// A bit for each byte that is a letter, that is in lower case if it is one, and that is a digit.
///
/// It takes eight bytes at a time as one number, since a build for size uses no vector instructions.
#[inline(always)]
fn classes(block: &[u8; BLOCK]) -> [u64; 3] {
    const ONES: u64 = u64::MAX / 255;
    const TOPS: u64 = ONES << 7;
    // A sum reaches a byte's top bit if the byte is large enough.
    let between = |bytes: u64, first: u8, last: u8| {
        (bytes + ONES * u64::from(0x80 - first)) ^ (bytes + ONES * u64::from(0x7F - last))
    };
    let (mut letter, mut small, mut digit) = (0, 0, 0);
    for eight in block.as_chunks().0 {
        let bytes = u64::from_le_bytes(*eight);
        let (low, ascii) = (bytes & !TOPS, !bytes & TOPS);
        letter = letter >> 1 | between(low | (ONES * 0x20), b'a', b'z') & ascii;
        small = small >> 1 | bytes << 2 & TOPS;
        digit = digit >> 1 | between(low, b'0', b'9') & ascii;
    }
    [transposed(letter), transposed(small), transposed(digit)]
}

/// A square of 8 by 8 bits, with rows for columns.
fn transposed(square: u64) -> u64 {
    let swap = |square: u64, far: u32, mask: u64| {
        let differing = (square ^ square >> far) & mask;
        square ^ differing ^ differing << far
    };
    swap(swap(swap(square, 7, 0x00AA_00AA_00AA_00AA), 14, 0x0000_CCCC_0000_CCCC), 28, 0x0000_0000_F0F0_F0F0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_is_found_wherever_it_lies() {
        for word in ["a-qwertyuiopasdf.b", "a-b-abcd1", "abcdeFGhij"] {
            for before in 0..140 {
                let text = format!("{}{word} plainWordsWithCamelCase, u32", " ".repeat(before));
                let found = super::stretches(text.as_bytes());
                assert_eq!(found.into_iter().map(|at| &text[at]).collect::<Vec<_>>(), [word], "{before}");
            }
        }
    }
}
