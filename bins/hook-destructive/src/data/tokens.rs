//! Splits a query into tokens, so that a word in a string or a comment is never taken for a command.

use super::stores::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword, a name or a number.
    Word(&'a str),
    /// A string or a quoted name, without its quotes.
    Quoted(&'a str),
    /// One character. The end of a client's own command, such as `\c shop`, is a `;`.
    Mark(&'a str),
}

impl<'a> Token<'a> {
    pub(super) fn is(self, text: &str) -> bool {
        self.code().eq_ignore_ascii_case(text)
    }

    /// The text, but none of a string's.
    pub(super) fn code(self) -> &'a str {
        match self {
            Self::Word(text) | Self::Mark(text) => text,
            Self::Quoted(_) => "''",
        }
    }

    pub(super) fn text(self) -> &'a str {
        let (Self::Word(text) | Self::Mark(text) | Self::Quoted(text)) = self;
        text
    }
}

pub(super) fn split(mut rest: &str, language: Dialect) -> Vec<Token<'_>> {
    let is_sql = language != Dialect::Mongo;
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut starts_line = true;
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let starts_statement = tokens.last().is_none_or(|last: &Token| last.is(";"));
        let (token, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            '-' if is_sql && after.starts_with('-') => (None, line_end()),
            '#' if language == Dialect::MySql => (None, line_end()),
            '/' if !is_sql && after.starts_with('/') => (None, line_end()),
            '/' if after.starts_with('*') => (None, rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            '\\' if is_sql => (Some(Token::Mark(";")), rest.find(['\n', ';']).unwrap_or(rest.len())),
            '.' if is_sql && starts_line && starts_statement => (None, line_end()),
            '\'' | '"' | '`' => {
                let end = closing(after, first, language != Dialect::Sql);
                (Some(Token::Quoted(&after[..end])), (end + 2).min(rest.len()))
            }
            '$' if is_sql && after.trim_start_matches(in_word).starts_with('$') => {
                let (tag, body) = rest.split_at(rest.len() - after.trim_start_matches(in_word).len() + 1);
                let end = body.find(tag).unwrap_or(body.len());
                (Some(Token::Quoted(&body[..end])), (end + 2 * tag.len()).min(rest.len()))
            }
            _ if in_word(first) => {
                let word = &rest[..rest.find(|c| !in_word(c)).unwrap_or(rest.len())];
                let ends_batch = is_sql && starts_line && word.eq_ignore_ascii_case("go");
                (Some(if ends_batch { Token::Mark(";") } else { Token::Word(word) }), word.len())
            }
            _ => (Some(Token::Mark(&rest[..first.len_utf8()])), first.len_utf8()),
        };
        starts_line = first == '\n' || (starts_line && first.is_whitespace());
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}

/// Where the string that `text` continues ends. A doubled quote reads as two strings, which is as good.
fn closing(text: &str, quote: char, backslash_escapes: bool) -> usize {
    let mut escaped = false;
    let ends = |c: char| {
        let ends = c == quote && !escaped;
        escaped = backslash_escapes && c == '\\' && !escaped;
        ends
    };
    text.find(ends).unwrap_or(text.len())
}
