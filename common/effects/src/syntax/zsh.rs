//! The syntax that only zsh has inside a word. In another shell, none of these takes anything.

use super::expansions::push_literal;
use super::{Parameter, Reader, Text, ZshParameter};

/// A modifier or a flag's argument is not looked for further than this.
const LONGEST: usize = 256;

impl Reader<'_> {
    /// `$=name[1]:h`, after the `$`.
    pub(super) fn zsh_unbraced(&mut self) -> Option<Box<Parameter>> {
        let is_name = |text: &str| text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let marks = self.rest().bytes().take(4).take_while(|byte| b"=~^#+".contains(byte)).count();
        let marks = self.take(if is_name(&self.rest()[marks..]) { marks } else { 0 });
        let name = match self.rest().starts_with(|c: char| c.is_ascii_digit()) {
            true => self.take_until(|byte| !byte.is_ascii_digit()),
            false => self.name(),
        };
        if name.is_empty() {
            return None;
        }
        let mut parameter =
            Parameter { name: name.into(), length: marks.contains(['#', '+']), ..Parameter::default() };
        parameter.zsh.flags = marks.chars().map(|mark| (mark, String::new())).collect();
        let end = self.rest().bytes().take(LONGEST).find(|byte| b"] \n\"".contains(byte));
        if end == Some(b']') && self.eat("[") {
            parameter.index = Some(self.operand(b']'));
            self.eat("]");
        }
        parameter.zsh.modifiers = self.zsh_modifiers(false);
        Some(Box::new(parameter))
    }

    /// `(s:,:)=`, after the `${`.
    pub(super) fn zsh_flags(&mut self) -> ZshParameter {
        let mut flags = Vec::new();
        if self.is_zsh && self.eat("(") {
            while let Some(flag) = self.take_char().chars().next().filter(|flag| *flag != ')') {
                let mut argument = "";
                if "sjlrZI".contains(flag) {
                    let open = self.take_char().bytes().next().unwrap_or_default();
                    let close =
                        b"([{<".iter().position(|known| *known == open).map_or(open, |at| b")]}>"[at]);
                    argument = self.take_until(|byte| byte == close);
                    self.take_char();
                }
                flags.extend((flags.len() < 16).then(|| (flag, argument.to_owned())));
            }
        }
        while let Some(mark) =
            ["=", "~", "^"].into_iter().find(|mark| self.is_zsh && flags.len() < 20 && self.eat(mark))
        {
            flags.extend(mark.chars().map(|mark| (mark, String::new())));
        }
        ZshParameter { flags, ..ZshParameter::default() }
    }

    pub(super) fn zsh_inner(&mut self) -> Option<Text> {
        let nests = ["${", "$(", "\""].iter().any(|start| self.rest().starts_with(start));
        (self.is_zsh && nests).then(|| {
            let mut inner = Text::new();
            self.piece(&mut inner, false);
            inner
        })
    }

    pub(super) fn zsh_modifiers(&mut self, braced: bool) -> Vec<String> {
        let mut modifiers = Vec::new();
        while let Some(rest) = self.rest().strip_prefix(':').filter(|_| self.is_zsh && modifiers.len() < 16) {
            let rest = &rest[..rest.floor_char_boundary(LONGEST)];
            let length = match rest.trim_start_matches('g').as_bytes() {
                [b's', delimiter, edit @ ..] if delimiter.is_ascii_punctuation() => {
                    let stops: &[u8] = if braced { b"}" } else { b" \n\";" };
                    let edit =
                        &edit[..edit.iter().position(|byte| stops.contains(byte)).unwrap_or(edit.len())];
                    let closed = edit.iter().enumerate().filter(|(_, byte)| *byte == delimiter).nth(1);
                    rest.find('s').unwrap_or(0) + 2 + closed.map_or(edit.len(), |(at, _)| at + 1)
                }
                [letter, after @ ..] if b"aAcehlPqQrtu".contains(letter) && !rest.starts_with('g') => {
                    1 + after.iter().take_while(|byte| braced && byte.is_ascii_digit()).count()
                }
                _ => break,
            };
            modifiers.push(self.take(1 + length)[1..].to_owned());
        }
        modifiers
    }

    /// `(a|b)` in a glob, from its bracket on.
    pub(super) fn zsh_group(&mut self) -> Text {
        let (mut text, mut depth) = (Text::new(), 0);
        loop {
            let plain = self.take_until(|byte| b"()'\"\\$`;\n".contains(&byte));
            push_literal(&mut text, self.code.part(plain), false);
            match self.rest().bytes().next() {
                Some(bracket @ (b'(' | b')')) => {
                    push_literal(&mut text, self.take(1).into(), false);
                    depth += if bracket == b'(' { 1 } else { -1 };
                    if depth == 0 {
                        return text;
                    }
                }
                Some(b';' | b'\n') | None => {
                    self.broken = true;
                    return text;
                }
                Some(_) => self.piece(&mut text, false),
            }
        }
    }
}
