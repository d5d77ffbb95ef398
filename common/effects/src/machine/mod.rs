//! The imagined machine on which a call is played through, and which notes what it does.
//!
//! Bash, PowerShell, inline code and the program table all act through it, so a read or a delete
//! means the same whoever causes it.

mod files;
mod flow;
mod glob;
mod scripts;
mod shell_state;
mod streams;
mod variables;
mod ways;

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use files::Reading;
pub(crate) use flow::End;
use flow::NodeKind;
pub(crate) use shell_state::{FIRST_PIPE, Frame, Function, ShellState, Zsh};
pub(crate) use streams::{Input, Sink};
pub(crate) use ways::{Endings, Way, add_ways};

use crate::Place;
use crate::model::{
    Effects, Limit, Origin, PartKind, Run, Script, Unknown, UnknownKind, Variable, Word, Worked,
};

/// What one call may unfold into: the cost of a step or a word, and the sum of costs and bytes.
const STEP: usize = 1 << 10;
const WORK: usize = 96 << 20;

/// A working folder. `None` if it is unknown.
pub(crate) type Folder = Option<Rc<Path>>;

pub(crate) struct Machine<'a> {
    pub place: &'a Place,
    pub effects: Effects,
    pub at: Context,
    pub variables: variables::Variables,
    pub shell: ShellState,
    /// What has worked if the process that was played last has.
    pub if_passed: Worked,
    /// How the next run is written, if a shell starts it.
    pub written: Option<Arc<str>>,
    pub scripts: scripts::Scripts<'a>,
    graph: flow::Graph,
    disk: files::Disk,
    /// The runs whose input is known.
    inputs: Vec<(usize, Rc<Input>)>,
    captures: Vec<Word>,
    tees: Vec<[Sink; 2]>,
    depth: usize,
    work: usize,
    stopped: bool,
}

/// What a child process inherits, and cannot change for its parent.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub cwd: Folder,
    pub remote: bool,
    /// Paths in a container, and the folders of this computer that they show.
    pub mounts: Option<Rc<Vec<(String, Word)>>>,
    /// Nothing is inherited: `env -i`.
    pub cleared: bool,
    pub by: Option<usize>,
    /// See [`Run::fallback_for`].
    pub failed: Range<usize>,
    /// See [`Run::repeats`].
    pub repeats: bool,
    pub worked: Worked,
    pub script: Option<Arc<Script>>,
    /// This part of a script may not run.
    pub doubtful: bool,
    pub input: Option<Rc<Input>>,
    /// By descriptor, from 0 to 9.
    pub outputs: [Sink; 10],
    /// How many shells deep this is.
    pub level: usize,
}

impl<'a> Machine<'a> {
    pub(crate) fn play(
        place: &'a Place,
        wanted: Option<scripts::Wanted<'a>>,
        call: impl FnOnce(&mut Machine),
    ) -> Effects {
        let cwd = Some(place.cwd().into());
        let mut machine = Machine {
            place,
            effects: Effects::default(),
            at: Context { cwd, ..Context::default() },
            variables: variables::Variables::default(),
            shell: ShellState::default(),
            if_passed: None,
            written: None,
            scripts: scripts::Scripts::default(),
            graph: flow::Graph::default(),
            disk: files::Disk::default(),
            inputs: Vec::new(),
            captures: Vec::new(),
            tees: Vec::new(),
            depth: 0,
            work: 0,
            stopped: false,
        };
        machine.scripts.wanted = wanted;
        call(&mut machine);
        let Machine { mut effects, disk, inputs, .. } = machine;
        disk.hand_over(&mut effects.writes);
        for (run, input) in inputs {
            effects.runs[run].input = Some(input.into_text());
        }
        effects
    }

    /// Account for one step that handles `bytes`. False once a limit has been passed.
    pub(crate) fn step(&mut self, bytes: usize) -> bool {
        self.spend(STEP + bytes)
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> bool {
        self.work = self.work.saturating_add(bytes);
        if self.work > WORK {
            self.stop(Limit::Work);
        }
        !self.stopped
    }

    pub(crate) fn stop(&mut self, limit: Limit) {
        if !self.stopped {
            self.unknown(UnknownKind::Limit(limit), "");
            self.stopped = true;
        }
    }

    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    pub(crate) fn deeper<T: Default>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > Limit::DEPTH {
            self.stop(Limit::Nesting);
        }
        if !self.step(0) {
            return T::default();
        }
        self.depth += 1;
        let result = act(self);
        self.depth -= 1;
        result
    }

