//! Standard input and output.

use std::cell::Cell;
use std::rc::Rc;

use super::{End, Machine, NodeKind};
use crate::model::{Origin, Word};

/// Where a descriptor leads.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Sink {
    #[default]
    Model,
    Nowhere,
    Network,
    /// A pipe or a substitution.
    Capture(usize),
    /// The file of one of the writes.
    File(usize),
    /// Two others.
    Tee(usize),
}

pub(crate) struct Input {
    text: Word,
    /// How much `read` has taken.
    taken: Cell<usize>,
}

impl Input {
    pub(crate) fn of(text: Word) -> Option<Rc<Input>> {
        Some(Rc::new(Input { text, taken: Cell::new(0) }))
    }

    /// All of it, unless a `read` loop is at work on it.
    pub(super) fn whole(&self) -> Option<&Word> {
        (self.taken.get() == 0).then_some(&self.text)
    }

    /// The last who holds it gets it without a copy.
    pub(super) fn into_text(self: Rc<Input>) -> String {
        Rc::try_unwrap(self).map_or_else(|shared| shared.text.text.clone(), |own| own.text.text)
    }

    pub(crate) fn left(&self) -> usize {
        self.text.len() - self.taken.get()
    }

    pub(crate) fn line(&self) -> Option<Word> {
        let line = self.text[self.taken.get()..].split_inclusive(['\n', '\0']).next()?;
        self.taken.set(self.taken.get() + line.len());
        Some(self.text.part(line.trim_end_matches(['\n', '\0'])))
    }
}

impl Machine<'_> {
    pub(crate) fn input(&mut self) -> Word {
        let text = self.at.input.as_ref().and_then(|input| input.whole()).cloned().unwrap_or_default();
        self.spend(text.size());
        text
    }

    pub(crate) fn input_origin(&self) -> Origin {
        self.at.input.as_ref()?.whole()?.origin
    }

    /// Write to standard output.
    pub(crate) fn print(&mut self, mut text: Word) {
        if let Some(run) = self.at.by {
            text.origin = self.graph.add(NodeKind::Run(run), [text.origin, None]);
        }
        self.send(self.at.outputs[1], text);
    }

    /// Print something unknown that is made from `origin`.
    pub(crate) fn print_opaque(&mut self, origin: Origin) {
        let mut text = self.opaque(origin);
        text.text.push('\n');
        self.print(text);
    }

    pub(crate) fn print_line(&mut self, mut line: Word) {
        line.text.push('\n');
        line.glob = None;
        self.print(line);
    }

    pub(crate) fn send(&mut self, mut sink: Sink, text: Word) {
        while let Sink::Tee(index) = sink {
            let [earlier, last] = self.tees[index];
            self.spend(text.size());
            self.deeper(|m| m.send(last, text.clone()));
            sink = earlier;
        }
        match sink {
            Sink::Model => self.arrive(text.origin, End::Model),
            Sink::Network => self.arrive(text.origin, End::Network),
            Sink::Nowhere | Sink::Tee(_) => {}
            Sink::File(write) => self.fill(write, text),
            Sink::Capture(index) => {
                let mut captured = std::mem::take(&mut self.captures[index]);
                self.append(&mut captured, &text);
                self.captures[index] = captured;
            }
        }
    }

    /// Under `set -x`, the shell shows these on standard error.
    pub(crate) fn traced<'w>(&mut self, words: impl IntoIterator<Item = &'w Word>) {
        if self.shell.options.trace {
            let origin = self.origin_of(words);
            self.send(self.at.outputs[2], Word { origin, ..Word::default() });
        }
    }

    pub(crate) fn tee(&mut self, earlier: Sink, last: Sink) -> Sink {
        self.tees.push([earlier, last]);
        Sink::Tee(self.tees.len() - 1)
    }

    pub(crate) fn open_capture(&mut self) -> Sink {
        self.captures.push(Word::default());
        Sink::Capture(self.captures.len() - 1)
    }

    pub(crate) fn close_capture(&mut self, sink: Sink) -> Word {
        match sink {
            Sink::Capture(index) => std::mem::take(&mut self.captures[index]),
            _ => Word::default(),
        }
    }

    /// What a child process prints.
    pub(crate) fn capture(&mut self, act: impl FnOnce(&mut Self)) -> Word {
        let sink = self.open_capture();
        self.child(|machine| {
            machine.at.outputs[1] = sink;
            act(machine);
        });
        self.close_capture(sink)
    }
}
