//! Splits inline code into names, strings and marks. Comments and regular expressions are dropped.

use super::{Language, Tokens};
use crate::escapes;
use crate::model::Word;

fn mark_length(text: &str) -> usize {
    let pair = matches!(
        text.get(..2),
        Some("==" | "!=" | "<=" | ">=" | "=>" | "->" | "::" | "&&" | "||" | "??" | "?." | "+=" | "=~" | "**")
    );
    1 + usize::from(pair)
}

pub(super) enum Token<'a> {
    Name(&'a str),
    Text(Vec<Piece>),
    /// Backticks, where they run a command.
    Command(Vec<Piece>),
    /// A named function, and its text from the parameters on.
    Function(&'a str, Word),
    /// An operator, a bracket or a newline.
    Mark(&'a str),
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Token::Name(a), Token::Name(b)) | (Token::Mark(a), Token::Mark(b)) if a == b)
    }
}

pub(super) enum Piece {
    Plain(Word),
    Code(Word),
}

fn name_length(text: &str) -> usize {
    text.bytes()
        .position(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_')
        .unwrap_or(text.len())
}

/// The text before the first `quote` that no backslash hides, and the text after it.
fn until<'a>(text: &'a str, quote: &str) -> (&'a str, &'a str) {
    let mut hidden = false;
    for (at, byte) in text.bytes().enumerate() {
        if !hidden && text.as_bytes()[at..].starts_with(quote.as_bytes()) {
            return (&text[..at], &text[at + quote.len()..]);
        }
        hidden = !hidden && byte == b'\\';
    }
    (text, "")
}

pub(super) fn split(code: &Word, language: Language) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), code.as_str());
    let slashed = matches!(language, Language::JavaScript | Language::Php);
    let sigils = matches!(language, Language::Perl | Language::Php);
    let mut functions = Functions { code, language, open: None, depth: 0 };
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let after_value =
            matches!(tokens.last(), Some(Token::Name(_) | Token::Text(_) | Token::Mark(")" | "]" | "}")));
        match first {
            ' ' | '\t' | '\r' => rest = after,
            '\\' => rest = after.strip_prefix('\n').unwrap_or(after),
            '#' if language != Language::JavaScript => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
            '/' if slashed && after.starts_with('/') => rest = &rest[rest.find('\n').unwrap_or(rest.len())..],
            '/' if slashed && after.starts_with('*') => {
                rest = after[1..].split_once("*/").map_or("", |(_, rest)| rest)
            }
            '/' if language != Language::Python && !after_value => {
                rest = until(after, "/").1;
                tokens.push(Token::Text(Vec::new()));
            }
            '\'' | '"' | '`' => rest = string(code, rest, language, &mut tokens),
            _ => {
                let sigil = usize::from(first == '$' || (sigils && matches!(first, '@' | '%')));
                let length = sigil + name_length(&rest[sigil..]);
                let (text, after) = match length {
                    0 => rest.split_at(mark_length(rest)),
                    _ => rest.split_at(length),
                };
                tokens.push(if length == 0 { Token::Mark(text) } else { Token::Name(text) });
                rest = after;
                functions.follow(&mut tokens, rest);
            }
        }
    }
    functions.close(&mut tokens, "");
    tokens
}

/// Folds each outermost named function into one token.
struct Functions<'a> {
    code: &'a Word,
    language: Language,
    open: Option<OpenFunction<'a>>,
    depth: isize,
}

struct OpenFunction<'a> {
    name: &'a str,
    text: &'a str,
    first_token: usize,
    /// Its indentation in Python, and elsewhere the brackets around it.
    level: isize,
}

fn indentation(line: &str) -> isize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count().cast_signed()
}

