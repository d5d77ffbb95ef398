//! The ways in which languages and tools put a value beside a name.

use std::ops::Range;

use crate::words::Words;

pub(super) const LONGEST_VALUE: usize = 8192;
const SCHEMES: Words =
    Words(" bearer basic token bot digest apikey api-key key ssws oauth negotiate ntlm splunk flyv1 ");

pub(super) const fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// `NAME=value`
    Equals,
    /// `name: value`
    Colon,
    /// `name = value`, `name => value`, `name := value`
    Spaced,
    /// `<name>value</name>`
    Element,
    /// `set("name", "value")`, `name("value")`, `name == "value"`
    Argument,
    /// `name  value`, `name | value`
    Gap,
}

/// What leads from a name to a value.
pub(super) struct Link {
    pub(super) sign: Sign,
    /// The value's first byte.
    start: usize,
    /// The quote before it, as it is written.
    quote: Range<usize>,
    /// Whether the name stands inside quotes or a URL's escapes, which the value cannot leave.
    is_enclosed: bool,
    is_url_encoded: bool,
    /// Whether a type, a call or a line's end lies between the two.
    pub(super) is_indirect: bool,
    /// Whether a word such as `Bearer` does.
    pub(super) has_scheme: bool,
}

/// A place in a text, which moves on past what it is asked for.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub(super) text: &'t [u8],
    pub(super) at: usize,
}

