//! Secrets that only their place gives away: `--password=…`, `API_KEY=… make`, a header, a URL.

mod address;
mod column;
mod judge;
mod label;
mod notation;
mod options;

use std::ops::Range;

use memchr::{memmem, memrchr, memrchr3};

pub(crate) use self::address::url_password;
use self::judge::Name;
use self::notation::{LONGEST_VALUE, Link, Sign, in_name};
use crate::decoded::{Encoding, decode, past_escape};
use crate::found::{Found, merge};
use crate::names::{has_stem, is_secret_name};
use crate::placeholder::OPENING;
use crate::values::is_stand_in;

/// How much a value has to look like a secret.
#[derive(Clone, Copy, PartialEq)]
enum Bar {
    /// For what we log or show, where a mistake costs nothing: any value that is no stand-in.
    Low,
    /// For a tool's output, which may be source code that the agent has to edit: a generated value.
    High,
    /// Any value that more bytes may follow.
    Begun,
}

struct Search<'s> {
    text: &'s [u8],
    bar: Bar,
    found: &'s mut Vec<Found>,
}

/// Adds whatever stands in a secret's place.
pub(crate) fn find(text: &str, found: &mut Vec<Found>) {
    Search { text: text.as_bytes(), bar: Bar::Low, found }.within(0..text.len());
}

/// Adds the generated values that stand in a secret's place. They lie in or near the `stretches`.
pub(crate) fn find_generated(text: &[u8], stretches: &[Range<usize>], found: &mut Vec<Found>) {
    let window = |stretch: &Range<usize>| {
        // A name inside a stretch has a sign after it, and base64's padding is none.
        let inside = &text[stretch.start..stretch.end - 2];
        let sign = memrchr3(b'=', b':', b'%', inside).map_or(0, |at| at + 3);
        lead_up(text, stretch.start)..stretch.start + sign
    };
    let mut windows: Vec<_> = stretches.iter().map(window).collect();
    // A password need not hold a word that is odd.
    for sign in ["://", "assw", "PASS", " -p"] {
        windows.extend(memmem::find_iter(text, sign).map(|at| at.saturating_sub(1)..at + sign.len()));
    }
    windows.sort_by_key(|window| window.start);
    let mut search = Search { text, bar: Bar::High, found };
    stretches.iter().for_each(|stretch| search.bare_login(stretch.end));
    windows.into_iter().fold(0, |done, window| search.within(window.start.max(done)..window.end).max(done));
}

/// Adds what is generated in the `value` of a field of JSON, if the field has a secret's name.
pub(crate) fn find_in_field(field: &str, value: &str, found: &mut Vec<Found>) {
    let name = format!("{field}: \"");
    if value.len() > LONGEST_VALUE || !name.as_bytes().array_windows().any(has_stem) {
        return;
    }
    let (text, mut inner) = (format!("{name}{value}\""), Vec::new());
    Search { text: text.as_bytes(), bar: Bar::High, found: &mut inner }.within(0..name.len());
    found.extend(inner.into_iter().filter_map(|find| {
        let range = find.range.start.checked_sub(name.len())?..(find.range.end - name.len()).min(value.len());
        Some(Found { range, ..find })
    }));
    merge(found);
}

/// Where a value starts that stands in a secret's place, and that more bytes may lengthen.
pub(crate) fn unfinished(text: &[u8]) -> Option<usize> {
    let word = text.len() - text.iter().rev().take_while(|byte| byte.is_ascii_graphic()).count();
    let mut found = Vec::new();
    Search { text, bar: Bar::Begun, found: &mut found }.within(lead_up(text, word)..text.len());
    found.iter().filter(|find| find.range.end == text.len()).map(|find| find.range.start).min()
}

/// From where on the name of a value at `at` may stand.
fn lead_up(text: &[u8], at: usize) -> usize {
    const FARTHEST: usize = 100;
    const WIDEST_ROW: usize = 256;
    let line_start = |end: usize, most: usize| {
        let from = end.saturating_sub(most);
        memrchr(b'\n', &text[from..end]).map(|line| from + line + 1).or((from == 0).then_some(0))
    };
    let Some(start) = line_start(at, WIDEST_ROW) else { return at - FARTHEST };
    let lines_above = match text[start..at].trim_ascii_start() {
        // A value on a line of its own. After a comma, only an option in a list can be its name.
        [] | [b'"' | b'\''] | b"- " | b"<string>" => usize::from(match text[..start] {
            [.., b'"' | b'\'', b',', b'\n'] => line_start(start - 1, 64)
                .is_some_and(|above| matches!(text[above..].trim_ascii_start(), [_, b'-', b'-', ..])),
            [.., b',' | b';' | b'{', b'\n'] => false,
            _ => true,
        }),
        // A cell, under a rule and a heading.
        [.., b' ' | b'|' | 0x82, b' '] | [.., b'\t'] => 2,
        [.., b','] => 1,
        _ => return start.max(at.saturating_sub(FARTHEST)),
    };
    (0..lines_above).fold(start, |start, _| line_start(start.saturating_sub(1), WIDEST_ROW).unwrap_or(start))
}

