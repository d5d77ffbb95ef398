//! Starts a program: finds its row, reads its arguments into its run, and plays its kind.

use super::deliver::unknown_program;
use super::kinds::{OptionsEnd, kind};
use super::table::{CommandLine, Row, bare_name};
use super::{git, interpreters, packages};
use crate::machine::{End, Machine};
use crate::model::{Args, Syntax, UnknownKind, Word};
use crate::pattern::among;
use crate::shell::{builtins, run_code};

/// The kinds that fail if the program which they start does.
const RELAYING: &str = "wrap sh commands runner again trailing dotenv xargs";

impl Machine<'_> {
    /// Run the program that the first word names.
    pub(crate) fn start(&mut self, words: &[Word]) {
        self.start_with(words, Vec::new());
    }

    pub(crate) fn start_with(&mut self, words: &[Word], env: Vec<(String, Word)>) {
        let Some((first, words)) = words.split_first() else { return };
        let program = bare_name(first);
        if self.at.doubtful && Row::of(program).is_none_or(|row| row.kind != "builtin") {
            self.if_passed = self.at.worked;
            return self.print_opaque(None);
        }
        self.running(program, words, env, |m| {
            if !first.part(program).is_known() {
                m.arrive(
                    first.origin.filter(|_| first.starts_unknown() && !first.contains('/')),
                    End::Executed,
                );
                m.unknown(UnknownKind::Program, first);
                // `$SUDO rm …`
                if words.first().is_some_and(|next| Row::of(next).is_some_and(|row| row.kind != "builtin")) {
                    return m.start(words);
                }
            } else if first.contains('/')
                && let Some(script) = m.written(first)
            {
                return interpreters::script(m, first, &script, words);
            } else if let Some(row) =
                Row::of(program).or_else(|| (program == ":").then(|| Row::find("true")).flatten())
            {
                m.run_mut().into_iter().for_each(|run| run.set_canonical(row.canonical));
                play(m, program, row, words, &Syntax::default());
                return packages::follow(m, program, words);
            } else if first.contains('/') {
                m.follow_file(first, |m, code| interpreters::script(m, first, code, words));
            }
            unknown_program(m, words);
        });
    }
}

fn play(m: &mut Machine, program: &str, row: Row, words: &[Word], inherited: &Syntax) {
    let Some((options, play)) = kind(row.kind) else { return };
    // tar needs no dash.
    let any_option = row.kind == "tar" || words.iter().any(|word| word.starts_with(['-', '/']));
    let syntax = if any_option { row.syntax(inherited) } else { Syntax::default() };
    let syntax = &Syntax { leading: options == OptionsEnd::AtOperand, ..syntax };
    let (mut unskipped, mut skipped) = (std::borrow::Cow::Borrowed(words), None);
    if syntax.leading && row.skip() > 0 {
        // More options may follow the operand: `ssh host -t command`.
        let at = words.len() - Args::scan(words, syntax).rest().len();
        unskipped = [&words[..at], words.get(at + 1..).unwrap_or_default()].concat().into();
        skipped = words.get(at);
    }
    // `npm exec tool -- --force`
    if let Some(at) =
        unskipped.iter().position(|word| word == "--").filter(|_| !row.role("forwards").is_empty())
    {
        unskipped.to_mut().remove(at);
    }
    let call = CommandLine { program, row, words, args: Args::scan(&unskipped, syntax), syntax };
    let play = match row.kind {
        "commands" | "runner" => subcommand,
        _ => {
            m.run_mut().into_iter().for_each(|run| run.add_arguments(&call.args, skipped));
            play
        }
    };
    // So `mkdir x && cd x` leaves no doubt about the folder.
    if matches!(row.kind, "mkdir" | "touch" | "remove" | "echo") && program != "git" {
        builtins::decide(m, true);
    }
    let play = |m: &mut Machine, call: &CommandLine| {
        play(m, call);
        if !among(row.kind, RELAYING) {
            m.if_passed = m.at.worked;
        }
    };
    if !call.args.has_options() {
        return play(m, &call);
    }
    let before = m.at.cwd.clone();
    for folder in call.values("folder") {
        m.at.cwd = m.folder(folder);
        let cwd = m.at.cwd.as_deref().map(Into::into);
        m.run_mut().into_iter().for_each(|run| run.cwd.clone_from(&cwd));
    }
    option_effects(m, &call);
    play(m, &call);
    m.at.cwd = before;
}

/// What options do whatever the kind.
fn option_effects(m: &mut Machine, call: &CommandLine) {
    for file in call.values("use") {
        // `psql -f` runs a file as it would its input.
        let text = m.read(file);
        if let Some(run) = m.run_mut().filter(|_| !text.starts_unknown() && !text.is_empty()) {
            run.input.get_or_insert(text.text);
        }
    }
    for (role, end) in [("load", End::Loaded), ("send", End::Network)] {
        for file in call.values(role) {
            let contents = m.read(file);
            m.arrive(contents.origin, end);
        }
    }
    for text in call.values("post") {
        m.arrive(text.origin, End::Network);
    }
    let has_command = call.row.kind == "trailing" && call.args.after_dashes().is_some();
    if !matches!(call.row.kind, "remote" | "wrap") && !has_command {
        call.values("shell").for_each(|code| run_code(m, code, &[]));
    }
}

fn subcommand(m: &mut Machine, call: &CommandLine) {
    let rest = call.args.rest();
    // `cargo +nightly build`
    let rest = &rest[usize::from(rest.first().is_some_and(|word| word.starts_with('+')))..];
    if let Some(run) = m.run_mut().filter(|run| run.args.len() == call.words.len() && !rest.is_empty()) {
        run.globals = call.words.len() - rest.len();
    }
    let row = rest.first().and_then(|name| Row::find(&format!("{}/{name}", call.row.name)));
    // `git stash -- FILE` has no subcommand.
    let Some((name, words)) = rest
        .split_first()
        .filter(|_| call.row.role("paths").is_empty() || call.args.after_dashes().is_none())
    else {
        m.run_mut().into_iter().for_each(|run| run.add_arguments(&call.args, None));
        return m.print_opaque(None);
    };
    let inherits = call.syntax.inherited;
    let own = Syntax { dashes: call.syntax.dashes, ..Syntax::default() };
    let inherited = if inherits { Syntax { leading: false, ..call.syntax.clone() } } else { own };
    if let Some(run) = m.run_mut() {
        let canonical = row.and_then(|row| row.canonical.rsplit('/').next());
        run.add_subcommand(&call.args, canonical.map_or_else(|| name.clone(), Word::from), inherits);
        if row.is_none() {
            run.add_arguments(&Args::scan(words, &inherited), None);
        }
    }
    match (git::alias(call, rest), row) {
        (Some(words), _) => m.start(&words),
        (_, Some(row)) => play(m, call.program, row, words, &inherited),
        _ if call.row.kind == "runner" => m.child(|m| m.start(rest)),
        _ => m.print_opaque(None),
    }
}
