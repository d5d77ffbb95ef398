//! Word expansion: braces, `~`, substitutions, splitting and globs.

use super::parameters::expand_parameter;
use super::redirects::{read_from, write_to};
use super::statements::subshell;
use super::{braces, zsh};
use crate::machine::Machine;
use crate::model::{Limit, Word};
use crate::syntax::{Code, Expansion, Part, Text};

const WILD: &str = "*?[\\";

/// The words being made from one word of the source.
#[derive(Default)]
pub(super) struct Fields {
    done: Vec<(Word, Vec<usize>)>,
    word: Word,
    /// Where `word` has an unquoted glob character.
    live: Vec<usize>,
    /// Even if empty, `word` is an argument.
    begun: bool,
    /// As in an assignment, nothing is split.
    pub whole: bool,
}

impl Fields {
    pub(super) fn end(&mut self) {
        let field = (std::mem::take(&mut self.word), std::mem::take(&mut self.live));
        if std::mem::take(&mut self.begun) {
            self.done.push(field);
        }
    }
}

/// `word` as a pattern in which only the characters at `live` are special.
fn escaped(word: &str, live: &[usize], special: &str) -> String {
    let mut live = live.iter().peekable();
    let mut pattern = String::with_capacity(word.len());
    for (at, c) in word.char_indices() {
        if live.next_if_eq(&&at).is_none() && special.contains(c) {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    pattern
}

/// `!(a|b)` and its kin may match anything, for all that is known here.
fn without_extended_globs(text: &str) -> String {
    match (text.find('('), text.rfind(')')) {
        (Some(open), Some(close)) if open < close && text[..open].ends_with(['!', '@', '+', '*', '?']) => {
            [&text[..open - 1], "*", &text[close + 1..]].concat()
        }
        _ => text.to_owned(),
    }
}

/// The arguments that these words come to.
pub(super) fn expand_all(m: &mut Machine, texts: &[Text]) -> Vec<Word> {
    let mut words = Vec::with_capacity(texts.len());
    for text in texts {
        let mut fields = Fields::default();
        if text.iter().any(|part| matches!(part, Part::Bare(bare) if bare.contains('{'))) {
            expand_braces(m, text, &mut fields);
        } else {
            expand(m, text, false, &mut fields);
        }
        fields.end();
        for (word, live) in fields.done {
            if live.is_empty() || word.listing().is_some() {
                words.push(word);
            } else if let Some(options) = m.shell.options.zsh {
                let pattern = escaped(&word, &live, "*?[\\(|)");
                zsh::glob(m, options, word, &pattern, &mut words);
            } else {
                let pattern = escaped(&word, &live, WILD);
                m.glob(word, &pattern, &mut words);
            }
        }
    }
    words
}

/// One word, neither split nor matched against the disk.
pub(super) fn expand_one(m: &mut Machine, text: &[Part]) -> Word {
    let mut fields = Fields { whole: true, ..Fields::default() };
    expand(m, text, false, &mut fields);
    fields.word
}

pub(super) fn expand_pattern(m: &mut Machine, text: &[Part]) -> Word {
    let mut fields = Fields { whole: true, ..Fields::default() };
    expand(m, text, false, &mut fields);
    if fields.word.is_known() {
        fields.word.part(&escaped(&fields.word, &fields.live, WILD))
    } else {
        fields.word
    }
}

/// Only bare text takes part, so the other parts go through as `'N'`.
fn expand_braces(m: &mut Machine, text: &Text, fields: &mut Fields) {
    let spell = |(index, part): (usize, &Part)| match part {
        Part::Bare(bare) => bare.clone(),
        _ => format!("'{index}'"),
    };
    let spelt: String = text.iter().enumerate().map(spell).collect();
    let Some(all) = braces::expand(&spelt, Limit::PATHS) else { return m.stop(Limit::Paths) };
    if all.len() > 1 && !m.count_expanded(all.len()) {
        return;
    }
    for word in all {
        for (position, chunk) in word.split('\'').enumerate() {
            match chunk.parse::<usize>().ok().filter(|_| position % 2 == 1).and_then(|index| text.get(index))
            {
                Some(part) => expand(m, std::slice::from_ref(part), false, fields),
                None => expand_bare(m, chunk, fields),
            }
        }
        fields.end();
    }
}

pub(super) fn expand(m: &mut Machine, text: &[Part], in_quotes: bool, fields: &mut Fields) {
    for part in text {
        match part {
            Part::Bare(bare) if !in_quotes => expand_bare(m, bare, fields),
            Part::Bare(text) | Part::Quoted(text) => {
                if m.spend(text.len() + size_of::<Part>()) {
                    // A heredoc gets its last line break without another copy.
                    fields.word.text.reserve(text.len() + 1);
                    fields.word.text.push_str(text);
                }
                fields.begun = true;
            }
            Part::Expansion { expansion, quoted } => substitute(m, expansion, *quoted || in_quotes, fields),
        }
    }
}

fn expand_bare(m: &mut Machine, mut text: &str, fields: &mut Fields) {
    // Bash also expands the `~` of `of=~/x`, and a program often does that of `--file=~/x`.
    if let Some((name, _)) = text.split_once("=~/").filter(|_| !fields.begun) {
        add(m, &text[..=name.len()].into(), true, fields);
        text = &text[name.len() + 1..];
    }
    if text.starts_with('~') && (!fields.begun || fields.word.ends_with('=')) {
        let user = text[1..].split('/').next().unwrap_or_default();
        let home = m.home();
        let folder = match user {
            "+" => m.variable("PWD", None),
            "-" => m.variable("OLDPWD", None),
            _ if user.is_empty() || user == home.file_name() => home,
            "root" => "/root".into(),
            _ if user.chars().all(char::is_alphanumeric) => home.between("", &format!("/../{user}")),
            _ => text[..=user.len()].into(),
        };
        add(m, &folder, true, fields);
        text = &text[1 + user.len()..];
    }
    match m.shell.options.zsh {
        Some(options) if options.equals && !fields.begun && !fields.whole && zsh::names_program(text) => {
            let folder = m.opaque(None);
            add(m, &folder.between("", &text.replacen('=', "/", 1)), true, fields);
        }
        Some(options) if options.extended_glob => add_live(m, &zsh::without_exclusions(text).into(), fields),
        Some(_) => add_live(m, &text.into(), fields),
        None => add_live(m, &without_extended_globs(text).into(), fields),
    }
}

pub(super) fn add_live(m: &mut Machine, value: &Word, fields: &mut Fields) {
    let start = fields.word.len();
    let code = Code::new(value);
    let special: &[u8] = if m.shell.options.zsh.is_some() { b"*?[(|)" } else { b"*?[" };
    let wild = code.text().bytes().enumerate().filter(|(_, byte)| special.contains(byte));
    fields.live.extend(wild.map(|(at, _)| start + at));
    m.append(&mut fields.word, value);
    fields.begun |= !value.is_empty();
}

/// Add the result of an expansion.
pub(super) fn add(m: &mut Machine, value: &Word, quoted: bool, fields: &mut Fields) {
    // In zsh, what an expansion gives is no glob.
    let add_live = |m: &mut Machine, value: &Word, fields: &mut Fields| match m.shell.options.zsh {
        Some(_) if !value.is_empty() => add(m, value, true, fields),
        _ => add_live(m, value, fields),
    };
    if quoted {
        m.append(&mut fields.word, value);
        fields.begun = true;
    } else if fields.whole || value.listing().is_some() || !value.contains([' ', '\t', '\n']) {
        add_live(m, value, fields);
    } else {
        for (index, piece) in value.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                fields.end();
            }
            if !piece.is_empty() && m.spend(2 * size_of::<Word>()) {
                add_live(m, &value.part(piece), fields);
            }
        }
    }
}

