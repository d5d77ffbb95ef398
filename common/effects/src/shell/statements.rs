//! Lists, branches and loops.

use std::ops::Range;
use std::rc::Rc;

use super::commands::play_simple;
use super::redirects::redirected;
use super::spring_traps;
use super::words::{expand_all, expand_one, expand_pattern};
use crate::machine::{Endings, Function, Input, Machine, Way, add_ways};
use crate::model::Word;
use crate::pattern::{among, glob_matches};
use crate::syntax::{Command, Expansion, Link, Part, Script, Statement, Text};

/// A loop over mere numbers is played this often, and once more for an unknown one.
const MOST_COUNTED_ROUNDS: usize = 12;

pub(super) fn play_script(m: &mut Machine, script: &[Statement]) -> Endings {
    m.deeper(|m| {
        let mut endings = Endings::either(m.here());
        for statement in script {
            let from = endings.ways(&m.effects);
            // An `exit 1` only checks that all is ready. An `exit 0` says that there may be nothing to do.
            let may_be_done = [&m.shell.exits, &m.shell.returns, &m.shell.breaks]
                .iter()
                .any(|left| !left.passed.is_empty());
            endings = m.doubting(may_be_done, |m| from_each(m, &from, &mut |m| play_statement(m, statement)));
        }
        endings
    })
}

