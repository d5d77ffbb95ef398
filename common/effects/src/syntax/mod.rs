//! Shell text as a tree of our own.
//!
//! shuck-parser supplies the grammar. Inside quotes and substitutions it can lose a command without
//! saying so, or overflow the stack, so it never sees them: [`skeleton`] reads them once and leaves
//! a numbered stand-in for each, and [`grammar`] puts them back.
//!
//! Of a script that does not parse, [`grammar`] keeps each command that parses alone, and [`mended`]
//! uncovers those behind an open quote.

mod code;
mod expansions;
mod grammar;
mod skeleton;
mod zsh;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use code::Code;

use crate::model::{Limit, Word};

/// More structure than this is no longer a command, and its tree would outgrow the memory.
const HEAVIEST: usize = 320 << 10;

pub(crate) struct Parsed {
    pub script: Script,
    /// Some of the text is not valid, and `script` is what could be made of it.
    pub broken: bool,
    /// Where the innermost quote or `${` is that never closes.
    unclosed: Option<usize>,
    pub limit: Option<Limit>,
    /// How much structure it has, in bytes of skeleton.
    pub weight: usize,
}

/// Parse `code`, which is itself nested `depth` deep.
pub(crate) fn parse(code: &Code, depth: usize, is_zsh: bool) -> Parsed {
    let mut reader = Reader {
        code,
        text: code.text(),
        is_zsh,
        at: 0,
        depth,
        weight: 0,
        broken: false,
        unclosed: None,
        limit: None,
    };
    reader.eat("\u{feff}");
    let script = reader.script(false);
    let Reader { broken, unclosed, limit, weight, .. } = reader;
    Parsed { script, broken, unclosed, limit, weight }
}

/// `text` without the quotes that never close, and so hide all that follows. `None` if it has none.
pub(crate) fn mended(text: &str) -> Option<Word> {
    const MOST_QUOTES: usize = 4;
    let mut mended = Word::from(text);
    for _ in 0..MOST_QUOTES {
        let Some(quote) = parse(&Code::known(&mended), 0, false).unclosed else { break };
        mended.text.remove(quote);
    }
    (mended.len() < text.len()).then_some(mended)
}

struct Reader<'a> {
    code: &'a Code<'a>,
    text: &'a str,
    is_zsh: bool,
    at: usize,
    depth: usize,
    weight: usize,
    broken: bool,
    unclosed: Option<usize>,
    limit: Option<Limit>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = self.rest().starts_with(wanted);
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest().bytes().position(stop).unwrap_or(self.rest().len()))
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    /// Take the `end` of what opened at `start`.
    fn close(&mut self, start: usize, end: &str) {
        if !self.eat(end) {
            self.broken = true;
            self.unclosed.get_or_insert(start);
        }
    }

    fn give_up(&mut self, limit: Limit) {
        self.limit = Some(limit);
        self.at = self.text.len();
    }

    fn deeper<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= Limit::DEPTH {
            self.give_up(Limit::Nesting);
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Read other text, such as a heredoc's body, as part of this.
    fn aside<T>(&mut self, text: &Word, read: impl FnOnce(&mut Reader) -> T) -> T {
        let code = &Code::new(text);
        let mut reader = Reader { code, text: code.text(), at: 0, ..*self };
        let result = read(&mut reader);
        (self.broken, self.weight) = (reader.broken, reader.weight);
        if let Some(limit) = reader.limit {
            self.give_up(limit);
        }
        result
    }
}

pub(crate) type Script = Vec<Statement>;

pub(crate) struct Statement {
    pub command: Command,
    pub redirects: Vec<Redirect>,
    pub background: bool,
    pub negated: bool,
}

impl From<Command> for Statement {
    fn from(command: Command) -> Statement {
        Statement { command, redirects: Vec::new(), background: false, negated: false }
    }
}

pub(crate) enum Command {
    Simple(Simple),
    Pipeline(Vec<Statement>),
    /// The first link is ignored.
    Chain(Vec<(Link, Statement)>),
    Group(Script),
    Subshell(Script),
    If {
        branches: Vec<(Script, Script)>,
        otherwise: Script,
    },
    For {
        name: String,
        words: Option<Vec<Text>>,
        body: Script,
    },
    While {
        condition: Script,
        body: Script,
    },
    Case {
        word: Text,
        arms: Vec<(Vec<Text>, Script)>,
    },
    Function {
        name: String,
        body: Rc<Statement>,
    },
}

#[derive(Default)]
pub(crate) struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Text>,
    /// The assignments among the operands of `export`, `local` and their kin.
    pub declared: Vec<Assignment>,
    pub written: Option<Arc<str>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    And,
    Or,
}

pub(crate) struct Assignment {
    pub name: String,
    pub values: Vec<Text>,
    /// The values are an array's elements.
    pub array: bool,
    pub append: bool,
}

pub(crate) struct Redirect {
    pub descriptor: Option<i32>,
    pub kind: RedirectKind,
    pub target: Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RedirectKind {
    Read,
    /// A heredoc or here-string.
    Text,
    Write,
    Append,
    /// `&>`
    WriteBoth,
    /// `>&` and `<&`
    Copy,
}

/// A word before expansion.
pub(crate) type Text = Vec<Part>;

pub(crate) enum Part {
    /// Unquoted, so braces, `~` and globs are live.
    Bare(String),
    Quoted(String),
    Expansion {
        expansion: Expansion,
        quoted: bool,
    },
}

pub(crate) enum Expansion {
    Parameter(Box<Parameter>),
    Command(Script),
    /// `<(…)`
    ReadFrom(Script),
    /// `>(…)`
    WriteTo(Rc<Script>),
    Arithmetic(Text),
    /// Something unknown that was put into the code before this shell got it.
    Unknown(Word),
}

#[derive(Default)]
pub(crate) struct Parameter {
    pub name: String,
    /// `${#name}`
    pub length: bool,
    /// `${!name}`
    pub indirect: bool,
    pub index: Option<Text>,
    /// Such as `:-` or `%%`, or empty.
    pub operator: String,
    pub operand: Text,
    /// What follows the second slash of `${name/old/new}`.
    pub replacement: Text,
    pub zsh: ZshParameter,
}

#[derive(Default)]
pub(crate) struct ZshParameter {
    /// Those in brackets, each with its argument, and `=`, `~` and `^`.
    pub flags: Vec<(char, String)>,
    /// What stands for the name in `${${name:h}:t}`.
    pub inner: Option<Text>,
    /// Each without its colon.
    pub modifiers: Vec<String>,
}
