//! The variables that a line of sh, fish, csh, cmd or PowerShell sets.

use super::{Entry, Origin, is_name};

/// Each variable with its value as the shell would take it, but for expansions.
pub(crate) fn assignments(line: &str, origin: Origin) -> Vec<Entry> {
    let mut found = Vec::new();
    let mut add = |name: &str, value: &str| {
        let name = name.trim_start_matches('$').trim_end_matches(['?', ':', '+']);
        let name = name
            .rsplit([':', '.'])
            .next()
            .filter(|_| name.to_ascii_lowercase().starts_with("env"))
            .unwrap_or(name);
        found.extend(is_name(name).then(|| Entry::new(name, value, origin)));
    };
    for command in commands(line.strip_suffix(" \\").unwrap_or(line)) {
        let words: Vec<&str> =
            command.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
        match words[..] {
            ["set" | "setenv" | "setx" | "SETX", name, value] | ["launchctl", "setenv", name, value]
                if !name.contains('=') =>
            {
                add(name, value);
            }
            [.., name, "=" | ":=" | "?=", value] => add(name, value),
            // fish's own store of variables.
            ["SETUVAR", pair] => {
                if let Some((name, value)) = pair.split_once(':') {
                    add(name, &fish_unescaped(line.split_once(':').map_or(value, |(_, written)| written)));
                }
            }
            // With another word after it, the value may be a phrase that an env file takes whole.
            _ => {
                let pairs: Vec<_> = words.iter().rev().map_while(|word| word.split_once('=')).collect();
                pairs.into_iter().rev().for_each(|(name, value)| add(name, value));
            }
        }
    }
    found
}

fn fish_unescaped(written: &str) -> String {
    let mut parts = written.trim_end().split("\\x");
    let mut value = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        value.extend(part.get(..2).and_then(|code| u8::from_str_radix(code, 16).ok()).map(char::from));
        value += part.get(2..).unwrap_or_default();
    }
    value
}

/// The words of each command of the line, without their quotes.
fn commands(line: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    let mut quote = None;
    let mut signs = line.chars().chain([' ']).peekable();
    while let Some(sign) = signs.next() {
        let next = signs.peek().copied().unwrap_or(' ');
        match (sign, quote) {
            ('\\', None) if !next.is_alphanumeric() => word.extend(signs.next()),
            ('\\', Some('"')) if "\"\\$`".contains(next) => word.extend(signs.next()),
            (_, Some(open)) if sign == open => quote = None,
            (_, Some(_)) => word.push(sign),
            ('$', _) if next == '\'' => {}
            ('"' | '\'', _) => quote = Some(sign),
            ('#', _) if word.is_empty() => break,
            // Within a word, `;` may be a letter of a password.
            _ if sign.is_whitespace()
                || sign == ';' && (next.is_whitespace() || signs.clone().take(7).eq("export ".chars())) =>
            {
                let ends = sign == ';' || matches!(word.as_str(), "&&" | "||" | "|" | "//");
                let taken = std::mem::take(&mut word);
                words.extend((!taken.is_empty() && (sign == ';' || !ends)).then_some(taken));
                if ends {
                    commands.push(std::mem::take(&mut words));
                }
            }
            _ => word.push(sign),
        }
    }
    commands.push(words);
    commands
}
