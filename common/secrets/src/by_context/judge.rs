//! Whether a name and a value are, between them, enough like a secret to change a tool's output.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::label::{label_of, qualified};
use super::notation::{Link, Sign};
use crate::generated::{Oddness, is_hex, is_patterned, is_specimen};
use crate::names::{Promise, is_address_name, promise};
use crate::values::is_stand_in;

/// The name that a value goes by.
pub(super) struct Name<'t> {
    pub(super) written: &'t str,
    pub(super) promise: Promise,
    /// Whether it is the last part of a path.
    in_path: bool,
}

impl<'t> Name<'t> {
    /// The secret's name that the word is, or that it takes from a field nearby, as `value` does.
    pub(super) fn of(text: &'t [u8], word: Range<usize>) -> Option<Self> {
        let word = label_of(text, word.clone()).unwrap_or(word);
        let written = str::from_utf8(&text[word.clone()]).ok()?;
        // Helm's annotation for a digest, the name of a type, and a part of an ARN.
        let before = &text[..word.start];
        if before.ends_with(b"checksum/")
            || before.ends_with(b"::")
            || before.ends_with(b":")
                && text[word.start..].starts_with(b"secret:")
                && !text[word.start..].starts_with(b"secret: ")
        {
            return None;
        }
        let promise = if is_secret_parameter(before, written) {
            Promise::Secret
        } else {
            let longer = || promise(str::from_utf8(&text[qualified(text, word.clone())]).ok()?);
            promise(written)
                .filter(|own| *own != Promise::Key)
                .or_else(longer)
                .or_else(|| promise(written))?
        };
        Some(Self { written, promise, in_path: before.ends_with(b"/") })
    }

    /// Whether an address of this name is a secret in its path. That of a database holds only its name there.
    pub(super) fn is_of_secret_address(&self) -> bool {
        let name = self.written.to_ascii_lowercase();
        name.contains("hook") || name.to_ascii_uppercase() == self.written && !is_address_name(&name)
    }

    pub(super) fn clears(&self, text: &[u8], value: Range<usize>, link: &Link) -> bool {
        let written = &text[value.clone()];
        let is_variable = !self.written.contains(|c: char| c.is_ascii_lowercase());
        // Without quotes, what follows a name in code is more code.
        let is_literal = link.is_quoted()
            || link.has_scheme
            || link.sign == Sign::Element
            || link.sign == Sign::Equals && is_variable;
        let ends_line = matches!(text[value.end..], [] | [b'\r' | b'\n', ..]);
        let is_plain =
            written.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-.+/=~:|%\\".contains(byte));
        if link.has_scheme && is_basic_login(written) {
            return true;
        }
        if !is_plain {
            let is_whole = is_literal || link.sign == Sign::Equals || ends_line && link.sign != Sign::Gap;
            let has_brackets = written.iter().any(|byte| b"()[]{}<>".contains(byte));
            if !is_whole || has_brackets && !is_dense(written) {
                return false;
            }
        }
        let generated = || is_generated(written, is_literal || ends_line && link.sign == Sign::Colon);
        // An error's code, a form's route, or a variable in an object.
        let is_code = || {
            let is_constant = written.contains(&b'_') && !written.iter().any(u8::is_ascii_lowercase);
            let is_named = written.to_ascii_lowercase().ends_with(b"password");
            link.sign == Sign::Colon
                && is_plain
                && if link.is_quoted() {
                    is_constant || is_named
                } else {
                    text[value.end..].starts_with(b",")
                }
        };
        match self.promise {
            // A branch with its commit, and the working directory.
            _ if self.in_path && link.sign == Sign::Gap && is_hex(written) => false,
            _ if self.written == "PWD" && written.starts_with(b"/") => false,
            Promise::Key => {
                written.len() >= 20
                    && link.sign != Sign::Gap
                    && is_dense(written)
                    && !is_hex(written)
                    && !is_cache_key(written)
                    && generated()
            }
            // A list of names reads like a call's arguments.
            _ if link.sign == Sign::Argument && Oddness::of(written).total < 16 && !is_hex(written) => false,
            _ if link.sign == Sign::Gap && !is_literal => written.len() >= 16 && generated(),
            Promise::Password
                if is_variable && matches!(link.sign, Sign::Equals | Sign::Colon) && !is_code() =>
            {
                is_password(written)
            }
            Promise::Password => generated() || (is_literal || ends_line) && is_strong_password(written),
            Promise::Secret => {
                written.len() >= 12 && generated() && (is_variable || !is_object_name(written))
            }
        }
    }
}

/// What only a URL's query calls a secret.
pub(super) fn is_secret_parameter(before: &[u8], name: &str) -> bool {
    (matches!(before, [.., b'?' | b'&']) || before.ends_with(b"&amp;") || before.ends_with(br"\u0026"))
        && matches!(
            name,
            "key" | "sig" | "signature" | "Signature" | "X-Amz-Signature" | "X-Goog-Signature" | "auth"
        )
}

