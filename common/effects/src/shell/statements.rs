//! Lists, branches and loops.

use std::ops::Range;
use std::rc::Rc;

use super::commands::play_simple;
use super::redirects::redirected;
use super::spring_traps;
use super::words::{expand_all, expand_one, expand_pattern};
use crate::machine::{Endings, Folder, Function, Input, Machine, add_folders};
use crate::model::Word;
use crate::pattern::glob_matches;
use crate::syntax::{Command, Expansion, Link, Part, Script, Statement, Text};

/// A loop over mere numbers is played this often, and once more for an unknown one.
const MOST_COUNTED_ROUNDS: usize = 12;

pub(super) fn play_script(m: &mut Machine, script: &[Statement]) -> Endings {
    m.deeper(|m| {
        let mut endings = Endings::either(m.here());
        for statement in script {
            let strict = m.shell.options.exit_on_error && !endings.passed.is_empty();
            let from = if strict { endings.passed } else { endings.folders() };
            endings = from_each(m, &from, &mut |m| play_statement(m, statement));
        }
        endings
    })
}

/// Play `act` from each folder. With none it is never reached, but is still looked at.
fn from_each(m: &mut Machine, folders: &[Folder], act: &mut dyn FnMut(&mut Machine) -> Endings) -> Endings {
    let mut endings = Endings::default();
    if folders.is_empty() {
        let before = (m.shell.options.unreached, m.at.cwd.clone());
        m.shell.options.unreached = true;
        act(m);
        (m.shell.options.unreached, m.at.cwd) = before;
        return endings;
    }
    m.branches(folders.len(), true, &mut |m, index| {
        m.at.cwd = folders[index].clone();
        endings.add(act(m));
    });
    endings
}

pub(super) fn play_statement(m: &mut Machine, statement: &Statement) -> Endings {
    if !m.step(0) {
        return Endings::default();
    }
    let act = |m: &mut Machine| match &statement.command {
        Command::Simple(simple) => play_simple(m, simple, &statement.redirects),
        compound => redirected(m, &statement.redirects, false, &mut |m| play_compound(m, compound)),
    };
    if statement.background {
        m.child(act);
        return Endings::either(m.here());
    }
    let endings = act(m);
    if statement.negated { Endings { passed: endings.failed, failed: endings.passed } } else { endings }
}

fn play_compound(m: &mut Machine, command: &Command) -> Endings {
    match command {
        Command::Simple(simple) => return play_simple(m, simple, &[]),
        Command::Chain(links) => return chain(m, links),
        Command::Group(body) => return play_script(m, body),
        Command::If { branches, otherwise } => return conditional(m, branches, otherwise),
        Command::For { name, words, body } => return for_loop(m, name, words.as_deref(), body),
        Command::While { condition, body } => return while_loop(m, condition, body),
        Command::Case { word, arms } => return case(m, word, arms),
        Command::Pipeline(stages) => pipeline(m, stages),
        Command::Subshell(body) => subshell(m, body),
        Command::Function { name, body } => {
            m.effects.fork_bomb |= forks(name, body, false);
            m.shell
                .functions
                .insert(name.clone(), Function { body: Rc::clone(body), called: false, alias: false });
        }
    }
    Endings::either(m.here())
}

pub(super) fn subshell(m: &mut Machine, body: &Script) {
    let outer = std::mem::take(&mut m.shell.traps);
    m.child(|m| {
        play_script(m, body);
        spring_traps(m);
    });
    m.shell.traps = outer;
}

fn pipeline(m: &mut Machine, stages: &[Statement]) {
    let Some((last, earlier)) = stages.split_last() else { return };
    let mut input = m.at.input.clone();
    for stage in earlier {
        input = Input::of(m.capture(|m| {
            m.at.input = input;
            play_statement(m, stage);
        }));
    }
    m.child(|m| {
        m.at.input = input;
        play_statement(m, last);
    });
}

/// Play `act` as what follows if the command with the runs `failed` fails, if there is one.
fn after_failure(
    m: &mut Machine,
    failed: Option<Range<usize>>,
    act: impl FnOnce(&mut Machine) -> Endings,
) -> Endings {
    let outer = m.at.failed.clone();
    m.at.failed = failed.unwrap_or_else(|| outer.clone());
    let endings = act(m);
    m.at.failed = outer;
    endings
}

fn chain(m: &mut Machine, links: &[(Link, Statement)]) -> Endings {
    let Some(((_, first), rest)) = links.split_first() else { return Endings::default() };
    let mut latest = m.effects.runs.len();
    let mut endings = play_statement(m, first);
    // Within a stretch of `&&`, each link can count on those before it.
    for stretch in rest.chunk_by(|_, (link, _)| *link == Link::And) {
        let sure = stretch[0].0 == Link::And && endings.failed.is_empty();
        m.branches(1, sure, &mut |m, _| {
            for (link, statement) in stretch {
                let from = std::mem::take(if *link == Link::And {
                    &mut endings.passed
                } else {
                    &mut endings.failed
                });
                let before = latest..m.effects.runs.len();
                latest = before.end;
                endings.add(after_failure(m, (*link != Link::And).then_some(before), |m| {
                    from_each(m, &from, &mut |m| play_statement(m, statement))
                }));
            }
        });
    }
    endings
}

