//! How names get their values: loops, imports, patterns and the code's own functions.

use super::expressions::is_keyword;
use super::tokens::{self, Token, bracketed, outermost};
use super::{Kind, Language, Reader, Tokens, Value};
use crate::model::Word;
use crate::paths;

pub(super) struct Function {
    /// From the parameters on. It is taken out while it is played, which ends any recursion.
    text: Word,
    called: bool,
}

impl Reader<'_, '_> {
    pub(super) fn bind(&mut self, name: &str, value: Value) {
        self.m.spend(value.texts.iter().map(Word::size).sum());
        self.bound.insert(name.to_owned(), value);
    }

    pub(super) fn bind_own_path(&mut self) {
        let Some(file) = self.m.assigned("0").and_then(|script| self.m.folder(script.first()?)) else {
            return;
        };
        for (names, path) in
            [("__file__ __FILE__ __filename", &*file), ("__dirname __dir__ __DIR__", &file.join(".."))]
        {
            let path = Value::of(vec![paths::portable(&paths::tidy(path)).into()]);
            names.split(' ').for_each(|name| self.bind(name, path.clone()));
        }
    }

    /// Python's `a, b = x, y` and `a: Type = x`, if `line` is one of them.
    pub(super) fn assignment(&mut self, line: Tokens) -> Option<()> {
        let (left, right) = line.split_at(outermost(line, |token| *token == Token::Mark("="))?);
        let names: Vec<&str> = match left {
            [Token::Name(name), Token::Mark(":"), ..] if !is_keyword(name) => vec![name],
            [_, Token::Mark(","), ..] => left
                .split(|token| *token == Token::Mark(","))
                .map(|part| if let [Token::Name(name)] = part { Some(*name) } else { None })
                .collect::<Option<_>>()?,
            _ => return None,
        };
        // With one value for all, its source goes to the last.
        let values = self.elements(&right[1..]);
        if let ([all], [first, _, ..]) = (&values[..], &names[..])
            && let Some(name) = self.setting_name(all)
        {
            self.bind(first, name);
        }
        names.iter().rev().zip(values.into_iter().rev()).for_each(|(name, value)| self.bind(name, value));
        Some(())
    }

    /// The first part of `line.split("=")`, if that is what `parts` is.
    pub(super) fn setting_name(&mut self, parts: &Value) -> Option<Value> {
        let Kind::Setting(line) = parts.kind else { return None };
        Some(Value { kind: Kind::SettingName, origin: self.m.names_of(line), ..parts.derived() })
    }

    /// Bind each name among `tokens` to one element of `all`.
    pub(super) fn bind_elements(&mut self, tokens: Tokens, all: &Value) {
        let element = match all.is_environment() {
            // Only Ruby gives the values along with the names.
            true if self.language != Language::Ruby => Value::default(),
            _ => Value { list: false, ..self.data(all.clone()) },
        };
        let names = || {
            tokens.iter().filter_map(|token| if let Token::Name(name) = token { Some(*name) } else { None })
        };
        let pairs = element.kind == Kind::EnvironmentItems;
        let names: Vec<_> = names().filter(|name| !matches!(*name, "const" | "let" | "var" | "my")).collect();
        for (index, name) in names.iter().enumerate() {
            let mut value = Value { width: None, ..element.clone() };
            if pairs && index == 0 && names.len() == 2 {
                value = Value::default();
            } else if element.width == Some(names.len()) {
                value.texts = value.texts.into_iter().skip(index).step_by(names.len()).collect();
            }
            self.bind(name, value);
        }
    }

    /// `from module import a as b, c`, or `*`
    pub(super) fn import(&mut self, line: Tokens) {
        let Some(at) = line.iter().position(|token| *token == Token::Name("import")) else { return };
        let Some(Token::Name(module)) = line[..at].last() else { return };
        if line.get(at + 1) == Some(&Token::Mark("*")) {
            for name in self.table.members(module) {
                self.bind(name, self.named(&format!("{module}.{name}")));
            }
        }
        for item in line[at + 1..].split(|token| matches!(token, Token::Mark(_))) {
            if let [Token::Name(name), .., Token::Name(alias)] | [Token::Name(name @ alias)] = item {
                self.bind(alias, self.named(&format!("{module}.{name}")));
            }
        }
    }

