//! Names, strings and brackets, with the members, calls and indexes that follow them.

use super::table::PathAction;
use super::tokens::{Piece, Token, bracketed, eat, outermost};
use super::{Kind, Language, Reader, Tokens, Value};
use crate::model::Limit;

/// Whether the condition that `after` follows leads straight to the next round of a loop.
fn skips_the_rest(after: Tokens) -> bool {
    let next = after.iter().take(8).find(|token| !matches!(token, Token::Mark(":" | ")" | "{" | "\n")));
    matches!(next, Some(Token::Name("continue" | "return")))
}

impl Reader<'_, '_> {
    pub(super) fn operand(&mut self, tokens: &mut Tokens) -> Option<Value> {
        let mut tested = false;
        while let [
            Token::Mark(prefix @ ("!" | "*" | "**" | "-" | "&"))
            | Token::Name(prefix @ ("not" | "typeof" | "await" | "new")),
            rest @ ..,
        ] = *tokens
        {
            tested |= matches!(*prefix, "!" | "not" | "typeof");
            *tokens = rest;
        }
        let holder = if let Some(Token::Name(name)) = tokens.first() { *name } else { "" };
        let mut value = self.own_field(tokens).or_else(|| self.primary(tokens))?;
        let dotted = !matches!(self.language, Language::Perl | Language::Php);
        while self.m.spend(64) {
            value = match **tokens {
                [Token::Mark(dot @ ("." | "?." | "::" | "->")), Token::Name(member), ref rest @ ..]
                    if dotted || dot != "." =>
                {
                    *tokens = rest;
                    let arguments = self.argument_tokens(tokens, &super::calls::qualified(&value, member));
                    if let Some(arguments) = arguments.filter(|_| tested == skips_the_rest(tokens)) {
                        self.narrow(holder, member, arguments);
                    }
                    self.member(value, holder, member, arguments)
                }
                [Token::Mark("\n"), Token::Mark("."), ..] => {
                    tokens.split_off_first();
                    value
                }
                [Token::Mark(open @ ("[" | "{")), ref rest @ ..]
                    if open == "[" || self.is_perl_environment(&value) =>
                {
                    *tokens = rest;
                    let key = bracketed(tokens);
                    if eat(tokens, "=") {
                        let more = self.expression(tokens).unwrap_or_default();
                        return Some(self.fill(holder, value, more));
                    }
                    self.index(value, key)
                }
                [Token::Mark("{") | Token::Name("do"), ..] if self.language == Language::Ruby => {
                    self.subject = value.clone();
                    break;
                }
                _ => break,
            };
        }
        Some(if tested { Value::default() } else { value })
    }

    /// The arguments of a call, if one follows. Ruby, Perl and PHP may leave out the brackets.
    fn argument_tokens<'t, 'c>(
        &mut self,
        tokens: &mut Tokens<'t, 'c>,
        function: &str,
    ) -> Option<Tokens<'t, 'c>> {
        if eat(tokens, "(") {
            return Some(bracketed(tokens));
        }
        let bare = !matches!(self.language, Language::Python | Language::JavaScript)
            && !matches!(tokens.first(), Some(Token::Mark("." | "=" | "," | "::")))
            && !self.bound.contains_key(function)
            && self.table.function(function).is_some();
        let ends = |token: &Token| {
            matches!(
                token,
                Token::Mark(";" | "\n") | Token::Name("or" | "if" | "unless" | "for" | "while" | "do")
            )
        };
        bare.then(|| tokens.split_off(..outermost(tokens, ends).unwrap_or(tokens.len()))).flatten()
    }

    /// `self.name`, once it has been given a value.
    fn own_field(&self, tokens: &mut Tokens) -> Option<Value> {
        let [Token::Name("self" | "this"), Token::Mark("."), Token::Name(field), ref rest @ ..] = **tokens
        else {
            return None;
        };
        let value = self.bound.get(&format!(".{field}"))?.clone();
        *tokens = rest;
        Some(value)
    }

