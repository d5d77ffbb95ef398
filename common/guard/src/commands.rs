//! The notation of the guards' tables of commands.

use hookset::effects::{self, Flag, Place, Run, among, glob_matches};

/// Declares a function that finds a run in a table, and a test that the table is well formed. A row
/// has the programs' usual names, their commands as for [`matches_command`], and what to return.
#[macro_export]
macro_rules! commands {
    ($(#[$doc:meta])* $vis:vis fn $name:ident -> $found:ty {
        $($($program:literal)|+ => $commands:literal $(=> $value:expr)?,)+
    }) => {
        $(#[$doc])*
        $vis fn $name(run: &hookset::effects::Run) -> Option<$found> {
            let (commands, found) = match run.canonical() {
                $($($program)|+ => ($commands, ($($value)?)),)+
                _ => return None,
            };
            $crate::matches_command(run, commands).then_some(found)
        }

        #[cfg(test)]
        mod $name {
            #[test]
            fn is_well_formed() {
                $($(assert_eq!($crate::fault_in_row($program, $commands), None, $program);)+)+
            }
        }
    };
}

/// Whether `run` is one of `commands`, which are separated by `;`. Each is a list of terms, in which
/// a word is a subcommand or an operand:
///
/// | Term | Holds if |
/// |---|---|
/// | `rm\|delete-*` | the next word matches one of these globs, in any letter case |
/// | `^ls\|init` | there is a next word, and it matches none of these |
/// | `..` | always; it passes over words, but not over a verb such as `list` or `create` |
/// | `$` | no word is left |
/// | `+-v\|--volumes` | one of these options is given, and not as `=false` |
/// | `+-o=json*` | it is given with such a value |
/// | `!-l\|--list` | none of these is given |
///
/// A word that may be the value of an unknown option is tried both ways.
///
/// ```
/// use hookset::effects::{Place, of_command};
///
/// let effects = of_command("sail -p shop down -tv", &Place::new("/app".as_ref()));
/// assert!(hookset_guard::matches_command(&effects.runs[0], "rm; down +-v|--volumes"));
/// assert!(!hookset_guard::matches_command(&effects.runs[0], "down !-v; * up"));
/// ```
pub fn matches_command(run: &Run, commands: &str) -> bool {
    debug_assert_eq!(malformed_term(commands), None);
    commands.split(';').map(terms).any(|(options, verbs)| {
        let holds = |term: &&str| {
            let given = |option| run.flags().any(|flag| fits(flag, option));
            term[1..].split('|').any(given) == term.starts_with('+')
        };
        options.iter().all(holds) && has_verbs(run, &verbs)
    })
}

/// The terms about options, and the others.
fn terms(command: &str) -> (Vec<&str>, Vec<&str>) {
    command.split_ascii_whitespace().partition(|term| term.starts_with(['+', '!']))
}

fn fits(flag: &Flag, option: &str) -> bool {
    let (name, wanted) = option.split_once('=').map_or((option, None), |(name, glob)| (name, Some(glob)));
    let value = || flag.value.as_ref().map(|value| value.to_ascii_lowercase());
    (flag.name == name || (name.len() > 2 && flag.name.eq_ignore_ascii_case(name)))
        && match wanted {
            Some(glob) => value().is_some_and(|value| glob_matches(glob, &value)),
            None => !value().is_some_and(|value| among(&value, "false none")),
        }
}

/// After one of these, a word is a name and not a subcommand.
const FINAL_VERBS: &str = "list ls describe show get read create add update set ssh exec help";

fn has_verbs(run: &Run, verbs: &[&str]) -> bool {
    // Every number of terms that the words so far can have used up.
    let mut reached = vec![false; verbs.len() + 1];
    reached[0] = true;
    for (word, sure) in run.positionals() {
        if reached[verbs.len()] {
            return true;
        }
        let word = word.to_ascii_lowercase();
        let fits = |term: &&str| {
            term.trim_start_matches('^').split('|').any(|glob| glob_matches(glob, &word))
                != term.starts_with('^')
        };
        for at in (0..verbs.len()).rev() {
            if reached[at] {
                let passing = verbs[at] == "..";
                let next = at + usize::from(passing);
                if verbs.get(next).is_some_and(fits) {
                    reached[next + 1] = true;
                }
                reached[at] = !sure || (passing && !among(&word, FINAL_VERBS));
            }
        }
    }
    reached[verbs.len()] || (verbs.last() == Some(&"$") && reached[verbs.len() - 1])
}

/// A term, or a whole command, that could never hold as it is meant.
fn malformed_term(commands: &str) -> Option<&str> {
    commands.split(';').find_map(|command| {
        let (options, verbs) = terms(command);
        let is_option = |name: &str| name.len() > 1 && name.starts_with('-') && !name.ends_with('=');
        let is_glob = |glob: &str| {
            !glob.is_empty() && !glob.contains(char::is_uppercase) && (glob == "-" || !glob.starts_with('-'))
        };
        let bad_verb = verbs.iter().enumerate().find(|&(at, &verb)| match verb {
            "$" => at + 1 < verbs.len(),
            ".." => verbs.get(at + 1).is_none_or(|next| among(next, ".. $")),
            _ => !verb.split('|').all(is_glob),
        });
        let bad_option = options.iter().find(|term| !term[1..].split('|').all(is_option));
        let empty = command.trim().is_empty() && !commands.is_empty();
        bad_verb.map(|(_, verb)| verb).or(bad_option).copied().or(empty.then_some(commands))
    })
}

/// What is wrong with a row of [`commands!`], if anything.
#[doc(hidden)]
pub fn fault_in_row(program: &str, commands: &str) -> Option<String> {
    let run = |line: &str| effects::of_command(line, &Place::new("/".as_ref())).runs.swap_remove(0);
    if let Some(term) = malformed_term(commands) {
        return Some(format!("`{term}` is malformed"));
    } else if run(&format!("'{program}'")).canonical() != program {
        return Some("this is not the program's usual name".into());
    }
    commands.split(';').map(terms).find_map(|(options, verbs)| {
        let words: Vec<_> = verbs.iter().filter_map(|verb| verb.split(['|', '*']).next()).collect();
        let mut valued =
            options.iter().flat_map(|term| term[1..].split('|')).filter_map(|option| option.split_once('='));
        let unknown = valued
            .find(|(name, _)| run(&format!("{program} {} {name} x", words.join(" "))).value(name).is_none());
        unknown.map(|(name, _)| format!("the table of programs does not know that {name} takes a value"))
    })
}

#[cfg(test)]
mod tests {
    use super::fault_in_row;

    #[test]
    fn faulty_rows_are_found() {
        for commands in
            ["rm;", "rm||rb", "RM", "rm -f", "rm +f", "rm +-f|", "$ rm", "rm ..", "rm +--mode=all"]
        {
            assert!(fault_in_row("docker", commands).is_some(), "{commands}");
        }
        assert!(fault_in_row("podman", "rm").is_some());
        assert_eq!(fault_in_row("kubectl", ".. get ^a|b* $ +-o=json* !--raw"), None);
    }
}
