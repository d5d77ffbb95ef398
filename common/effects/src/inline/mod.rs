//! Code given to Python, JavaScript, Ruby, Perl or PHP on the command line.
//!
//! One forgiving reader serves them all. It knows no statements, only that names are bound, strings
//! are joined and functions are called, which is enough to tell which paths a call gets and whether
//! what it reads is printed. Strings and comments stay data.

mod bindings;
mod branches;
mod calls;
mod expressions;
mod files;
mod operands;
mod table;
mod tokens;

use std::collections::BTreeMap;

use tokens::Token;

use crate::machine::{Machine, Sink};
use crate::model::{Origin, Word};

/// A value may be any of so many texts, as in a loop over a list. The rest count as one unknown.
const MOST_TEXTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

impl Language {
    pub(crate) fn named(kind: &str) -> Option<Language> {
        Some(match kind {
            "python" => Language::Python,
            "javascript" => Language::JavaScript,
            "ruby" => Language::Ruby,
            "perl" => Language::Perl,
            "php" => Language::Php,
            _ => return None,
        })
    }
}

/// What a value is, where that matters.
#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Other,
    Number(usize),
    /// Written in square brackets.
    Array,
    Environment,
    /// Its names, each with its value.
    EnvironmentItems,
    StandardInput,
    StandardOutput,
    /// The program's arguments, which begin at this index.
    Arguments(usize),
    /// The folders around a path, nearest first.
    Parents,
    /// A line from this origin, parted at `=`.
    Setting(Origin),
    /// The first of those parts.
    SettingName,
    /// What follows the `else` of `a if test else b`.
    Otherwise,
}

impl Kind {
    fn of(name: &str, language: Language) -> Kind {
        use Language::{JavaScript, Perl, Php, Python, Ruby};
        match (language, name) {
            (Python, "os.environ" | "environ")
            | (JavaScript, "process.env" | "Bun.env" | "Deno.env")
            | (Ruby, "ENV")
            | (Perl, "$ENV" | "%ENV")
            | (Php, "$_ENV" | "$_SERVER") => Kind::Environment,
            (Python, "environ.items") => Kind::EnvironmentItems,
            (Python, "sys.stdin" | "stdin")
            | (JavaScript, "process.stdin" | "Bun.stdin" | "Deno.stdin")
            | (Ruby | Perl | Php, "STDIN" | "$stdin") => Kind::StandardInput,
            (Python, "sys.stdout" | "sys.stderr")
            | (JavaScript, "process.stdout" | "process.stderr")
            | (Ruby, "STDOUT" | "$stdout") => Kind::StandardOutput,
            (Python, "sys.argv") | (JavaScript, "process.argv") | (Php, "$argv") => Kind::Arguments(1),
            (Ruby, "ARGV") | (Perl, "$ARGV") => Kind::Arguments(0),
            _ => name.parse().map_or(Kind::Other, Kind::Number),
        }
    }
}

#[derive(Clone, Default)]
struct Value {
    /// The texts that it may be, or a list's elements. Empty if it is not known.
    texts: Vec<Word>,
    list: bool,
    /// In a list of rows that are all as long, their length.
    width: Option<usize>,
    origin: Origin,
    /// It is made from a file's contents.
    from_file: bool,
    /// How the code refers to it, by its last two names: `path.join`.
    name: String,
    kind: Kind,
    /// Where writing to it leads.
    sink: Option<Sink>,
}

impl Value {
    fn of(texts: Vec<Word>) -> Value {
        Value { texts, ..Value::default() }
    }

    /// Something unknown that is made from this.
    fn derived(&self) -> Value {
        Value { origin: self.origin, from_file: self.from_file, ..Value::default() }
    }

    fn is_environment(&self) -> bool {
        self.kind == Kind::Environment
    }
}

struct Reader<'r, 'm> {
    m: &'r mut Machine<'m>,
    language: Language,
    table: table::Table,
    bound: BTreeMap<String, Value>,
    functions: BTreeMap<String, bindings::Function>,
    /// What the function being played has returned.
    returned: Option<Value>,
    /// A database has been opened that outlives the code.
    database: bool,
    /// What a callback's or block's parameters stand for.
    subject: Value,
    arguments: &'r [Word],
    depth: usize,
}

/// The tokens that are left.
type Tokens<'t, 'c> = &'t [Token<'c>];

