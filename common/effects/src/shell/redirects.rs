//! Redirections and process substitution.

use std::rc::Rc;

use super::statements::subshell;
use super::words::{expand_all, expand_one};
use crate::machine::{Endings, FIRST_PIPE, Input, Machine, Sink};
use crate::model::{Word, WriteKind};
use crate::syntax::{Redirect, RedirectKind, Script};

/// Play `act` with these redirections. They are credited to the next run if `runs`.
pub(super) fn redirected(
    m: &mut Machine,
    redirects: &[Redirect],
    runs: bool,
    act: &mut dyn FnMut(&mut Machine) -> Endings,
) -> Endings {
    if redirects.is_empty() {
        return act(m);
    }
    let (input, outputs, readers) = (m.at.input.clone(), m.at.outputs, m.shell.readers.len());
    let (reads, writes) = apply_all(m, redirects);
    let run = m.effects.runs.len();
    let endings = act(m);
    if runs && run < m.effects.runs.len() {
        m.effects.reads[reads].iter_mut().for_each(|read| read.by = Some(run));
        m.effects.writes[writes].iter_mut().for_each(|write| write.by = Some(run));
    }
    (m.at.input, m.at.outputs) = (input, outputs);
    feed_readers(m, readers);
    endings
}

/// `exec > file`
pub(super) fn redirected_for_good(m: &mut Machine, redirects: &[Redirect]) -> Endings {
    let (outputs, readers) = (m.at.outputs, m.shell.readers.len());
    apply_all(m, redirects);
    // `exec > >(tee log)` outlives this command, so its output is taken to go where it did.
    for (pipe, _) in &m.shell.readers[readers..] {
        m.at.outputs = m.at.outputs.map(|sink| if sink == *pipe { outputs[1] } else { sink });
    }
    Endings::either(m.here())
}

/// Gives the reads and the writes that this adds.
fn apply_all(m: &mut Machine, redirects: &[Redirect]) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
    let mut targets = Vec::new();
    for redirect in redirects {
        targets.push(match redirect.kind {
            RedirectKind::Text => vec![expand_one(m, &redirect.target)],
            _ => expand_all(m, std::slice::from_ref(&redirect.target)),
        });
    }
    let before = (m.effects.reads.len(), m.effects.writes.len());
    let mut redirected = [false; 10];
    for (redirect, words) in redirects.iter().zip(targets) {
        words.into_iter().for_each(|word| apply(m, redirect, word, &mut redirected));
    }
    (before.0..m.effects.reads.len(), before.1..m.effects.writes.len())
}

/// In zsh, what is `redirected` twice has both ends.
fn apply(m: &mut Machine, redirect: &Redirect, mut target: Word, redirected: &mut [bool; 10]) {
    let is_zsh = m.shell.options.zsh.is_some();
    let mut is_again = |descriptor: usize| std::mem::replace(&mut redirected[descriptor], true) && is_zsh;
    let mut feed = |m: &mut Machine, mut text: Word| {
        if is_again(0) {
            let earlier = m.input();
            text = m.joined([&earlier, &text], "");
        }
        m.at.input = Input::of(text);
    };
    let descriptor = redirect.descriptor.map_or(1, |number| number.unsigned_abs() as usize);
    let (sink, both) = match redirect.kind {
        RedirectKind::Read => {
            let text = m.read(&target);
            return feed(m, text);
        }
        RedirectKind::Text => {
            target.text.push('\n');
            return feed(m, target);
        }
        RedirectKind::Write => (m.open(&target, WriteKind::Replace), false),
        RedirectKind::Append => (m.open(&target, WriteKind::Append), false),
        RedirectKind::Copy if descriptor == 0 || !target.is_known() => return,
        RedirectKind::Copy if target == "-" => (Sink::Nowhere, false),
        RedirectKind::Copy if target.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => {
            let other =
                target.trim_end_matches('-').parse::<usize>().ok().and_then(|other| m.at.outputs.get(other));
            (other.copied().unwrap_or(Sink::Model), false)
        }
        RedirectKind::Copy | RedirectKind::WriteBoth => (m.open(&target, WriteKind::Replace), true),
    };
    for descriptor in if both { 1..3 } else { descriptor..10.min(descriptor + 1) } {
        let adds = is_again(descriptor) && target != "-";
        m.at.outputs[descriptor] = if adds { m.tee(m.at.outputs[descriptor], sink) } else { sink };
    }
}

fn new_pipe(m: &mut Machine, sink: Sink) -> Word {
    m.shell.pipes.push(sink);
    format!("/dev/fd/{}", FIRST_PIPE + m.shell.pipes.len() - 1).into()
}

/// `<(…)`
pub(super) fn read_from(m: &mut Machine, script: &Script) -> Word {
    let text = m.capture(|m| _ = subshell(m, script));
    let name = new_pipe(m, Sink::Nowhere);
    m.offer(&name, text);
    name
}

/// `>(…)`
pub(super) fn write_to(m: &mut Machine, script: &Rc<Script>) -> Word {
    let sink = m.open_capture();
    m.shell.readers.push((sink, Rc::clone(script)));
    new_pipe(m, sink)
}

/// Play the `>(…)` from the `first` on, now that their input is complete.
pub(super) fn feed_readers(m: &mut Machine, first: usize) {
    for (sink, script) in m.shell.readers.split_off(first) {
        let text = m.close_capture(sink);
        m.child(|m| {
            m.at.input = Input::of(text);
            subshell(m, &script);
        });
    }
}
