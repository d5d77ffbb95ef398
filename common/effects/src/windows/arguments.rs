//! PowerShell's arguments: strings, variables and brackets.

use super::parameters::lines;
use super::powershell::{Reader, key};
use super::{cmdlets, variable};
use crate::machine::Machine;
use crate::model::{PartKind, Word};

/// What follows a variable that holds a setting, so that only its name is left: after `(`, and alone.
const NAME_IN_BRACKETS: [&str; 2] = ["-split '=' ) [0]", "-split '=' , 2 ) [0]"];
const NAME_BY_METHOD: [&str; 2] = [".split( '=' ) [0]", ".split( '=' , 2 ) [0]"];

/// Any other `member` is taken for the whole.
fn member_of(m: &mut Machine, mut values: Vec<Word>, member: &str) -> Vec<Word> {
    match member {
        "length" | "count" => return vec![m.opaque(None)],
        "name" | "keys" => values.iter_mut().for_each(|value| value.origin = m.names_of(value.origin)),
        _ => {}
    }
    values
}

impl Reader<'_> {
    /// One argument. A variable or a bracket may hold several values.
    pub(super) fn argument(&mut self, m: &mut Machine) -> Vec<Word> {
        if let Some(name) = self.setting_name(m) {
            return vec![name];
        }
        if self.eat("(") || self.eat("@(") {
            let text = self.captured_block(m);
            let member = self.take_while(|c| c.is_alphanumeric() || c == '.').to_ascii_lowercase();
            if member == ".downloadstring" && self.eat("(") {
                let url = self.captured_block(m);
                return vec![m.capture(|m| cmdlets::play(m, &["invoke-webrequest".into(), url]))];
            }
            let values = lines(m, &text);
            if member == ".delete" && self.eat_tokens("( $true )") {
                cmdlets::play(m, &[&["remove-item".into(), "-recurse".into()], &values[..]].concat());
                return Vec::new();
            }
            return member_of(m, values, member.trim_start_matches('.'));
        }
        if let Some(end) = [("@'", "\n'@"), ("@\"", "\n\"@")]
            .into_iter()
            .find_map(|(start, end)| self.eat(start).then_some(end))
        {
            return vec![m.literal(self.code.part(self.take_past(end)))];
        }
        let (mut word, start) = (Word::default(), self.rest.len());
        let mut quoted = false;
        while m.spend(16) {
            let more =
                self.take_while(|c| !"\"$`".contains(c) && (quoted || !" \t\r\n;|,(){}>'".contains(c)));
            let more = m.literal(self.code.part(more));
            m.append(&mut word, &more);
            if self.eat("\"") {
                quoted = !quoted;
            } else if self.eat("'") {
                let more = m.literal(self.code.part(self.take_past("'")));
                m.append(&mut word, &more);
            } else if self.eat("`") {
                let mut chars = self.rest.chars();
                word.text.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c }));
                self.rest = chars.as_str();
            } else if self.eat("$") {
                let alone = self.rest.len() + 1 == start;
                let values = self.dollar(m, quoted);
                if alone && self.rest.chars().next().is_none_or(|c| " \t\r\n;|,)}".contains(c)) {
                    return values;
                }
                let value = m.joined(&values, " ");
                m.append(&mut word, &value);
            } else if word.contains("]::") && self.eat("(") {
                let arguments = self.captured_block(m);
                return [vec![word], lines(m, &arguments)].concat();
            } else {
                break;
            }
        }
        self.broken |= quoted;
        vec![word]
    }

    /// `($line -split '=')[0]` and `$line.Split('=')[0]`
    fn setting_name(&mut self, m: &mut Machine) -> Option<Word> {
        let start = self.rest;
        let idioms = if self.eat("(") { NAME_IN_BRACKETS } else { NAME_BY_METHOD };
        let variable = self.eat("$").then(|| key(self.name()));
        let lines = variable.filter(|_| idioms.iter().any(|idiom| self.eat_tokens(idiom)));
        let Some(lines) = lines.and_then(|key| m.assigned(&key)) else {
            self.rest = start;
            return None;
        };
        let origin = m.origin_of(lines.iter());
        let name = m.names_of(origin);
        Some(m.opaque(name))
    }

    fn dollar(&mut self, m: &mut Machine, quoted: bool) -> Vec<Word> {
        if self.eat("(") {
            return vec![self.captured_block(m)];
        }
        let name = if self.eat("{") { self.take_past("}") } else { self.name() };
        let member = if !quoted && self.eat(".") {
            self.take_while(char::is_alphanumeric).to_ascii_lowercase()
        } else {
            String::new()
        };
        let key = key(name);
        vec![match (key.as_str(), key.strip_prefix("$env:")) {
            _ if matches!(member.as_str(), "length" | "count") => m.opaque(None),
            (_, Some(name)) => variable(m, name),
            ("$home", _) => m.home(),
            ("$pwd", _) => m.variable("PWD", None),
            ("$null", _) => "nul".into(),
            ("$" | "$true" | "$false", _) => key.into(),
            _ => {
                let values = m.assigned(&key).map_or_else(
                    || vec![Word::unknown(format!("${name}"), PartKind::Variable, None)],
                    |values| values.to_vec(),
                );
                return member_of(m, values, &member);
            }
        }]
    }
}
