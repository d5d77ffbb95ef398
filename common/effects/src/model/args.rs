//! Options and operands, as most programs read them.

use std::slice::Iter;

use super::Word;
use crate::pattern::among;

/// A command line, split into options and operands. A [`Run`](super::Run) has been split already.
///
/// Sets of options are given as one string, separated by spaces. `-rf` is `-r` and `-f`; a value
/// may be attached (`-ofile`, `--out=file`) or follow; `--` ends the options. A long option with one
/// dash (`-destroy`) is found by its whole spelling.
///
/// ```
/// use hookset_effects::{Args, Word};
///
/// let words = ["-uf", "--repo", "origin", "main"].map(Word::from);
/// let args = Args::read(&words, "--repo -o --push-option");
/// assert!(args.has("-f --force"));
/// assert_eq!(args.value("--repo").unwrap(), "origin");
/// assert_eq!(args.operand(0), Some("main"));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Args<'a> {
    pub(super) options: Vec<Flag>,
    operands: Vec<&'a Word>,
    /// The operands that follow an option of which it is not known whether it takes a value.
    pub(super) unsure: Vec<usize>,
    pub(super) dashes: Option<usize>,
    rest: &'a [Word],
}

/// One option that is given.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Flag {
    /// With its dashes, and without its value: `-m`, `--force`.
    pub name: String,
    /// Its value, attached or following.
    pub value: Option<Word>,
    /// It is a cluster as it was written, and its letters follow as options of their own.
    pub(super) cluster: bool,
}

/// How one program reads its options.
#[derive(Clone, Default)]
pub(crate) struct Syntax {
    pub valued: String,
    /// Options that take a value only if it is attached: `sed -i.bak`.
    pub attached: &'static str,
    /// Options that take no value. With any, a long option may be cut short.
    pub switches: &'static str,
    pub dashes: Dashes,
    /// Options end at the first operand.
    pub leading: bool,
    /// The options hold after a subcommand too.
    pub inherited: bool,
}

/// What `-abc` is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Dashes {
    /// One option or three: it is not known.
    #[default]
    Either,
    Letters,
    Word,
    /// Three options, but `-HUP` and `-9` are values of `--signal`.
    Signal,
    /// One option, as is `/abc`, in any letter case.
    Slash,
}

impl<'a> Args<'a> {
    /// Read options wherever they stand. `valued` names those that take a value.
    pub fn read(words: &'a [Word], valued: &str) -> Args<'a> {
        Args::scan(words, &Syntax { valued: valued.into(), ..Syntax::default() })
    }

    /// Read options up to the first operand only, as a wrapper does. See [`rest`](Self::rest).
    pub fn leading(words: &'a [Word], valued: &str) -> Args<'a> {
        Args::scan(words, &Syntax { valued: valued.into(), leading: true, ..Syntax::default() })
    }

    /// Whether any of these options is given.
    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|flag| flag.is(names))
    }

    /// The last value given to any of these options.
    pub fn value(&self, names: &str) -> Option<&Word> {
        self.values(names).last()
    }