impl<'t> Cursor<'t> {
    fn rest(self) -> &'t [u8] {
        &self.text[self.at..]
    }

    fn take(&mut self, wanted: &str) -> bool {
        let is_there = self.rest().starts_with(wanted.as_bytes());
        self.at += if is_there { wanted.len() } else { 0 };
        is_there
    }

    fn take_while(&mut self, most: usize, wanted: impl Fn(u8) -> bool) -> &'t [u8] {
        let rest = self.rest();
        let length = rest.iter().take(most).take_while(|&&byte| wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }

    /// Moves on only if `steps` all succeed.
    fn attempt(&mut self, steps: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut trial = *self;
        let succeeded = steps(&mut trial);
        *self = if succeeded { trial } else { *self };
        succeeded
    }

    fn colour(&mut self) -> bool {
        matches!(self.rest(), [0x1B | b'\\', ..])
            && self.attempt(|code| {
                let escape = code.take("\x1b[") || code.take(r"\u001b[") || code.take(r"\x1b[");
                code.take_while(24, |byte| byte.is_ascii_digit() || byte == b';');
                escape && (code.take("m") || code.take("K"))
            })
    }

    /// Passes spaces and colour codes, and says whether there was a space.
    fn blanks(&mut self) -> bool {
        let mut any = false;
        for _ in 0..8 {
            any |= !self.take_while(128, |byte| byte == b' ' || byte == b'\t').is_empty();
            if !self.colour() {
                break;
            }
        }
        any
    }

    fn quote(&mut self) -> bool {
        match self.rest() {
            [b'&', ..] => self.take("&quot;") || self.take("&#39;") || self.take("&#34;"),
            [b'%', ..] => self.take("%22"),
            _ => self.attempt(|quote| {
                let escaped = !quote.take_while(8, |byte| byte == b'\\').is_empty();
                quote.take("\"") || quote.take("'") || quote.take("`") || escaped && quote.take("u0022")
            }),
        }
    }

    fn is_at_quote(mut self) -> bool {
        self.quote()
    }

    fn line_end(&mut self) -> bool {
        self.take("\n") || self.take("\r\n") || self.take(r"\n")
    }

    fn sign(&mut self, name: Range<usize>, is_quoted: bool, spaced: bool) -> Option<Sign> {
        let (length, sign) = match self.rest() {
            [b':', b':', ..] | [b':', b'/', b'/', ..] => return None,
            [b'=', b'=', next, ..]
                if !spaced
                    && next.is_ascii_alphanumeric()
                    && !self.text[name.clone()].iter().any(u8::is_ascii_lowercase) =>
            {
                (1, Sign::Equals)
            }
            [b'=', b'=', b'=', ..] => (3, Sign::Argument),
            [b'=', b'=', ..] => (2, Sign::Argument),
            [b'=', b'>', ..] | [b':' | b'?', b'=', ..] => (2, Sign::Spaced),
            [b':', b'-', ..] if self.text[..name.start].ends_with(b"${") => (2, Sign::Equals),
            [b'=', b' ', ..] => (1, Sign::Spaced),
            [b'=', ..] => (1, if spaced { Sign::Spaced } else { Sign::Equals }),
            [b'%', b'3', b'D' | b'd', ..] => (3, Sign::Equals),
            [b'\\', b'u', b'0', b'0', b'3', b'D' | b'd', ..] => (6, Sign::Equals),
            [b':', ..] => (1, Sign::Colon),
            [b'%', b'3', b'A' | b'a', ..] => (3, Sign::Colon),
            [b'>', ..] if !spaced && !self.text[..name.start].ends_with(b"</") => (1, Sign::Element),
            [b',', ..] if is_quoted => (1, Sign::Argument),
            [b'(', ..] if !spaced => (1, Sign::Argument),
            [b'|', b'|', ..] | [b'?', b'?', ..] | [b'o', b'r', b' ', ..] if spaced => (2, Sign::Argument),
            [b'|', ..] => (1, Sign::Gap),
            // A box's upright line.
            [0xE2, 0x94, 0x82 | 0x83, ..] => (3, Sign::Gap),
            [b'i', b's', b':', ..] | [b'B', b'Y', b' ', ..] if spaced => (3, Sign::Gap),
            [b'i', b's', b' ', ..] if spaced => (2, Sign::Gap),
            rest if spaced && rest.starts_with(b"provided:") => ("provided:".len(), Sign::Gap),
            // An option in a list of YAML's, whose next item is its value.
            [b'\r' | b'\n', ..]
                if self.text[..name.start].ends_with(b"- ") && self.text[name.start] == b'-' =>
            {
                (0, Sign::Colon)
            }
            [b'<', b'/', ..] => {
                // A property list's `<key>name</key> <string>`.
                let closed = self.take("</key>");
                self.take_while(64, |byte| byte.is_ascii_whitespace());
                return (closed && self.take("<string>")).then_some(Sign::Element);
            }
            _ => return spaced.then_some(Sign::Gap),
        };
        self.at += length;
        Some(sign)
    }

    /// Passes the user in `auth=("user", "…")` or `BasicAuth("user", "…")`.
    fn user(&mut self, sign: Sign) -> bool {
        let opened = (self.take("(") || sign == Sign::Argument) && self.quote();
        self.take_while(64, |byte| in_name(byte) || b"@.".contains(&byte));
        opened && self.quote() && self.take(", ") && self.is_at_quote()
    }

    /// Passes one thing that may come between a sign and its value.
    fn detour(&mut self, sign: Sign) -> bool {
        let in_type = |byte: u8| byte.is_ascii_alphabetic() || b"&'<>[]|?_. ".contains(&byte);
        let typed = |cursor: &mut Self| cursor.take_while(32, in_type).ends_with(b" ") && cursor.take("= ");
        // `Secret("…")`, `b'…'`, `["…"]`
        let wrapped = |cursor: &mut Self| {
            cursor.take("new ");
            let word = cursor.take_while(32, |byte| byte.is_ascii_alphabetic() || b"_.:@#".contains(&byte));
            (cursor.take("(") || cursor.take("[") || matches!(word, b"b" | b"r" | b"u" | b"f" | b"@" | b"r#"))
                && cursor.is_at_quote()
        };
        let next_line = |cursor: &mut Self| {
            cursor.take_while(2, |byte| b"|>-+[(\\".contains(&byte));
            let indented = cursor.line_end() && cursor.blanks();
            cursor.take("- ");
            indented
        };
        match sign {
            Sign::Element => self.take("<![CDATA[") || self.attempt(next_line),
            Sign::Gap => self.attempt(typed),
            Sign::Equals => self.attempt(wrapped),
            _ => {
                sign == Sign::Colon && self.attempt(typed) || self.attempt(wrapped) || self.attempt(next_line)
            }
        }
    }
}