/// A quick test that any secret passes, and most code does not.
pub(super) fn may_clear(value: &[u8]) -> bool {
    value.len() >= 8
        && value.iter().all(u8::is_ascii_graphic)
        && (value.iter().any(u8::is_ascii_digit) || Oddness::of(value).total >= 0)
}

/// Whether the value was drawn at random. Of a literal, less is asked than of what may be a name in code.
pub(super) fn is_generated(value: &[u8], is_literal: bool) -> bool {
    let Oddness { total, peak, within_words, unbroken } = Oddness::of(value);
    let has_marks = value.iter().any(|byte| b"!#$%&*?@^".contains(byte));
    let spread =
        total >= 10 && total as usize * 3 >= value.len() && (unbroken >= 10 || has_marks || is_dense(value));
    let one_case = !value.iter().any(u8::is_ascii_uppercase) || !value.iter().any(u8::is_ascii_lowercase);
    let long = is_literal && unbroken >= 16 && (one_case && total >= 0 || total >= 10);
    let broken =
        is_literal && value.len() >= 16 && within_words >= 14 && within_words as usize * 2 >= value.len();
    let has_hex_part =
        || value.split(|byte| b"_.:|/=".contains(byte)).any(|part| part.len() >= 32 && is_hex(part));
    (spread || long || broken || peak >= 30 || is_hex(value) || has_hex_part() || ends_in_uuid(value))
        && !is_something_else(value)
}

fn ends_in_uuid(value: &[u8]) -> bool {
    value.last_chunk::<36>().is_some_and(|end| is_hex(end))
}

/// Random from end to end.
fn is_dense(value: &[u8]) -> bool {
    let total = Oddness::of(value).total;
    total >= 14 && total as usize * 4 >= value.len().min(1024) * 3
}

/// Whether a value that stands in a password's place is a real one, be it a person's.
pub(super) fn is_password(value: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let mixed =
        has(u8::is_ascii_alphabetic) && (has(u8::is_ascii_digit) || has(|byte| b"!#&*?@^".contains(byte)));
    value.iter().all(u8::is_ascii_graphic)
        && (value.len() >= 8 && mixed && !is_something_else(value) || is_generated(value, true))
}

/// Whether it is more than a word and a number, as the passwords of tests are.
fn is_strong_password(value: &[u8]) -> bool {
    Oddness::of(value).peak >= 8 && value.iter().any(u8::is_ascii_digit) && is_password(value)
}

fn is_basic_login(value: &[u8]) -> bool {
    let login = STANDARD.decode(value).unwrap_or_default();
    login.iter().position(|&byte| byte == b':').is_some_and(|colon| is_password(&login[colon + 1..]))
}

/// What Kubernetes calls a secret: words, and then ten or five letters and digits of its own.
fn is_object_name(value: &[u8]) -> bool {
    value.iter().rposition(|&byte| byte == b'-').is_some_and(|dash| {
        matches!(value.len() - dash - 1, 5 | 10)
            && !value.iter().any(u8::is_ascii_uppercase)
            && Oddness::of(&value[..dash]).total < 0
    })
}

/// `Linux-node-HASH`
fn is_cache_key(value: &[u8]) -> bool {
    let mut parts = value.rsplit(|&byte| byte == b'-');
    parts.next().is_some_and(|hash| hash.len() >= 32 && is_hex(hash)) && parts.count() >= 2
}

/// A package's version, which may end in a commit's hash.
fn is_version(text: &str) -> bool {
    let mut numbers = text.trim_start_matches(['v', '^', '~']).split(['.', '-', '+']);
    text.contains('.') && (0..3).all(|_| numbers.next().is_some_and(|number| number.parse::<u16>().is_ok()))
}

/// A stand-in, a template, a path, a version, a digest, a published port or a blockchain's address.
fn is_something_else(value: &[u8]) -> bool {
    const STARTS: &str =
        "./ ../ ~/ arn: urn: github: npm: sha256: sha256- sha384- sha512- %( \\x #{ {{ --- ENC[";
    let text = String::from_utf8_lossy(value);
    let is_template = ["${", "{{", "...", "***"].iter().any(|mark| text.contains(mark)) && !is_dense(value)
        || text.contains("...")
        || text.starts_with('{') && text.ends_with('}');
    is_template
        || STARTS.split(' ').any(|start| text.starts_with(start))
        || text.starts_with('/') && !is_dense(value)
        || is_version(&text)
        || text.ends_with("/tcp")
        || value.len() == 42 && value.strip_prefix(b"0x").is_some_and(is_hex)
        || is_stand_in(&text)
        || is_specimen(value)
        || is_patterned(value)
}
