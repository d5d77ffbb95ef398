//! PowerShell's syntax: statements, blocks and pipelines.

use super::parameters::lines;
use super::{cmdlets, path};
use crate::machine::{Folder, Input, Machine};
use crate::model::{Limit, PartKind, UnknownKind, Word, WriteKind};
use crate::pattern::among;
use crate::programs::without_values;
use crate::syntax::Code;

const KEYWORDS: &str = "if elseif else while do try catch finally function & .";
/// What a test prints, where it is sure of its answer.
pub(super) const TRUE: &str = "True";
const FALSE: &str = "False";

/// The options of `pwsh` itself that take a value.
const VALUED: &str =
    "-executionpolicy -ep -workingdirectory -wd -windowstyle -inputformat -outputformat -version";

/// `pwsh -Command CODE` and `pwsh -File SCRIPT`
pub(crate) fn start(m: &mut Machine, mut words: &[Word]) {
    let mut is_file = None;
    while let [option, rest @ ..] = words
        && is_file.is_none()
        && option.len() > 1
        && option.starts_with('-')
    {
        let option = option.to_ascii_lowercase();
        let is = |names: &str| names.split(' ').any(|name| name.starts_with(&option));
        if is("-encodedcommand -ec") {
            return m.unknown(UnknownKind::Code, rest.first().map_or("", Word::as_str));
        }
        is_file = is("-file -command").then(|| is("-file"));
        words = rest.get(usize::from(is(VALUED))..).unwrap_or_default();
    }
    let code = match words {
        [] => m.input(),
        [dash] if dash == "-" => m.input(),
        [file, ..] if is_file.unwrap_or(file.ends_with(".ps1")) => {
            let file = path(m, file);
            match m.written(&file) {
                Some(code) => script(m, &file, &code),
                None => m.follow_file(&file, |m, code| script(m, &file, code)),
            }
            return m.print_opaque(None);
        }
        words => m.joined(words, " "),
    };
    m.executing(&code);
    m.child(|m| play(m, &code));
}

/// A `file` whose `code` is known.
pub(crate) fn script(m: &mut Machine, file: &Word, code: &Word) {
    m.child(|m| {
        let folder = m.folder(file).and_then(|path| Some(crate::paths::portable(path.parent()?)));
        m.set(&key("PSScriptRoot"), Vec::from_iter(folder.map(Word::from)));
        play(m, code);
    });
}

pub(crate) fn play(m: &mut Machine, code: &Word) {
    if code.len() > Limit::BYTES {
        m.stop(Limit::Size);
    }
    // In `pwsh -c "echo $env:KEY"` Bash gets at the variable first, but what is meant is plain.
    let mut meant = code.clone();
    meant.unknown_parts.retain(|part| part.kind != PartKind::Variable);
    let meant = &Code::new(&meant);
    let mut reader = Reader { code: meant, rest: meant.text(), broken: false, may_be_done: false };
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
    /// A `return` has been passed, or an `exit` that is not for an error.
    may_be_done: bool,
}

pub(super) fn key(name: &str) -> String {
    format!("${}", name.to_ascii_lowercase())
}

/// Whether a `Set-Location` has failed. A drive's folders cannot be seen from another system.
fn is_in_missing_subfolder(m: &Machine, before: &Folder) -> bool {
    m.at.cwd.as_ref().zip(before.as_ref()).is_some_and(|(now, before)| {
        let below = now.strip_prefix(before).map(|below| below.to_string_lossy());
        below.is_ok_and(|below| !below.is_empty() && !below.contains(':'))
            && !now.is_dir()
            && !m.has_made(now)
    })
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
                let before = m.at.cwd.clone();
                m.doubting(self.may_be_done, |m| self.statement(m));
                let stops = m.assigned(&key("ErrorActionPreference"));
                let stops =
                    stops.is_some_and(|action| action.iter().any(|it| it.eq_ignore_ascii_case("stop")));
                // That preference holds for cmdlets alone.
                let stops = stops && m.effects.run(m.if_passed).is_some_and(|run| run.program.contains('-'));
                let has_passed = self.eat("&&") || stops;
                m.at.worked = if has_passed { m.if_passed } else { start };
                if !has_passed && is_in_missing_subfolder(m, &before) {
                    m.at.cwd = before;
                }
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
        self.blanks();
        let start = self.rest;
        let is_formality = self.eat_tokens("if ( test-path");
        self.rest = start;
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
                    let is_sure = words.len() <= 2 && (is_formality || among(&name, "try & ."));
                    m.doubting(!is_sure, |m| self.block(m));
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
        if is_value
            && let Some(at) = words.iter().position(|word| word.eq_ignore_ascii_case("-replace"))
            && let [pattern, with @ ..] = &words[at + 1..]
            && with.len() <= 2
        {
            let (lines, with) = (m.origin_of(&words[..at]), m.joined(with.last(), ""));
            if let Some(names) = without_values(m, lines, pattern, &with) {
                return m.print_opaque(names);
            }
        }
        match words.split_first() {
            None => {}
            Some((name, status)) if !is_value && among(&name.to_ascii_lowercase(), "exit return") => {
                self.may_be_done |= status.first().is_none_or(|status| status != "1")
            }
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
