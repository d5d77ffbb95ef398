//! What a call does, by `functions.txt`.

use super::table::{Action, PathAction};
use super::tokens::Token;
use super::{Kind, Language, Reader, Tokens, Value};
use crate::machine::End;
use crate::model::{Word, WriteKind};
use crate::{paths, shell};

const READ: Action = Action::OnPath(PathAction::Read);

pub(super) fn qualified(receiver: &Value, member: &str) -> String {
    format!("{}.{member}", receiver.name.rsplit('.').next().filter(|name| !name.is_empty()).unwrap_or("_"))
}

impl Reader<'_, '_> {
    /// `receiver.member`, with arguments if it is called. `holder` is the variable that the chain began with.
    pub(super) fn member(
        &mut self,
        receiver: Value,
        holder: &str,
        member: &str,
        arguments: Option<Tokens>,
    ) -> Value {
        let name = qualified(&receiver, member);
        let method = self
            .table
            .method(member, !receiver.texts.is_empty())
            .filter(|_| self.table.listed(&name).is_none());
        let Some(arguments) =
            arguments.or((self.language == Language::Ruby && method.is_some()).then_some(&[]))
        else {
            return match member {
                "length" | "size" => Value::default(),
                "promises" | "default" | "name" => receiver,
                "parent" => self.act(Action::OnPath(PathAction::Parent), vec![receiver], &[]),
                "parents" => Value { kind: Kind::Parents, ..receiver },
                _ if receiver.is_environment() && self.language == Language::JavaScript => {
                    self.variable(&Value::of(vec![member.into()]))
                }
                _ if receiver.is_environment() && self.language == Language::Python => self.named(&name),
                _ => {
                    let receiver = self.data(receiver);
                    self.renamed(&name, &receiver)
                }
            };
        };
        if let Some(action) = method {
            let values = [vec![receiver], self.elements(arguments)].concat();
            return self.act(action, values, arguments);
        }
        if receiver.is_environment() && matches!(member, "get" | "fetch" | "pop" | "setdefault") {
            let values = self.elements(arguments);
            return self.act(Action::Getenv, values, arguments);
        }
        if receiver.is_environment() && matches!(member, "copy" | "to_h" | "toObject" | "update") {
            return receiver;
        }
        if member == "format" && !receiver.texts.is_empty() {
            let values = self.elements(arguments);
            return self.formatted(receiver, values, '{', |c| c == '}');
        }
        if receiver.list && matches!(member, "values" | "items") {
            return receiver;
        }
        if self.table.function(&name).is_some() {
            return self.call(&name, Some(receiver), arguments);
        }
        let receiver = self.data(receiver);
        self.subject = receiver.clone();
        let values = self.elements(arguments);
        match (member, receiver.sink, &values[..]) {
            (_, Some(sink), _) => {
                let origin = self.mixed(values).origin;
                let text = self.m.opaque(origin);
                self.m.send(sink, text);
                Value::default()
            }
            // With a count of 0, Python parts nothing.
            ("split" | "partition", _, [separator, count @ ..])
                if matches!(&separator.texts[..], [only] if only == "=")
                    && count.iter().all(|count| matches!(count.kind, Kind::Number(1..))) =>
            {
                let origin = self.m.values_of(receiver.origin);
                Value { kind: Kind::Setting(receiver.origin), origin, ..receiver.derived() }
            }
            ("map", _, [name]) if name.kind == Kind::SettingName => name.derived(),
            ("split", _, []) if receiver.texts.len() == 1 => self.act(Action::Words, vec![receiver], &[]),
            (_, _, [callback])
                if callback.kind == Kind::StandardOutput
                    || self.table.function(&callback.name) == Some(Action::Print) =>
            {
                self.act(Action::Print, vec![receiver], &[])
            }
            ("read" | "append" | "push" | "add" | "extend" | "update", _, [first, ..]) => {
                let more = if member == "read" && !first.texts.is_empty() {
                    self.act(READ, values, &[])
                } else {
                    self.mixed(values)
                };
                self.fill(holder, receiver, more)
            }
            _ => {
                // After `line.replace("=", ":")`, what stands before an `=` may be anything.
                let reshapes = values.iter().flat_map(|value| &value.texts).any(|text| text.contains('='));
                let result = self.unknown_call(values);
                let mut result = self.mixed([receiver, result]);
                if reshapes {
                    result.origin = self.m.values_of(result.origin);
                }
                self.renamed(&name, &result)
            }
        }
    }

