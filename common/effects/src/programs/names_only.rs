//! The ways of printing a file of settings without its values. Whatever is not listed shows them.

use crate::model::{Args, Word};
use crate::pattern::{among, glob_matches};

/// What is left of lines that read `NAME=value`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shows {
    Nothing,
    Names,
    /// Names where they are like `API_KEY`, and perhaps all of any other line.
    PlainNames,
    Values,
}

/// The pieces of a regular expression that cannot match `=`, outside brackets and inside them.
const NAME_PARTS: &str = r"export ^ ( ) \( \) * + \+ ? \? _ \w \s \b \K";
const CLASS_PARTS: &str =
    r"A-Z a-z 0-9 _ . - # \w \s \t [:alnum:] [:alpha:] [:upper:] [:lower:] [:digit:] [:space:]";
/// How a sed pattern, in the extended syntax, takes the `=` and the rest of the line.
const SED_VALUES: &str = "=.* =.+ =..* =).* =).+";
/// The words of awk that give nothing of a line, besides variables in lower case.
const AWK_WORDS: &str = "BEGIN END NR FNR NF FILENAME OFS";
const AWK_CALLS: &str = "print printf if for while length tolower toupper";
/// The ways to use a line in awk without taking its text. `$n` is any field.
const AWK_TESTS: &str = "length ( $n ),if ( $n ),$n = =,$n ! =,$n ~,$n ! ~,$n ?,$n {,$n & &";
/// Tidying the name, which leaves it a name.
const AWK_TIDYING: &str = r#"gsub ( // , "" , $1 );sub ( // , "" , $1 )"#;

/// `cut -d= -f1`
pub(super) fn cut(args: &Args) -> Shows {
    let is = |options, wanted: &str| args.value(options).is_some_and(|value| value == wanted);
    names_if(is("-d --delimiter", "=") && is("-f --fields", "1") && !args.has("--complement"))
}

/// `grep -o` with `^[A-Z_]+=`, `^[^=]*`, `[A-Z_]*=` or `API_KEY=`.
pub(super) fn grep(args: &Args, patterns: &[&Word]) -> Shows {
    let matches_name = |pattern: &&Word| {
        let name = pattern.strip_suffix('=').or(pattern.strip_suffix("(?==)")).unwrap_or(pattern);
        // `^[^#][^=]*` leaves out comments.
        let name = name.replacen("^[^#][", "^[", 1);
        let literal = !name.replace(r"\|", "").contains(['[', '\\']);
        let anchored = is_anchored(&name);
        let capitals = pattern.ends_with('=') && !name.contains(|c: char| c.is_lowercase() || c == '^');
        is_name(&name, true) && (literal || anchored || capitals)
    };
    names_if(!args.has("-f --file") && patterns.iter().all(matches_name))
}

/// `s/=.*/=***/` or `s/^\([^=]*\)=.*/\1/`, with nothing before it that prints a line or drops its `=`.
pub(super) fn sed(args: &Args, script: &str) -> Shows {
    let quiet = args.has("-n --quiet --silent");
    if args.has("-f --file --debug") {
        return Shows::Values;
    } else if quiet && script == "$=" {
        return Shows::Nothing;
    }
    let (mut rest, mut shows) = (script, Shows::Values);
    while !rest.is_empty() {
        let address = rest.strip_prefix('/').and_then(|rest| split_at_delimiter(rest, '/'));
        let command = address.map_or(rest, |(_, command)| command.trim_start_matches(['!', ' ']));
        let substitution = command.strip_prefix('s').and_then(|rest| {
            let delimiter = rest.chars().next()?;
            let (pattern, rest) = split_at_delimiter(&rest[delimiter.len_utf8()..], delimiter)?;
            let pattern =
                if args.has("-E -r --regexp-extended") { pattern.into() } else { extended(pattern) };
            Some((pattern, split_at_delimiter(rest, delimiter)?))
        });
        let tail = substitution.as_ref().map_or(command, |(_, (_, flags))| flags);
        let (end, next) = tail.split_once([';', '\n']).unwrap_or((tail, ""));
        match (substitution, end.trim()) {
            (None, "" | "d") => {}
            (None, "p") | (Some(_), "" | "g" | "p" | "gp") if shows != Shows::Values => {}
            (Some((pattern, (with, _))), "" | "g" | "p" | "gp") if masked_name(&pattern, with).is_some() => {
                // If it passes some lines by, it must be all that prints.
                shows = match masked_name(&pattern, with).filter(|_| address.is_none()) {
                    _ if quiet && next.is_empty() => Shows::Names,
                    Some(name) => left_by_mask(name),
                    None => Shows::Values,
                };
                if shows == Shows::Values {
                    break;
                }
            }
            (Some((pattern, ("", _))), "" | "g") if pattern == "#.*" || is_name(&pattern, false) => {}
            _ => return Shows::Values,
        }
        rest = next.trim_start();
    }
    shows
}

