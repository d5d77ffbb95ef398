//! A command line as it is spelt: its words, their quotes and their places.
//!
//! The client's `if` rules and the lint's corrections go by spelling. What a command would do is
//! another question, which `hookset::effects` answers.

use std::ops::Range;

const DEEPEST: usize = 64;
const KEYWORDS: [&str; 12] =
    ["if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}"];

#[derive(Debug, Default)]
pub struct Script {
    /// The simple commands, those in substitutions too.
    pub commands: Vec<Command>,
    /// Every `NAME=VALUE`, whether a command follows it or not.
    pub assignments: Vec<Word>,
    /// It uses syntax that the client does not take apart, or is broken.
    pub is_intricate: bool,
    /// Syntax in it that `sh` need not have.
    pub bashism: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Command {
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    /// The files of its redirections.
    pub files: Vec<Word>,
    /// Its output goes to a file, a pipe or a substitution.
    pub is_diverted: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub span: Range<usize>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    /// `bare` is its place, if it stands outside quotes.
    Variable {
        name: String,
        bare: Option<Range<usize>>,
    },
    /// Known only when the command runs.
    Computed,
}

impl Word {
    /// The word with the values of its variables, if `lookup` knows them all.
    pub fn expand(&self, lookup: impl Fn(&str) -> Option<String>) -> Option<String> {
        let expand = |part: &Part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::Variable { name, .. } => lookup(name),
            Part::Computed => None,
        };
        self.parts.iter().map(expand).collect()
    }

    /// The word without its quotes, and with `${NAME}` for a variable.
    pub fn text(&self) -> String {
        self.expand(|name| Some(format!("${{{name}}}"))).unwrap_or_else(|| "$(…)".into())
    }

    fn push(&mut self, character: char) {
        match self.parts.last_mut() {
            Some(Part::Text(text)) => text.push(character),
            _ => self.parts.push(Part::Text(character.into())),
        }
    }
}