    pub(super) fn call(&mut self, function: &str, receiver: Option<Value>, arguments: Tokens) -> Value {
        let action = self.table.function(function);
        // The callback of `readFile` gets the contents.
        if let (Some(READ), Some(comma)) = (
            action,
            arguments.iter().rposition(|token| matches!(token, Token::Mark("=>") | Token::Name("function"))),
        ) {
            let start = arguments[..comma].iter().position(|token| *token == Token::Mark(",")).unwrap_or(0);
            let path = self.elements(&arguments[..start]);
            self.subject = self.act(READ, path, &[]);
            self.elements(&arguments[start..]);
            return Value::default();
        }
        let mut values = self.elements(arguments);
        if let Some(result) = self.own_call(function, &values) {
            return result;
        }
        if function == "dict" && values.first().is_some_and(Value::is_environment) {
            return values.swap_remove(0);
        }
        match action {
            Some(Action::OnPath(PathAction::Open)) if self.language == Language::Perl => {
                self.perl_open(values, arguments)
            }
            Some(action) => {
                values.extend(receiver.filter(|_| action == Action::Pass));
                let loops_names = self.language == Language::Python
                    && matches!(function, "list" | "sorted" | "set" | "tuple");
                if loops_names && values.iter().any(Value::is_environment) {
                    Value::default()
                } else {
                    self.act(action, values, arguments)
                }
            }
            None => self.unknown_call(values),
        }
    }

    /// A file's contents may come back in any form. A variable is taken to be used up, as a key is by a client.
    /// In a script, only what is certain counts.
    fn unknown_call(&mut self, values: Vec<Value>) -> Value {
        let may = self.m.at.script.is_none();
        self.mixed(
            values.into_iter().filter(|value| may && (value.from_file || value.kind == Kind::StandardInput)),
        )
    }

