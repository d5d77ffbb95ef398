//! What programs do. `table.txt` gives each one a kind, and each kind is one function.

mod archives;
mod files;
mod find;
mod git;
mod interpreters;
mod network;
mod output;
mod search;
mod sed_awk;
mod table;
mod text;
mod wrappers;

pub(crate) use files::{Copying, copy_to};
pub(crate) use search::picked_by_globs;
use table::{Call, Row};

use crate::machine::{End, Machine};
use crate::model::{Args, Origin, Syntax, UnknownKind, Word, WriteKind};
use crate::shell::{builtins, run_code};

type Play = fn(&mut Machine, &Call);

/// Where a kind's options end.
#[derive(PartialEq)]
enum Options {
    Anywhere,
    /// At the first operand that the row does not skip.
    Leading,
}

fn kind(name: &str) -> Option<(Options, Play)> {
    let leading: Option<Play> = match name {
        "builtin" => Some(|m, call| builtins::play(m, call.program, call.words)),
        "commands" | "runner" => Some(subcommand),
        "wrap" => Some(wrappers::wrap),
        "line" => Some(wrappers::line),
        "remote" | "ssh" => Some(wrappers::remote),
        "xargs" => Some(wrappers::xargs),
        "dotenv" => Some(wrappers::dotenv),
        "sh" => Some(interpreters::shell),
        "python" | "javascript" | "ruby" | "perl" | "php" => Some(interpreters::interpreter),
        "pwsh" => Some(|m, call| crate::windows::start_powershell(m, call.words)),
        "cmd" => Some(|m, call| crate::windows::start_cmd(m, call.words)),
        "echo" => Some(output::echo),
        "printf" => Some(output::printf),
        _ => None,
    };
    if let Some(play) = leading {
        return Some((Options::Leading, play));
    }
    let play: Play = match name {
        "silent" => |_, _| {},
        "other" => |m, call| unknown_program(m, call.words),
        "names" => |m, call| finish(m, call, None),
        "use" => text::consume,
        "show" | "cat" | "lines" => text::show,
        "tr" => text::tr,
        "cut" => text::cut,
        "sed" => sed_awk::sed,
        "awk" => sed_awk::awk,
        "jq" => text::jq,
        "tee" => text::tee,
        "search" => search::search,
        "find" => find::find,
        "fd" => find::fd,
        "ls" => find::ls,
        "pwd" => output::pwd,
        "printenv" => output::printenv,
        "envsubst" => output::envsubst,
        "ps" => output::ps,
        "which" => output::which,
        "path" => output::path,
        "mktemp" => output::mktemp,
        "copy" | "move" | "link" => files::copy,
        "remove" | "rimraf" | "shred" | "trash" => files::remove,
        "mkdir" | "touch" | "truncate" => files::make,
        "dd" => files::dd,
        "split" => files::split,
        "patch" => files::patch,
        "tar" => archives::tar,
        "zip" => archives::zip,
        "unzip" => archives::unzip,
        "compress" => archives::compress,
        "curl" | "wget" | "httpie" => network::fetch,
        "socket" | "upload" => network::upload,
        "transfer" => network::transfer,
        "history" => git::history,
        "stage" => git::stage,
        "restore" => git::restore,
        "clone" | "worktree" => git::clone,
        "toplevel" => git::toplevel,
        "trailing" => wrappers::trailing,
        "batch" => wrappers::batch,
        "keygen" => files::keygen,
        "scripts" => wrappers::scripts,
        _ => return None,
    };
    Some((Options::Anywhere, play))
}

/// `rimraf` for `node_modules/.bin/rimraf`, `rimraf@5` and `rimraf.cmd`.
fn bare_name(word: &Word) -> &str {
    let name = word.file_name();
    let name = name.split_once('@').filter(|(name, _)| !name.is_empty()).map_or(name, |(name, _)| name);
    match name.rsplit_once('.') {
        Some((stem, "exe" | "EXE" | "cmd")) => stem,
        _ if name.is_empty() => word,
        _ => name,
    }
}

fn row_of(program: &str) -> Option<Row> {
    Row::find(program).or_else(|| {
        // `python3.12`, and `RM` where the file system ignores case. A builtin is no file.
        let plain = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_ascii_lowercase();
        if plain == program { None } else { Row::find(&plain).filter(|row| row.kind != "builtin") }
    })
}

