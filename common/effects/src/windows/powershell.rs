//! PowerShell's syntax: statements, blocks and pipelines.

use super::parameters::lines;
use super::{cmdlets, path};
use crate::machine::{Input, Machine};
use crate::model::{Limit, PartKind, UnknownKind, Word, WriteKind};
use crate::syntax::Code;

const KEYWORDS: &str = "if elseif else while do try catch finally function return & .";
/// What a test prints, where it is sure of its answer.
pub(super) const TRUE: &str = "True";
const FALSE: &str = "False";

/// `pwsh -Command CODE`
pub(crate) fn start(m: &mut Machine, words: &[Word]) {
    let named = |word: &Word, option: &str| word.len() > 1 && option.starts_with(&word.to_ascii_lowercase());
    if words.iter().any(|word| named(word, "-file")) {
        return m.print_opaque(None);
    }
    if let Some(at) = words.iter().position(|word| named(word, "-encodedcommand")) {
        return m.unknown(UnknownKind::Code, words.get(at + 1).map_or("", Word::as_str));
    }
    let first = words.iter().position(|word| named(word, "-command")).map(|at| at + 1);
    let first = first.or_else(|| words.iter().position(|word| !word.starts_with('-'))).unwrap_or(words.len());
    let code = match &words[first..] {
        [] => m.input(),
        [dash] if dash == "-" => m.input(),
        words => m.joined(words, " "),
    };
    m.executing(&code);
    m.child(|m| play(m, &code));
}

pub(crate) fn play(m: &mut Machine, code: &Word) {
    if code.len() > Limit::BYTES {
        m.stop(Limit::Size);
    }
    // In `pwsh -c "echo $env:KEY"` Bash gets at the variable first, but what is meant is plain.
    let mut meant = code.clone();
    meant.unknown_parts.retain(|part| part.kind != PartKind::Variable);
    let meant = &Code::new(&meant);
    let mut reader = Reader { code: meant, rest: meant.text(), broken: false };
    while !reader.rest.is_empty() && m.spend(0) {
        reader.block(m);
    }
    if reader.broken {
        m.unknown(UnknownKind::Syntax, code);
    }
}

/// Plays the code as it reads it.
pub(super) struct Reader<'a> {
    pub code: &'a Code<'a>,
    pub rest: &'a str,
    pub broken: bool,
}

pub(super) fn key(name: &str) -> String {
    format!("${}", name.to_ascii_lowercase())
}