    fn act(&mut self, action: Action, values: Vec<Value>, tokens: Tokens) -> Value {
        let first = values.first().cloned().unwrap_or_default();
        let second = values.get(1).cloned().unwrap_or_default();
        let place = |path: Option<String>| Value::of(path.into_iter().map(Word::from).collect());
        match action {
            Action::Print => {
                let values =
                    if values.is_empty() { Vec::from_iter(self.bound.get("$_").cloned()) } else { values };
                let origin = self.mixed(values).origin;
                self.m.print_opaque(origin);
            }
            Action::Pass => match values.iter().find_map(|value| value.sink) {
                Some(sink) => self.m.send(sink, Word { origin: first.origin, ..Word::default() }),
                None if values.iter().any(|value| value.kind == Kind::StandardOutput) => {
                    return self.act(Action::Print, values, &[]);
                }
                None if values.len() == 1 && first.list => return first,
                None => return self.mixed(values),
            },
            Action::Same => return Value { name: String::new(), kind: Kind::Other, ..self.data(first) },
            Action::Path => {
                return values
                    .into_iter()
                    .reduce(|folder, name| self.combined(folder, name, true))
                    .unwrap_or_else(|| place(Some(".".into())));
            }
            Action::Cwd => return place(self.m.at.cwd.as_deref().map(paths::portable)),
            Action::Home => return Value::of(vec![self.m.home()]),
            Action::Temp => return place(Some(paths::portable(&self.m.place.temp()))),
            Action::Mktemp => {
                let path = self.m.temporary(&paths::portable(&self.m.place.temp()).into(), "tmp");
                self.m.open(&path, WriteKind::Folder);
                return Value::of(vec![path]);
            }
            Action::Getenv => {
                let mut value = self.variable(&first);
                value.texts = value
                    .texts
                    .into_iter()
                    .flat_map(|text| {
                        if text.is_known() || second.texts.is_empty() {
                            vec![text]
                        } else {
                            second.texts.clone()
                        }
                    })
                    .collect();
                return value;
            }
            Action::Require => match first.texts.first() {
                Some(file) if file.ends_with(".json") => return self.act(READ, values, &[]),
                Some(module) => {
                    return self.named(
                        module.trim_start_matches("node:").split(['/', '-']).next().unwrap_or_default(),
                    );
                }
                None => {}
            },
            Action::Fetch => {
                let origin =
                    self.unknown_call(values.into_iter().filter(|value| value.from_file).collect()).origin;
                self.m.arrive(origin, End::Network);
                self.m.run_mut().into_iter().for_each(|run| run.download = true);
                return Value { origin: self.m.capture(|m| m.print_opaque(None)).origin, ..Value::default() };
            }
            Action::Eval => {
                self.m.arrive(first.origin, End::Executed);
                return first.texts.first().map(|code| self.code(code)).unwrap_or_default();
            }
            Action::Run => {
                // These hand the output back; the others let it through.
                let captures = tokens
                    .iter()
                    .any(|token| matches!(token, Token::Name("capture_output" | "PIPE" | "DEVNULL")));
                let given = tokens
                    .windows(2)
                    .position(|pair| matches!(pair, [Token::Name("cwd"), Token::Mark("=" | ":")]));
                let before = self.m.at.cwd.clone();
                if let Some(folder) = given.and_then(|at| self.expression(&mut &tokens[at + 2..])) {
                    let folder = self.texts(&folder).swap_remove(0);
                    self.m.at.cwd = self.m.folder(&folder);
                }
                let output = self.run(&values, captures);
                self.m.at.cwd = before;
                return output;
            }
            Action::Dotenv => {
                let contents = self.m.read(first.texts.first().unwrap_or(&".env".into()));
                self.m.arrive(contents.origin, End::Loaded);
                return Value { origin: contents.origin, ..Value::default() };
            }
            Action::Words => {
                let words = first
                    .texts
                    .iter()
                    .flat_map(|text| {
                        text.split_whitespace().map(|word| text.part(word.trim_matches(['"', '\''])))
                    })
                    .take(super::MOST_TEXTS + 1);
                return Value { texts: words.collect(), list: true, ..first.derived() };
            }
            Action::Connect => self.database = true,
            Action::ConnectFile => {
                let path = first.texts.first().and_then(|path| self.m.folder(path));
                self.database = path.is_some_and(|path| {
                    path.is_file()
                        && !self.m.has_made(&path)
                        && self.m.at.cwd.as_ref().is_some_and(|cwd| {
                            path.starts_with(cwd) || !path.starts_with(self.m.place.temp())
                        })
                });
            }
            Action::Sql if self.database && !self.m.at.doubtful => {
                self.m.effects.sql.extend(first.texts.into_iter().map(|sql| sql.text))
            }
            Action::Hide | Action::Sql => {}
            Action::OnPath(action) => return self.on_paths(action, &first, &second, tokens),
        }
        Value::default()
    }

    /// Start a program, or a shell if the command is one string.
    pub(super) fn run(&mut self, values: &[Value], captures: bool) -> Value {
        let Some(command) = values.first() else { return Value::default() };
        let mut words = self.texts(command);
        let listed = values.get(1).is_some_and(|next| {
            !next.texts.is_empty()
                && (next.kind == Kind::Array || matches!(self.language, Language::Ruby | Language::Perl))
        });
        if listed {
            values[1..].iter().for_each(|value| words.extend(value.texts.iter().cloned()));
        }
        let output = self.m.capture(|m| match command.list || listed {
            true => m.start(&words),
            false => words.iter().for_each(|code| shell::run_code(m, code, &[])),
        });
        let origin = output.origin;
        if !captures {
            self.m.send(self.m.at.outputs[1], output);
        }
        Value { origin, ..Value::default() }
    }
}