impl Machine<'_> {
    /// Run the program that the first word names.
    pub(crate) fn start(&mut self, words: &[Word]) {
        self.start_with(words, Vec::new());
    }

    pub(crate) fn start_with(&mut self, words: &[Word], env: Vec<(String, Word)>) {
        let Some((first, words)) = words.split_first() else { return };
        let program = bare_name(first);
        self.running(program, words, env, |m| {
            if !first.part(program).is_known() {
                m.arrive(
                    first.origin.filter(|_| first.starts_unknown() && !first.contains('/')),
                    End::Executed,
                );
                m.unknown(UnknownKind::Program, first);
                // `$SUDO rm …`
                if words.first().is_some_and(|next| row_of(next).is_some_and(|row| row.kind != "builtin")) {
                    return m.start(words);
                }
            } else if first.contains('/')
                && let Some(script) = m.written(first)
            {
                return interpreters::script(m, first, &script, words);
            } else if let Some(row) =
                row_of(program).or_else(|| (program == ":").then(|| Row::find("true")).flatten())
            {
                m.run_mut().into_iter().for_each(|run| run.set_canonical(row.canonical));
                return play(m, program, row, words, &Syntax::default());
            }
            unknown_program(m, words);
        });
    }
}

fn play(m: &mut Machine, program: &str, row: Row, words: &[Word], inherited: &Syntax) {
    let Some((options, play)) = kind(row.kind) else { return };
    let any_option = row.kind == "tar" || words.iter().any(|word| word.starts_with('-'));
    let syntax = if any_option { row.syntax(inherited) } else { Syntax::default() };
    let syntax = &Syntax { leading: options == Options::Leading, ..syntax };
    let (mut unskipped, mut skipped) = (std::borrow::Cow::Borrowed(words), None);
    if syntax.leading && row.skip() > 0 {
        // More options may follow the operand: `ssh host -t command`.
        let at = words.len() - Args::scan(words, syntax).rest().len();
        unskipped = [&words[..at], words.get(at + 1..).unwrap_or_default()].concat().into();
        skipped = words.get(at);
    }
    let call = Call { program, row, words, args: Args::scan(&unskipped, syntax), syntax };
    if let Some(run) = m.run_mut().filter(|_| !matches!(row.kind, "commands" | "runner")) {
        run.add_arguments(&call.args, skipped);
    }
    // So `mkdir x && cd x` leaves no doubt about the folder.
    if matches!(row.kind, "mkdir" | "touch" | "remove" | "echo") {
        builtins::decide(m, true);
    }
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
fn option_effects(m: &mut Machine, call: &Call) {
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
    if !matches!(call.row.kind, "remote" | "wrap") {
        call.values("shell").for_each(|code| run_code(m, code, &[]));
    }
}

fn subcommand(m: &mut Machine, call: &Call) {
    let rest = call.args.rest();
    // `cargo +nightly build`
    let rest = &rest[usize::from(rest.first().is_some_and(|word| word.starts_with('+')))..];
    if let Some(run) = m.run_mut().filter(|run| run.args.len() == call.words.len() && !rest.is_empty()) {
        run.globals = call.words.len() - rest.len();
    }
    let row = rest.first().and_then(|name| Row::find(&format!("{}/{name}", call.row.name)));
    let runs = call.row.kind == "runner";
    // `git stash -- FILE` has no subcommand.
    let Some((name, words)) =
        rest.split_first().filter(|_| row.is_some() || runs || call.args.after_dashes().is_none())
    else {
        m.run_mut().into_iter().for_each(|run| run.add_arguments(&call.args, None));
        return m.print_opaque(None);
    };
    let inherits = call.is("inherited");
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
        _ if runs => m.child(|m| m.start(rest)),
        _ => m.print_opaque(None),
    }
}

/// Nothing is known but that it is given these words and its input. Those that look like paths may
/// be opened, unless they are an option's value, which tells the program what the file is for.
pub(crate) fn unknown_program(m: &mut Machine, words: &[Word]) {
    let mut after_option = false;
    for word in words {
        let path =
            word.contains(['.', '/']) && !word.contains([' ', '\n', '=', ':']) && !word.starts_with('-');
        if path && !after_option {
            let contents = m.read(word);
            m.arrive(contents.origin, End::Handed);
        }
        after_option = word.starts_with("--") && word.len() > 2 && !word.contains('=');
    }
    m.arrive(m.input_origin(), End::Handed);
    m.print_opaque(None);
}

/// Print something made from `origin` and the files of `read` options, unless the call is quiet.
fn finish(m: &mut Machine, call: &Call, mut origin: Origin) {
    for file in call.values("read") {
        let contents = m.read(file);
        origin = m.join(origin, contents.origin);
    }
    let mut text = m.opaque(origin.filter(|_| !call.is_quiet()));
    text.text.push('\n');
    deliver(m, call, text);
}

/// Print `text`, or write it to the files of `write` options.
fn deliver(m: &mut Machine, call: &Call, text: Word) {
    let before = m.at.outputs[1];
    let mut printed = false;
    for file in call.values("write").filter(|file| *file != "-") {
        let sink = m.open(file, WriteKind::Replace);
        m.at.outputs[1] = sink;
        m.print(text.clone());
        (m.at.outputs[1], printed) = (before, true);
    }
    if !printed {
        m.print(text);
    }
}