/// Add an array's elements by `add_one`, each as a word of its own.
pub(super) fn add_each(
    m: &mut Machine,
    values: &[Word],
    fields: &mut Fields,
    add_one: impl Fn(&mut Machine, &Word, &mut Fields),
) {
    for (index, value) in values.iter().enumerate() {
        match index {
            0 => {}
            _ if !m.spend(2 * size_of::<Word>()) => return,
            _ if fields.whole => add(m, &" ".into(), true, fields),
            _ => fields.end(),
        }
        add_one(m, value, fields);
    }
}

fn substitute(m: &mut Machine, expansion: &Expansion, quoted: bool, fields: &mut Fields) {
    if !m.spend(2 * size_of::<Word>()) {
        return;
    }
    let value = match expansion {
        Expansion::Parameter(parameter) => return expand_parameter(m, parameter, quoted, fields),
        Expansion::Command(script) => {
            let mut text = m.capture(|m| {
                // Bash does not hand `set -e` down to here.
                m.shell.options.exit_on_error = false;
                subshell(m, script);
            });
            text.text.truncate(text.trim_end_matches('\n').len());
            text
        }
        Expansion::ReadFrom(script) => read_from(m, script),
        Expansion::WriteTo(script) => write_to(m, script),
        Expansion::Arithmetic(text) => {
            expand_one(m, text);
            m.opaque(None)
        }
        Expansion::Unknown(value) => value.clone(),
    };
    add(m, &value, quoted, fields);
}