    /// `const {a, b: c} = all` and `import {a, b as c} from all`
    pub(super) fn destructure(&mut self, names: Tokens, all: &Value) {
        for (index, item) in names.split(|token| *token == Token::Mark(",")).enumerate() {
            if let [Token::Name(name), Token::Mark(":") | Token::Name("as"), Token::Name(alias)]
            | [Token::Name(name @ alias), ..] = item
            {
                let first = if index == 0 { self.setting_name(all) } else { None };
                let member = first.unwrap_or_else(|| self.member(all.clone(), "", name, None));
                self.bind(alias, member);
            }
        }
    }

    /// `for x in all`, `for (const x of all)` and `for my $x (all)`.
    pub(super) fn loop_head(&mut self, tokens: &mut Tokens) {
        tokens.split_off_first();
        let count = tokens.iter().take(16).position(|token| matches!(token, Token::Name("in" | "of")));
        let perl = tokens
            .iter()
            .take(3)
            .position(|token| *token == Token::Mark("("))
            .filter(|_| self.language == Language::Perl);
        let Some(names) = count.or(perl).and_then(|count| tokens.split_off(..count)) else { return };
        _ = tokens.split_off(..usize::from(count.is_some()));
        let all = self.nested(|reader| reader.operand(tokens)).unwrap_or_default();
        self.bind_elements(if names.is_empty() { &[Token::Name("$_")] } else { names }, &all);
    }

    /// Put `more` into a list or map that the variable `holder` leads to.
    pub(super) fn fill(&mut self, holder: &str, container: Value, more: Value) -> Value {
        if container.is_environment() {
            return Value::default();
        }
        let filled = self.mixed([container, more]);
        if self.bound.contains_key(holder) {
            self.bind(holder, filled.clone());
        }
        filled
    }

    pub(super) fn define(&mut self, name: &str, text: &Word) {
        // Methods of several classes may share a name.
        if self.functions.get(name).is_some_and(|function| !function.called) {
            self.doubting(true, |reader| reader.own_call(name, &[]));
        }
        self.functions.insert(name.to_owned(), Function { text: text.clone(), called: false });
    }

    /// Play one of the code's own functions, if there is one of this name.
    pub(super) fn own_call(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        let function = self.functions.get_mut(name)?;
        let (text, again) =
            (std::mem::take(&mut function.text), std::mem::replace(&mut function.called, true));
        let outer = self.returned.take();
        // With no text or source among the arguments, another call can show nothing new but its result.
        let worth_playing = !again
            || text.len() < 1024
            || arguments.iter().any(|value| !value.texts.is_empty() || value.origin.is_some());
        if worth_playing && self.m.step(16 * text.len()) {
            let tokens = tokens::split(&text, self.language);
            let mut body = tokens.get(1..).unwrap_or_default();
            for (index, parameter) in
                bracketed(&mut body).split(|token| *token == Token::Mark(",")).enumerate()
            {
                if let Some(Token::Name(name)) = parameter.first() {
                    let default = self.sequence(parameter.get(2..).unwrap_or_default()).pop();
                    self.bind(name, arguments.get(index).cloned().or(default).unwrap_or_default());
                }
            }
            self.nested(|reader| reader.block(body));
        }
        self.functions.entry(name.to_owned()).and_modify(|function| function.text = text);
        Some(std::mem::replace(&mut self.returned, outer).unwrap_or_default())
    }

    /// They may be methods or callbacks.
    pub(super) fn play_uncalled(&mut self) {
        let uncalled = self.functions.iter().filter(|(_, function)| !function.called);
        for name in uncalled.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            if self.functions.get(&name).is_some_and(|function| !function.called) {
                self.doubting(true, |reader| reader.own_call(&name, &[]));
            }
        }
    }
}