    /// Every value given to any of these options.
    pub fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        self.options.iter().filter(|flag| flag.is(names)).filter_map(|flag| flag.value.as_ref())
    }

    /// All that is neither an option nor an option's value.
    pub fn operands(&self) -> &[&'a Word] {
        &self.operands
    }

    /// The text of one operand.
    pub fn operand(&self, index: usize) -> Option<&'a str> {
        self.operands.get(index).map(|word| word.as_str())
    }

    /// The operands after `--`, if there is one.
    pub fn after_dashes(&self) -> Option<&[&'a Word]> {
        self.dashes.map(|start| &self.operands[start..])
    }

    /// After [`leading`](Self::leading): the words from the first operand on.
    pub fn rest(&self) -> &'a [Word] {
        self.rest
    }

    pub(crate) fn has_options(&self) -> bool {
        !self.options.is_empty()
    }

    pub(crate) fn scan(words: &'a [Word], syntax: &Syntax) -> Args<'a> {
        let mut args = Args::default();
        let mut words = words.iter();
        let mut unsure = false;
        loop {
            let rest = words.as_slice();
            let Some(word) = words.next() else { return args };
            let after_unknown = std::mem::take(&mut unsure);
            if args.dashes.is_none() && word == "--" {
                args.dashes = Some(args.operands.len());
            } else if args.dashes.is_some() || !args.is_option(word, syntax) {
                args.unsure.extend(after_unknown.then_some(args.operands.len()));
                if syntax.leading {
                    args.operands.extend(rest);
                    return Args { rest, ..args };
                }
                args.operands.push(word);
            } else if syntax.dashes == Dashes::Signal && is_signal(word) {
                args.push("--signal", Some(word.tail(1)));
            } else {
                let slashed = (syntax.dashes == Dashes::Slash).then(|| {
                    Word::from(format!("-{}", word.trim_start_matches(['/', '-']).to_ascii_lowercase()))
                });
                args.option(slashed.as_ref().unwrap_or(word), syntax, &mut words);
                let last = &args.options[args.options.len() - 1];
                unsure = last.value.is_none() && !last.is(syntax.switches) && !last.is(syntax.attached);
            }
        }
    }

    fn is_option(&self, word: &str, syntax: &Syntax) -> bool {
        let name = word.strip_prefix(|c| c == '-' || (c == '/' && syntax.dashes == Dashes::Slash));
        let Some(name) = name.filter(|name| !name.is_empty()) else { return false };
        // `-- a comment` is text, and in `kill -9 -1` the second number is a process.
        let text = name.starts_with(['-', ' '])
            && name.bytes().take_while(|byte| *byte != b'=').any(|byte| byte.is_ascii_whitespace());
        !(text || (syntax.dashes == Dashes::Signal && is_signal(word) && self.has("--signal -s -n")))
    }

    fn option(&mut self, word: &Word, syntax: &Syntax, following: &mut Iter<Word>) {
        const LONGEST_CLUSTER: usize = 32;
        let written = word.split('=').next().unwrap_or_default();
        // In `cut -d=`, the sign is the value.
        let start = if word.len() == 3 { 2 } else { written.len() + 1 };
        let attached = (written.len() < word.len()).then(|| word.tail(start));
        let name = syntax.in_full(written);
        if among(name, &syntax.valued) {
            return self.push(name, attached.or_else(|| following.next().cloned()));
        }
        let whole = name.starts_with("--")
            || name.len() == 2
            || matches!(syntax.dashes, Dashes::Word | Dashes::Slash);
        self.options.push(Flag {
            name: name.into(),
            value: attached,
            cluster: !whole && syntax.dashes != Dashes::Either,
        });
        for (start, letter) in written.char_indices().skip(1).take(if whole { 0 } else { LONGEST_CLUSTER }) {
            let (name, end) = (String::from_iter(['-', letter]), start + letter.len_utf8());
            let attached = || (end < word.len()).then(|| word.tail(end));
            if among(&name, &syntax.valued) {
                return self.push(&name, attached().or_else(|| following.next().cloned()));
            } else if among(&name, syntax.attached) {
                return self.push(&name, attached());
            } else if letter != '-' {
                self.push(&name, None);
            }
        }
    }

    fn push(&mut self, name: &str, value: Option<Word>) {
        self.options.push(Flag { name: name.into(), value, cluster: false });
    }
}

impl Flag {
    /// Whether it is one of these options.
    pub fn is(&self, names: &str) -> bool {
        among(&self.name, names)
    }
}

impl Syntax {
    /// `--hard` for `--har`, if no other option begins so.
    fn in_full<'s>(&'s self, name: &'s str) -> &'s str {
        if self.switches.is_empty() || !name.starts_with("--") {
            return name;
        }
        let known = self.switches.split_ascii_whitespace().chain(self.valued.split_ascii_whitespace());
        let mut longer = known.filter(|known| known.starts_with(name));
        longer.next().filter(|_| longer.next().is_none()).unwrap_or(name)
    }
}

/// `-9` or `-HUP`, but not the option `-P`.
fn is_signal(word: &str) -> bool {
    let name = &word[1..];
    name.bytes().all(|byte| byte.is_ascii_digit())
        || name.bytes().take_while(u8::is_ascii_uppercase).count() > 2
        || among(name.to_ascii_lowercase().trim_start_matches("sig"), "hup int quit kill term stop")
}