impl Link {
    /// The link that follows the name at `name`.
    pub(super) fn after(text: &[u8], name: Range<usize>) -> Option<Self> {
        let mut cursor = Cursor { text, at: name.end };
        while cursor.colour() {}
        let is_quoted = cursor.quote();
        cursor.take_while(2, |byte| byte == b'*' || byte == b']');
        // `getenv("NAME") or "…"`
        cursor.attempt(|call| {
            is_quoted && call.take(")") && matches!(call.rest(), [b' ', b'o' | b'|' | b'?', ..])
        });
        let spaced = cursor.blanks();
        let is_url_encoded = cursor.rest().starts_with(b"%3");
        let sign = cursor.sign(name.clone(), is_quoted, spaced)?;
        // Markdown's `**Name:**`.
        cursor.attempt(|bold| bold.take("** "));
        // In `grep 'API_KEY=' src`, the quote closes the name.
        let opening = text[..name.start].last().filter(|byte| matches!(byte, b'"' | b'\''));
        if !is_quoted && opening.is_some() && cursor.rest().first() == opening {
            return None;
        }
        if cursor.blanks() && sign == Sign::Equals {
            return None;
        }
        let is_login = matches!(text[name.clone()], [.., b'a' | b'A', b'u', b't', b'h']);
        let is_indirect = is_login && cursor.attempt(|login| login.user(sign)) || cursor.detour(sign);
        let line_start = text[..name.start].iter().rev().take(64).find(|byte| !matches!(byte, b' ' | b'-'));
        let is_enclosed = line_start.is_some_and(|&byte| byte != b'\n');
        let link = Self { sign, is_enclosed, is_url_encoded, is_indirect, ..Self::at(cursor) };
        (link.is_quoted() || sign != Sign::Argument).then_some(link)
    }

    /// The link to a value that starts at the cursor, or after a quote there.
    pub(super) fn at(mut cursor: Cursor) -> Self {
        cursor.blanks();
        let before = cursor.at;
        cursor.quote();
        let quote = before..cursor.at;
        // Three quotes are one.
        cursor.attempt(|more| !quote.is_empty() && (more.take("\"\"") || more.take("''")));
        while cursor.colour() {}
        let has_scheme = cursor.attempt(|scheme| {
            let word = scheme.take_while(10, in_name);
            (scheme.take(" ") || scheme.take("%20"))
                && SCHEMES.has(&String::from_utf8_lossy(word).to_ascii_lowercase())
        });
        let (start, sign) = (cursor.at, Sign::Gap);
        Self { sign, start, quote, is_enclosed: true, is_url_encoded: false, is_indirect: false, has_scheme }
    }

    pub(super) fn is_quoted(&self) -> bool {
        !self.quote.is_empty()
    }

    /// The inside of the quotes, or the word as a shell would end it.
    pub(super) fn word(&self, text: &[u8]) -> Option<Range<usize>> {
        let word = match text[self.start..] {
            // In a message, these quote a command.
            _ if text[self.quote.clone()].ends_with(b"`") => return None,
            _ if self.is_quoted() => self.quoted(text),
            [b'$', b'(' | b'{', ..] => return None,
            _ => until(text, self.start, b" \t\r\n\"'`;&|,()\\"),
        };
        (!word.is_empty()).then_some(word)
    }

    /// All of a header's value, which may hold spaces.
    pub(super) fn rest_of_header(&self, text: &[u8]) -> Range<usize> {
        let (mut in_quotes, mut headers) = (false, 0);
        let limit = text.len().min(self.start + LONGEST_VALUE);
        let end = (self.start..limit).find(|&at| match text[at..] {
            [b'"', next, ..] if !in_quotes && text[at - 1] == b'=' && next.is_ascii_alphanumeric() => {
                in_quotes = true;
                false
            }
            [b'"', ..] => !std::mem::take(&mut in_quotes),
            // It takes in few others, so that a row of them takes linear time.
            [b':' | b'=', ..]
                if matches!(text[..at], [.., b'i' | b'I', b'e' | b'E'] | [.., b'o' | b'O', b'n' | b'N']) =>
            {
                headers += 1;
                headers > 8
            }
            _ => matches!(text[at], b'\'' | b'\\' | b'\r' | b'\n' | 0x1B),
        });
        self.start..whole_characters(text, end.unwrap_or(limit))
    }