/// A basic regular expression in the extended syntax: `\(` opens a group, and `+` is only a sign.
fn extended(basic: &str) -> String {
    ["(", ")", "+", "?"].iter().fold(basic.into(), |pattern, sign| {
        let escaped = format!(r"\{sign}");
        pattern.split(&escaped).map(|piece| piece.replace(sign, &escaped)).collect::<Vec<_>>().join(sign)
    })
}

/// The part of the pattern before the `=`, if the substitution drops all that follows it.
fn masked_name<'a>(pattern: &'a str, replacement: &str) -> Option<&'a str> {
    let pattern = pattern.trim_end_matches('$');
    let grouped = (pattern == "(=.*)" && !replacement.contains('\\')).then_some("");
    let name = SED_VALUES.split(' ').find_map(|value| pattern.strip_suffix(value)).or(grouped)?;
    (is_name(name, false) && !replacement.contains('&') && !replacement.contains(r"\0")).then_some(name)
}

/// sed prints a line whole if `name` does not fit it, as `^[A-Z_]+` does not fit `S3_KEY` or `export KEY`.
fn left_by_mask(name: &str) -> Shows {
    let name = name.replace("(export )?", "").replace(['(', ')'], "").replace(r"\w", "[[:alnum:]_]");
    let name = [" *", r"\s*", "[[:space:]]*"].iter().find_map(|gap| name.strip_suffix(gap)).unwrap_or(&name);
    let fits = |classes: &str, samples: &str| samples.split(' ').all(|sample| glob_matches(classes, sample));
    match name.trim_start_matches('^').strip_suffix(['+', '*']) {
        Some("[^=]") => Shows::Names,
        Some(classes) if fits(classes, "A Z _") || fits(classes, "AZ Z_") => Shows::PlainNames,
        _ => names_if(name.is_empty()),
    }
}

/// `-F= '{print $1}'`: a program that takes no field but the first, and never prints a whole line.
pub(super) fn awk(args: &Args, program: &str) -> Shows {
    let Some(tokens) = awk_tokens(program).filter(|_| !args.has("-f --file")) else { return Shows::Values };
    let mut text = format!(" {} ", tokens.join(" "));
    let mut separator = args.value("-F --field-separator").map(Word::as_str);
    for setting in args.values("-v --assign").chain(args.operands().iter().copied().skip(1)) {
        match setting.split_once('=') {
            Some(("FS", value)) => separator = Some(value),
            Some(("RS" | "FPAT" | "FIELDWIDTHS", _)) => return Shows::Values,
            _ => {}
        }
    }
    for start in [r#" BEGIN { FS = "=" "#, r#" BEGIN { FS = OFS = "=" "#] {
        if let Some(rest) = text.strip_prefix(start) {
            (text, separator) = (format!(" BEGIN {{ {rest}"), Some("="));
        }
    }
    for call in AWK_TIDYING.split(';') {
        text = text.replace(&format!(" {call}"), " $1");
    }
    for test in AWK_TESTS.split(',') {
        for field in ["$1", "$n"] {
            text = text.replace(&test.replace("$n", field), &test.replace("$n", "0"));
        }
    }
    let tokens: Vec<_> = text.split_ascii_whitespace().collect();
    let mut depth = 0;
    let harmless = tokens.windows(2).all(|pair| {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        match (pair[0], pair[1]) {
            ("$n" | "$" | "getline", _) | ("print" | "printf", ";" | "}" | ">" | "|") => false,
            // A pattern without an action prints its lines.
            (before, ";") if depth == 0 && before != "}" => false,
            (word, _) if word.contains(char::is_uppercase) => among(word, AWK_WORDS),
            (word, "(") if word.starts_with(char::is_alphabetic) => among(word, AWK_CALLS),
            _ => true,
        }
    });
    match harmless && tokens.last() == Some(&"}") {
        true if !tokens.contains(&"$1") => Shows::Nothing,
        harmless => names_if(harmless && separator == Some("=")),
    }
}

