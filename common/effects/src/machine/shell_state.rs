//! What a shell keeps from one command to the next, apart from its variables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::variables::Saved;
use super::{Endings, Folder, Sink};
use crate::model::Word;
use crate::syntax::{Script, Statement};

/// The descriptors of `<(…)` and `>(…)` are numbered from here.
pub(crate) const FIRST_PIPE: usize = 63;

#[derive(Default)]
pub(crate) struct ShellState {
    pub options: Options,
    /// Left by a builtin that changes the folder or is sure of its status.
    pub endings: Option<Endings>,
    /// The ways by which `exit`, `return`, and `break` or `continue` were reached.
    pub exits: Endings,
    pub returns: Endings,
    pub breaks: Endings,
    pub functions: BTreeMap<String, Function>,
    /// The functions and aliases being played, innermost last.
    pub calls: Vec<Frame>,
    /// The variables of the `for` loops being played.
    pub loops: Vec<String>,
    /// The variables that were last given an array.
    pub arrays: BTreeSet<String>,
    pub traps: Vec<Word>,
    /// Each `<(…)` and `>(…)` so far.
    pub pipes: Vec<Sink>,
    /// The `>(…)` that wait for their command to end.
    pub readers: Vec<(Sink, Rc<Script>)>,
    /// Paths that a test has found to exist.
    pub tested: Vec<PathBuf>,
    /// What each glob has matched, by folder and pattern, so that a loop asks the disk once.
    pub globs: BTreeMap<(Folder, String, bool), Rc<[String]>>,
    /// Words that braces and globs have made.
    pub expanded: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// `set -e`
    pub exit_on_error: bool,
    /// Something tests the status of what is being played, so `set -e` does not hold.
    pub tested: bool,
    /// `set -o pipefail`
    pub pipe_fail: bool,
    /// `set -a`
    pub export_all: bool,
    /// `set -x`
    pub trace: bool,
    /// `shopt -s dotglob`
    pub dot_glob: bool,
    /// `None` in any other shell.
    pub zsh: Option<Zsh>,
    /// As things stand on disk, this branch would not be taken.
    pub unreached: bool,
}

/// The options of zsh that change what a word means.
#[derive(Clone, Copy, Default)]
pub(crate) struct Zsh {
    pub qualifiers: bool,
    pub equals: bool,
    pub extended_glob: bool,
    pub null_glob: bool,
    pub no_glob: bool,
    pub word_split: bool,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub body: Rc<Statement>,
    pub called: bool,
    pub alias: bool,
}

pub(crate) struct Frame {
    pub name: String,
    pub locals: Vec<Saved>,
}

impl ShellState {
    pub(crate) fn pipe(&self, descriptor: usize) -> Sink {
        let pipe = descriptor.checked_sub(FIRST_PIPE).and_then(|index| self.pipes.get(index));
        pipe.copied().unwrap_or(Sink::Nowhere)
    }

    /// Whether this is only reached if `path` is missing, as in `[ -f x ] || cp template x`.
    pub(crate) fn knows_missing(&self, path: &Path) -> bool {
        self.options.unreached && self.tested.iter().rev().take(8).any(|tested| tested == path)
    }
}
