//! The vocabulary of effects.

mod args;
mod display;
mod filter;
mod run;
mod script;
mod target;
mod word;
mod worked;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use args::{Args, Flag};
pub(crate) use args::{Dashes, Syntax};
pub use filter::Filter;
pub(crate) use filter::Test;
pub use run::Run;
pub(crate) use run::Worked;
pub use script::{Script, ScriptKind};
pub use target::{Location, Target, Wildcard};
pub use word::Word;
pub(crate) use word::{Origin, PartKind, range_in};

/// All that one tool call may do. Every branch counts, whether or not it would be taken.
///
/// Each list is in the order of execution. An effect's `by` is an index into [`runs`](Self::runs);
/// it is `None` for a file tool, and for what the shell does outside any one program. `Display`
/// prints one line per effect, for people.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Effects {
    /// Programs and shell builtins, wherever they stand. A wrapper comes before what it runs.
    pub runs: Vec<Run>,
    /// Files that are opened for their contents. Naming one (`ls`, `test -f`) is no read.
    pub reads: Vec<Read>,
    /// Files and folders that are made or changed. `/dev/null` and the standard streams are left out.
    pub writes: Vec<Write>,
    /// Files and folders that go away.
    pub deletes: Vec<Delete>,
    /// Values taken from the environment.
    pub variables: Vec<Variable>,
    /// The variables that get a value with no command, as in `A=1; make`. That is no run.
    pub assigned: BTreeSet<String>,
    /// SQL given to an MCP tool, or by inline code to a database that outlives it. SQL for a command-line client is in its [`Run`].
    pub sql: Vec<String>,
    /// What an MCP tool removes, to go by its name.
    pub removal: Option<Removal>,
    /// A function starts copies of itself in a pipeline or the background.
    pub fork_bomb: bool,
    /// What could not be worked out. The other lists still hold all that could.
    pub unknowns: Vec<Unknown>,
    /// The call itself, if it may run a script.
    pub(crate) replay: Option<Box<Replay>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Replay {
    pub place: crate::Place,
    /// The command, or the name of an MCP tool.
    pub text: String,
    pub is_powershell: bool,
    /// That tool's server and input.
    pub mcp: Option<(String, serde_json::Value)>,
}

impl Effects {
    /// The run behind an effect's `by`.
    pub fn run(&self, by: Option<usize>) -> Option<&Run> {
        self.runs.get(by?)
    }

    /// Every run whose output reaches `run`, as input or arguments, directly or not; nearest first.
    pub fn feeders(&self, run: &Run) -> Vec<&Run> {
        let mut seen = vec![false; self.runs.len()];
        let mut found = Vec::new();
        let mut next = Some(run);
        let mut visited = 0;
        while let Some(run) = next {
            for &index in &run.fed_by {
                if !std::mem::replace(&mut seen[index], true) {
                    found.push(&self.runs[index]);
                }
            }
            next = found.get(visited).copied();
            visited += 1;
        }
        found
    }

    /// The reads whose contents end up in `write`: the template, in `cp .env.example .env`.
    pub fn sources<'a>(&'a self, write: &'a Write) -> impl Iterator<Item = &'a Read> {
        self.reads.iter().filter(|read| read.to.files.iter().any(|file| file.path == write.target.path))
    }

    /// The limit that cut the reading short, if one did. Protection should then fail closed.
    pub fn limit(&self) -> Option<Limit> {
        self.unknowns.iter().find_map(|unknown| match unknown.kind {
            UnknownKind::Limit(limit) => Some(limit),
            _ => None,
        })
    }
}

/// Where some data ends up, after all pipes, redirections, substitutions and assignments.
///
/// With nothing set it goes nowhere: it is counted (`wc`, `grep -c`), discarded, or used by a program
/// that is meant for it (`ssh -i`, `curl -H "…$TOKEN"`).
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// Shown to the model, on standard output or standard error.
    pub model: bool,
    /// Shown, but each line only up to its first `=`: `cut -d= -f1`, `sed 's/=.*//'`. That hides the
    /// values in a file of settings, and nothing in any other file.
    pub names: bool,
    /// What hides the values is sure only of names in capitals and `_` that begin their line. Any other
    /// line may come along whole with the [`names`](Self::names).
    pub plain_mask: bool,
    /// Copied, moved, linked, archived or redirected to these.
    pub files: Vec<Target>,
    /// Uploaded, sent to another computer or container, or put on the clipboard.
    pub network: bool,
    /// Staged or committed: `git add`.
    pub git: bool,
    /// Run as code by a shell or interpreter: `| sh`, `eval "$(…)"`, `source FILE`, `bash FILE`.
    pub executed: bool,
    /// Turned into variables: `source FILE`, `export $(…)`, `--env-file`.
    pub loaded: bool,
    /// Given, as an operand or as input, to a program or script of which nothing is known; or
    /// opened by inline code, which is followed less closely than the shell.
    pub handed: bool,
    /// Of what is handed, the part that inline code opens itself.
    pub opened: bool,
}