/// Play `act` by each way. With none it is never reached, but is still looked at.
fn from_each(m: &mut Machine, ways: &[Way], act: &mut dyn FnMut(&mut Machine) -> Endings) -> Endings {
    let mut endings = Endings::default();
    if ways.is_empty() {
        let before = (m.shell.options.unreached, m.at.cwd.clone());
        m.shell.options.unreached = true;
        m.doubting(true, &mut *act);
        (m.shell.options.unreached, m.at.cwd) = before;
        return endings;
    }
    m.branches(ways.len(), true, &mut |m, index| {
        m.go(&ways[index]);
        endings.add(m.doubting(ways.len() > 1, &mut *act), &m.effects);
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
        process(m, act);
        return Endings::either(m.here());
    }
    let first_run = m.effects.runs.len();
    let Endings { passed, mut failed } = testing(m, statement.negated, act);
    if statement.negated {
        return Endings { passed: failed, failed: passed };
    }
    let has_own_status =
        matches!(statement.command, Command::Simple(_) | Command::Pipeline(_) | Command::Subshell(_));
    if m.shell.options.exit_on_error
        && !m.shell.options.tested
        && has_own_status
        && (!passed.is_empty() || m.at.script.is_some())
    {
        failed.clear();
        let last_run = passed.first().and_then(|way| way.worked).filter(|run| *run >= first_run);
        if let Some(run) = last_run.filter(|_| m.at.level == 1) {
            m.effects.runs[run].relies_on_set_e = true;
        }
    }
    Endings { passed, failed }
}

/// Play `act`, whose status is `tested` or not.
fn testing<T>(m: &mut Machine, tested: bool, act: impl FnOnce(&mut Machine) -> T) -> T {
    let outer = m.shell.options.tested;
    m.shell.options.tested |= tested;
    let result = act(m);
    m.shell.options.tested = outer;
    result
}

/// Play `act` in a process of its own, which is all that an `exit` there ends.
pub(super) fn process(m: &mut Machine, act: impl FnOnce(&mut Machine) -> Endings) -> Endings {
    let outer = [&mut m.shell.exits, &mut m.shell.returns, &mut m.shell.breaks].map(std::mem::take);
    let mut passed = m.child(act).passed;
    for (own, outer) in [&mut m.shell.exits, &mut m.shell.returns, &mut m.shell.breaks].into_iter().zip(outer)
    {
        passed.extend(std::mem::replace(own, outer).passed);
    }
    m.passes_by(&passed);
    m.after_process()
}

fn play_compound(m: &mut Machine, command: &Command) -> Endings {
    match command {
        Command::Simple(simple) => return play_simple(m, simple, &[]),
        Command::Chain(links) => return chain(m, links),
        Command::Group(body) => return play_script(m, body),
        Command::If { branches, otherwise } => return conditional(m, branches, otherwise),
        Command::For { name, words, body } => return for_loop(m, name, words.as_deref(), body),
        Command::While { condition, body } => return repeating(m, true, |m| while_loop(m, condition, body)),
        Command::Case { word, arms } => return case(m, word, arms),
        Command::Pipeline(stages) => return pipeline(m, stages),
        Command::Subshell(body) => return subshell(m, body),
        Command::Function { name, body } => {
            m.effects.fork_bomb |= forks(name, body, false);
            m.shell
                .functions
                .insert(name.clone(), Function { body: Rc::clone(body), called: false, alias: false });
        }
    }
    Endings::either(m.here())
}

pub(super) fn subshell(m: &mut Machine, body: &Script) -> Endings {
    let outer = std::mem::take(&mut m.shell.traps);
    let endings = process(m, |m| {
        let endings = play_script(m, body);
        spring_traps(m);
        endings
    });
    m.shell.traps = outer;
    endings
}

fn pipeline(m: &mut Machine, stages: &[Statement]) -> Endings {
    let Some((last, earlier)) = stages.split_last() else { return Endings::default() };
    let play = |m: &mut Machine| {
        for stage in earlier {
            m.at.input = Input::of(m.capture(|m| _ = process(m, |m| play_statement(m, stage))));
            if m.shell.options.pipe_fail {
                m.at.worked = m.if_passed;
            }
        }
        play_statement(m, last)
    };
    if m.shell.options.zsh.is_none() {
        return process(m, play);
    }
    // zsh runs the last stage itself.
    let (input, start) = (m.at.input.clone(), m.here());
    let mut endings = play(m);
    m.at.input = input;
    add_ways(
        &mut endings.failed,
        start.into_iter().filter(|_| m.shell.options.pipe_fail).collect(),
        &m.effects,
    );
    endings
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

/// Whether the command whose runs begin at `first` asks a question, so that its failure is as likely.
fn is_test(m: &Machine, first: usize) -> bool {
    m.effects.runs[first..].iter().any(|run| among(&run.program, "test [ [[ let grep read"))
}

fn chain(m: &mut Machine, links: &[(Link, Statement)]) -> Endings {
    let Some(((_, first), rest)) = links.split_first() else { return Endings::default() };
    let mut latest = m.effects.runs.len();
    let mut endings = testing(m, true, |m| play_statement(m, first));
    let mut left = rest.len();
    // Within a stretch of `&&`, each link can count on those before it.
    for stretch in rest.chunk_by(|_, (link, _)| *link == Link::And) {
        let sure = stretch[0].0 == Link::And && endings.failed.is_empty();
        m.branches(1, sure, &mut |m, _| {
            let mut doubtful = false;
            for (link, statement) in stretch {
                doubtful |= match link {
                    Link::And => !endings.failed.is_empty() && is_test(m, latest),
                    Link::Or => !endings.passed.is_empty(),
                };
                let from = std::mem::take(if *link == Link::And {
                    &mut endings.passed
                } else {
                    &mut endings.failed
                });
                let before = latest..m.effects.runs.len();
                latest = before.end;
                left -= 1;
                let more = after_failure(m, (*link != Link::And).then_some(before), |m| {
                    let mut play = |m: &mut Machine| testing(m, left > 0, |m| play_statement(m, statement));
                    m.doubting(doubtful, |m| from_each(m, &from, &mut play))
                });
                endings.add(more, &m.effects);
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
        let tested = from_each(m, &undecided, &mut |m| testing(m, true, |m| play_script(m, condition)));
        let runs = Some(start..m.effects.runs.len());
        let negated = condition.last().is_some_and(|last| last.negated);
        ways.push((tested.passed, body, if negated { runs.clone() } else { failed.clone() }));
        failed = if negated { failed } else { runs };
        undecided = tested.failed;
    }
    ways.push((undecided, otherwise, failed));
    let doubtful = ways.iter().filter(|(from, ..)| !from.is_empty()).count() > 1;
    let mut endings = Endings::default();
    m.branches(ways.len(), true, &mut |m, index| {
        let (from, body, failed) = &ways[index];
        let more = after_failure(m, failed.clone(), |m| {
            m.doubting(doubtful, |m| from_each(m, from, &mut |m| play_script(m, body)))
        });
        endings.add(more, &m.effects);
    });
    endings
}

/// Play one round of a loop, which is `sure` to be run or not, and go on from wherever it may end.
fn round(m: &mut Machine, ways: &mut Vec<Way>, body: &Script, sure: bool) {
    let outer = std::mem::take(&mut m.shell.breaks);
    let mut endings = from_each(m, ways, &mut |m| play_script(m, body));
    endings.add(std::mem::replace(&mut m.shell.breaks, outer), &m.effects);
    let mut after = endings.ways(&m.effects);
    for before in ways.iter().filter(|_| !sure) {
        after.iter_mut().for_each(|way| way.worked = m.effects.known_both_ways(way.worked, before.worked));
    }
    if !after.is_empty() {
        *ways = after;
    }
}

/// If it `repeats`, a round that is played stands for any number.
fn repeating<T>(m: &mut Machine, repeats: bool, act: impl FnOnce(&mut Machine) -> T) -> T {
    let outer = m.at.repeats;
    m.at.repeats |= repeats;
    let result = act(m);
    m.at.repeats = outer;
    result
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
    let mut ways = m.here();
    m.shell.loops.push(name.to_owned());
    for value in values {
        let sure = value.is_known();
        m.set(name, vec![value]);
        repeating(m, !sure, |m| m.doubting(!sure, |m| round(m, &mut ways, body, sure)));
    }
    m.shell.loops.pop();
    Endings::either(ways)
}

/// Once, or once for each line that the condition reads.
fn while_loop(m: &mut Machine, condition: &Script, body: &Script) -> Endings {
    let left = |m: &Machine| m.at.input.as_ref().map_or(0, |input| input.left());
    let mut ways = m.here();
    loop {
        let before = left(m);
        testing(m, true, |m| round(m, &mut ways, condition, true));
        let reads = left(m) < before;
        m.doubting(!reads, |m| round(m, &mut ways, body, false));
        if !reads || left(m) == 0 {
            return Endings::either(ways);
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
    let mut doubtful = true;
    // A loop's body is played for each value, so `*.log) rm "$f"` must see only its own.
    if let ([Part::Expansion { expansion: Expansion::Parameter(parameter), .. }], [subject]) =
        (&word[..], &subjects[..])
        && (m.shell.loops.contains(&parameter.name) || m.at.script.is_some())
        && subject.is_known()
        && possible
            .iter()
            .flat_map(|(patterns, _)| patterns)
            .all(|pattern| pattern.is_known() && m.spend(pattern.len() * subject.len()))
    {
        possible.retain(|(patterns, _)| patterns.iter().any(|pattern| glob_matches(pattern, subject)));
        possible.truncate(1);
        doubtful = false;
    }
    let start = m.here();
    let mut ways = start.clone();
    m.branches(possible.len(), false, &mut |m, index| {
        let more = m.doubting(doubtful, |m| from_each(m, &start, &mut |m| play_script(m, possible[index].1)));
        let more = more.ways(&m.effects);
        add_ways(&mut ways, more, &m.effects);
    });
    Endings::either(ways)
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
