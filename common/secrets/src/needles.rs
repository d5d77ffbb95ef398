//! Searches a text for the known values.
//!
//! A process searches once, so an automaton would cost more to build than it saves. A bit filter over each
//! value's first bytes is ready in microseconds, and needs to look at only every few places in the text.

use std::cmp::Reverse;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::decoded::ByteSet;
use crate::found::Found;
use crate::harvest::Secret;
use crate::names::is_secret_name;
use crate::values::{SHORTEST, Strength, is_base64, looks_random};

/// The least part of a long value that counts as the value, when a program has cut it short.
const SHORTEST_PART: usize = 16;

const LONGEST_STRIDE: usize = 8;

/// How far into a value a part of it may start. It bounds the needles, and so the filter's mistakes.
const LATEST_PART: usize = 256;

/// One spelling of a value, from its start or from a place inside it.
struct Needle {
    key: u64,
    bytes: Range<usize>,
    /// Where the whole spelling starts.
    origin: usize,
    secret: usize,
    base64: bool,
}

impl Needle {
    /// The length of the whole spelling.
    fn spelled(&self) -> usize {
        self.bytes.end - self.origin
    }
}

pub(crate) struct Needles {
    secrets: Vec<Secret>,
    /// In the order of their keys.
    needles: Vec<Needle>,
    bytes: Vec<u8>,
    /// Holds each needle's key, and the four bytes at each of its first `stride` places.
    filter: Filter,
    stride: usize,
    /// Every byte that some needle holds.
    pub(crate) alphabet: ByteSet,
}

/// A set that may say yes wrongly.
struct Filter(Box<[u8; 1 << 13]>);

impl Filter {
    fn slot(key: u64) -> (usize, u8) {
        let hash = key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
        ((hash >> 3) as usize, 1 << (hash & 7))
    }

    fn insert(&mut self, key: u64) {
        let (byte, bit) = Self::slot(key);
        self.0[byte] |= bit;
    }

    fn may_hold(&self, key: u64) -> bool {
        let (byte, bit) = Self::slot(key);
        self.0[byte] & bit != 0
    }
}

/// The first `SHORTEST` bytes as a number.
fn key(start: &[u8; SHORTEST]) -> u64 {
    let mut bytes = [0; 8];
    bytes[..SHORTEST].copy_from_slice(start);
    u64::from_le_bytes(bytes)
}

fn sample(bytes: &[u8; 4]) -> u64 {
    u32::from_le_bytes(*bytes).into()
}

impl Needles {
    /// With `parts`, a generated value is also found when its start is missing.
    pub(crate) fn new(secrets: Vec<Secret>, parts: bool) -> Self {
        let size = secrets.iter().map(|secret| secret.value.len() * 8).sum();
        let mut this = Self {
            needles: Vec::with_capacity(secrets.len() * 6),
            secrets: Vec::new(),
            bytes: Vec::with_capacity(size),
            filter: Filter(Box::new([0; _])),
            stride: LONGEST_STRIDE,
            alphabet: [false; _],
        };
        let mut encoded = String::new();
        for (index, secret) in secrets.iter().enumerate() {
            let value = secret.value.as_bytes();
            let parts = parts && secret.strength == Strength::Anywhere && looks_random(value);
            this.add(value, index, false, parts);
            if secret.strength == Strength::InContext {
                let Secret { name, value, .. } = secret;
                for framed in [format!("{name}={value}"), format!("{name}=\"{value}"), format!(":{value}@")] {
                    this.add_base64(framed.as_bytes(), index, false, &mut encoded);
                }
            } else {
                this.add_base64(value, index, parts, &mut encoded);
            }
        }
        this.bytes.iter().for_each(|&byte| this.alphabet[usize::from(byte)] = true);
        this.needles.sort_unstable_by_key(|needle| (needle.key, needle.secret));
        for needle in &this.needles {
            let samples = this.bytes[needle.bytes.clone()].array_windows().take(this.stride);
            samples.for_each(|bytes| this.filter.insert(sample(bytes)));
        }
        Self { secrets, ..this }
    }

    /// Base64 spells a value in three ways, by where in it a group of three bytes starts.
    fn add_base64(&mut self, value: &[u8], secret: usize, parts: bool, encoded: &mut String) {
        for groups in (0..3).map(|skipped| &value[skipped..]) {
            encoded.clear();
            STANDARD_NO_PAD.encode_string(groups, encoded);
            encoded.truncate(groups.len() * 4 / 3);
            self.add(encoded.as_bytes(), secret, true, parts);
            if encoded.contains(['+', '/']) {
                self.add(encoded.replace('+', "-").replace('/', "_").as_bytes(), secret, true, false);
            }
        }
    }

    fn add(&mut self, bytes: &[u8], secret: usize, base64: bool, parts: bool) {
        if bytes.len() < SHORTEST {
            return;
        }
        let origin = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.stride = self.stride.min(bytes.len() - 3);
        let latest = if parts { bytes.len().saturating_sub(LONGEST_STRIDE + 3).min(LATEST_PART) } else { 0 };
        for (skipped, start) in bytes.array_windows().enumerate().take(latest + 1).step_by(SHORTEST) {
            let (key, bytes) = (key(start), origin + skipped..self.bytes.len());
            self.filter.insert(key);
            self.needles.push(Needle { key, bytes, origin, secret, base64 });
        }
    }