    /// Act as a child process: folder, variables and descriptors come back as they were.
    pub(crate) fn child<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let (context, mark, options) = (self.at.clone(), self.variables.mark(), self.shell.options);
        let result = act(self);
        self.variables.roll_back(mark);
        (self.at, self.shell.options, self.shell.endings) = (context, options, None);
        result
    }

    /// Act on another computer, or in a container.
    pub(crate) fn elsewhere(&mut self, act: impl FnOnce(&mut Self)) {
        self.child(|machine| {
            (machine.at.remote, machine.at.cwd, machine.at.mounts) = (true, None, None);
            machine.at.level += 1;
            act(machine);
        });
    }

    /// Note a run, and credit it with all that `act` does.
    pub(crate) fn running(
        &mut self,
        program: &str,
        args: &[Word],
        env: Vec<(String, Word)>,
        act: impl FnOnce(&mut Self),
    ) {
        let input = self.at.input.as_ref().and_then(|input| input.whole());
        let fed_by = self.graph.runs_behind(args.iter().chain(input).map(|word| word.origin));
        let known_input = input
            .filter(|word| !word.starts_unknown() || word.trim_end().contains(' '))
            .map(|word| word.len());
        let inherited = self.effects.run(self.at.by).map(|parent| parent.env.as_slice()).unwrap_or_default();
        let env: Vec<_> = inherited.iter().cloned().chain(env).collect();
        let words = args.iter().chain(env.iter().map(|(_, value)| value));
        self.spend(
            words.map(|word| word.size() + size_of::<Word>()).sum::<usize>() + known_input.unwrap_or(0),
        );
        let run = self.effects.runs.len();
        self.inputs.extend(known_input.and(self.at.input.clone()).map(|input| (run, input)));
        let parent = self.at.by.replace(run);
        let written = self.written.take().or_else(|| self.effects.run(parent)?.written_from(program));
        self.effects.runs.push(Run {
            program: program.to_owned(),
            args: args.to_vec(),
            cwd: self.at.cwd.as_deref().filter(|_| !self.at.remote).map(Path::to_owned),
            env,
            remote: self.at.remote,
            parent,
            fed_by,
            fallback_for: self.at.failed.clone(),
            repeats: self.at.repeats,
            written,
            script: self.at.script.clone(),
            given: self.at.worked,
            ..Run::default()
        });
        self.if_passed = self.at.worked;
        self.deeper(act);
        self.effects.note_success(run, self.if_passed);
        self.if_passed = Some(run);
        self.at.by = parent;
    }

    pub(crate) fn run_mut(&mut self) -> Option<&mut Run> {
        self.effects.runs.get_mut(self.at.by?)
    }

    pub(crate) fn unknown(&mut self, kind: UnknownKind, text: &str) {
        if self.at.script.is_some() && !matches!(kind, UnknownKind::Limit(_)) {
            return;
        }
        self.spend_on_record(text.len());
        self.effects.unknowns.push(Unknown { kind, text: text.to_owned(), by: self.at.by });
    }

    /// A value that only the current program knows, made from `origin`.
    pub(crate) fn opaque(&mut self, origin: Origin) -> Word {
        let program = self.effects.run(self.at.by).map_or("", |run| &run.program);
        let name: String =
            program.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').take(24).collect();
        Word::unknown(format!("$({name}…)"), PartKind::Computed, origin)
    }

    /// Note that `code` is run. False if nothing can be told of what it says.
    pub(crate) fn executing(&mut self, code: &Word) -> bool {
        // An unknown further on is data in the code, unless it turns out to stand for a program.
        if code.unknown_from().is_none_or(|at| code[..at].trim().is_empty()) {
            self.arrive(code.origin, End::Executed);
        }
        let unknown = code.starts_unknown() && !code.trim_end().contains([' ', '\n', '/']);
        if unknown {
            self.unknown(UnknownKind::Code, code.trim_end());
        }
        !unknown
    }

    /// The contents of a file that is run. A saved script is run, not whatever it was made from.
    pub(crate) fn program_text(&mut self, file: &Word) -> Word {
        let reads = self.effects.reads.len();
        let code = self.read(file);
        match self.effects.reads.get_mut(reads) {
            Some(read) => read.to.executed = true,
            None => _ = self.executing(&code),
        }
        self.traced([&code]);
        code
    }

    /// Take one variable, or with `None` all of them, from the environment.
    pub(crate) fn environment(&mut self, name: Option<&str>, by: Option<usize>) -> Origin {
        if self.at.cleared {
            return None;
        }
        self.spend_on_record(0);
        self.effects.variables.push(Variable { name: name.map(str::to_owned), to: Default::default(), by });
        self.graph.add(NodeKind::Variable(self.effects.variables.len() - 1), [None; 2])
    }

    fn spend_on_record(&mut self, bytes: usize) {
        self.work = self.work.saturating_add(STEP / 2 + bytes);
    }
}
