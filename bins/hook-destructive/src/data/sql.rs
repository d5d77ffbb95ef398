//! Statements that take a whole table, or more.

use std::collections::BTreeSet;

use hookset_guard::among;

use super::stores::Dialect;
use super::tokens::{Token, split};

/// Words that may stand before a statement's verb.
const OPENERS: &str = "begin then else loop analyze";
/// What `ALTER TABLE … DROP` can remove without losing data.
const NOT_DATA: &str = "constraint default not index key primary foreign check identity expression";

const MOST_VERBS: usize = 64;

/// What the first harmful statement in `text` would do.
pub(super) fn harm(text: &str, language: Dialect) -> Option<String> {
    first_harm(&split(text, language), true)
}

fn first_harm(tokens: &[Token], outermost: bool) -> Option<String> {
    // What the text itself makes holds nothing that was there before.
    let mut made = BTreeSet::new();
    for statement in tokens.split(|token| token.is(";")) {
        let found = match statement {
            [first, rest @ ..] if first.is("create") => {
                let from_kind = rest.iter().take(3).position(|token| is_any(token, "table database schema"));
                let reused = rest.iter().take(5).any(|token| is_any(token, "exists replace"));
                made.extend(from_kind.filter(|_| !reused).map(|kind| name(&rest[kind + 1..])));
                None
            }
            [first, rest @ ..]
                if first.is("explain") && !rest.iter().take(3).any(|token| token.is("analyze")) =>
            {
                None
            }
            [first, .., Token::Quoted(body)] | [first, Token::Quoted(body), ..]
                if first.is("do") && outermost =>
            {
                if let Some(harm) = first_harm(&split(body, Dialect::Sql), false) {
                    return Some(harm);
                }
                None
            }
            _ => harmful(statement),
        };
        if let Some((what, name)) = found.filter(|(_, name)| !made.contains(name)) {
            return Some(format!("{what} {name}"));
        }
    }
    None
}

/// What a statement would do, and to what.
fn harmful(statement: &[Token]) -> Option<(String, String)> {
    let first = statement.first()?;
    let in_with = first.is("with") || first.is("explain");
    let conditional = first.is("if");
    let starts = |at: usize| {
        let Some(before) = at.checked_sub(1).map(|at| &statement[at]) else { return true };
        (is_any(before, OPENERS) && !first.is("merge")) || (in_with && is_any(before, "( )")) || conditional
    };
    if first.is("alter") {
        let dropped =
            statement.windows(2).position(|pair| pair[0].is("drop") && !is_any(&pair[1], NOT_DATA))?;
        return Some((
            "drop".into(),
            format!("{} of {}", name(&statement[dropped + 1..]), name(statement.get(2..)?)),
        ));
    }
    // Each look may run to the statement's end, so their number is bounded.
    let verbs = (0..statement.len())
        .filter(|&at| is_any(&statement[at], "drop truncate delete update") && starts(at));
    verbs.take(MOST_VERBS).find_map(|at| verb(&statement[at..]))
}

fn verb(tokens: &[Token]) -> Option<(String, String)> {
    let [Token::Word(verb), next, ..] = tokens else { return None };
    let rest = &tokens[1..];
    if matches!(next, Token::Mark(mark) if !among(mark, "[ $ *")) {
        return None;
    }
    let (what, object) = match verb.to_ascii_lowercase().as_str() {
        "drop" if rest.len() > 1 && !is_any(next, "temporary prepare") => {
            (format!("drop the {}", next.text().to_ascii_lowercase()), &rest[1..])
        }
        "truncate" => ("empty the table".into(), rest),
        "delete" if !is_limited(rest) => ("delete every row of".into(), rest),
        "update" if clause(rest, "set").is_some() && !is_limited(rest) => {
            ("change every row of".into(), rest)
        }
        _ => return None,
    };
    Some((what, name(object)))
}

/// Whether there is a `WHERE` that some rows may fail.
fn is_limited(tokens: &[Token]) -> bool {
    let Some(condition) = clause(tokens, "where") else { return false };
    let end =
        condition.iter().position(|token| is_any(token, "returning limit order")).unwrap_or(condition.len());
    match &condition[..end] {
        [only] => !is_any(only, "true 1"),
        [left, equals, right] if equals.is("=") => left != right,
        _ => true,
    }
}

/// What follows `keyword` in this statement itself, and not in one inside or around it.
fn clause<'a>(tokens: &'a [Token<'a>], keyword: &str) -> Option<&'a [Token<'a>]> {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Mark("(") => depth += 1,
            Token::Mark(")") => depth = depth.checked_sub(1)?,
            _ if depth == 0 && token.is(keyword) => return Some(&tokens[at + 1..]),
            _ => {}
        }
    }
    None
}

/// The name that `tokens` begin with, such as `public.users`.
fn name(tokens: &[Token]) -> String {
    let filler = |token: &&Token| is_any(token, "if exists table from only column view [ *");
    let mut tokens = tokens.iter().skip_while(filler).peekable();
    let mut name = String::new();
    while let Some(part) = tokens.next() {
        name += part.text();
        if !part.is("$") && !part.is(".") && !tokens.peek().is_some_and(|next| next.is(".")) {
            break;
        }
    }
    name
}

fn is_any(token: &Token, words: &str) -> bool {
    words.split(' ').any(|word| token.is(word))
}
