//! The builtins that change the shell's own state.

use std::rc::Rc;

use super::commands::{declare_words, make_local};
use super::{eval, parse, play_with};
use crate::machine::{End, Endings, Function, Machine, Way};
use crate::model::Word;
use crate::pattern::among;
use crate::syntax::{Code, Command};
use crate::{Args, Shell};

const MAKING_NO_FOLDER: &str = "cd pushd set setopt export echo printf pwd ls cat";

pub(crate) fn play(m: &mut Machine, name: &str, words: &[Word]) {
    let args = Args::leading(words, "");
    match name {
        "cd" | "pushd" | "popd" => change_folder(m, name, args.rest().first()),
        "exit" | "return" | "break" => leave(m, name, args.operand(0)),
        "true" | ":" => decide(m, true),
        "test" | "[" | "[[" => test(m, words),
        "set" | "shopt" => set(m, name, words),
        "setopt" | "unsetopt" | "emulate" => super::zsh::set_options(m, name, words),
        "shift" => {
            let count = args.operand(0).and_then(|count| count.parse().ok()).unwrap_or(1);
            let rest = m.assigned("@").unwrap_or_default().iter().skip(count).cloned().collect();
            m.set("@", rest);
        }
        "unset" => args.rest().iter().for_each(|name| m.set(name, Vec::new())),
        "read" => read(m, words),
        "mapfile" | "readarray" => {
            let text = m.input();
            let lines = text.lines().take_while(|_| m.step(0)).map(|line| text.part(line)).collect();
            m.set(Args::read(words, "-d -n -O -s -u -C -c").operand(0).unwrap_or("MAPFILE"), lines);
        }
        "eval" => {
            let code = m.joined(words, " ");
            if m.executing(&code) {
                eval(m, &Code::new(&code));
            }
        }
        "source" | "." => {
            let Some(file) = args.rest().first() else { return };
            let code = m.program_text(file);
            m.arrive(code.origin, End::Loaded);
            if !code.starts_unknown() {
                source(m, &code);
            } else {
                // What it sets stays unknown to the call: its values may be secrets.
                let shell = if m.shell.options.zsh.is_some() { Shell::Zsh } else { Shell::Bash };
                m.follow_file(file, |m, code| play_with(m, shell, &Code::new(code), &[], &args.rest()[1..]));
            }
        }
        "trap" => m.shell.traps.extend(args.rest().first().filter(|code| *code != "-").cloned()),
        "alias" => args.rest().iter().for_each(|definition| alias(m, definition)),
        _ => declare(m, name, &args),
    }
}

/// The current command is sure to end this way.
pub(crate) fn decide(m: &mut Machine, passes: bool) {
    let (passed, failed) = if passes { (m.here(), Vec::new()) } else { (Vec::new(), m.here()) };
    m.shell.endings = Some(Endings { passed, failed });
}

/// Whether a command that needs a missing folder is sure to fail, with only the call's own `set -e` to stop
/// what follows. An agent's shell may not heed that, and where it does the call is of no use anyway.
pub(crate) fn fails_unheeded(m: &mut Machine) -> bool {
    let options = m.shell.options;
    options.exit_on_error && !options.tested && m.at.level == 1 && m.has_run_only(MAKING_NO_FOLDER)
}

fn source(m: &mut Machine, code: &Word) {
    let outer = std::mem::take(&mut m.shell.returns);
    eval(m, &Code::new(code));
    let returns = std::mem::replace(&mut m.shell.returns, outer);
    m.shell.endings.iter_mut().for_each(|endings| endings.add(returns.clone(), &m.effects));
}

fn leave(m: &mut Machine, builtin: &str, status: Option<&str>) {
    let mut endings = Endings::either(if m.shell.options.unreached { Vec::new() } else { m.here() });
    let fails = status.map_or(!m.at.failed.is_empty(), |status| status.parse::<u8>().is_ok_and(|n| n > 0));
    if fails {
        endings.passed.clear();
    }
    let left = match builtin {
        "exit" => &mut m.shell.exits,
        "return" => &mut m.shell.returns,
        _ => &mut m.shell.breaks,
    };
    left.add(endings, &m.effects);
    m.shell.endings = Some(Endings::default());
}

fn change_folder(m: &mut Machine, builtin: &str, operand: Option<&Word>) {
    let here = m.variable("PWD", None);
    let mut stack = m.assigned("DIRSTACK").unwrap_or_default().to_vec();
    let word = match operand {
        _ if builtin == "popd" => stack.pop().unwrap_or_else(|| here.clone()),
        Some(word) if word == "-" => m.variable("OLDPWD", None),
        Some(word) => word.clone(),
        None => m.home(),
    };
    if builtin != "cd" {
        stack.extend((builtin == "pushd").then(|| here.clone()));
        m.set("DIRSTACK", stack);
    }
    m.set("OLDPWD", vec![here]);
    let folder = m.folder(&word);
    let may_fail = folder.as_ref().is_some_and(|path| !path.is_dir() && !m.has_surely_made(path));
    let passed = vec![Way { folder, worked: m.at.worked }];
    m.shell.endings = Some(match may_fail {
        // In a script, whatever ran before is taken to have made the folder.
        true if m.at.script.is_some() && m.has_run_only(MAKING_NO_FOLDER) => {
            Endings { passed: Vec::new(), failed: m.here() }
        }
        true if fails_unheeded(m) => Endings { passed: Vec::new(), failed: m.here() },
        true if m.at.script.is_none() => Endings { passed, failed: m.here() },
        _ => Endings { passed, failed: Vec::new() },
    });
}