impl<'s> Search<'s> {
    /// Looks at each name, option and address that starts in `window`, and says how far that settles the text.
    fn within(&mut self, window: Range<usize>) -> usize {
        let text = self.text;
        let mut at = window.start;
        while let Some(stem) =
            text.get(at..window.end).and_then(|rest| rest.array_windows().position(has_stem))
        {
            let (stem, first) = (at + stem, self.found.len());
            at = stem + 1;
            if text[stem..].starts_with(b"://") || text[stem..].starts_with(br":\/\/") {
                self.address(stem);
            } else if in_name(text[at]) {
                let word = word_around(text, at);
                at = word.end;
                if (2..=100).contains(&word.len()) && !text[..word.start].ends_with(OPENING.as_bytes()) {
                    self.word(word);
                }
            }
            // A table's cells lie lines ahead, beyond other names.
            let value = self.found.get(first).map(|find| find.range.clone());
            at = value
                .filter(|value| !text[stem..value.start.max(stem)].contains(&b'\n'))
                .map_or(at, |value| value.end.max(at));
        }
        // A stem may lie across the window's end.
        at.max(window.end.saturating_sub(2))
    }

    fn word(&mut self, word: Range<usize>) {
        let text = self.text;
        if text[word.start] == b'-' && self.option(word.clone()) {
            return;
        }
        let first = self.found.len();
        if let Some(link) = Link::after(text, word.clone()) {
            if self.bar != Bar::High {
                self.plainly_named(word.clone(), &link);
            }
            if self.found.len() == first {
                self.named(word.clone(), &link);
            }
        }
        if self.found.len() == first && self.bar != Bar::Begun {
            self.column(word);
        }
    }

    /// Hides the value if it is generated, or its secret parts if it has parts.
    fn named(&mut self, word: Range<usize>, link: &Link) {
        let text = self.text;
        let name = || Name::of(text, word.clone());
        let header = self.str(word.clone());
        let is = |ending: &str| {
            header.len().checked_sub(ending.len()).is_some_and(|at| header[at..].eq_ignore_ascii_case(ending))
        };
        if (is("authorization") || is("cookie")) && link.sign != Sign::Gap && self.header(word.clone(), link)
        {
            return;
        }
        let value = link.value(text);
        let written = &text[value.clone()];
        if self.bar == Bar::Begun {
            if value.end == text.len() && link.sign != Sign::Gap && name().is_some() {
                self.hide(value, header);
            }
        } else if address::has_parts(written) {
            self.address_parts(value, name);
        } else if judge::may_clear(written)
            && let Some(name) = name().filter(|name| name.clears(text, value.clone(), link))
        {
            self.hide(value, name.written);
        }
    }

    /// Hides any value that is plainly given to a secret's name.
    fn plainly_named(&mut self, word: Range<usize>, link: &Link) -> Option<()> {
        let (text, name) = (self.text, self.str(word.clone()));
        let (before, header) = (&text[..word.start], name.to_ascii_lowercase());
        if link.sign == Sign::Gap {
            let sql = link.is_quoted() && (name == "PASSWORD" || name == "IDENTIFIED");
            let set = before.ends_with(b" set ") && name.contains(['_', '-']) && is_secret_name(name);
            let value = link.word(text).filter(|at| sql || set && !matches!(text[at.start], b'-' | b'<'))?;
            return self.hide_unless_stand_in(value, if sql { "password" } else { name });
        }
        if !matches!(link.sign, Sign::Equals | Sign::Colon | Sign::Spaced) || link.is_indirect {
            return None;
        }
        if header.ends_with("authorization") || header == "cookie" || header == "set-cookie" {
            let value = if header.ends_with("cookie") { link.rest_of_header(text) } else { link.word(text)? };
            let is_prose = text[value.clone()].iter().all(|byte| byte.is_ascii_alphabetic() || *byte == b' ');
            return (link.has_scheme || !is_prose).then(|| self.hide_unless_stand_in(value, name))?;
        }
        if !judge::is_secret_parameter(before, name) && !is_secret_name(name) {
            return None;
        }
        let value = link.word(text)?;
        let written = self.str(value.clone());
        // An address is searched for its own password.
        if written.contains("://") && !header.contains("webhook") {
            return None;
        }
        // `NAME=value` is a shell's. With a space or a colon it may be code or prose, as in `token: String`.
        let assigned = link.sign == Sign::Equals && !text[value.end..].starts_with(b"(");
        let generated = written.len() >= 6
            && written.contains(|c: char| c.is_ascii_digit())
            && !written.contains(['<', '[', ':']);
        let in_header = matches!(before, [.., b'"' | b'\'']) && text[word.end] == b':';
        (assigned || link.is_quoted() || generated || in_header)
            .then(|| self.hide_unless_stand_in(value, name))?
    }

