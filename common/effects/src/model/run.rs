//! One start of a program.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{Args, Flag, Flow, Script, Target, Word, range_in};

/// The latest run that is known to have worked.
pub(crate) type Worked = Option<usize>;

/// A run's place in the tree of what has worked.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Success {
    pub(super) implies: Worked,
    /// Further up, spaced so that any run above is reached in a logarithmic number of steps.
    pub(super) leap: Worked,
    pub(super) depth: usize,
}

/// A program or shell builtin is run.
///
/// `sudo env A=1 rm x` is three runs. So what a wrapper, package runner, `sh -c`, `xargs`,
/// `find -exec`, `python -m`, `ssh` or inline code starts is a run of its own, and a policy need
/// look at no other program's arguments.
///
/// Its arguments are read as that program reads them. Sets of options are one string, with spaces.
///
/// ```
/// use hookset_effects::{Place, of_command};
///
/// let effects = of_command("git commit -nm 'no --amend' src", &Place::new("/app".as_ref()));
/// let run = &effects.runs[0];
/// assert!(run.is("git commit") && run.has("-n --no-verify") && !run.has("--amend"));
/// assert!(run.flags().map(|flag| &flag.name).eq(["-n", "-m"]));
/// assert_eq!(run.operand(0), Some("src"));
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Run {
    /// The bare name: no folder, no `.exe`, no `@version`. A PowerShell alias is given as its
    /// cmdlet, in lower case (`remove-item`).
    pub program: String,
    /// All the arguments, without the program.
    pub args: Vec<Word>,
    /// The folder that it works in, after `cd` and its own `git -C`. `None` if that is unknown, or
    /// the run is remote. Where a `cd` may or may not have happened, there is a run for each folder.
    pub cwd: Option<PathBuf>,
    /// Variables set for this run alone: `NAME=value program`, `env NAME=value program`. For `export`
    /// and the like, also those that it assigns.
    pub env: Vec<(String, Word)>,
    /// It runs on another machine or in a container: `ssh`, `docker exec`, `kubectl exec`.
    pub remote: bool,
    /// The wrapper or interpreter that starts it.
    pub parent: Option<usize>,
    /// The script that starts it. See [`Effects::with_scripts`](super::Effects::with_scripts).
    pub script: Option<Arc<Script>>,
    /// The text on its standard input, as far as it is known: a heredoc, a here-string, `echo … |`.
    pub input: Option<String>,
    /// The runs whose output is directly its input or part of its arguments.
    /// See [`Effects::feeders`](super::Effects::feeders).
    pub fed_by: Vec<usize>,
    /// The runs of the command that must fail for this one to be reached: `a`, in `a || b`.
    pub fallback_for: Range<usize>,
    /// It stands in a loop whose number of rounds is not known.
    pub repeats: bool,
    /// If it fails, only the call's own `set -e` stops what follows. Claude Code's shell does not heed that.
    pub relies_on_set_e: bool,
    /// Where its standard output ends up.
    pub output: Flow,
    /// Its output is fetched from the network. With `output.executed`, a download is run as a program.
    pub download: bool,
    /// The shell command as it was written, from the program's name on and with its redirections. A
    /// long one is cut between two words.
    pub written: Option<Arc<str>>,
    /// What has worked when it starts, and if it ends well. See [`Effects::has_worked`](super::Effects::has_worked).
    pub(crate) given: Worked,
    pub(crate) success: Success,
    /// How many of `args` are options before a subcommand.
    pub(crate) globals: usize,
    /// Set from the program's row in the table or, if it has none, when first needed.
    pub(crate) parsed: OnceLock<Parsed>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Parsed {
    canonical: Option<&'static str>,
    /// The subcommands, and then the operands.
    words: Vec<Word>,
    subcommands: usize,
    /// Indexes into `words`, as in [`Args`].
    unsure: Vec<usize>,
    dashes: Option<usize>,
    /// The global options, and then the others.
    options: Vec<Flag>,
    globals: usize,
}

impl Parsed {
    fn add(&mut self, args: &Args, operands: impl Iterator<Item = Word>) {
        let start = self.words.len();
        self.options.extend_from_slice(&args.options);
        self.words.extend(operands);
        self.unsure.extend(args.unsure.iter().map(|at| start + at));
        self.dashes = args.dashes.map(|at| start + at);
    }
}

/// How the table fills a run in.
impl Run {
    /// How the `program` is written that this wrapper starts.
    pub(crate) fn written_from(&self, program: &str) -> Option<Arc<str>> {
        let written = self.written.as_deref()?;
        let mut words = written.split(' ').skip(1).filter(|word| word.rsplit('/').next() == Some(program));
        let name = words.next().filter(|_| self.args.iter().any(|word| word.file_name() == program))?;
        Some(written[range_in(written, name)?.start..].into())
    }

    /// `docker/compose` is a program and its subcommand.
    pub(crate) fn set_canonical(&mut self, name: &'static str) {
        let mut parts = name.split('/');
        let (canonical, words) = (parts.next(), Vec::from_iter(parts.map(Word::from)));
        self.parsed = Parsed { canonical, subcommands: words.len(), words, ..Parsed::default() }.into();
    }

    /// The options of `args` come before the subcommand, and are its own only if `inherited`.
    pub(crate) fn add_subcommand(&mut self, args: &Args, name: Word, inherited: bool) {
        let Some(parsed) = self.parsed.get_mut() else { return };
        parsed.add(args, [name].into_iter());
        parsed.subcommands = parsed.words.len();
        if !inherited {
            parsed.globals = parsed.options.len();
        }
    }

    /// `skipped` is an operand that was taken out before `args` were read: the host of `ssh`.
    pub(crate) fn add_arguments(&mut self, args: &Args, skipped: Option<&Word>) {
        let Some(parsed) = self.parsed.get_mut() else { return };
        parsed.words.extend(skipped.cloned());
        parsed.add(args, args.operands().iter().copied().cloned());
    }
}

impl Run {
    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let (mut parsed, args) = (Parsed::default(), Args::read(&self.args, ""));
            parsed.add(&args, args.operands().iter().copied().cloned());
            parsed
        })
    }

    /// The program's usual name: `docker` for `podman` and `docker-compose`, `python` for `python3.12`.
    pub fn canonical(&self) -> &str {
        self.parsed.get().and_then(|parsed| parsed.canonical).unwrap_or(&self.program)
    }

    /// `compose` and `down` for `docker-compose -f a.yml down`. Where the table does not know that a
    /// command has subcommands, they are among its operands.
    pub fn subcommands(&self) -> &[Word] {
        &self.parsed().words[..self.parsed().subcommands]
    }

    /// Whether the usual name and the subcommands begin with these words: `git commit`.
    pub fn is(&self, command: &str) -> bool {
        let mut wanted = command.split(' ');
        wanted.next() == Some(self.canonical())
            && wanted.enumerate().all(|(at, name)| self.subcommands().get(at).is_some_and(|own| own == name))
    }

    /// Every option that is given, in order, before the subcommand too. `-nm x` is `-n` and `-m`. For
    /// a program that is not known, it is also `-nm`.
    pub fn flags(&self) -> impl Iterator<Item = &Flag> {
        self.parsed().options.iter().filter(|flag| !flag.cluster)
    }

    /// The options that mean something else after the subcommand: `-C`, in `git -C api commit`.
    /// [`has`](Self::has) and [`value`](Self::value) leave them out.
    pub fn global_flags(&self) -> &[Flag] {
        &self.parsed().options[..self.parsed().globals]
    }

    fn own_flags(&self, names: &str) -> impl Iterator<Item = &Flag> {
        self.parsed().options[self.parsed().globals..].iter().filter(|flag| flag.is(names))
    }

    /// Whether any of these options is given.
    pub fn has(&self, names: &str) -> bool {
        self.own_flags(names).next().is_some()
    }

    /// The last value given to any of these options.
    pub fn value(&self, names: &str) -> Option<&Word> {
        self.values(names).last()
    }

    /// Every value given to any of these options.
    pub fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        self.own_flags(names).filter_map(|flag| flag.value.as_ref())
    }

    /// All that is no subcommand, option or option's value. For a wrapper, that is the whole command
    /// which it starts.
    pub fn operands(&self) -> &[Word] {
        &self.parsed().words[self.parsed().subcommands..]
    }

    /// The text of one operand.
    pub fn operand(&self, index: usize) -> Option<&str> {
        self.operands().get(index).map(Word::as_str)
    }

    /// The operands after `--`, if there is one.
    pub fn after_dashes(&self) -> Option<&[Word]> {
        self.parsed().dashes.map(|start| &self.parsed().words[start..])
    }

    /// Whether the program would only describe itself.
    pub fn asks_for_help(&self) -> bool {
        let Parsed { words, options, .. } = self.parsed();
        // Before an operand, these often mean something else: `shutdown -h now`.
        let ends_so =
            |flag: &Flag| flag.is("-h --version") && self.args.last().is_some_and(|last| *last == *flag.name);
        options.iter().any(|flag| flag.is("--help -help -?") || ends_so(flag))
            || words.iter().any(|word| word == "/?")
            || self.args.first().is_some_and(|word| word == "help")
            || self
                .positionals()
                .last()
                .is_some_and(|(word, sure)| sure && word == "help" && self.canonical() != "git")
    }

    /// The subcommands and operands, each with whether it surely is one. A word after an option that
    /// the table does not know may be that option's value.
    pub fn positionals(&self) -> impl Iterator<Item = (&Word, bool)> {
        let Parsed { words, unsure, .. } = self.parsed();
        words.iter().enumerate().map(|(at, word)| (word, unsure.binary_search(&at).is_err()))
    }

    /// The arguments from the subcommand on: `push origin` for `git -C api -c a=b push origin`.
    /// For a program that is not known to have subcommands, all of them.
    pub fn command(&self) -> &[Word] {
        &self.args[self.globals..]
    }

    /// The normalised command line: `git push` for `/usr/bin/git -C . "push"`. An argument that is
    /// empty or holds white space is put in single quotes.
    pub fn line(&self) -> String {
        let mut line = self.program.clone();
        for word in self.command() {
            let quote = if word.is_empty() || word.contains(char::is_whitespace) { "'" } else { "" };
            line.extend([" ", quote, word, quote]);
        }
        line
    }

    /// One of the arguments, taken as a path.
    pub fn target(&self, word: &Word) -> Target {
        Target::of(word, self.cwd.as_deref(), self.remote)
    }
}
