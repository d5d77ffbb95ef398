//! Reads `table.txt`. It is text, and searched where it lies, so that it costs nothing at start-up.

use crate::model::{Args, Dashes, Syntax, Word};
use crate::pattern::among;

const TABLE: &str = include_str!("table.txt");
/// The beginnings that the table follows with `*`.
const FAMILIES: &str = "mkfs. newfs_ git-credential- docker-credential-";
const VALUED_ROLES: &str = "value folder use load read write send post shell code pattern env only except";

#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// The row's first name.
    pub name: &'static str,
    /// The first of the names that are joined by `|` to the one that was looked for.
    pub canonical: &'static str,
    pub kind: &'static str,
    clauses: &'static str,
}

/// `rimraf` for `node_modules/.bin/rimraf`, `rimraf@5` and `rimraf.cmd`.
pub(super) fn bare_name(word: &Word) -> &str {
    let name = word.file_name();
    let name = name.split_once('@').filter(|(name, _)| !name.is_empty()).map_or(name, |(name, _)| name);
    match name.rsplit_once('.') {
        Some((stem, "exe" | "EXE" | "cmd")) => stem,
        _ if name.is_empty() => word,
        _ => name,
    }
}

impl Row {
    pub(crate) fn of(program: &str) -> Option<Row> {
        Row::find(program).or_else(|| {
            if let Some(family) = FAMILIES.split(' ').find(|family| program.starts_with(family)) {
                return Row::find(&format!("{family}*"));
            }
            // `python3.12`, and `RM` where the file system ignores case. A builtin is no file.
            let plain =
                program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_ascii_lowercase();
            if plain == program { None } else { Row::find(&plain).filter(|row| row.kind != "builtin") }
        })
    }

    pub(crate) fn find(name: &str) -> Option<Row> {
        if name.is_empty() || name.contains([' ', '\n', '|', ':']) {
            return None;
        }
        let bytes = TABLE.as_bytes();
        let whole = |&at: &usize| {
            at > 0
                && b" |\n".contains(&bytes[at - 1])
                && bytes.get(at + name.len()).is_some_and(|next| b" |:".contains(next))
        };
        memchr::memmem::find_iter(bytes, name).filter(whole).find_map(|at| {
            let start = memchr::memrchr(b'\n', &bytes[..at])? + 1;
            let among_names = bytes[start] != b'#' && !bytes[start..at].contains(&b':');
            let row = among_names.then(|| Row::parse(TABLE[start..].lines().next()?))??;
            let canonical = TABLE[start..at + name.len()].rsplit(' ').next()?.split('|').next()?;
            Some(Row { canonical, ..row })
        })
    }

    fn parse(line: &'static str) -> Option<Row> {
        let (names, rest) = line.split_once(':')?;
        let (kind, clauses) = rest.split_once(';').unwrap_or((rest, ""));
        let name = names.split([' ', '|']).next()?;
        Some(Row { name, canonical: name, kind: kind.trim_ascii(), clauses })
    }

    fn clauses(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.clauses.split(';').filter_map(|clause| clause.trim_ascii().split_once(' '))
    }

    /// The options that have this role.
    pub(crate) fn role(self, wanted: &str) -> &'static str {
        self.clauses().find(|(role, _)| *role == wanted).map_or("", |(_, options)| options)
    }

    pub(crate) fn skip(self) -> usize {
        self.role("skip").parse().unwrap_or(0)
    }

    /// How it reads its options, with those that it inherits from the command above it.
    pub(crate) fn syntax(self, inherited: &Syntax) -> Syntax {
        let mut syntax = Syntax { attached: "", switches: "", ..inherited.clone() };
        for (role, options) in self.clauses() {
            match (role, options) {
                ("attached", _) => syntax.attached = options,
                ("switch", _) => syntax.switches = options,
                ("inherited", _) => syntax.inherited = true,
                ("dash", "slash") => syntax.dashes = Dashes::Slash,
                ("dash", "word") => syntax.dashes = Dashes::Word,
                ("dash", "signal") => syntax.dashes = Dashes::Signal,
                _ if among(role, VALUED_ROLES) => syntax.valued.extend([options, " "]),
                _ => {}
            }
        }
        if syntax.dashes == Dashes::Either {
            syntax.dashes = Dashes::Letters;
        }
        syntax
    }
}

/// A program's arguments, read as its row says.
pub(crate) struct CommandLine<'a> {
    pub program: &'a str,
    pub row: Row,
    pub words: &'a [Word],
    pub args: Args<'a>,
    pub syntax: &'a Syntax,
}

impl<'a> CommandLine<'a> {
    /// Whether an option with this role is given.
    pub(crate) fn is(&self, role: &str) -> bool {
        let options = self.row.role(role);
        options == "always" || self.args.has(options)
    }

    pub(crate) fn values(&self, role: &str) -> impl Iterator<Item = &Word> {
        self.args.values(self.row.role(role))
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.is("quiet") && !self.is("loud")
    }

    pub(crate) fn is_dry(&self) -> bool {
        self.is("dry") && !self.is("loud")
    }

    /// The operands after those that the row skips.
    pub(crate) fn files(&self) -> &[&'a Word] {
        self.args.operands().get(self.row.skip()..).unwrap_or_default()
    }

    /// The pattern or script, which is an option's value or else the first of `operands`, and the files.
    pub(crate) fn patterns_and_files<'s>(
        &'s self,
        operands: &'s [&'a Word],
    ) -> (Vec<&'s Word>, &'s [&'a Word]) {
        match operands.split_first() {
            Some((&pattern, files)) if !self.is("pattern") => (vec![pattern], files),
            _ => (self.values("pattern").collect(), operands),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_row_is_well_formed_and_can_be_found() {
        let mut seen = BTreeSet::new();
        for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let row = Row::parse(line).expect(line);
            assert!(crate::programs::kinds::kind(row.kind).is_some(), "no such kind: {line}");
            let mut roles = BTreeSet::new();
            for (role, _) in row.clauses() {
                let mut known = VALUED_ROLES.split(' ').chain([
                    "quiet",
                    "loud",
                    "tree",
                    "inplace",
                    "dry",
                    "keep",
                    "clear",
                    "then",
                    "skip",
                    "attached",
                    "switch",
                    "dash",
                    "inherited",
                    "paths",
                    "forwards",
                ]);
                assert!(known.any(|known| known == role) && roles.insert(role), "{role}: {line}");
            }
            for name in line.split(':').next().unwrap().split([' ', '|']) {
                assert!(seen.insert(name), "{name} has two rows");
                assert_eq!(Row::find(name).unwrap().name, row.name);
                if let Some((parent, _)) = name.rsplit_once('/') {
                    assert_eq!(Row::find(parent).expect(name).name, parent, "{name} cannot be reached");
                }
            }
        }
    }
}