    fn quoted(&self, text: &[u8]) -> Range<usize> {
        let (quote, mut end) = (&text[self.quote.clone()], self.start);
        while end < text.len().min(self.start + LONGEST_VALUE) && !matches!(text[end], b'\n' | b'\r' | 0x1B) {
            if text[end] == quote[0] && text[end..].starts_with(quote) {
                break;
            }
            end += if quote.len() == 1 && text[end] == b'\\' && text.get(end + 1) == Some(&quote[0]) {
                2
            } else {
                1
            };
        }
        self.start..whole_characters(text, end)
    }

    /// The value, with any mark that a generated one may hold.
    pub(super) fn value(&self, text: &[u8]) -> Range<usize> {
        if self.is_quoted() {
            return self.quoted(text);
        }
        // Each name inside a value brings a sign, so with a limit on those no byte is looked at very often.
        let (mut end, mut signs) = (self.start, 0);
        while end < text.len().min(self.start + LONGEST_VALUE) && signs < 16 {
            let rest = &text[end..];
            let is_over = match rest {
                [byte, ..] if byte.is_ascii_alphanumeric() => false,
                [..=b' ' | 0x7F.., ..] | [b'<', b'/', ..] | [b']', b']', b'>', ..] => true,
                [b'"' | b'\'' | b'`', next, ..] => self.is_enclosed || !next.is_ascii_graphic(),
                [b'"' | b'\'' | b'`'] => true,
                [b'\\', ..] => !is_escaped_mark(rest),
                [b'%', b'2', b'0' | b'2' | b'6', ..] | [b'%', b'0', ..] if self.is_url_encoded => true,
                [b'&' | b';' | b',', after @ ..] => starts_setting(after),
                _ => false,
            };
            if is_over {
                break;
            }
            signs += usize::from(matches!(rest[0], b'=' | b':' | b'|' | b'>' | b'%'));
            end += 1;
        }
        for _ in 0..8 {
            let [inner @ .., last] = &text[self.start..end] else { break };
            let is_outside = match last {
                b')' => !inner.contains(&b'('),
                b']' => !inner.contains(&b'['),
                b'}' => !inner.contains(&b'{'),
                _ => matches!(last, b',' | b';' | b'.'),
            };
            if !is_outside {
                break;
            }
            end -= 1;
        }
        self.start..end
    }
}

/// Whether `text` starts with JSON's `\/` or `\u002b`, and not with the escape of what ends a value.
fn is_escaped_mark(text: &[u8]) -> bool {
    let depth = text.iter().take(8).take_while(|&&byte| byte == b'\\').count();
    match text[depth..] {
        [b'u', b'0', b'0', b'2', b'b' | b'B' | b'f' | b'F', ..]
        | [b'u', b'0', b'0', b'3', b'd' | b'D', ..] => true,
        [next, ..] => matches!(next, b'/' | b'=' | b':' | b'$' | b'!'),
        [] => false,
    }
}

/// Whether `text` starts with the next `name=` of a list.
pub(super) fn starts_setting(text: &[u8]) -> bool {
    let name = text.iter().take(32).take_while(|&&byte| in_name(byte) || byte == b'.').count();
    // A connection string's `User Id=`.
    name > 0 && matches!(text[name..], [b'=' | b':' | b';', ..] | [b' ', b'A'..=b'Z', ..])
}

pub(super) fn until(text: &[u8], start: usize, ends: &[u8]) -> Range<usize> {
    let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || !ends.contains(byte);
    start
        ..whole_characters(
            text,
            start + text[start..].iter().take(LONGEST_VALUE).take_while(is_inside).count(),
        )
}

fn whole_characters(text: &[u8], end: usize) -> usize {
    end + text[end..].iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count()
}
