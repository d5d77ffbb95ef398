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

/// The language, action and names of a row.
fn row(line: &str) -> Option<(Language, Action, &str)> {
    let (head, names) = line.split_once(": ")?;
    let (language, action) = head.split_once(' ')?;
    Some((Language::named(language)?, Action::named(action)?, names))
}

impl Language {
    /// The action of the row that has exactly this name.
    pub(super) fn listed(self, name: &str) -> Option<Action> {
        let bytes = FUNCTIONS.as_bytes();
        let whole = |&at: &usize| {
            at > 0
                && bytes[at - 1] == b' '
                && bytes.get(at + name.len()).is_some_and(|next| b" \n\r".contains(next))
        };
        memchr::memmem::find_iter(bytes, name).filter(whole).find_map(|at| {
            let (language, action, _) = row(&FUNCTIONS[memchr::memrchr(b'\n', &bytes[..at])? + 1..at])?;
            (language == self).then_some(action)
        })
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
            let (language, action, names) = row(line).expect(line);
            for name in names.split(' ') {
                let (owner, function) = name.split_once('.').unwrap_or(("", name));
                assert!(
                    is_name(function) && (is_name(owner) || matches!(owner, "" | "*" | "@")),
                    "{name}: {line}"
                );
                assert_eq!(language.listed(name), Some(action), "{name}: {line}");
            }
        }
    }
}