pub(crate) fn play(m: &mut Machine, language: Language, code: &Word, arguments: &[Word]) {
    let depth = m.depth();
    let (bound, functions, subject) = (BTreeMap::new(), BTreeMap::new(), Value::default());
    let (table, returned, database) = (table::Table::of(language), None, false);
    let mut reader =
        Reader { m, language, table, bound, functions, returned, database, subject, arguments, depth };
    reader.bind_own_path();
    reader.code(code);
    reader.play_uncalled();
    m.print_opaque(None);
}

impl Reader<'_, '_> {
    fn named(&self, name: &str) -> Value {
        self.renamed(name, &Value::default())
    }

    /// What the code calls `name`, which is made from `source`.
    fn renamed(&self, name: &str, source: &Value) -> Value {
        Value { name: name.to_owned(), kind: Kind::of(name, self.language), ..source.derived() }
    }

    fn code(&mut self, code: &Word) -> Value {
        if !self.m.step(16 * code.len()) {
            return Value::default();
        }
        let values = self.block(&tokens::split(code, self.language));
        values.into_iter().next().unwrap_or_default()
    }

    /// A value as data. Only now does the environment as a whole count as taken.
    fn data(&mut self, value: Value) -> Value {
        match value.kind {
            Kind::Environment => Value { origin: self.m.environment(None, self.m.at.by), ..Value::default() },
            Kind::StandardInput => Value { origin: self.m.input_origin(), ..Value::default() },
            _ => value,
        }
    }

    /// Something unknown that is made from all of these.
    fn mixed(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        let mut mixed = Value::default();
        for value in values {
            let value = self.data(value);
            mixed.origin = self.m.join(mixed.origin, value.origin);
            mixed.from_file |= value.from_file;
        }
        mixed
    }

    /// The texts that a value may be; at least one.
    fn texts(&mut self, value: &Value) -> Vec<Word> {
        self.m.spend(value.texts.iter().map(Word::size).sum());
        let mut texts: Vec<Word> = value.texts.iter().take(MOST_TEXTS).cloned().collect();
        if texts.is_empty() || value.texts.len() > MOST_TEXTS {
            texts.push(self.m.opaque(value.origin));
        }
        texts.iter_mut().for_each(|text| text.origin = value.origin);
        texts
    }

    /// Each text of `left` with each of `right`: run together or, as a `path`, one inside the other.
    fn combined(&mut self, left: Value, right: Value, path: bool) -> Value {
        let mut texts = Vec::new();
        if !left.texts.is_empty() || !right.texts.is_empty() {
            let seconds = self.texts(&right);
            for first in self.texts(&left) {
                for second in seconds.iter().take((MOST_TEXTS + 1).saturating_sub(texts.len())) {
                    // What `os.listdir` or `os.walk` found stands with its folder already.
                    let listed = path
                        && second.listing().is_some_and(|filter| {
                            filter.root == *first.listing().map_or(&first.text, |own| &own.root)
                        });
                    texts.push(if listed {
                        second.clone()
                    } else if path {
                        self.m.within(&first, second)
                    } else {
                        self.m.joined([&first, second], "")
                    });
                }
            }
        }
        Value { texts, ..self.mixed([left, right]) }
    }

    /// `template % values` and `template.format(values)`: each `open`…`close` takes the next value.
    fn formatted(
        &mut self,
        template: Value,
        values: Vec<Value>,
        open: char,
        close: fn(char) -> bool,
    ) -> Value {
        let [text] = &template.texts[..] else { return self.mixed([template].into_iter().chain(values)) };
        let mut pieces = text.splitn(MOST_TEXTS, open);
        let mut whole = Value::of(vec![text.part(pieces.next().unwrap_or_default())]);
        for (index, piece) in pieces.enumerate() {
            let after = piece.split_once(close).map_or(piece, |(_, after)| after);
            whole = self.combined(whole, values.get(index).cloned().unwrap_or_default(), false);
            whole = self.combined(whole, Value::of(vec![text.part(after)]), false);
        }
        Value { texts: whole.texts, ..self.mixed([template].into_iter().chain(values)) }
    }

    fn variable(&mut self, name: &Value) -> Value {
        let mut values = Vec::new();
        for name in self.texts(name) {
            values.push(self.m.variable_named(&name, self.m.at.by));
        }
        Value { origin: self.m.origin_of(&values), ..Value::of(values) }
    }
}
