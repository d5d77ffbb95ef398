//! Telling a run in which no test ran from one in which a test failed.
//!
//! This is all that reads a runner's words. It can excuse only a suite that has never run here, and
//! whose set-up the turn left alone: see `turn::blame`.

use std::collections::BTreeSet;

use crate::environment::Environment;
use crate::kind::{Kind, file_name, words};
use crate::suites::Suite;

/// A runner that gives up says so last. Only its wrappers add a few lines.
const LAST_LINES: usize = 12;

/// Tools that start, lack what runs the tests, and have no exit code for that.
const NOT_SET_UP: [&str; 7] = [
    "Failed to spawn: `",
    "error: no such command: `",
    "error: could not find `Cargo.toml`",
    "rustup could not choose a version",
    "Missing script: ",
    "Couldn't find the node_modules state file",
    "No rule to make target 'test'.",
];

/// jest, vitest, mocha, ava and go exit with 1 when they find no tests, as when one fails.
const FOUND_NONE: [&str; 4] =
    ["No tests found", "No test files found", "find any files to test", "no packages to test"];

/// How to know that an exit code of 5 is pytest's or unittest's.
const COLLECTED_NONE: [&str; 5] = ["no tests ran", "NO TESTS RAN", " skipped", " deselected", " warning"];

/// What cargo, go, mocha, node and unittest print when they pass with no tests.
const RAN_NONE: [&str; 7] = [
    "running 0 tests",
    "[no test files]",
    "[no tests to run]",
    " 0 passing",
    "# tests 0",
    "ℹ tests 0",
    "Ran 0 tests",
];

/// Why no test ran, with the line that shows it.
pub(crate) enum Idle {
    CannotStart(String),
    NoTests(String),
}

/// Why `suite`, which ended with `code`, ran no test. `None` if it did, or may have.
pub(crate) fn why(suite: &Suite, environment: &Environment, code: i32, output: &str) -> Option<Idle> {
    let last = last_lines(output);
    let idle = match code {
        0 => last
            .iter()
            .find(|line| has(&FOUND_NONE, line) || has(&RAN_NONE, line))
            .map(|&line| Idle::NoTests(line.trim().into())),
        _ => cannot_start(suite, environment, code, &last)
            .or_else(|| lacks_package(suite, output))
            .map(|line| Idle::CannotStart(line.trim().into()))
            .or_else(|| no_tests(suite, code, &last).map(|line| Idle::NoTests(line.trim().into()))),
    };
    idle.filter(|_| !shows_tests(output))
}

/// Whether `output` shows a test that passed or failed.
pub(crate) fn shows_tests(output: &str) -> bool {
    let is_count = |word: &str| word.parse().is_ok_and(|count: u32| count > 0);
    let is_tally = |line: &str| {
        words(line).zip(words(line).skip(1)).any(|pair| match pair {
            (count, "passed" | "failed" | "passing" | "failing") | ("Ran" | "pass" | "fail", count) => {
                is_count(count)
            }
            _ => false,
        })
    };
    output.lines().rev().any(|line| {
        (["ok ", "not ok ", "--- FAIL"].iter().any(|start| line.starts_with(start)) && !line.ends_with(']'))
            || (has(&["pass", "fail", "Ran "], line) && is_tally(line))
    })
}

/// Whether `script` at most prints and exits.
pub(crate) fn does_nothing(script: &str) -> bool {
    !script.is_empty()
        && programs(script).all(|program| matches!(program, ":" | "echo" | "exit" | "false" | "true"))
}

/// The file names of the programs and shell scripts that `suite` is seen to call.
pub(crate) fn programs_of<'a>(suite: &'a Suite, output: &'a str) -> BTreeSet<&'a str> {
    let last = last_lines(output);
    let texts = || [&suite.command, suite.script()].into_iter().chain(last.iter().copied());
    let scripts = texts().flat_map(words).filter(|word| word.ends_with(".sh"));
    let named = last.iter().filter_map(|line| complaint(line)).flat_map(<[_; 2]>::from);
    texts()
        .flat_map(programs)
        .chain(scripts)
        .chain(named)
        .map(file_name)
        .filter(|name| !name.is_empty())
        .collect()
}

/// The last one first.
fn last_lines(output: &str) -> Vec<&str> {
    output.lines().rev().filter(|line| !line.trim().is_empty()).take(LAST_LINES).collect()
}

