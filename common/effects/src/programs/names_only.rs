//! The ways of printing a file of settings without its values. Whatever is not listed shows them.

use crate::model::{Args, Word};
use crate::pattern::among;

/// What is left of lines that read `NAME=value`.
#[derive(Clone, Copy)]
pub(super) enum Shows {
    Nothing,
    Names,
    /// Names where they are like `API_KEY`, and perhaps all of any other line.
    PlainNames,
    Values,
}

// Each list has one idiom on a line, in the extended syntax. `<>` is a name, or in awk a test.

/// A name is one or two of these classes, and `*` or `+`.
const CLASSES: &str = r"[^=] [^#=] [^=#] [A-Z_] [A-Z0-9_] [A-Z_0-9] [A-Za-z_] [a-zA-Z_] [A-Za-z0-9_] [a-zA-Z0-9_]
    [A-Za-z_0-9] [[:alnum:]_] [[:upper:]_] [[:alpha:]_] \w";

const GREP: &str = r"^<>
^<>=
^<>(?==)
^[^#]<>
^[^#]<>=
^[A-Z]<>
^[A-Z]<>=
^\s*<>=
^<>\s*=
^(export )?<>
^(export )?<>=
[A-Z_]*=
[A-Z_]+=
[A-Z0-9_]+=";

/// The patterns that take the value off every line.
const SED: &str = r"=.*
 *=.*
=.+
=..*
(=).*
([^=]*)=.*
([^=]+)=.*
([^=]*=).*
([^=]+=).*";

/// And off those lines whose name they fit.
const SED_BY_NAME: &str = r"^(<>)=.*
^(<>)=.+
^(<>=).*
(^<>=).*
^(export )?(<>)=.*
^(<>)[[:space:]]*=.*";

/// The commands that may come before or after, since they print nothing and leave the `=`.
const SED_TIDYING: &str = r"/^#/d
/^$/d
/^\s*#/d
/^\s*$/d
/^[[:space:]]*#/d
/^[[:space:]]*$/d
s/#.*//
s/^export //
s/=$/=<empty>/";

const PERL_PRINTS: &str = r#"print "$1\n" if
print $1 if
say $1 if"#;

/// In awk, `""` is any string and `//` any regular expression.
const AWK_TESTS: &str = r#"END // !// NF NF>0 NF>1 NF>=2 $1=="" $1!="" $1~// $1!~// $2 $2=="" $2!=""
    length($2) length($2)>0 length($2)==0"#;

const AWK_NAMES: &str = r#"print$1
print$1""
print$1,""
print""$1
print NR""$1
print FILENAME""$1
print$1,length($2)
print$1""length($2)
print$1,"",length($2)
print$1""length($2)""
print$1""(<>?"":"")
print$1,(<>?"":"")
printf"",$1
printf"",$1,""
printf"",$1,length($2)
if(<>)print$1
if(<>)print$1""
if(<>)print$1"";else print$1""
sub(//,"",$1);print$1
gsub(//,"",$1);print$1"#;

const AWK_NOTHING: &str = r#"print""
print NR
print length($0)
print length($2)"#;

/// `cut -d= -f1`
pub(super) fn cut(args: &Args) -> Shows {
    let is = |options, wanted: &str| args.value(options).is_some_and(|value| value == wanted);
    names_if(is("-d --delimiter", "=") && is("-f --fields", "1") && !args.has("--complement"))
}

/// `grep -o '^[A-Z_]*'`, also with a start such as `^AWS_`, or with names that are spelt out.
pub(super) fn grep(args: &Args, patterns: &[&Word]) -> Shows {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_listed = |pattern: &str| fits(pattern, GREP, |name| is_name(name.trim_start_matches(is_plain)));
    let matches_name = |pattern: &&Word| {
        pattern.replace(r"\|", "").chars().all(|c| is_plain(c) || "^(|)=".contains(c))
            || pattern.split('|').all(|choice| is_listed(choice) || is_listed(&extended(choice)))
    };
    names_if(!args.has("-f --file") && patterns.iter().all(matches_name))
}

/// `sed 's/=.*/=***/'`: one substitution, with any replacement that does not repeat the match.
pub(super) fn sed(args: &Args, script: &str) -> Shows {
    let quiet = args.has("-n --quiet --silent");
    let is_tidying = |command: &str| command.is_empty() || fits(command, SED_TIDYING, |_| false);
    let mut commands = script.split([';', '\n']).map(str::trim).filter(|command| !is_tidying(command));
    let command = match (commands.next(), commands.next()) {
        _ if args.has("-f --file --debug") => return Shows::Values,
        (Some("$="), None) if quiet => return Shows::Nothing,
        (Some(command), None) => command,
        _ => return Shows::Values,
    };
    // With `-n`, the lines that an address or the pattern passes by are not printed.
    let addressed = command.strip_prefix('/').and_then(|rest| rest.split_once('/')).filter(|_| quiet);
    let command = addressed.map_or(command, |(_, command)| command);
    let parts: Vec<_> = command.split(command.chars().nth(1).unwrap_or('/')).collect();
    let ["s", pattern, with, "" | "g" | "p" | "gp"] = parts[..] else { return Shows::Values };
    let pattern = pattern.trim_end_matches('$');
    let pattern = if args.has("-E -r --regexp-extended") { pattern.into() } else { extended(pattern) };
    substitution(&pattern, with, quiet)
}

/// The same with Perl's or PowerShell's `$1`. Their other `$` and `@` can stand for anything.
pub(super) fn replacement(pattern: &str, with: &str) -> Shows {
    match with.replace("$1", r"\1") {
        with if with.contains(['$', '@']) => Shows::Values,
        with => substitution(pattern.trim_end_matches('$'), &with, false),
    }
}

/// `perl -pe 's/=.*/=/'` and `perl -ne 'print "$1\n" if /^(\w+)=/'`
pub(super) fn perl(args: &Args, code: &str) -> Shows {
    match code.trim_end_matches([';', ' ']).split('/').collect::<Vec<_>>()[..] {
        ["s", pattern, with, "" | "g"] => replacement(pattern, with),
        [print, pattern, ""] => names_if(
            !args.has("-p") && fits(print.trim(), PERL_PRINTS, |_| false) && fits(pattern, "^(<>)=", is_name),
        ),
        _ => Shows::Values,
    }
}

/// With `quiet`, only the lines that fit the extended `pattern` are printed.
fn substitution(pattern: &str, with: &str, quiet: bool) -> Shows {
    let fits_any_name = |name: &str| among(name, "[^=]* [^=]+") || quiet && is_name(name);
    if with.contains('&') || with.contains(r"\0") {
        Shows::Values
    } else if fits(pattern, SED, |_| false) || fits(pattern, SED_BY_NAME, fits_any_name) {
        Shows::Names
    } else if fits(pattern, SED_BY_NAME, is_name) {
        Shows::PlainNames
    } else {
        names_if(pattern == "(=.*)" && !with.contains('\\'))
    }
}

/// `awk -F= '!/^#/ && NF {print $1}'`: one action, for the lines that pass some tests.
pub(super) fn awk(args: &Args, program: &str) -> Shows {
    let mut settings = args.values("-v --assign").chain(args.operands().iter().copied().skip(1));
    let is_set_up =
        args.has("-f --file") || settings.any(|word| word.contains('=') && !word.starts_with("OFS="));
    let Some(shape) = awk_shape(program).filter(|_| !is_set_up) else { return Shows::Values };
    let (separator, rule) = match shape.strip_prefix(r#"BEGIN{FS=""}"#) {
        Some(rule) => (program.split('"').nth(1), rule),
        None => (args.value("-F --field-separator").map(Word::as_str), &*shape),
    };
    let is_test = |test: &str| among(test, AWK_TESTS);
    match rule.strip_suffix('}').and_then(|rule| rule.trim_end_matches(';').split_once('{')) {
        Some((tests, _)) if !tests.split_terminator("&&").all(is_test) => Shows::Values,
        Some((_, action)) if fits(action, AWK_NOTHING, is_test) => Shows::Nothing,
        Some((_, action)) => names_if(separator == Some("=") && fits(action, AWK_NAMES, is_test)),
        None => Shows::Values,
    }
}

/// The program as the lists spell it: with empty strings and regular expressions, and spaces only between words.
fn awk_shape(program: &str) -> Option<String> {
    let (mut shape, mut rest) = (String::new(), program.trim());
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        if "\"/".contains(first) {
            rest = rest.split_once(first).filter(|(inside, _)| !inside.ends_with('\\'))?.1;
            shape.extend([first, first]);
        } else if first != ' '
            || shape.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic)
        {
            shape.push(first);
        }
    }
    Some(shape)
}

/// Whether `text` is one of the `idioms`, with what `fills` accepts in the place of `<>`.
fn fits(text: &str, idioms: &str, fills: impl Fn(&str) -> bool) -> bool {
    idioms.lines().any(|idiom| match idiom.split_once("<>") {
        Some((start, end)) => {
            text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).is_some_and(&fills)
        }
        None => text == idiom,
    })
}

fn is_name(pattern: &str) -> bool {
    let Some(classes) = pattern.strip_suffix(['*', '+']) else { return false };
    let mut seconds = CLASSES.split_ascii_whitespace().filter_map(|first| classes.strip_prefix(first));
    seconds.any(|second| second.is_empty() || among(second, CLASSES))
}

/// A basic regular expression in the extended syntax: `\(` opens a group, and `+` is only a sign.
fn extended(basic: &str) -> String {
    ["(", ")", "+", "?"].iter().fold(basic.into(), |pattern, sign| {
        let escaped = format!(r"\{sign}");
        pattern.split(&escaped).map(|piece| piece.replace(sign, &escaped)).collect::<Vec<_>>().join(sign)
    })
}

fn names_if(names_only: bool) -> Shows {
    if names_only { Shows::Names } else { Shows::Values }
}