impl<'a> Functions<'a> {
    /// Look at the latest token, which `rest` follows.
    fn follow(&mut self, tokens: &mut Vec<Token<'a>>, rest: &'a str) {
        let python = self.language == Language::Python;
        match (&tokens[..], &self.open) {
            ([.., Token::Mark("(" | "[" | "{")], _) => self.depth += 1,
            ([.., Token::Mark(mark @ (")" | "]" | "}"))], open) => {
                self.depth -= 1;
                if !python && *mark == "}" && open.as_ref().is_some_and(|open| open.level == self.depth) {
                    self.close(tokens, rest);
                }
            }
            ([.., Token::Mark("\n")], Some(open)) if python && self.depth == 0 => {
                let blank = rest.trim_start_matches([' ', '\t', '\r']).starts_with(['\n', '#']);
                if !blank && indentation(rest) <= open.level {
                    self.close(tokens, rest);
                }
            }
            ([.., Token::Name(keyword), Token::Name(name)], None)
                if *keyword == if python { "def" } else { "function" } && rest.starts_with('(') =>
            {
                let line =
                    || self.code[..self.code.len() - rest.len()].rsplit('\n').next().unwrap_or_default();
                let level = if python { indentation(line()) } else { self.depth };
                self.open = Some(OpenFunction { name, text: rest, first_token: tokens.len() - 2, level });
            }
            _ => {}
        }
    }

    fn close(&mut self, tokens: &mut Vec<Token<'a>>, rest: &str) {
        if let Some(OpenFunction { name, text, first_token, .. }) = self.open.take() {
            tokens.truncate(first_token);
            tokens.push(Token::Function(name, self.code.part(&text[..text.len() - rest.len()])));
        }
    }
}

fn string<'a>(whole: &Word, text: &'a str, language: Language, tokens: &mut Vec<Token<'a>>) -> &'a str {
    let python = language == Language::Python;
    let tripled = python && (text.starts_with("'''") || text.starts_with("\"\"\""));
    let (quote, rest) = text.split_at(if tripled { 3 } else { 1 });
    let (body, rest) = until(rest, quote);
    let is_prefix = |name: &str| {
        (python && name.len() <= 2 && name.chars().all(|c| "rbfuRBF".contains(c))) || name == "$"
    };
    let prefix = match tokens.pop_if(|last| matches!(last, Token::Name(name) if is_prefix(name))) {
        Some(Token::Name(prefix)) => prefix,
        _ => "",
    };
    let opener = match (language, quote) {
        (Language::Python, _) if prefix.contains(['f', 'F']) => "{",
        (Language::JavaScript, "`") => "${",
        (Language::Ruby, "\"" | "`") => "#{",
        (Language::Perl | Language::Php, "\"" | "`") => "$",
        _ => "",
    };
    let plain = |text: &str| {
        Piece::Plain(if prefix.contains(['r', 'R']) {
            whole.part(text)
        } else {
            whole.part(text).map_known(escapes::decode)
        })
    };
    let (mut pieces, mut body) = (Vec::new(), body);
    while let Some((before, code)) = body.split_once(opener).filter(|_| !opener.is_empty()) {
        pieces.push(plain(before));
        if opener == "$" {
            let name = name_length(code);
            let key = if code[name..].starts_with('{') {
                code.find('}').map_or(code.len(), |end| end + 1)
            } else {
                name
            };
            pieces.push(Piece::Code(whole.part(&body[before.len()..before.len() + 1 + key])));
            body = &code[key..];
        } else if let Some(after) = code.strip_prefix('{') {
            pieces.push(Piece::Plain("{".into()));
            body = after;
        } else {
            let (code, after) = code.split_once('}').unwrap_or((code, ""));
            pieces.push(Piece::Code(whole.part(code)));
            body = after;
        }
    }
    pieces.push(plain(body));
    let runs = quote == "`" && (language != Language::JavaScript || prefix == "$");
    tokens.push(if runs { Token::Command(pieces) } else { Token::Text(pieces) });
    rest
}

pub(super) fn eat(tokens: &mut Tokens, mark: &str) -> bool {
    tokens
        .first()
        .is_some_and(|token| matches!(token, Token::Mark(text) | Token::Name(text) if *text == mark))
        && tokens.split_off_first().is_some()
}

/// The first token outside all brackets that `wanted` accepts; or the first that closes one too many.
pub(super) fn outermost(tokens: Tokens, wanted: impl Fn(&Token) -> bool) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        let found = depth == 0 && wanted(token);
        depth += i32::from(matches!(token, Token::Mark("(" | "[" | "{")))
            - i32::from(matches!(token, Token::Mark(")" | "]" | "}")));
        found || depth < 0
    })
}

/// What a bracket holds, given the tokens after it.
pub(super) fn bracketed<'t, 'c>(tokens: &mut Tokens<'t, 'c>) -> Tokens<'t, 'c> {
    let inside = tokens.split_off(..outermost(tokens, |_| false).unwrap_or(tokens.len())).unwrap_or_default();
    tokens.split_off_first();
    inside
}
