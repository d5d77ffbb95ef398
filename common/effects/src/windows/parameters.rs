//! What a cmdlet is given: parameters by name or position, and items from the pipeline.

use super::files;
use crate::machine::Machine;
use crate::model::Word;

/// Parameters that take no value. Any beginning of a name will do, as in PowerShell.
const SWITCHES: &str = "recurse rf fr force whatif confirm verbose raw wait append file directory hidden name quiet \
    list simplematch casesensitive allmatches notmatch nonewline passthru noclobber usebasicparsing update autosize";

pub(super) fn lines(m: &mut Machine, text: &Word) -> Vec<Word> {
    let mut lines = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty()) {
        if m.spend(2 * size_of::<Word>()) {
            lines.push(text.part(line));
        }
    }
    lines
}

/// Each parameter's lower-case name, or none for a positional one, with its list of values.
pub(super) struct Parameters(pub Vec<(String, Vec<Word>)>);

impl Parameters {
    pub(super) fn read(words: &[Word]) -> Parameters {
        let mut all: Vec<(String, Vec<Word>)> = Vec::new();
        let mut continues = false;
        for word in words {
            match (word.strip_prefix('-').filter(|name| !name.is_empty()), all.last_mut()) {
                _ if word == "," => {
                    continues = true;
                    continue;
                }
                (Some(name), _) => {
                    let (name, value) = name.split_once(':').unwrap_or((name, ""));
                    let name = name.to_ascii_lowercase();
                    continues =
                        value.is_empty() && !SWITCHES.split(' ').any(|switch| switch.starts_with(&name));
                    if value != "$false" {
                        all.push((name, Vec::from_iter((!value.is_empty()).then(|| word.part(value)))));
                    }
                    continue;
                }
                (None, Some((_, values))) if continues => values.push(word.clone()),
                _ => all.push((String::new(), vec![word.clone()])),
            }
            continues = false;
        }
        Parameters(all)
    }

    pub(super) fn named(&self, names: &str) -> Option<&[Word]> {
        let given = self
            .0
            .iter()
            .find(|(given, _)| !given.is_empty() && names.split(' ').any(|name| name.starts_with(given)));
        given.map(|(_, values)| &values[..])
    }

    /// The values of a parameter that may also be given by position. Call this in the order of the positions.
    pub(super) fn take(&mut self, names: &str) -> Vec<Word> {
        let positional = self.0.iter().position(|(name, _)| name.is_empty());
        match self.named(names).filter(|values| !values.is_empty()) {
            Some(values) => values.to_vec(),
            None => positional.map(|at| self.0.remove(at).1).unwrap_or_default(),
        }
    }

    /// The files of `-Path` or, with none, those that come down the pipeline.
    pub(super) fn paths(&mut self, m: &mut Machine) -> Vec<Word> {
        let mut words = self.take("path literalpath filepath");
        if words.is_empty() {
            let input = m.input();
            words = lines(m, &input);
        }
        words.iter().flat_map(|word| files(m, word)).collect()
    }
}
