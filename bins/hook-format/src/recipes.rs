//! The commands of a Makefile or justfile, read without running `make`.

use std::collections::BTreeMap;

/// How often a variable's value may name another.
const DEEPEST: u8 = 3;
const LONGEST_LINE: usize = 10_000;

/// Each line of shell with its target. `program` is the one that is sought.
pub(crate) fn lines(text: &str, program: &str) -> Vec<(String, String)> {
    let text = text.replace("\r\n", "\n").replace("\\\n", " ");
    let (mut variables, mut lines, mut target) = (BTreeMap::<&str, String>::new(), Vec::new(), "");
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let definition = line.split_once('=').filter(|(name, _)| !name.trim_end_matches(':').contains(':'));
        if line.starts_with([' ', '\t']) {
            lines.push((target, line.trim_start_matches([' ', '\t', '@', '-', '+'])));
        } else if let Some((name, value)) = definition {
            let held = variables.entry(name.trim_end_matches([' ', '\t', ':', '?', '+'])).or_default();
            let value = value.split('#').next().unwrap_or(value).trim();
            *held = if name.ends_with('+') { format!("{held} {value}") } else { value.into() };
        } else if let Some((name, _)) = line.split_once(':') {
            target = name;
        }
    }
    let command = |line: &str| {
        let line = expanded(line, &variables, DEEPEST);
        // Whatever `$(RUN) black` or `$(PYTHON) -m black` stands for, it runs black.
        let start = line.find(&format!(" {program} ")).filter(|_| line.starts_with(['$', '{']));
        line[start.unwrap_or(0)..].to_owned()
    };
    lines.into_iter().map(|(target, line)| (target.into(), command(line))).collect()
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
