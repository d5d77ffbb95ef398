//! Simple commands: assignments, functions, and the way to the program table.

use super::redirects::{feed_readers, redirected, redirected_for_good};
use super::statements::play_statement;
use super::words::{expand_all, expand_one};
use crate::machine::{End, Endings, Frame, Machine};
use crate::model::Word;
use crate::syntax::{Assignment, Part, Redirect, Simple};

pub(super) fn play_simple(m: &mut Machine, simple: &Simple, redirects: &[Redirect]) -> Endings {
    let mut endings = Endings::default();
    let (start, readers) = (m.here(), m.shell.readers.len());
    m.for_each_choice(&mut |m| {
        m.go(&start[0]);
        m.if_passed = m.at.worked;
        let zsh = m.shell.options.zsh;
        if let (Some(zsh), Some([Part::Bare(first)])) =
            (&mut m.shell.options.zsh, simple.words.first().map(Vec::as_slice))
        {
            zsh.no_glob |= first == "noglob";
        }
        let words = expand_all(m, &simple.words);
        m.shell.options.zsh = zsh;
        // zsh refuses a glob that matches nothing. Something may match by then, so it is played all the same.
        if zsh.is_some() && words.iter().any(|word| word.glob.as_deref() == Some(word)) {
            endings.add(Endings { passed: Vec::new(), failed: m.here() }, &m.effects);
        }
        m.traced(&words);
        let keeps = matches!(&words[..], [only] if only == "exec");
        // Of several possible values none is certain, but each is assigned.
        let doubtful = m.variables.has_choices() && !words.is_empty();
        let mut play = |m: &mut Machine| play_command(m, simple, &words);
        let more = m.doubting(doubtful, |m| match keeps {
            true => redirected_for_good(m, redirects),
            false => redirected(m, redirects, !words.is_empty(), &mut play),
        });
        endings.add(more, &m.effects);
    });
    feed_readers(m, readers);
    endings
}

fn play_command(m: &mut Machine, simple: &Simple, words: &[Word]) -> Endings {
    let Some((name, arguments)) = words.split_first() else {
        for assignment in &simple.assignments {
            assign(m, assignment);
            m.effects.assigned.insert(assignment.name.clone());
        }
        // A bare `< file` prints it: in zsh always, in bash as `$(< file)`.
        if simple.assignments.is_empty() && simple.words.is_empty() {
            let text = m.input();
            m.print(text);
        }
        return m.after_process();
    };
    let saved: Vec<_> = simple.assignments.iter().map(|one| m.variables.saved(&one.name)).collect();
    let mut env = Vec::new();
    for assignment in &simple.assignments {
        env.push((assignment.name.clone(), assign(m, assignment)));
        m.variables.export(&assignment.name);
    }
    m.shell.endings = None;
    let run = m.effects.runs.len();
    if !simple.declared.is_empty() {
        let names = simple.declared.iter().map(|one| Word::from(one.name.as_str()));
        let arguments: Vec<Word> = arguments.iter().cloned().chain(names).collect();
        declare(m, name, &arguments, &simple.declared);
    } else if !call_function(m, name, arguments) {
        m.written = simple.written.clone();
        m.start_with(words, env);
    }
    saved.into_iter().for_each(|variable| m.variables.restore(variable));
    let mut endings = m.shell.endings.take().unwrap_or_else(|| m.after_process());
    // What settles its own endings does so before its success can be noted.
    if m.effects.runs.len() == run + 1 && m.if_passed == Some(run) && !m.shell.functions.contains_key(&**name)
    {
        endings.passed.iter_mut().for_each(|way| way.worked = Some(run));
    }
    endings
}

fn declare(m: &mut Machine, builtin: &Word, arguments: &[Word], declared: &[Assignment]) {
    if builtin != "export" && builtin != "readonly" {
        declared.iter().for_each(|one| make_local(m, &one.name));
    }
    let exports =
        builtin == "export" || arguments.iter().any(|word| word.starts_with('-') && word.contains('x'));
    let mut assigned = Vec::new();
    for assignment in declared {
        let value = assign(m, assignment);
        if exports {
            m.arrive(value.origin, End::Loaded);
        }
        assigned.push((assignment.name.clone(), value));
    }
    m.running(builtin, arguments, assigned, |m| declare_words(m, arguments, exports));
}

/// Take `NAME` and `NAME=value` operands, as in `export $(xargs < .env)`.
pub(super) fn declare_words(m: &mut Machine, words: &[Word], exports: bool) {
    for word in words.iter().filter(|word| !word.starts_with(['-', '+'])) {
        m.arrive(word.origin, End::Loaded);
        let name = word.split('=').next().unwrap_or_default();
        if name.len() < word.len() {
            m.set(name, vec![word.tail(name.len() + 1)]);
        }
        if exports {
            m.variables.export(name);
        }
    }
}

pub(super) fn make_local(m: &mut Machine, name: &str) {
    if let Some(call) = m.shell.calls.last_mut() {
        call.locals.push(m.variables.saved(name));
    }
}

/// Carry out an assignment, and give the first element of the value.
fn assign(m: &mut Machine, assignment: &Assignment) -> Word {
    let Assignment { name, values, array, append } = assignment;
    let mut elements = match values.first() {
        Some(value) if !array => vec![expand_one(m, value)],
        _ => expand_all(m, values),
    };
    if m.shell.options.zsh.is_none() {
    } else if *array {
        m.shell.arrays.insert(name.clone());
    } else if !append {
        m.shell.arrays.remove(name);
    }
    if *append && (*array || m.shell.arrays.contains(name)) {
        elements.splice(0..0, m.assigned(name).unwrap_or_default().iter().cloned());
    } else if *append {
        elements.insert(0, m.variable(name, None));
        elements = vec![m.joined(&elements, "")];
    }
    m.traced(&elements);
    let first = elements.first().cloned().unwrap_or_default();
    m.set(name, elements);
    if m.shell.options.export_all {
        m.variables.export(name);
    }
    first
}

/// Play a function or alias, if there is one of this name.
pub(super) fn call_function(m: &mut Machine, name: &str, arguments: &[Word]) -> bool {
    let Some(function) = m.shell.functions.get_mut(name) else { return false };
    if m.shell.calls.iter().any(|call| call.name == name) {
        // An alias reaches the program of its own name. A function's effects are noted already.
        return !function.alias;
    }
    function.called = true;
    let body = function.body.clone();
    m.shell.calls.push(Frame { name: name.to_owned(), locals: vec![m.variables.saved("@")] });
    m.set("@", arguments.to_vec());
    let outer = std::mem::take(&mut m.shell.returns);
    let mut endings = m.deeper(|m| play_statement(m, &body));
    endings.add(std::mem::replace(&mut m.shell.returns, outer), &m.effects);
    for variable in m.shell.calls.pop().into_iter().flat_map(|call| call.locals).rev() {
        m.variables.restore(variable);
    }
    m.shell.endings = Some(endings);
    true
}