/// A file or tree is opened for its contents.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Read {
    /// What is read. A search aimed by a glob (`grep --include`, `rg -g`) has a [`Target::filter`].
    pub target: Target,
    /// If the target is a folder, all below it is read. It may still be a single file.
    pub recursive: bool,
    /// Only lines that match a pattern are taken.
    pub search: bool,
    /// It comes from git's history and not from the disk: `HEAD` in `git show HEAD:path`.
    pub revision: Option<String>,
    /// Where the contents go.
    pub to: Flow,
    /// The run that does it.
    pub by: Option<usize>,
}

/// A file or folder is made or changed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Write {
    /// What is written. A copy into a folder names the file inside it. It may be a device.
    pub target: Target,
    /// How.
    pub kind: WriteKind,
    /// What a command puts into the file, where that is known: from a heredoc, `echo`, `printf` or `tee`.
    /// A part that is only known at run time stays as it was spelt.
    pub text: Option<String>,
    /// The run that does it.
    pub by: Option<usize>,
}

/// How a [`Write`] treats what was there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    /// Made, or overwritten whole: `>`, `cp`, `dd of=`, the Write tool.
    Replace,
    /// Added to: `>>`, `tee -a`.
    Append,
    /// Changed in place: `sed -i`, an editor, a formatter, `git restore`, the Edit tool.
    Edit,
    /// Made only if it is missing: `touch`, `cp -n`, `ln` without `-f`.
    Create,
    /// An empty folder is made: `mkdir`.
    Folder,
    /// If the target is a folder, unnamed files below it are written: `cp -r`, `tar -x`, `git clone`.
    Tree,
}

/// A file or folder goes away.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Delete {
    /// What is deleted. With a [`Target::filter`], only what that picks (`find -name … -delete`).
    pub target: Target,
    /// If the target is a folder, it goes with all that it holds. With a filter this is said of each
    /// match: true for `find -exec rm -r`, false for `find -delete`.
    pub recursive: bool,
    /// How.
    pub kind: DeleteKind,
    /// The script that says so.
    pub script: Option<Arc<Script>>,
    /// The run that does it.
    pub by: Option<usize>,
}

/// How a [`Delete`] comes about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeleteKind {
    /// Removed for good: `rm`, `find -delete`, `shutil.rmtree`.
    Remove,
    /// Whatever the source lacks is removed from the target: `rsync --delete`, `robocopy /MIR`.
    Mirror,
    /// It lives on under another name, or in the trash: `mv`, `gzip`, `trash`.
    Move,
    /// Removed by `git rm`.
    Git,
}

/// An MCP tool removes something, or empties it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Removal {
    /// The tool's name.
    pub tool: String,
    /// What kind of thing, in the singular: `project` for `delete_projects`.
    pub kind: String,
    /// Whether the names of the server or the tool speak of a database.
    pub in_database: bool,
}

/// A value is taken from the environment.
///
/// A variable that the command itself set is none: its value's own sources are followed instead.
/// Nor is a test of one (`${#NAME}`, `${NAME:+set}`).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, or `None` for the whole environment (`env`, `set`, `print(os.environ)`).
    pub name: Option<String>,
    /// Where the value goes.
    pub to: Flow,
    /// The run that takes it. `None` for the shell's own expansions, which count as one per name.
    pub by: Option<usize>,
}

/// Part of a call whose effects could not be worked out.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Unknown {
    /// Why.
    pub kind: UnknownKind,
    /// The text in question, for a policy to search as a last resort. Empty for a limit.
    pub text: String,
    /// The run that it belongs to.
    pub by: Option<usize>,
}

/// Why something is [`Unknown`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnknownKind {
    /// The text does not parse. What could be made of it is listed all the same.
    Syntax,
    /// The program's name is only known at run time: `$TOOL args`.
    Program,
    /// The code is only known at run time: `eval "$X"`, `generate | sh`.
    Code,
    /// A limit was passed, and the rest was not looked at.
    Limit(Limit),
}

/// A bound on the work that one call may cause. `Display` names it with its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    /// A command of more than [`Limit::BYTES`].
    Size,
    /// Nesting deeper than [`Limit::DEPTH`].
    Nesting,
    /// More than [`Limit::PATHS`] words from braces and globs.
    Paths,
    /// Too much to follow: some 20,000 commands once loops and functions are unfolded, more than
    /// 1,000 in one pipeline or `&&` chain, or variables that grow to tens of megabytes.
    Work,
}

impl Limit {
    /// The longest command.
    pub const BYTES: usize = 4 << 20;
    /// The deepest nesting.
    pub const DEPTH: usize = 64;
    /// The most words from braces and globs.
    pub const PATHS: usize = 10_000;
}
