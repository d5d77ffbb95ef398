//! Reading JSON leniently, so that each departure from the standard can be named and corrected.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, ParseStringErrorKind, ast, parse_to_ast,
};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Data, Fix, Flaw, Node, quoted};

const RULE: &str = "json-syntax";

/// What can be made of `text`, and all that keeps it from being JSON. A blank text is an empty object.
pub fn parse(text: &str) -> (Option<Node>, Vec<Flaw>) {
    if text.trim().is_empty() {
        return (Some(Node::object([])), Vec::new());
    }
    let text = &mut text.to_owned();
    hookset::text::replace_lone_surrogates(text);
    let strict = serde_json::from_str::<IgnoredAny>(text).err();
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: strict.is_some() };
    let (root, mut flaws) = match parse_to_ast(text, &collect, &ParseOptions::default()) {
        Ok(parsed) => {
            let root = parsed.value.map(|value| convert(value, text));
            (root, departures(text, &parsed.tokens.unwrap_or_default()))
        }
        Err(error) if strict.is_none() => {
            let cause = error.kind().to_string().to_lowercase();
            return (None, vec![unreadable(error.range().start, &cause, advice(text, false))]);
        }
        Err(_) => (None, Vec::new()),
    };
    if let Some(error) = strict.filter(|_| flaws.is_empty()) {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = (line + error.column().saturating_sub(1)).min(text.trim_end().len());
        let cause = hookset::text::json_cause(&error);
        flaws.push(unreadable(text.floor_char_boundary(offset), &cause, advice(text, error.is_eof())));
    }
    (root, flaws)
}

fn unreadable(offset: usize, cause: &str, advice: &str) -> Flaw {
    Flaw::new(RULE, offset..offset, format!("this is not JSON: {cause}"), Fix::advice(advice))
}

/// For a text that is not JSON. Unlike the strict parser, the lenient one tells the kind of its error.
fn advice(text: &str, ends_early: bool) -> &'static str {
    use ParseStringErrorKind::{UnexpectedControlCharacter, UnterminatedStringLiteral};
    let options = ParseOptions { allow_extended_string_escapes: false, ..ParseOptions::default() };
    let error = parse_to_ast(text, &CollectOptions::default(), &options).err();
    match error.as_ref().map(ParseError::kind) {
        Some(ParseErrorKind::String(UnterminatedStringLiteral | UnexpectedControlCharacter)) => {
            r#"end the string with ", and write a line break as \n and a tab as \t"#
        }
        Some(ParseErrorKind::String(_)) => r"write a backslash as \\",
        Some(ParseErrorKind::UnterminatedArray) => "close the list with ]",
        Some(ParseErrorKind::MultipleRootJsonValues) => {
            "delete what follows the last }, or the } that comes too early"
        }
        _ if ends_early => "close the object with }",
        _ => r#"write "key": value, with commas between members and every bracket closed"#,
    }
}

fn departures(text: &str, tokens: &[TokenAndRange]) -> Vec<Flaw> {
    use Token::{CloseBrace, CloseBracket, Colon, Comma, OpenBrace, OpenBracket};
    let mut flaws = Vec::new();
    let mut replace = |span: Range<usize>, message: &str, new: &str| {
        flaws.push(Flaw::new(RULE, span.clone(), message, Fix::Replace(span, new.into())));
    };
    let mut previous: Option<&TokenAndRange> = None;
    for token in tokens {
        let span = token.range.start..token.range.end;
        if let Token::CommentLine(_) | Token::CommentBlock(_) = token.token {
            replace(span, "JSON has no comments", "");
            continue;
        }
        match previous.map(|previous| (&previous.token, &token.token, previous.range)) {
            Some((Comma, CloseBrace | CloseBracket, comma)) => {
                replace(comma.start..comma.end, "JSON allows no trailing comma", "");
            }
            Some((OpenBrace | OpenBracket | Comma | Colon, ..))
            | Some((_, CloseBrace | CloseBracket | Comma | Colon, _))
            | None => {}
            Some((.., value)) => replace(value.end..value.end, "a comma is missing", ","),
        }
        let bare = match &token.token {
            Token::String(string) if text[span.clone()].starts_with('\'') => Some(string.as_ref()),
            Token::Word(word) => Some(*word),
            _ => None,
        };
        if let Some(bare) = bare {
            replace(span, "JSON needs double quotes", &quoted(bare));
        }
        previous = Some(token);
    }
    flaws
}

fn convert(value: ast::Value, text: &str) -> Node {
    let span = value.start()..value.end();
    let member = |property: ast::ObjectProp| Node {
        start: property.start(),
        key: Some(property.name.into_string()),
        ..convert(property.value, text)
    };
    let data = match value {
        ast::Value::Object(object) => Data::Object(object.properties.into_iter().map(member).collect()),
        ast::Value::Array(array) => {
            Data::Array(array.elements.into_iter().map(|item| convert(item, text)).collect())
        }
        ast::Value::StringLit(string) => Data::Scalar(string.value.into()),
        _ => Data::Scalar(text[span.clone()].parse().unwrap_or(Value::Null)),
    };
    Node { key: None, start: span.start, span, data }
}

#[cfg(test)]
mod tests {
    use super::{Fix, parse};

    #[test]
    fn the_advice_fits_the_fault() {
        for (text, wanted) in [
            (r#"{"a": "b"#, "end the string"),
            ("{\"a\": \"b\n}", "end the string"),
            ("{\"a\": \"b\tc\"}", "end the string"),
            (r#"{"a": "C:\dev"}"#, "write a backslash"),
            (r#"{"a": [1"#, "close the list"),
            (r#"{"a": {"#, "close the object"),
            (r#"{"a":"#, "close the object"),
            (r#"{"a": 1}}"#, "delete what follows"),
            (r#"{"a": 1}, "b": 2}"#, "delete what follows"),
            (r#"{"a" 1}"#, r#"write "key""#),
        ] {
            let flaws = parse(text).1;
            assert!(matches!(&flaws[0].fix, Fix::Advice(advice) if advice.starts_with(wanted)), "{text}");
        }
    }
}
