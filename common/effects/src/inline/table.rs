//! Reads `functions.txt`, which is searched where it lies.

use super::Language;

const FUNCTIONS: &str = include_str!("functions.txt");

/// Declares an enum whose variants the table names.
macro_rules! actions {
    ($name:ident { $($variant:ident),* } $(or $other:ident($inner:ident))?) => {
        #[derive(Clone, Copy, PartialEq, Debug)]
        pub(super) enum $name { $($variant,)* $($other($inner))? }

        impl $name {
            fn named(word: &str) -> Option<$name> {
                $(if word == stringify!($variant) { return Some($name::$variant); })*
                None $(.or($inner::named(word).map($name::$other)))?
            }
        }
    };
}

actions! { Action {
    Print, Pass, Same, Hide, Words, Path, Cwd, Home, Temp, Mktemp, Getenv, Dotenv, Require, Fetch, Eval, Run,
    Connect, ConnectFile, Sql
} or OnPath(PathAction) }

// What is done to the path in the first argument.
actions! { PathAction {
    Open, Read, Show, Write, Append, Touch, Folder, Delete, DeleteTree, Copy, Move, Chdir, Expand, Parent, Glob,
    Entries, Descendants
} }

/// The rows of one language, which stand together.
#[derive(Clone, Copy)]
pub(super) struct Table(&'static str);

impl Table {
    pub(super) fn of(language: Language) -> Table {
        let is_own = |line: &&str| line.split(' ').next().and_then(Language::named) == Some(language);
        let lines = || FUNCTIONS.split_inclusive('\n');
        let start = lines().take_while(|line| !is_own(line)).map(str::len).sum();
        let after: usize = lines().rev().take_while(|line| !is_own(line)).map(str::len).sum();
        Table(&FUNCTIONS[start..FUNCTIONS.len() - after])
    }

    /// The action of the row that has exactly this name.
    pub(super) fn listed(self, name: &str) -> Option<Action> {
        let bytes = self.0.as_bytes();
        let whole = |&at: &usize| {
            at > 0
                && bytes[at - 1] == b' '
                && bytes.get(at + name.len()).is_some_and(|next| b" \n\r".contains(next))
        };
        let at = memchr::memmem::find_iter(bytes, name).find(whole)?;
        let line = &self.0[memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1)..];
        Action::named(line.split([' ', ':']).nth(1)?)
    }

    /// The functions of one module, without its name.
    pub(super) fn members(self, module: &str) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace().filter_map(move |name| name.strip_prefix(module)?.strip_prefix('.'))
    }

    pub(super) fn function(self, name: &str) -> Option<Action> {
        self.listed(name).or_else(|| self.listed(&format!("*.{}", name.rsplit('.').next()?)))
    }

    pub(super) fn method(self, name: &str, of_known_path: bool) -> Option<Action> {
        let name = format!("@.{name}");
        self.listed(&name[1..]).or_else(|| of_known_path.then(|| self.listed(&name)).flatten())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_well_formed_and_each_name_leads_to_it() {
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
        };
        for line in FUNCTIONS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (head, names) = line.split_once(": ").expect(line);
            let (language, action) = head.split_once(' ').expect(line);
            let table = Table::of(Language::named(language).expect(line));
            assert!(table.0.lines().all(|row| row.starts_with(language)), "apart from its language: {line}");
            let action = Action::named(action).expect(line);
            for name in names.split(' ') {
                let (owner, function) = name.split_once('.').unwrap_or(("", name));
                assert!(
                    is_name(function) && (is_name(owner) || matches!(owner, "" | "*" | "@")),
                    "{name}: {line}"
                );
                assert_eq!(table.listed(name), Some(action), "{name}: {line}");
            }
        }
    }
}