fn cannot_start<'a>(
    suite: &Suite,
    environment: &Environment,
    code: i32,
    last: &[&'a str],
) -> Option<&'a str> {
    // Package managers and make print the commands that they run.
    let scripts = [&suite.command, suite.script()].into_iter().chain(last.iter().copied());
    let called: Vec<_> = scripts.flat_map(programs).collect();
    let lacks_runner = |age: usize, line: &str| {
        let Some((starter, program)) = complaint(line) else { return false };
        let ended_make = is_make(starter) && age > 0 && is_make_s_end(last[age - 1]);
        // Any other program that a script lacks may be the code under test.
        let is_runner = ended_make || Kind::is_runner(program) || called.contains(&file_name(program));
        // make, pnpm and `cmd` do not pass the shell's exit code on.
        is_runner && program != "warning" && (matches!(code, 126 | 127) || !environment.has(program))
    };
    // The make of macOS opens a quotation with a backtick.
    let is_not_set_up = |line: &str| {
        has(&NOT_SET_UP, &line.replace("target `", "target '"))
            || line.split_once(": No module named ").is_some_and(|(_, module)| Kind::is_runner(module.trim()))
    };
    last.iter()
        .enumerate()
        .find(|(age, line)| lacks_runner(*age, line) || is_not_set_up(line))
        .map(|(_, line)| *line)
}

/// For a script that starts its runner by its path, as in `node node_modules/jest/bin/jest.js`.
fn lacks_package<'a>(suite: &Suite, output: &'a str) -> Option<&'a str> {
    let named = words(&suite.command).chain(words(suite.script())).map(|word| word.trim_start_matches("./"));
    let mut missing =
        named.filter(|path| path.starts_with("node_modules/") && !suite.folder.join(path).exists());
    missing.find_map(|path| output.lines().find(|line| line.starts_with("Error") && line.contains(path)))
}

fn no_tests<'a>(suite: &Suite, code: i32, last: &[&'a str]) -> Option<&'a str> {
    let find =
        |signs: &[&str]| last.iter().copied().find(|line| has(signs, line) && !line.ends_with("code 0"));
    // pytest and unittest have an exit code for it, which make only prints.
    if code != 5 && !last.iter().any(|line| is_make_s_end(line) && line.ends_with(" 5")) {
        return find(&FOUND_NONE);
    }
    find(&COLLECTED_NONE).or(suite.kinds.contains(&Kind::Pytest).then_some("exit code 5"))
}

fn has(signs: &[&str], line: &str) -> bool {
    signs.iter().any(|sign| line.contains(sign))
}

fn is_make_s_end(line: &str) -> bool {
    line.split_once(": *** ").is_some_and(|(name, _)| is_make(name))
}

/// Who complains about which program, in a line such as `sh: 1: jest: not found` in any language.
fn complaint(line: &str) -> Option<(&str, &str)> {
    if cfg!(windows)
        && let Some((program, _)) = line.strip_prefix('\'').and_then(|rest| rest.split_once("' "))
    {
        return Some(("cmd", program));
    }
    let is_starter = |field: &&str| {
        let name = file_name(field);
        is_make(name) || name == "env" || name.ends_with("sh") || (name != *field && !name.contains(' '))
    };
    let mut fields = line.split(": ").skip_while(|field| !is_starter(field));
    let starter = fields.next()?;
    let is_line_number = |field: &str| field.rsplit(' ').next().is_some_and(|end| end.parse::<u32>().is_ok());
    let program = fields.find(|field| !is_line_number(field) && *field != "exec")?;
    fields
        .next()
        .filter(|_| !program.contains(' '))
        .map(|_| (starter, program.trim_matches(['\'', '"', '‘', '’'])))
}

fn is_make(name: &str) -> bool {
    matches!(file_name(name).split('[').next(), Some("make" | "gmake"))
}

/// The file name of each command's program.
fn programs(script: &str) -> impl Iterator<Item = &str> {
    let commands = script
        .split(['&', '|', ';', '(', '\n'])
        .map(|command| command.trim_start_matches(['>', '$', '\t', '@']));
    let first = commands.filter_map(|command| command.split_whitespace().find(|word| !word.contains('=')));
    first.map(|word| file_name(word.trim_matches(['\'', '"'])))
}
