//! Names and values, line by line.
//!
//! The formats' own parsers reject a damaged file, or expand `$` in it. Here a value must be found as it
//! is written even then, so one lenient reader serves env files, INI, TOML and YAML.

use super::{Entry, Origin, is_name};
use crate::values::looks_random;

pub(crate) fn from_lines(text: &str) -> Vec<Entry> {
    let mut found: Vec<Entry> = Vec::new();
    let mut rest = text;
    // After a quote that never closes, no line is sure to be outside a value.
    let mut unclosed = false;
    while !rest.is_empty() {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let from_line = std::mem::replace(&mut rest, after);
        let code = line.trim_start_matches(|c: char| c.is_whitespace() || c == '#' || c == ';');
        let commented = line.trim_start().starts_with(['#', ';']);
        // `- "NAME=value"` in a list, and cmd's `set "NAME=value"`.
        if let Some((name, value)) = quoted_whole(code).and_then(split_assignment) {
            found.push(Entry::new(name, value, Origin::Unlisted));
            continue;
        }
        let Some((name, value)) = split_assignment(code) else {
            // An item of a list, the rest of a value that runs over lines, or another shell's syntax.
            let item = code.trim_start_matches("- ").trim().trim_matches(['"', '\'', ',', '\\']);
            if !commented && looks_random(item.as_bytes()) && !item.starts_with("setenv ") {
                let name = found.last().map_or("value", |last| &last.name).to_owned();
                found.push(Entry::new(&name, item, Origin::Unlisted));
            }
            continue;
        };
        let origin = if commented || unclosed { Origin::Unlisted } else { Origin::Named };
        let from_value = if commented { value } else { &from_line[line.len() - value.len()..] };
        let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| value.starts_with(quote));
        let length = if let Some(quote) = quote {
            let inside = &from_value[quote.len()..];
            let end = windows_folder(&value[quote.len()..], quote);
            let end = end.or_else(|| if unclosed { None } else { closing_quote(inside, quote) });
            unclosed |= end.is_none() && !commented;
            let first_line = value[quote.len()..].trim_end().trim_end_matches(quote);
            let written = end.map_or(first_line, |end| &inside[..end]);
            found.push(Entry::new(name, written, origin));
            if quote == "'" && written.contains("''") {
                found.push(Entry::new(
                    name,
                    &written.replace("'\\''", "'").replace("''", "'"),
                    Origin::Unlisted,
                ));
            }
            // A quote that was left open would otherwise swallow the entries up to the next one.
            for line in inside
                .lines()
                .take(written.split('\n').count())
                .skip(1)
                .filter(|line| line.contains(['=', ':']))
            {
                found.extend(
                    from_lines(line).into_iter().map(|entry| Entry { origin: Origin::Unlisted, ..entry }),
                );
            }
            if let Some(end) = end {
                let tail = &inside[end + quote.len()..];
                unclosed |= !commented && written.contains('\n') && tail.starts_with(char::is_alphanumeric);
            }
            end.map_or(0, |end| quote.len() + end)
        } else if let Some(length) = block_length(line, value, from_value).filter(|_| !commented) {
            found.push(Entry::new(name, from_value[..length].trim_start_matches(['|', '>']).trim(), origin));
            length
        } else {
            let uncommented = value.split(" #").next().unwrap_or(value).split("\t#").next().unwrap_or(value);
            // Word processors and chat programs curl quotes.
            found.push(Entry::new(name, uncommented.trim().trim_matches(['“', '”', '‘', '’']), origin));
            0
        };
        if length > value.len() {
            rest = from_value[length..].split_once('\n').map_or("", |(_, after)| after);
        }
    }
    found
}

fn quoted_whole(line: &str) -> Option<&str> {
    let item = ["- ", "set ", "SET "].iter().find_map(|start| line.strip_prefix(start))?.trim();
    ['"', '\''].into_iter().find_map(|quote| {
        item.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    })
}

/// The length of `C:\data\` in a line that ends `C:\data\"`, where the backslash escapes nothing.
fn windows_folder(line: &str, quote: &str) -> Option<usize> {
    let (inside, after) = line.split_once(quote)?;
    let after = after.trim_start();
    (inside.ends_with('\\') && (after.is_empty() || after.starts_with(['#', ';']) && !after.contains(quote)))
        .then_some(inside.len())
}

/// The name, and the rest of the line from where its value starts.
fn split_assignment(line: &str) -> Option<(&str, &str)> {
    let prefixes =
        ["export ", "export\t", "$env:", "$Env:", "$", "set ", "SET ", "declare -x ", "readonly ", "- "];
    let line = prefixes.iter().find_map(|prefix| line.strip_prefix(prefix)).unwrap_or(line).trim_start();
    let (at, _) = line.match_indices(['=', ':']).find(|&(at, sign)| {
        sign == "=" || line[at + 1..].chars().next().is_none_or(|c| c.is_whitespace() || c == '"')
    })?;
    let name = line[..at].trim_end().trim_matches(['"', '\'']);
    // npm scopes a setting as `//host/:_authToken`.
    let name = if name.starts_with("//") { name.rsplit(':').next()? } else { name };
    let value = line[at + 1..].trim_start();
    let padding = value.trim_end().bytes().all(|byte| byte == b'=')
        && line.as_bytes()[at] == b'='
        && (value.starts_with('=')
            || name.bytes().any(|b| b.is_ascii_lowercase()) && name.bytes().any(|b| b.is_ascii_uppercase()));
    (is_name(name) && !padding).then_some((name, value))
}

fn closing_quote(inside: &str, quote: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += inside[at..].find(quote)?;
        let backslashes = inside[..at].bytes().rev().take_while(|&byte| byte == b'\\').count();
        if quote == "'" && inside[at..].starts_with("'\\''") {
            at += 4;
        } else if quote == "'" && inside[at..].starts_with("''") {
            at += 2;
        } else if quote.starts_with('"') && backslashes % 2 == 1 {
            at += 1;
        } else {
            return Some(at);
        }
    }
}

/// The length of an unquoted value that goes on after its first line.
fn block_length(line: &str, value: &str, from_value: &str) -> Option<usize> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let value = value.trim_end();
    let through =
        |end: &str| Some(from_value[value.len()..].find(end).map_or(from_value.len(), |at| value.len() + at));
    if value.starts_with("-----BEGIN") && !value.contains("-----END") {
        return through("-----END");
    }
    if let Some((_, marker)) = value.split_once("<<").filter(|_| value.starts_with(['<', '$'])) {
        return through(&format!("\n{}", marker.trim_matches(['-', '\'', '"', ' '])))
            .map(|at| from_value.ceil_char_boundary(at + 1));
    }
    let mut lines = from_value.split_inclusive('\n');
    let first = lines.next()?.len();
    let mut continued = value.ends_with('\\');
    let block = value.starts_with(['|', '>']) && value.len() <= 3;
    let more = lines.take_while(|next| {
        let inside = continued || block && (next.trim().is_empty() || indent(next) > indent(line));
        continued = next.trim_end().ends_with('\\');
        inside
    });
    let length: usize = more.map(str::len).sum();
    (length > 0).then(|| from_value[..first + length].trim_end().len())
}