fn conditional(m: &mut Machine, branches: &[(Script, Script)], otherwise: &Script) -> Endings {
    let mut ways = Vec::new();
    let mut undecided = m.here();
    let mut failed = None;
    for (condition, body) in branches {
        let start = m.effects.runs.len();
        let tested = from_each(m, &undecided, &mut |m| play_script(m, condition));
        let runs = Some(start..m.effects.runs.len());
        let negated = condition.last().is_some_and(|last| last.negated);
        ways.push((tested.passed, body, if negated { runs.clone() } else { failed.clone() }));
        failed = if negated { failed } else { runs };
        undecided = tested.failed;
    }
    ways.push((undecided, otherwise, failed));
    let mut endings = Endings::default();
    m.branches(ways.len(), true, &mut |m, index| {
        let (folders, body, failed) = &ways[index];
        endings
            .add(after_failure(m, failed.clone(), |m| from_each(m, folders, &mut |m| play_script(m, body))));
    });
    endings
}

/// Play one round of a loop, and go on from wherever it may end.
fn round(m: &mut Machine, folders: &mut Vec<Folder>, body: &Script) {
    let after = from_each(m, folders, &mut |m| play_script(m, body)).folders();
    if !after.is_empty() {
        *folders = after;
    }
}

fn for_loop(m: &mut Machine, name: &str, words: Option<&[Text]>, body: &Script) -> Endings {
    let mut values = Vec::new();
    m.for_each_choice(&mut |m| match words {
        Some(words) => values.extend(expand_all(m, words)),
        None => values.extend(m.assigned("@").unwrap_or_default().iter().cloned()),
    });
    let counts =
        values.len() > MOST_COUNTED_ROUNDS && values.iter().all(|value| value.parse::<i64>().is_ok());
    if counts || values.is_empty() {
        values.truncate(MOST_COUNTED_ROUNDS);
        values.push(m.opaque(None));
    }
    let mut folders = m.here();
    m.shell.loops.push(name.to_owned());
    for value in values {
        m.set(name, vec![value]);
        round(m, &mut folders, body);
    }
    m.shell.loops.pop();
    Endings::either(folders)
}

/// Once, or once for each line that the condition reads.
fn while_loop(m: &mut Machine, condition: &Script, body: &Script) -> Endings {
    let left = |m: &Machine| m.at.input.as_ref().map_or(0, |input| input.left());
    let mut folders = m.here();
    loop {
        let before = left(m);
        round(m, &mut folders, condition);
        let reads = left(m) < before;
        round(m, &mut folders, body);
        if !reads || left(m) == 0 {
            return Endings::either(folders);
        }
    }
}

fn case(m: &mut Machine, word: &Text, arms: &[(Vec<Text>, Script)]) -> Endings {
    let mut subjects = Vec::new();
    m.for_each_choice(&mut |m| subjects.push(expand_one(m, word)));
    let mut possible = Vec::new();
    for (patterns, body) in arms {
        let patterns: Vec<Word> = patterns.iter().map(|pattern| expand_pattern(m, pattern)).collect();
        possible.push((patterns, body));
    }
    // A loop's body is played for each value, so `*.log) rm "$f"` must see only its own.
    if let ([Part::Expansion { expansion: Expansion::Parameter(parameter), .. }], [subject]) =
        (&word[..], &subjects[..])
        && m.shell.loops.contains(&parameter.name)
        && subject.is_known()
        && possible
            .iter()
            .flat_map(|(patterns, _)| patterns)
            .all(|pattern| pattern.is_known() && m.spend(pattern.len() * subject.len()))
    {
        possible.retain(|(patterns, _)| patterns.iter().any(|pattern| glob_matches(pattern, subject)));
        possible.truncate(1);
    }
    let start = m.here();
    let mut folders = start.clone();
    m.branches(possible.len(), false, &mut |m, index| {
        add_folders(&mut folders, from_each(m, &start, &mut |m| play_script(m, possible[index].1)).folders());
    });
    Endings::either(folders)
}

/// Whether `statement` is sure to start `name` in a process of its own.
fn forks(name: &str, statement: &Statement, forked: bool) -> bool {
    let forked = forked || statement.background;
    match &statement.command {
        Command::Simple(simple) => {
            forked
                && matches!(simple.words.first().map(Vec::as_slice), Some([Part::Bare(first)]) if first == name)
        }
        Command::Pipeline(stages) => stages.iter().any(|stage| forks(name, stage, true)),
        Command::Group(body) | Command::Subshell(body) => body.iter().any(|inner| forks(name, inner, forked)),
        _ => false,
    }
}