pub fn scan(text: &str) -> Script {
    let mut scanner = Scanner { text, at: 0, depth: 0, heredocs: Vec::new(), script: Script::default() };
    scanner.commands(None);
    scanner.script
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// The end markers of the here-documents that start on the next line.
    heredocs: Vec<String>,
    script: Script,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn bump(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest().starts_with(prefix) && {
            self.at += prefix.len();
            true
        }
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        self.at = self.text.len() - rest.trim_start_matches(keep).len();
        &rest[..rest.len() - self.rest().len()]
    }

    /// Takes all before `end`, and `end` itself.
    fn through(&mut self, end: char) -> &'a str {
        let taken = self.take_while(|character| character != end);
        self.script.is_intricate |= self.bump().is_none();
        taken
    }

    fn commands(&mut self, closer: Option<char>) {
        self.depth += 1;
        if self.depth > DEEPEST {
            self.at = self.text.len();
        }
        let mut command = Command::default();
        loop {
            self.take_while(|character| matches!(character, ' ' | '\t' | '\r'));
            let Some(next) = self.peek() else { break self.script.is_intricate |= closer.is_some() };
            let redirects =
                self.rest().trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['<', '>']);
            match next {
                _ if self.eat("\\\n") => {}
                _ if Some(next) == closer => break self.at += 1,
                _ if redirects || self.rest().starts_with("&>") => self.redirection(&mut command, closer),
                '#' => _ = self.take_while(|character| character != '\n'),
                ';' | '&' | '|' | '\n' | '(' | ')' => {
                    self.script.is_intricate |= next == ')' || (next == '(' && !command.words.is_empty());
                    command.is_diverted |= !self.eat("||") && self.bump() == Some('|');
                    self.finish(std::mem::take(&mut command));
                    match next {
                        '(' => self.commands(Some(')')),
                        '\n' => self.skip_heredocs(),
                        _ => {}
                    }
                }
                _ => {
                    let word = self.word(closer);
                    self.place(word, &mut command);
                }
            }
        }
        self.finish(command);
        self.depth -= 1;
    }

    fn place(&mut self, word: Word, command: &mut Command) {
        let spelt = &self.text[word.span.clone()];
        match spelt {
            _ if !command.words.is_empty() => command.words.push(word),
            _ if KEYWORDS.contains(&spelt) => {}
            _ if spelt.split_once('=').is_some_and(|(name, _)| is_name(name)) => {
                self.script.assignments.push(word.clone());
                command.assignments.push(word)
            }
            _ => {
                self.script.is_intricate |= matches!(spelt, "case" | "function");
                let bashism = ["[[", "source"].into_iter().find(|word| *word == spelt);
                self.script.bashism = self.script.bashism.or(bashism);
                command.words.push(word);
            }
        }
    }

    fn finish(&mut self, command: Command) {
        if command.words.first().is_some_and(|first| first.text() != "for") {
            self.script.commands.push(command);
        }
    }

    fn redirection(&mut self, command: &mut Command, closer: Option<char>) {
        let descriptor = self.take_while(|character| character.is_ascii_digit());
        let operator = self.take_while(|character| "<>&".contains(character));
        command.is_diverted |= operator.contains('>') && matches!(descriptor, "" | "1");
        self.script.bashism =
            self.script.bashism.or(["<<<", "&>"].into_iter().find(|bash| *bash == operator));
        if self.eat("(") {
            (self.script.is_intricate, self.script.bashism) = (true, Some("<(…)"));
            return self.commands(Some(')'));
        }
        self.take_while(|character| matches!(character, ' ' | '-' | '|'));
        let word = self.word(closer);
        if operator == "<<" {
            self.script.is_intricate |= self.text[word.span.clone()] == word.text();
            self.heredocs.push(word.text());
        } else {
            self.script.is_intricate |= word.expand(|name| (name == "HOME").then(String::new)).is_none();
            command.files.push(word);
        }
    }

    fn skip_heredocs(&mut self) {
        for marker in std::mem::take(&mut self.heredocs) {
            while self.peek().is_some() && self.take_while(|character| character != '\n').trim() != marker {
                self.bump();
            }
        }
    }

    fn word(&mut self, closer: Option<char>) -> Word {
        let mut word = Word { span: self.at..self.at, parts: Vec::new() };
        if self.rest().starts_with("~/") {
            self.bump();
            word.parts.push(Part::Variable { name: "HOME".into(), bare: None });
        }
        let (mut is_quoted, mut in_braces) = (false, false);
        let ends = |next: char| " \t\r\n;&|()<>".contains(next) || Some(next) == closer;
        while let Some(next) = self.peek().filter(|next| is_quoted || !ends(*next)) {
            self.bump();
            match next {
                '"' => is_quoted = !is_quoted,
                '\'' if !is_quoted => self.through('\'').chars().for_each(|character| word.push(character)),
                '\\' if is_quoted && !self.rest().starts_with(['"', '\\', '$', '`']) => word.push(next),
                '\\' => self.bump().into_iter().for_each(|character| word.push(character)),
                '`' => word.parts.push(self.substitution('`')),
                '$' => word.parts.push(self.expansion(is_quoted)),
                _ => {
                    in_braces |= next == '{' && !is_quoted;
                    self.script.is_intricate |= in_braces && next == ',';
                    word.push(next);
                }
            }
        }
        self.script.is_intricate |= is_quoted;
        word.span.end = self.at;
        word
    }

    fn substitution(&mut self, closer: char) -> Part {
        let first = self.script.commands.len();
        self.commands(Some(closer));
        self.script.commands[first..].iter_mut().for_each(|command| command.is_diverted = true);
        Part::Computed
    }

    /// What follows a `$`.
    fn expansion(&mut self, is_quoted: bool) -> Part {
        let start = self.at - 1;
        if self.eat("((") {
            self.through(')');
            self.eat(")");
            return Part::Text("0".into());
        }
        if self.eat("(") {
            return self.substitution(')');
        }
        let name = match self.eat("{") {
            true => self.through('}'),
            false => self.take_while(|character| character.is_ascii_alphanumeric() || character == '_'),
        };
        match name {
            _ if is_name(name) => {
                Part::Variable { name: name.into(), bare: (!is_quoted).then_some(start..self.at) }
            }
            "" if !self.rest().starts_with(['?', '$', '@', '*', '#', '!']) => Part::Text("$".into()),
            _ => Part::Computed,
        }
    }
}
