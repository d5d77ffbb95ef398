//! Statements and operators.

use super::branches::Indented;
use super::tokens::{Token, bracketed, eat, outermost};
use super::{Kind, Language, Reader, Tokens, Value};
use crate::model::Limit;

pub(super) fn is_keyword(name: &str) -> bool {
    matches!(
        name,
        "if" | "elif"
            | "else"
            | "unless"
            | "while"
            | "until"
            | "with"
            | "async"
            | "const"
            | "let"
            | "var"
            | "my"
            | "try"
            | "except"
            | "catch"
            | "finally"
            | "then"
            | "do"
            | "end"
            | "lambda"
            | "yield"
            | "assert"
            | "raise"
            | "throw"
    )
}

impl Reader<'_, '_> {
    pub(super) fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > 2 * Limit::DEPTH {
            self.m.stop(Limit::Nesting);
        }
        if !self.m.spend(0) {
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Statements. Only here is `a, b = …` no list of arguments.
    pub(super) fn block(&mut self, mut tokens: Tokens) -> Vec<Value> {
        if self.language != Language::Python {
            return self.sequence(tokens);
        }
        let (mut values, mut indented) = (Vec::new(), Indented::default());
        while !tokens.is_empty() {
            let end = outermost(tokens, |token| matches!(token, Token::Mark("\n" | ";")));
            let line = tokens.split_off(..end.map_or(tokens.len(), |end| end + 1)).unwrap_or_default();
            self.doubting(self.m.at.script.is_some() && indented.is_doubtful(line), |reader| {
                if reader.assignment(line).is_none() {
                    values.extend(reader.sequence(line));
                }
            });
        }
        values
    }

    /// Statements, arguments or elements: every expression in turn.
    pub(super) fn sequence(&mut self, mut tokens: Tokens) -> Vec<Value> {
        let mut values = Vec::new();
        while !tokens.is_empty() && self.m.spend(64) {
            let before = tokens.len();
            values.extend(self.statement(&mut tokens));
            if tokens.len() == before {
                tokens.split_off_first();
            }
        }
        values
    }

    /// What a bracket holds. A comprehension binds its names after it uses them.
    pub(super) fn elements(&mut self, tokens: Tokens) -> Vec<Value> {
        let clause = outermost(tokens, |token| *token == Token::Name("for"))
            .filter(|_| self.language == Language::Python);
        let (head, clause) = tokens.split_at(clause.unwrap_or(tokens.len()));
        self.sequence(clause);
        self.sequence(head)
    }

    fn statement(&mut self, tokens: &mut Tokens) -> Option<Value> {
        match **tokens {
            [Token::Function(name, ref text), ref rest @ ..] => {
                self.define(name, text);
                *tokens = rest;
            }
            [Token::Name("return"), ref rest @ ..] => {
                *tokens = rest;
                let value = self.expression(tokens)?;
                self.returned = Some(match self.returned.take() {
                    Some(earlier) => self.mixed([earlier, value]),
                    None => value,
                });
            }
            [Token::Name("for" | "foreach"), ..] => self.loop_head(tokens),
            [Token::Name("def" | "function" | "sub"), ..] => {
                let open = tokens.iter().take(3).position(|token| *token == Token::Mark("("));
                _ = tokens.split_off(..open.map_or(1, |open| open + 1));
                let subject = self.subject.clone();
                self.bind_elements(if open.is_some() { bracketed(tokens) } else { &[] }, &subject);
            }
            [Token::Name("import"), Token::Mark("{"), ref rest @ ..] => {
                *tokens = rest;
                let names = bracketed(tokens);
                eat(tokens, "from");
                let source = tokens.split_off(..1)?;
                let module = self.call("require", None, source);
                self.destructure(names, &module);
            }
            [Token::Name("from" | "use"), ..] => {
                let length = outermost(tokens, |token| matches!(token, Token::Mark("\n" | ";")));
                self.import(tokens.split_off(..length.unwrap_or(tokens.len())).unwrap_or_default());
            }
            [Token::Name("if" | "else" | "unless" | "while" | "catch" | "switch"), ..]
                if self.m.at.script.is_some() && self.language != Language::Python =>
            {
                self.branch(tokens);
            }
            [Token::Name(keyword), ref rest @ ..] if is_keyword(keyword) => *tokens = rest,
            [Token::Mark("|"), ref rest @ ..] if self.language == Language::Ruby => {
                let count = rest
                    .iter()
                    .take_while(|token| matches!(token, Token::Name(_) | Token::Mark(",")))
                    .count();
                let subject = self.subject.clone();
                self.bind_elements(&rest[..count], &subject);
                *tokens = rest.get(count + 1..).unwrap_or_default();
            }
            [
                Token::Name("self" | "this"),
                Token::Mark("."),
                Token::Name(field),
                Token::Mark("="),
                ref rest @ ..,
            ] => {
                *tokens = rest;
                let value = self.expression(tokens)?;
                self.bind(&format!(".{field}"), value);
            }
            [Token::Name(name), Token::Mark(operator @ ("=" | "+=")), ref rest @ ..] => {
                *tokens = rest;
                let mut value = self.expression(tokens)?;
                if operator == "+=" {
                    let before = self.bound.get(name).cloned().unwrap_or_default();
                    value = self.mixed([before, value]);
                }
                self.bind(name, value.clone());
                return Some(value);
            }
            _ => return self.expression(tokens),
        }
        None
    }

    pub(super) fn expression(&mut self, tokens: &mut Tokens) -> Option<Value> {
        self.nested(|reader| {
            let mut left = reader.operand(tokens)?;
            while let [Token::Mark(operator) | Token::Name(operator), rest @ ..] = *tokens {
                let tests =
                    matches!(*operator, "==" | "!=" | "<" | ">" | "<=" | ">=" | "=~" | "in" | "not" | "is");
                let chooses = matches!(*operator, "or" | "||" | "??" | "else" | "and" | "&&" | "?" | "if");
                if !tests && !chooses && !matches!(*operator, "+" | "." | "/" | "%" | "*" | "-" | "as") {
                    break;
                }
                *tokens = rest;
                while eat(tokens, "=") || eat(tokens, "in") {}
                if let ("as", [Token::Name(name), rest @ ..]) = (*operator, *tokens) {
                    reader.bind(name, left.clone());
                    *tokens = rest;
                    continue;
                }
                let right = if chooses { reader.expression(tokens) } else { reader.operand(tokens) }
                    .unwrap_or_default();
                left = match *operator {
                    _ if tests => Value::default(),
                    "+" | "." | "/" => reader.combined(left, right, *operator == "/"),
                    "%" if right.list => {
                        let each = right
                            .texts
                            .iter()
                            .map(|text| Value { texts: vec![text.clone()], ..right.derived() });
                        reader.formatted(left, each.collect(), '%', char::is_alphabetic)
                    }
                    "%" => reader.formatted(left, vec![right], '%', char::is_alphabetic),
                    "and" | "&&" | "?" => right,
                    "else" => Value { kind: Kind::Otherwise, ..reader.data(right) },
                    "if" if right.kind != Kind::Otherwise => left,
                    "or" | "||" | "??" | "if" => {
                        let texts = [reader.texts(&left), reader.texts(&right)].concat();
                        Value { texts, ..reader.mixed([left, right]) }
                    }
                    _ => reader.mixed([left, right]),
                };
            }
            Some(left)
        })
    }
}
