//! Bash and zsh, played through without running anything.
//!
//! Every branch is taken and every function is entered. What matters of the state is followed: the
//! folders that the shell may be in, the values that a variable may hold, and where each descriptor
//! leads.

pub(crate) mod braces;
pub(crate) mod builtins;
mod commands;
mod parameters;
mod redirects;
mod statements;
mod words;
mod zsh;

use std::collections::BTreeMap;

use crate::Shell;
use crate::machine::{Endings, Function, Machine, Zsh};
use crate::model::{Limit, PartKind, UnknownKind, Word};
use crate::syntax::{self, Code, Script, Statement};
use commands::call_function;
use statements::{play_script, process};

/// Play `code` in a shell of its own, with these arguments.
pub(crate) fn play(m: &mut Machine, code: &Word, arguments: &[Word]) {
    play_with(m, Shell::Bash, &Code::new(code), &[], arguments);
}

/// The same, in a `shell` that is started with `options` such as those of `set`.
pub(crate) fn play_with(m: &mut Machine, shell: Shell, code: &Code, options: &[Word], arguments: &[Word]) {
    let functions = m.shell.functions.clone();
    let traps = std::mem::take(&mut m.shell.traps);
    m.spend(functions.len() * size_of::<Statement>());
    process(m, |m| {
        m.at.level += 1;
        let own = &mut m.shell.options;
        (own.exit_on_error, own.tested, own.pipe_fail) = (false, false, false);
        let whole = shell == Shell::Zsh;
        own.zsh = (shell != Shell::Bash).then(|| Zsh { qualifiers: whole, equals: whole, ..Zsh::default() });
        builtins::set_options(m, options);
        m.set("@", arguments.to_vec());
        eval(m, code);
        let endings = m.shell.endings.take().unwrap_or_default();
        finish(m, &endings, &functions);
        endings
    });
    (m.shell.functions, m.shell.traps) = (functions, traps);
}

/// Play code that some program hands to a shell.
pub(crate) fn run_code(m: &mut Machine, code: &Word, arguments: &[Word]) {
    if m.executing(code) {
        play(m, code, arguments);
    }
}

/// Play `code` in the current shell.
fn eval(m: &mut Machine, code: &Code) {
    if let Some(script) = parse(m, code) {
        m.shell.endings = Some(play_script(m, &script));
    }
}

fn parse(m: &mut Machine, code: &Code) -> Option<Script> {
    if code.text().len() > Limit::BYTES {
        m.stop(Limit::Size);
    }
    if !m.step(4 * code.text().len()) {
        return None;
    }
    let parsed = syntax::parse(code, m.depth(), m.shell.options.zsh.is_some());
    m.spend(64 * parsed.weight);
    match parsed.limit {
        Some(limit) => m.stop(limit),
        None if parsed.broken && m.at.script.is_some() => return None,
        None if parsed.broken => m.unknown(UnknownKind::Syntax, code.spelt()),
        None => {}
    }
    Some(parsed.script)
}

fn spring_traps(m: &mut Machine) {
    while let Some(trap) = m.shell.traps.pop() {
        m.child(|m| {
            // It springs whatever has failed.
            m.at.worked = None;
            eval(m, &Code::new(&trap));
        });
    }
}

/// Play the traps, and the functions that this shell defined and never called.
fn finish(m: &mut Machine, endings: &Endings, inherited: &BTreeMap<String, Function>) {
    if let Some(way) = endings.passed.iter().chain(&endings.failed).next() {
        m.at.cwd = way.folder.clone();
    }
    spring_traps(m);
    let own = m.shell.functions.keys().filter(|name| !inherited.contains_key(*name));
    for name in own.cloned().collect::<Vec<_>>() {
        if m.shell.functions.get(&name).is_some_and(|function| !function.called && !function.alias) {
            let argument = Word::unknown("$1".into(), PartKind::NeverPassed, None);
            m.child(|m| m.doubting(true, |m| call_function(m, &name, &[argument])));
        }
    }
}