impl<'a> Reader<'a> {
    pub(super) fn eat(&mut self, wanted: &str) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub(super) fn take_past(&mut self, end: &str) -> &'a str {
        let split = self.rest.split_once(end);
        self.broken |= split.is_none();
        let (taken, rest) = split.unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    pub(super) fn name(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || c == '_' || c == ':')
    }

    /// Take these tokens, which are given with spaces between them, if they all follow.
    pub(super) fn eat_tokens(&mut self, tokens: &str) -> bool {
        let after = tokens.split(' ').try_fold(self.rest, |rest, token| {
            let (next, after) = rest.trim_start_matches(' ').split_at_checked(token.len())?;
            next.replace('"', "'").eq_ignore_ascii_case(token).then_some(after)
        });
        after.map(|after| self.rest = after).is_some()
    }

    fn blanks(&mut self) {
        loop {
            self.take_while(|c| matches!(c, ' ' | '\t' | '\r' | ','));
            if self.eat("<#") {
                self.take_past("#>");
            } else if self.eat("#") {
                self.take_while(|c| c != '\n');
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    /// Statements, up to and past the bracket that closes them.
    fn block(&mut self, m: &mut Machine) {
        m.deeper(|m| {
            let start = m.at.worked;
            while !self.rest.is_empty() && m.step(0) && !self.eat(")") && !self.eat("}") {
                m.if_passed = m.at.worked;
                self.statement(m);
                let stops = m.assigned(&key("ErrorActionPreference"));
                let stops =
                    stops.is_some_and(|action| action.iter().any(|it| it.eq_ignore_ascii_case("stop")));
                // That preference holds for cmdlets alone.
                let stops = stops && m.effects.run(m.if_passed).is_some_and(|run| run.program.contains('-'));
                m.at.worked = if self.eat("&&") || stops { m.if_passed } else { start };
                let _ = self.eat(";") || self.eat("\n") || self.eat("||");
            }
            m.at.worked = start;
        });
    }

    /// A block, once with each of `values` in the variable `name`.
    fn block_for_each(&mut self, m: &mut Machine, name: &str, mut values: Vec<Word>) {
        let (start, last) = (self.rest, values.pop());
        for value in values.into_iter().map(Some).chain([last]) {
            self.rest = start;
            m.set(name, Vec::from_iter(value));
            self.block(m);
        }
    }

    pub(super) fn captured_block(&mut self, m: &mut Machine) -> Word {
        let text = m.capture(|m| self.block(m));
        text.part(text.trim_end())
    }

    fn statement(&mut self, m: &mut Machine) {
        self.blanks();
        let start = self.rest;
        let looping = self.take_while(char::is_alphabetic).eq_ignore_ascii_case("foreach") && {
            self.blanks();
            self.eat("(")
        };
        if !looping {
            self.rest = start;
        }
        let mut names = Vec::new();
        while names.len() < 16 && self.eat("$") {
            names.push(key(self.name()));
            self.blanks();
        }
        if !names.is_empty() && (self.eat("=") || self.eat("+=") || (looping && self.eat("in "))) {
            let text = if looping { self.captured_block(m) } else { m.capture(|m| self.pipeline(m)) };
            let values = lines(m, &text);
            if looping && self.rest.trim_start().starts_with('{') {
                self.take_past("{");
                return self.block_for_each(m, &names[0], values);
            }
            for name in names {
                m.set(
                    &name.strip_prefix("$env:").map_or(name.clone(), str::to_ascii_uppercase),
                    values.clone(),
                );
            }
            return;
        }
        self.rest = start;
        self.pipeline(m);
    }

    fn pipeline(&mut self, m: &mut Machine) {
        let (input, outputs) = (m.at.input.clone(), m.at.outputs);
        loop {
            // Whether a pipe follows is only known after the blocks among the arguments are played.
            let pipe = m.open_capture();
            m.at.outputs[1] = pipe;
            self.command(m);
            m.at.outputs = outputs;
            let text = m.close_capture(pipe);
            if self.rest.starts_with("||") || !self.eat("|") || !m.step(0) {
                m.at.input = input;
                return m.send(outputs[1], text);
            }
            self.take_while(char::is_whitespace);
            m.at.input = Input::of(text);
        }
    }

    fn command(&mut self, m: &mut Machine) {
        let mut words: Vec<Word> = Vec::new();
        let mut is_value = false;
        while m.spend(4 * size_of::<Word>()) {
            self.blanks();
            let name = words
                .first()
                .map_or(String::new(), |name| name.chars().take(16).collect::<String>().to_ascii_lowercase());
            if self.rest.is_empty()
                || self.rest.starts_with([';', '\n', '|', ')', '}'])
                || self.rest.starts_with("&&")
            {
                break;
            } else if self.eat("{") || self.eat("@{") {
                let items = m.input();
                let items = lines(m, &items);
                m.set("$_", items.clone());
                if matches!(name.as_str(), "where-object" | "where" | "?") {
                    drop(self.captured_block(m))
                } else if matches!(name.as_str(), "foreach-object" | "foreach" | "%") {
                    self.block_for_each(m, "$_", items);
                } else {
                    let before = m.shell.options.unreached;
                    m.shell.options.unreached |= name == "if"
                        && match &words[1..] {
                            [test] => test == FALSE,
                            [test, otherwise] => test == TRUE && otherwise.eq_ignore_ascii_case("else"),
                            _ => false,
                        };
                    self.block(m);
                    m.shell.options.unreached = before;
                }
            } else if self.eat("2>&1") {
            } else if let Some(operator) =
                [">>", ">", "2>", "*>"].into_iter().find(|operator| self.eat(operator))
            {
                self.blanks();
                let file = self.argument(m).pop().unwrap_or_default();
                let (file, kind) =
                    (path(m, &file), if operator == ">>" { WriteKind::Append } else { WriteKind::Replace });
                m.at.outputs[if operator == "2>" { 2 } else { 1 }] = m.open(&file, kind);
            } else {
                is_value |= words.is_empty() && self.rest.starts_with(['$', '"', '\'', '(', '@']);
                let listed = self.argument(m);
                let listed = if self.rest.starts_with(',') {
                    listed.into_iter().flat_map(|word| [word, ",".into()]).collect()
                } else {
                    listed
                };
                words.extend(listed);
            }
        }
        match words.split_first() {
            None => {}
            Some((not, test)) if not == "!" || not.eq_ignore_ascii_case("-not") => match test {
                [test] if test == TRUE => m.print_line(FALSE.into()),
                _ => m.print_opaque(None),
            },
            // A comparison shows only whether it holds.
            Some(_)
                if is_value
                    && words.iter().any(|word| {
                        word.starts_with('-') && word != "-join" && word != "-split" && word != "-replace"
                    }) => {}
            Some(_) if is_value => {
                words.into_iter().filter(|word| word != ",").for_each(|word| m.print_line(word))
            }
            Some((name, rest)) if name == "&" || name == "." => cmdlets::play(m, rest),
            Some((name, _)) if KEYWORDS.split(' ').any(|keyword| name.eq_ignore_ascii_case(keyword)) => {}
            Some(_) => cmdlets::play(m, &words),
        }
    }
}