fn test(m: &mut Machine, words: &[Word]) {
    let words = words.split(|word| word == "]" || word == "]]").next().unwrap_or_default();
    if let Some(holds) = m.at.script.is_some().then(|| holds(m, words)).flatten() {
        return decide(m, holds);
    }
    let (negated, flag, file) = match words {
        [not, flag, file] if not == "!" => (true, flag, file),
        [flag, file] => (false, flag, file),
        _ => return,
    };
    if matches!(flag.as_str(), "-e" | "-f") && m.finds_file(file) {
        decide(m, !negated);
    }
}

/// The answer of a test, if it is sure. A missing file may yet be made.
fn holds(m: &mut Machine, words: &[Word]) -> Option<bool> {
    let (negated, words) =
        words.split_first().filter(|(not, _)| *not == "!").map_or((false, words), |(_, rest)| (true, rest));
    let known = words.iter().all(Word::is_known).then_some(words)?;
    let holds = match known {
        [flag, text] if flag == "-z" || flag == "-n" => text.is_empty() == (flag == "-z"),
        [flag, file] if flag == "-d" => m.folder(file)?.is_dir().then_some(true)?,
        [flag, file] if flag == "-e" => m.folder(file)?.exists().then_some(true)?,
        [left, sign, right]
            if among(sign, "= == !=") && !right.contains(['*', '?', '[']) && right.glob.is_none() =>
        {
            (left.text == right.text) != (sign == "!=")
        }
        _ => return None,
    };
    Some(holds != negated)
}

fn set(m: &mut Machine, builtin: &str, words: &[Word]) {
    if builtin == "shopt" {
        return m.shell.options.dot_glob |= words.iter().any(|word| word == "dotglob");
    }
    if words.is_empty() {
        return dump(m);
    }
    let arguments = set_options(m, words);
    if !arguments.is_empty() {
        m.set("@", arguments.to_vec());
    }
}

/// Take the options that `words` begin with, and give the rest.
pub(super) fn set_options<'w>(m: &mut Machine, words: &'w [Word]) -> &'w [Word] {
    let mut words = words.iter();
    while let Some(word) = words.as_slice().first().filter(|word| word.starts_with(['-', '+'])) {
        words.next();
        if word == "--" {
            break;
        }
        let named = if word.ends_with('o') { words.next().map_or("", Word::as_str) } else { "" };
        let options = &mut m.shell.options;
        for (letter, name, option) in [
            ('e', "errexit", &mut options.exit_on_error),
            (' ', "pipefail", &mut options.pipe_fail),
            ('a', "allexport", &mut options.export_all),
            ('x', "xtrace", &mut options.trace),
        ] {
            if (word.contains(letter) && !word.starts_with("--")) || named == name {
                *option = word.starts_with('-');
            }
        }
    }
    words.as_slice()
}

/// Print the whole environment.
pub(crate) fn dump(m: &mut Machine) {
    let origin = m.environment(None, m.at.by);
    m.print_opaque(origin);
}

/// `export`, `declare`, `local` and their kin, when no operand is an assignment as written.
fn declare(m: &mut Machine, builtin: &str, args: &Args) {
    if args.has("-f -F") {
    } else if args.rest().is_empty() {
        if builtin != "local" && !args.has("-a -A -i -n") {
            dump(m);
        }
    } else if args.has("-p") {
        for name in args.rest() {
            let value = m.variable(name, m.at.by);
            m.print_opaque(value.origin);
        }
    } else {
        if builtin == "local" {
            args.rest().iter().for_each(|name| make_local(m, name));
        }
        declare_words(m, args.rest(), builtin == "export" || args.has("-x"));
    }
}

fn read(m: &mut Machine, words: &[Word]) {
    let args = Args::read(words, "-a -d -i -n -N -p -t -u");
    let mut line = m.at.input.as_ref().and_then(|input| input.line()).unwrap_or_else(|| m.opaque(None));
    let separators = m.assigned("IFS").map_or(" \t".into(), |value| m.joined(value.iter(), "").text);
    let separates = |c| separators.contains(c);
    if let Some(array) = args.value("-a").or(args.operands().first().copied().filter(|_| args.has("-A"))) {
        m.shell.arrays.insert(array.text.clone());
        let pieces = line.split(separates).filter(|piece| !piece.is_empty()).take_while(|_| m.step(0));
        let pieces = pieces.map(|piece| line.part(piece)).collect();
        return m.set(array, pieces);
    }
    let Some((last, names)) = args.operands().split_last() else { return m.set("REPLY", vec![line]) };
    for (index, name) in names.iter().enumerate() {
        let mut value = line.clone();
        if let Some((first, rest)) =
            line.trim_start().split_once(separates).or(line.is_known().then_some((&line, "")))
        {
            (value, line) = (line.part(first), line.part(rest.trim_start()));
        } else if index == 0 && separators == "=" && !args.has("-d -n -N") {
            // `IFS== read name value` parts a setting.
            let name = m.names_of(line.origin);
            (value, line.origin) = (m.opaque(name), m.values_of(line.origin));
        }
        if !m.step(line.len()) {
            return;
        }
        m.set(name, vec![value]);
    }
    m.set(last, vec![line]);
}

fn alias(m: &mut Machine, definition: &Word) {
    let Some((name, code)) = definition.split_once('=') else { return };
    if let Some(script) = parse(m, &Code::new(&definition.part(code).between("", " \"$@\""))) {
        let body = Rc::new(Command::Group(script).into());
        m.shell.functions.insert(name.to_owned(), Function { body, called: false, alias: true });
    }
}