/// Any string but `"="` becomes `""`, a regular expression `//`, and any field but the first `$n`.
fn awk_tokens(program: &str) -> Option<Vec<&str>> {
    let (mut tokens, mut rest) = (Vec::<&str>::new(), program.trim());
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let word = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let (token, next) = match first {
            '"' => split_at_delimiter(after, '"')
                .map(|(text, next)| (if text == "=" { r#""=""# } else { r#""""# }, next))?,
            '/' if tokens.last().is_none_or(|last| "{};(!~&|".contains(last)) => {
                ("//", split_at_delimiter(after, '/')?.1)
            }
            '\n' => (";", after),
            '#' | '\\' | '@' => return None,
            '$' if word.len() < after.len() => {
                (if &after[..after.len() - word.len()] == "1" { "$1" } else { "$n" }, word)
            }
            _ if first.is_ascii_alphanumeric() => rest.split_at(rest.len() - word.len()),
            _ => rest.split_at(first.len_utf8()),
        };
        tokens.push(token);
        rest = next.trim_start_matches([' ', '\t']);
    }
    Some(tokens)
}

fn names_if(names_only: bool) -> Shows {
    if names_only { Shows::Names } else { Shows::Values }
}

/// The text before the first `delimiter` that is not escaped, and the text after it.
fn split_at_delimiter(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut escaped = false;
    text.split_once(|c| {
        let ends = c == delimiter && !escaped;
        escaped = c == '\\' && !escaped;
        ends
    })
}

/// Whether a regular expression cannot match `=`. Without `literals`, it is meant for any name.
fn is_name(mut pattern: &str, literals: bool) -> bool {
    fn past<'a>(text: &'a str, parts: &str) -> Option<&'a str> {
        parts.split(' ').chain([" "]).find_map(|part| text.strip_prefix(part))
    }
    while !pattern.is_empty() {
        let rest = if let Some(class) = pattern.strip_prefix("[^") {
            let class = class.split_once(']').filter(|(left_out, _)| left_out.contains('='));
            class.map(|(left_out, rest)| {
                rest.strip_prefix(']').filter(|_| left_out.contains("[:")).unwrap_or(rest)
            })
        } else if let Some(class) = pattern.strip_prefix('[') {
            std::iter::successors(Some(class), |rest| past(rest, CLASS_PARTS))
                .last()
                .and_then(|rest| rest.strip_prefix(']'))
        } else {
            let literal = pattern.strip_prefix(|c: char| c.is_ascii_alphanumeric() || "|{,}".contains(c));
            past(pattern, NAME_PARTS).or(literal.or(pattern.strip_prefix(r"\|")).filter(|_| literals))
        };
        let Some(rest) = rest else { return false };
        pattern = rest;
    }
    true
}

/// Whether every choice is: in `^a|b`, only the first.
fn is_anchored(pattern: &str) -> bool {
    let mut depth = 0;
    let at_top = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == '|' && depth == 0
    };
    pattern.split(at_top).all(|choice| choice.starts_with('^'))
}
