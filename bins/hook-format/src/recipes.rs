//! The commands of a Makefile or justfile, read without running `make`.

use std::collections::BTreeMap;

/// How often a variable's value may name another.
const DEEPEST: u8 = 3;
const LONGEST_LINE: usize = 10_000;

/// Each line of shell with its target. `program` is the one that is sought.
pub(crate) fn lines(text: &str, program: &str) -> Vec<(String, String)> {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let (mut variables, mut lines, mut rule) = (BTreeMap::<&str, String>::new(), Vec::new(), ("", ""));
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let definition = line.split_once('=').filter(|(name, _)| !name.trim_end_matches(':').contains(':'));
        if line.starts_with([' ', '\t']) {
            lines.push((rule, line.trim_start_matches([' ', '\t', '@', '-', '+'])));
        } else if let Some((name, value)) = definition {
            let held = variables.entry(name.trim_end_matches([' ', '\t', ':', '?', '+'])).or_default();
            let value = value.split('#').next().unwrap_or(value).trim();
            *held = if name.ends_with('+') { format!("{held} {value}") } else { value.into() };
        } else if let Some((target, rest)) = line.split_once(':') {
            rule = (target, rest.trim_start_matches(':').split(['#', '|', ';']).next().unwrap_or(rest));
        }
    }
    let command = |line: &str, prerequisites: &str| {
        let line =
            for_shell(&expanded(line, &variables, DEEPEST), &expanded(prerequisites, &variables, DEEPEST));
        // Whatever `$(RUN) black` or `$(PYTHON) -m black` stands for, it runs black.
        let start = line.find(&format!(" {program} ")).filter(|_| line.starts_with(['$', '{']));
        line[start.unwrap_or(0)..].to_owned()
    };
    lines
        .into_iter()
        .map(|((target, prerequisites), line)| (target.into(), command(line, prerequisites)))
        .collect()
}

/// With the rule's prerequisites for `$^` and its like, and `$` for `$$`.
fn for_shell(line: &str, prerequisites: &str) -> String {
    // Those of a pattern rule, or too many to read, may be any file.
    let is_open = prerequisites.contains('%') || prerequisites.len() > LONGEST_LINE;
    let all = if is_open { "$ANY" } else { prerequisites.trim() };
    let first = all.split_whitespace().next().filter(|first| !first.contains('$')).unwrap_or(all);
    let (mut shell, mut chars) = (String::new(), line.chars().peekable());
    while let Some(c) = chars.next() {
        let has_room = shell.len() < LONGEST_LINE;
        match chars.next_if(|next| c == '$' && "$^+?<".contains(*next)) {
            None | Some('$') => shell.push(c),
            Some('<') if has_room => shell += first,
            Some(_) => shell += if has_room { all } else { "$ANY" },
        }
    }
    shell
}

/// With the value for each `$(NAME)` that has one.
fn expanded(line: &str, variables: &BTreeMap<&str, String>, depth: u8) -> String {
    let mut pieces = line.split('$');
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let reference = piece.strip_prefix(['(', '{']).and_then(|inside| inside.split_once([')', '}']));
        match reference.and_then(|(name, rest)| Some((variables.get(name)?, rest))) {
            Some((value, rest)) if depth > 0 && line.len() < LONGEST_LINE => {
                line.extend([&expanded(value, variables, depth - 1), rest]);
            }
            _ => line.extend(["$", piece]),
        }
    }
    line
}