    pub(crate) fn find(&self, text: &[u8], found: &mut Vec<Found>) {
        if self.needles.is_empty() {
            return;
        }
        // The end of the last base64 run that was hidden, which need not be walked again.
        let mut covered = 0;
        let mut place = 0;
        while let Some(bytes) = text.get(place..).and_then(<[u8]>::first_chunk) {
            if self.filter.may_hold(sample(bytes)) {
                for at in (place + 1).saturating_sub(self.stride)..=place {
                    if let Some(key) =
                        text[at..].first_chunk().map(key).filter(|&key| self.filter.may_hold(key))
                    {
                        self.confirm(text, at, key, &mut covered, found);
                    }
                }
            }
            place += self.stride;
        }
    }

    #[cold]
    fn confirm(&self, text: &[u8], at: usize, key: u64, covered: &mut usize, found: &mut Vec<Found>) {
        let first = self.needles.partition_point(|needle| needle.key < key);
        let needles = self.needles[first..].iter().take_while(|needle| needle.key == key);
        let matches = needles.filter_map(|needle| Some((self.matched(needle, text, at)?, needle)));
        // The longest, and of those a whole value before a part of another.
        let best = matches.min_by_key(|(range, needle)| (Reverse(range.len()), needle.spelled()));
        let Some((mut range, needle)) = best else { return };
        let (secret, is_most) = (&self.secrets[needle.secret], range.len() * 2 > needle.spelled());
        if needle.base64 && range.end > *covered {
            // The characters on either side still hold bits of the value.
            let encoded = |byte: &&u8| is_base64(**byte) || matches!(byte, b'-' | b'_');
            let before = &text[(*covered).min(range.start)..range.start];
            range.start -= before.iter().rev().take_while(encoded).count();
            range.end += text[range.end..].iter().take_while(encoded).count();
            range.end += text[range.end..].iter().take(2).take_while(|&&byte| byte == b'=').count();
            *covered = range.end;
        }
        let find = Found::new(range, &secret.name, is_most && secret.chosen_in.is_none());
        found.push(Found { chosen_in: secret.chosen_in.clone().filter(|_| is_most), ..find });
    }

    /// The needle's value, or a telling part of it, around `at`.
    fn matched(&self, needle: &Needle, text: &[u8], at: usize) -> Option<Range<usize>> {
        let secret = &self.secrets[needle.secret];
        let (head, tail) =
            (&self.bytes[needle.origin..needle.bytes.start], &self.bytes[needle.bytes.clone()]);
        let back = head.iter().rev().zip(text[..at].iter().rev()).take_while(|(a, b)| a == b).count();
        // The needle before this one has found it.
        if back >= SHORTEST {
            return None;
        }
        let range = at - back..at + tail.iter().zip(&text[at..]).take_while(|(a, b)| a == b).count();
        let counts = if secret.strength == Strength::InContext && !needle.base64 {
            range.len() == needle.spelled() && in_context(text, range.clone(), &secret.name)
        } else {
            // A value that goes on differently is another value, such as the next key of one account.
            let is_cut = |beside: Option<&u8>| !beside.is_some_and(u8::is_ascii_alphanumeric);
            range.len() == needle.spelled()
                || range.len() >= SHORTEST_PART
                    && (back == head.len() || is_cut(text[..range.start].last()))
                    && (range.end - at == tail.len() || is_cut(text.get(range.end)))
                    && !secret.value.contains("://")
                    && looks_random(&text[range.clone()])
        };
        counts.then_some(range)
    }

    /// Whether `tail`, which more bytes may follow, is the beginning of a value.
    pub(crate) fn may_begin(&self, tail: &[u8]) -> bool {
        if tail.first_chunk().is_some_and(|start| !self.filter.may_hold(key(start))) {
            return false;
        }
        self.needles.iter().any(|needle| {
            needle.origin == needle.bytes.start
                && needle.bytes.len() > tail.len()
                && self.bytes[needle.bytes.clone()].starts_with(tail)
        })
    }
}

/// Whether the text gives the value beside its name or another password's, or as in `user:value@host`.
fn in_context(text: &[u8], value: Range<usize>, name: &str) -> bool {
    let (before, after) = (&text[..value.start], text.get(value.end));
    let split_signs = |text: &[u8]| {
        text.len() - text.iter().rev().take(64).take_while(|byte| b"=:\"'\\ \t>,]){|?".contains(byte)).count()
    };
    let (mut label, signs) = before.split_at(split_signs(before));
    // `env("NAME", default="…")`, `key="Name" value="…"`
    if let Some(head) = [&b"default"[..], b"value", b" or"].iter().find_map(|word| label.strip_suffix(*word))
    {
        label = &head[..split_signs(head)];
    }
    let has = |wanted: &[u8]| signs.iter().any(|sign| wanted.contains(sign));
    let is_given = if has(b",){|?") { matches!(signs.last(), Some(b'"' | b'\'')) } else { !signs.is_empty() };
    let word =
        label.iter().rev().take(64).take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    let word = String::from_utf8_lossy(&label[label.len() - word.count()..]);
    let is_own = label
        .len()
        .checked_sub(name.len())
        .is_some_and(|at| label[at..].eq_ignore_ascii_case(name.as_bytes()));
    let is_password = || has(b"=:") && word.to_ascii_lowercase().contains("pass") && is_secret_name(&word);
    let named = is_given && (is_own || is_password());
    let whole = !after.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"_(".contains(byte));
    (named && whole) || (before.ends_with(b":") && after == Some(&b'@'))
}