    /// Hides the generated parts of a header that has several, such as a list of cookies. Says whether it has.
    fn header(&mut self, word: Range<usize>, link: &Link) -> bool {
        let (text, list) = (self.text, link.rest_of_header(self.text));
        let (name, mut start, mut is_list) = (self.str(word), list.start, false);
        for part in text[list.clone()].split(|byte| matches!(byte, b';' | b',' | b' ')) {
            let end = start + part.len();
            let sign = part.iter().take(64).position(|&byte| byte == b'=');
            let sign = sign.filter(|sign| part.get(sign + 1).is_some_and(|&byte| byte != b'='));
            // A vendor's own word in the place of `Bearer`.
            let after_scheme = matches!(&text[list.start..start], [scheme @ .., b' '] if scheme.iter().all(|&byte| in_name(byte)));
            if sign.is_some() || after_scheme && part.len() >= 16 {
                is_list = true;
                let from = start + sign.map_or(0, |sign| sign + 1);
                let quoted = usize::from(end > from + 1 && text[from] == b'"' && text[end - 1] == b'"');
                let value = from + quoted..end - quoted;
                if self.bar == Bar::Begun
                    || value.len() >= 16 && judge::is_generated(&text[value.clone()], true)
                {
                    self.hide(value, name);
                }
            }
            start = end + 1;
        }
        is_list
    }

    /// Hides a password whose place is beyond doubt.
    fn password(&mut self, value: Range<usize>, name: &str) {
        let written = &self.text[value.clone()];
        // The digits of a URL's escapes are no part of it.
        let decoded = || decode(str::from_utf8(written).ok()?, Encoding::Percent);
        if self.bar != Bar::High || judge::is_password(decoded().as_ref().map_or(written, String::as_bytes)) {
            self.hide_unless_stand_in(value, name);
        }
    }

    fn hide_unless_stand_in(&mut self, value: Range<usize>, name: &str) -> Option<()> {
        let secret = String::from_utf8_lossy(&self.text[value.clone()]);
        (self.bar == Bar::Begun || !is_stand_in(&secret) && !secret.starts_with(['{', '[', '(']))
            .then(|| self.hide(value, name))
    }

    fn hide(&mut self, value: Range<usize>, name: &str) {
        if !value.is_empty() {
            self.found.push(Found::new(value, name.trim_start_matches('-'), false));
        }
    }

    fn str(&self, range: Range<usize>) -> &'s str {
        str::from_utf8(&self.text[range]).unwrap_or_default()
    }
}

/// The name that holds `at`, without the end of an escape that comes before it.
fn word_around(text: &[u8], at: usize) -> Range<usize> {
    let start = at - text[..at].iter().rev().take_while(|&&byte| in_name(byte)).count();
    let end = at + text[at..].iter().take_while(|&&byte| in_name(byte)).count();
    past_escape(text, start)..end
}

#[cfg(test)]
mod tests {
    /// What `find` hides, joined by `|`.
    fn hidden(text: &str) -> String {
        let mut found = Vec::new();
        super::find(text, &mut found);
        found.iter().map(|find| &text[find.range.clone()]).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn a_place_gives_a_secret_away() {
        for text in [
            "psql --password=s3same -h db",
            "tool --api-key s3same run",
            "tool --token 's3same'",
            "API_KEY=s3same make",
            "export DB_PASSWORD=\"s3same\"; make",
            "$env:API_KEY = 's3same'",
            "curl -H 'Authorization: Bearer s3same' a.test",
            "curl -H \"X-Api-Key: s3same\" a.test",
            "curl -H 'Cookie: s3same' a.test",
            "curl -u dev:s3same a.test",
            "curl 'https://a.test/x?page=1&access_token=s3same&b=2'",
            r#"curl -d "{\"password\": \"s3same\"}" a.test"#,
            "git clone https://dev:s3same@a.test/x.git",
            "DATABASE_URL=postgres://app:s3same@db:5432/app make",
            "mysql -u root -ps3same app",
            "docker login -u dev -p s3same",
            "redis-cli -a s3same ping",
            "aws configure set aws_secret_access_key s3same",
            "CREATE USER app WITH PASSWORD 's3same'",
            "  password: s3same",
        ] {
            assert_eq!(hidden(text), "s3same", "{text}");
        }
    }

    #[test]
    fn ordinary_commands_and_code_stay() {
        for text in [
            "API_KEY=$API_KEY make && GH_TOKEN=$(gh auth token) make",
            "curl -H \"Authorization: Bearer $TOKEN\" http://localhost:3000/@me",
            "mkdir -p src && ssh -p 22 git@host && docker run -u 1000:1000 -p 80:80 app",
            "docker login --password-stdin ghcr.io",
            "MAX_TOKENS=100 TOKEN_FILE=a.txt run --token-file a.txt",
            "token = read_token(); fn f(password: String) { if token == other {} }",
            "hook-secrets: `cat .env` would show it",
            "git commit -m 'Fix token: handle expiry'",
            "grep -rn 'API_KEY=' src | grep \"password:\" -c",
            "test secret::tests::hides ... ok",
        ] {
            assert_eq!(hidden(text), "", "{text}");
        }
    }
}