    fn primary(&mut self, tokens: &mut Tokens) -> Option<Value> {
        let (first, rest) = tokens.split_first()?;
        let before = std::mem::replace(tokens, rest);
        Some(match first {
            Token::Text(pieces) => self.text(pieces),
            Token::Command(pieces) => {
                let command = self.text(pieces);
                self.run(&[command], true)
            }
            Token::Name(_) if eat(tokens, "=>") => return self.callback(&before[..1], tokens),
            Token::Name(name) => match self.argument_tokens(tokens, name) {
                Some(arguments) => {
                    let imported = self
                        .bound
                        .get(*name)
                        .map(|value| value.name.clone())
                        .filter(|name| self.table.function(name).is_some());
                    self.call(imported.as_deref().unwrap_or(name), None, arguments)
                }
                None => self.bound.get(*name).cloned().unwrap_or_else(|| self.named(name)),
            },
            Token::Mark(open @ ("(" | "[" | "{")) => {
                let inside = bracketed(tokens);
                self.m.spend(8 * inside.len());
                if eat(tokens, "=>") {
                    return self.callback(inside, tokens);
                }
                if eat(tokens, "=") {
                    let all = self.expression(tokens)?;
                    self.destructure(inside, &all);
                    return Some(all);
                }
                let mut values = self.elements(inside);
                if *open == "(" && values.len() == 1 {
                    return values.pop();
                }
                // `{**os.environ, …}` is still looked into by name.
                if *open == "{" && values.first().is_some_and(Value::is_environment) {
                    return values.into_iter().next();
                }
                let texts = values.iter().flat_map(|value| self.texts(value)).collect();
                let width = values.first().map(|row| row.texts.len());
                let width =
                    width.filter(|&width| values.iter().all(|row| row.list && row.texts.len() == width));
                Value {
                    texts,
                    list: true,
                    width,
                    kind: if *open == "[" { Kind::Array } else { Kind::Other },
                    ..self.mixed(values)
                }
            }
            // Perl's `<HANDLE>`
            Token::Mark("<") if eat(tokens, ">") => {
                self.on_paths(PathAction::Read, &Value::of(self.arguments.to_vec()), &Value::default(), &[])
            }
            Token::Mark("<") => {
                let [Token::Name(handle), Token::Mark(">"), rest @ ..] = *tokens else { return None };
                *tokens = rest;
                let line = self.bound.get(*handle).cloned().unwrap_or_else(|| self.named(handle));
                self.bind("$_", line.clone());
                line
            }
            Token::Mark(_) | Token::Function(..) => {
                *tokens = before;
                return None;
            }
        })
    }

    fn callback(&mut self, parameters: Tokens, body: &mut Tokens) -> Option<Value> {
        let subject = self.subject.clone();
        self.bind_elements(parameters, &subject);
        self.expression(body).or(Some(Value::default()))
    }

    fn text(&mut self, pieces: &[Piece]) -> Value {
        let mut whole = None;
        for piece in pieces {
            let value = match piece {
                Piece::Plain(text) => {
                    let text = self.m.literal(text.clone());
                    Value { origin: text.origin, ..Value::of(vec![text]) }
                }
                Piece::Code(code) => self.nested(|reader| reader.code(code)),
            };
            whole = Some(match whole {
                Some(start) => self.combined(start, value, false),
                None => value,
            });
        }
        whole.unwrap_or_default()
    }

    fn is_perl_environment(&self, value: &Value) -> bool {
        self.language == Language::Perl && value.is_environment()
    }

    fn index(&mut self, value: Value, inside: Tokens) -> Value {
        let key = match inside {
            [Token::Name(key)] if self.is_perl_environment(&value) && !key.starts_with('$') => {
                Value::of(vec![(*key).into()])
            }
            _ => self.sequence(inside).into_iter().next().unwrap_or_default(),
        };
        match (value.kind, key.kind) {
            (Kind::Environment, _) => self.variable(&key),
            (Kind::Arguments(first), Kind::Number(at)) => Value::of(
                at.checked_sub(first).and_then(|at| self.arguments.get(at)).into_iter().cloned().collect(),
            ),
            (Kind::Parents, Kind::Number(steps)) if steps < Limit::DEPTH => {
                let up = Value::of(vec!["../".repeat(steps + 1).trim_end_matches('/').into()]);
                self.combined(value, up, true)
            }
            (_, Kind::Number(0)) => self.setting_name(&value).unwrap_or_else(|| value.derived()),
            _ => value.derived(),
        }
    }
}
