//! The secret parts of URLs and connection strings.

use std::ops::Range;

use memchr::memmem;

use super::judge::{self, Name};
use super::notation::{LONGEST_VALUE, starts_setting};
use super::{Bar, Search};
use crate::values::looks_random;

/// The place of the password in the URL that `url` starts with, or of a token that stands as its user.
pub(crate) fn url_password(url: &str) -> Option<Range<usize>> {
    let start = url.find("://")? + 3;
    login(url.as_bytes(), start)?.secret(url.as_bytes())
}

/// What comes before the `@` of a URL.
struct Login {
    user: Range<usize>,
    password: Option<Range<usize>>,
}

/// The URL from `start` on. It ends before the next one, so that a row of them takes linear time.
fn rest_of_url(text: &[u8], start: usize) -> &[u8] {
    let rest = &text[start..text.len().min(start + LONGEST_VALUE)];
    let is_end = |at: usize| match rest[at] {
        b':' => rest[at..].starts_with(b"://") || rest[at..].starts_with(br":\/\/"),
        byte => byte <= b' ' || matches!(byte, b'"' | b'\'' | b'`'),
    };
    &rest[..(0..rest.len()).find(|&at| is_end(at)).unwrap_or(rest.len())]
}

fn login(text: &[u8], start: usize) -> Option<Login> {
    let rest = rest_of_url(text, start);
    let place = |wanted: u8, within: &[u8]| within.iter().position(|&byte| byte == wanted);
    // People leave `/`, `#` and `@` in a password unescaped, so the host is what follows the last `@`.
    let authority = &rest[..place(b'/', rest).unwrap_or(rest.len())];
    let end = authority.iter().rposition(|&byte| byte == b'@').or_else(|| {
        let port = &authority[authority.iter().rposition(|&byte| byte == b':')? + 1..];
        let is_port = port.iter().all(|byte| byte.is_ascii_digit() || *byte == b'\\')
            || matches!(port, [b'$' | b'{', ..]);
        place(b'@', rest).filter(|_| !is_port)
    })?;
    // An image's tag and digest.
    if rest[end..].starts_with(b"@sha256:") {
        return None;
    }
    let colon = place(b':', &rest[..end]);
    Some(Login {
        user: start..start + colon.unwrap_or(end),
        password: colon.map(|colon| start + colon + 1..start + end),
    })
}

impl Login {
    fn secret(&self, text: &[u8]) -> Option<Range<usize>> {
        let password =
            self.password.clone().filter(|at| !matches!(&text[at.clone()], b"" | b"x-oauth-basic"));
        password.or_else(|| looks_random(&text[self.user.clone()]).then(|| self.user.clone()))
    }
}

/// Whether the value is an address or a list of settings, of which only a part may be secret.
pub(super) fn has_parts(value: &[u8]) -> bool {
    let head = &value[..value.len().min(64)];
    let is_list = || {
        let name = head.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let next = value.iter().position(|&byte| byte == b';');
        name > 2 && head.get(name) == Some(&b'=') && next.is_some_and(|at| starts_setting(&value[at + 1..]))
    };
    head.array_windows().any(|bytes| matches!(bytes, b"://" | br":\/"))
        || is_list()
        || go_password(value).is_some()
}

/// The password of Go's `user:password@tcp(host)/db`.
fn go_password(value: &[u8]) -> Option<Range<usize>> {
    let end = memchr::memrchr(b'@', value).filter(|&at| value[at..].starts_with(b"@tcp("))?;
    Some(value[..end].iter().position(|&byte| byte == b':')? + 1..end)
}

impl<'s> Search<'s> {
    /// Hides the password of the URL whose `://` is at `at`.
    pub(super) fn address(&mut self, at: usize) {
        let text = self.text;
        let start = at + if text[at + 1] == b'/' { 3 } else { 5 };
        let Some(login) = login(text, start) else {
            let rest = rest_of_url(text, start);
            let colon =
                rest.iter().position(|&byte| byte == b':' || byte == b'/').filter(|&at| rest[at] == b':');
            let begun = colon.map(|colon| start + colon + 1..start + rest.len());
            let is_port = |begun: &Range<usize>| {
                text[begun.clone()]
                    .split(|&byte| byte == b'/')
                    .next()
                    .is_some_and(|port| port.iter().all(u8::is_ascii_digit))
            };
            if let Some(begun) = begun.filter(|begun| self.bar == Bar::Begun && !is_port(begun)) {
                self.hide(begun, "password");
            }
            return;
        };
        let user = &text[login.user.clone()];
        let secret = login.secret(text);
        if secret != Some(login.user.clone()) && user.len() >= 24 && judge::is_generated(user, false) {
            self.hide(login.user.clone(), "password");
        }
        match secret {
            Some(user) if user == login.user && self.bar == Bar::High && user.len() < 16 => {}
            Some(secret) => self.password(secret, "password"),
            None => {}
        }
    }

    /// Hides the password of an address of Go's whose `@tcp` ends at `end`, whatever it is called.
    pub(super) fn bare_login(&mut self, end: usize) {
        let text = self.text;
        if text.get(end) == Some(&b'(') && text[..end].ends_with(b"@tcp") {
            let is_inside = |byte: &&u8| byte.is_ascii_graphic() && !b"\"'`".contains(byte);
            let start = end - text[..end].iter().rev().take(256).take_while(is_inside).count();
            let colon = text[start..end].iter().rposition(|&byte| byte == b':');
            if let Some(colon) = colon {
                self.password(start + colon + 1..end - "@tcp".len(), "password");
            }
        }
    }

    /// Hides what a secret's name gives away in an address. Its login and settings are found by themselves.
    pub(super) fn address_parts(&mut self, value: Range<usize>, name: impl FnOnce() -> Option<Name<'s>>) {
        let written = &self.text[value.clone()];
        if let Some(password) = go_password(written) {
            return self.password(value.start + password.start..value.start + password.end, "password");
        }
        // A webhook's address is its own password, from the first generated part of its path on.
        let Some(host) = memmem::find(written, b"//").or_else(|| memmem::find(written, br"/\/")) else {
            return;
        };
        let Some(path) = written.iter().skip(host + 3).position(|byte| b"/?".contains(byte)) else { return };
        let mut start = host + 3 + path;
        for part in written[start..].split(|byte| b"/?&=".contains(byte)) {
            if part.len() >= 9 && judge::is_generated(part, false) {
                if let Some(name) = name().filter(|name| name.is_of_secret_address()) {
                    self.hide(value.start + start..value.end, name.written);
                }
                return;
            }
            start += part.len() + 1;
        }
    }
}
