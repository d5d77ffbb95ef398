//! Quotes, escapes and all that starts with `$` or a backtick.

use super::{Expansion, HEAVIEST, Parameter, Part, Reader, Text};
use crate::escapes;
use crate::model::{Limit, Word};

/// Longer ones first.
const OPERATORS: &str = ":- := :+ :? ## %% // /# /% ^^ ,, - = + ? # % / ^ , : @ *";

/// Add literal text, in which the unknown parts become expansions.
pub(super) fn push_literal(text: &mut Text, more: Word, quoted: bool) {
    let mut push = |stretch: Word| match (stretch.is_known(), quoted, text.last_mut()) {
        (false, ..) => text.push(Part::Expansion { expansion: Expansion::Unknown(stretch), quoted }),
        (_, true, Some(Part::Quoted(last))) => last.push_str(&stretch),
        (_, true, _) => text.push(Part::Quoted(stretch.text)),
        (_, false, _) => text.push(Part::Bare(stretch.text)),
    };
    if more.is_known() { push(more) } else { more.stretches().for_each(push) }
}

impl Reader<'_> {
    /// Read one quoted string, escape or expansion.
    pub(super) fn piece(&mut self, text: &mut Text, quoted: bool) {
        if self.eat("'") {
            let start = self.at - 1;
            push_literal(text, self.code.part(self.take_until(|byte| byte == b'\'')), true);
            self.close(start, "'");
        } else if self.eat("\"") || self.eat("$\"") {
            text.extend(self.interpolated(true));
        } else if self.eat("$'") {
            let body = self.escaped_until(b'\'');
            push_literal(text, body.map_known(escapes::decode), true);
        } else if self.eat("\\") {
            push_literal(text, self.code.part(self.take_char()), true);
        } else {
            self.expansion(text, quoted);
        }
    }

    /// Read the inside of double quotes or, if not `in_quotes`, all of a heredoc.
    pub(super) fn interpolated(&mut self, in_quotes: bool) -> Text {
        let (mut text, inside) = (Text::new(), self.at);
        loop {
            let plain =
                self.take_until(|byte| matches!(byte, b'\\' | b'$' | b'`') || (in_quotes && byte == b'"'));
            if !plain.is_empty() {
                push_literal(&mut text, self.code.part(plain), true);
            }
            if self.rest().is_empty() || self.rest().starts_with('"') {
                if in_quotes {
                    self.close(inside - 1, "\"");
                }
                break;
            } else if self.eat("\\\n") {
            } else if self.eat("\\") {
                let special =
                    self.rest().starts_with(['$', '`', '\\']) || (in_quotes && self.rest().starts_with('"'));
                push_literal(&mut text, if special { self.take(1) } else { "\\" }.into(), true);
            } else {
                self.expansion(&mut text, true);
            }
        }
        if text.is_empty() {
            text.push(Part::Quoted(String::new()));
        }
        text
    }

    fn expansion(&mut self, text: &mut Text, quoted: bool) {
        let expansion = if self.eat("`") {
            self.backticks(quoted)
        } else {
            self.at += 1;
            match self.arithmetic().or_else(|| self.dollar()) {
                Some(expansion) => expansion,
                None => return push_literal(text, "$".into(), true),
            }
        };
        text.push(Part::Expansion { expansion, quoted });
        self.weight += 2;
        if self.weight > HEAVIEST {
            self.give_up(Limit::Work);
        }
    }

    fn dollar(&mut self) -> Option<Expansion> {
        if self.eat("(") {
            return Some(Expansion::Command(self.deeper(|reader| reader.script(true))));
        }
        if self.eat("{") {
            return Some(Expansion::Parameter(self.deeper(Self::braced)));
        }
        if self.is_zsh {
            return self.deeper(Self::zsh_unbraced).map(Expansion::Parameter);
        }
        let name =
            if self.rest().starts_with(|c: char| c.is_ascii_digit()) { self.take(1) } else { self.name() };
        (!name.is_empty())
            .then(|| Expansion::Parameter(Box::new(Parameter { name: name.into(), ..Parameter::default() })))
    }

    fn braced(&mut self) -> Box<Parameter> {
        let start = self.at - 1;
        let mut zsh = self.zsh_flags();
        let mut prefix =
            |mark: &str| !self.rest().get(1..).is_some_and(|rest| rest.starts_with('}')) && self.eat(mark);
        let (length, indirect) = (prefix("#"), prefix("!"));
        zsh.inner = self.zsh_inner();
        let name = if zsh.inner.is_some() { "" } else { self.name() };
        let indirect = indirect || zsh.flags.iter().any(|(flag, _)| *flag == 'P');
        let mut parameter = Parameter { name: name.into(), length, indirect, zsh, ..Parameter::default() };
        if self.eat("[") {
            parameter.index = Some(self.operand(b']'));
            self.eat("]");
        }
        parameter.zsh.modifiers = self.zsh_modifiers(true);
        parameter.operator =
            OPERATORS.split(' ').find(|operator| self.eat(operator)).unwrap_or_default().into();
        if parameter.operator.starts_with('/') {
            parameter.operand = self.operand(b'/');
            self.eat("/");
            parameter.replacement = self.operand(b'}');
        } else {
            parameter.operand = self.operand(b'}');
        }
        self.close(start, "}");
        Box::new(parameter)
    }

    pub(super) fn operand(&mut self, end: u8) -> Text {
        let mut text = Text::new();
        loop {
            let bare = self.take_until(|byte| byte == end || b"}'\"\\$`".contains(&byte));
            if !bare.is_empty() {
                push_literal(&mut text, self.code.part(bare), false);
            }
            if self.rest().bytes().next().is_none_or(|byte| byte == end || byte == b'}') {
                return text;
            }
            self.piece(&mut text, false);
        }
    }

    fn backticks(&mut self, quoted: bool) -> Expansion {
        let code = self.escaped_until(b'`').map_known(|text| {
            let (mut code, mut chars) = (String::new(), text.chars().peekable());
            while let Some(c) = chars.next() {
                let escaped =
                    chars.next_if(|&next| c == '\\' && ("$`\\".contains(next) || (quoted && next == '"')));
                code.push(escaped.unwrap_or(c));
            }
            code
        });
        Expansion::Command(self.deeper(|reader| reader.aside(&code, |reader| reader.script(false))))
    }

    /// Read `((…))`, unless the brackets pair up otherwise, as in `((a) | b)`.
    pub(super) fn arithmetic(&mut self) -> Option<Expansion> {
        let inside = self.rest().strip_prefix("((")?;
        let mut open = 1_usize;
        let end = inside.bytes().position(|byte| {
            open = open + usize::from(byte == b'(') - usize::from(byte == b')');
            open == 0
        })?;
        inside[end..].starts_with("))").then(|| {
            self.at += end + 4;
            Expansion::Arithmetic(self.deeper(|reader| {
                reader.aside(&reader.code.part(&inside[..end]), |reader| reader.interpolated(false))
            }))
        })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn name(&mut self) -> &'a str {
        if self.rest().starts_with(['@', '*', '#', '?', '$', '!', '-']) {
            return self.take(1);
        }
        self.take_until(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')
    }

    /// The text up to the first `quote` that no backslash hides.
    fn escaped_until(&mut self, quote: u8) -> Word {
        let (start, mut hidden) = (self.at - 1, false);
        let end = self.rest().bytes().position(|byte| {
            let closes = !hidden && byte == quote;
            hidden = !hidden && byte == b'\\';
            closes
        });
        let body = self.take(end.unwrap_or(self.rest().len()));
        self.close(start, if quote == b'`' { "`" } else { "'" });
        self.code.part(body)
    }
}
