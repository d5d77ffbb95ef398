//! Which parts of a script may not run.

use super::tokens::{Token, bracketed, eat, outermost};
use super::{Reader, Tokens};
use crate::pattern::among;

/// Whether a condition only asks if the file is the program, or if what it works on is there.
fn is_formality(condition: Tokens) -> bool {
    let has = |words: &str| {
        condition
            .iter()
            .any(|token| matches!(token, Token::Name(text) | Token::Mark(text) if among(text, words)))
    };
    has("__name__ module exists existsSync isdir is_dir isfile is_file") && !has("not ! and &&")
}

/// Follows Python's blocks, line by line.
#[derive(Default)]
pub(super) struct Indented {
    /// The address at which the next line begins.
    line_start: Option<usize>,
    /// The indentation of the outermost doubtful block's first line.
    header: Option<usize>,
    may_have_returned: bool,
}

impl Indented {
    pub(super) fn is_doubtful(&mut self, line: Tokens) -> bool {
        if let [Token::Name(first), rest @ ..] = line {
            let indentation = self.line_start.and_then(|start| first.as_ptr().addr().checked_sub(start));
            if self.header.zip(indentation).is_some_and(|(header, own)| own <= header) {
                self.header = None;
            }
            if among(first, "elif else except while") || (*first == "if" && !is_formality(rest)) {
                self.header.get_or_insert(indentation.unwrap_or(0));
            }
        }
        self.may_have_returned |= self.header.is_some() && line.contains(&Token::Name("return"));
        self.line_start = match line.last() {
            Some(Token::Mark(end @ "\n")) => Some(end.as_ptr().addr() + 1),
            _ => None,
        };
        self.header.is_some() || self.may_have_returned
    }
}

impl Reader<'_, '_> {
    pub(super) fn doubting<T>(&mut self, doubtful: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.m.at.doubtful;
        self.m.at.doubtful |= doubtful && self.m.at.script.is_some();
        let result = read(self);
        self.m.at.doubtful = outer;
        result
    }

    /// `if (…) {…}` and its kin, from the keyword on.
    pub(super) fn branch(&mut self, tokens: &mut Tokens) {
        let is_if = eat(tokens, "if") || tokens.split_off_first().is_none();
        eat(tokens, "if");
        let condition = if eat(tokens, "(") { bracketed(tokens) } else { &[] };
        while eat(tokens, "\n") {}
        let body = if eat(tokens, "{") {
            bracketed(tokens)
        } else {
            let end = outermost(tokens, |token| matches!(token, Token::Mark("\n" | ";")));
            tokens.split_off(..end.unwrap_or(tokens.len())).unwrap_or_default()
        };
        self.nested(|reader| {
            reader.sequence(condition);
            reader.doubting(!(is_if && is_formality(condition)), |reader| reader.sequence(body));
        });
    }
}
