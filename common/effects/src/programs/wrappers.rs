//! Programs that run other programs.

use super::find::run_for;
use super::table::CommandLine;
use crate::machine::{End, Machine};
use crate::model::{PartKind, Word};
use crate::paths;
use crate::pattern::among;
use crate::shell::{builtins, run_code};

fn assignment(word: &Word) -> Option<(String, Word)> {
    let (name, _) = word.split_once('=')?;
    let valid = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    valid.then(|| (name.to_owned(), word.tail(name.len() + 1)))
}

/// Run `words`, which may begin with `NAME=value`. False if no command follows those.
fn run_with(m: &mut Machine, mut env: Vec<(String, Word)>, mut words: &[Word]) -> bool {
    // `env $(xargs < .env) make`
    while let Some(word) = words.first() {
        match assignment(word) {
            Some(pair) => env.push(pair),
            None if word.starts_unknown()
                && word.has_part(&PartKind::Computed)
                && !word.contains('/')
                && words.len() > 1 => {}
            None if word == "--" || word == "-" => {}
            None => break,
        }
        m.arrive(word.origin, End::Loaded);
        words = &words[1..];
    }
    for (name, value) in &env {
        m.set(name, vec![value.clone()]);
        m.variables.export(name);
    }
    m.start_with(words, env);
    !words.is_empty()
}

pub(super) fn wrap(m: &mut Machine, call: &CommandLine) {
    if call.is("dry") {
        return super::output::which(m, call);
    }
    if let Some(code) = call.values("shell").last() {
        let code = m.joined([code].into_iter().chain(call.args.rest()), " ");
        return run_code(m, &code, &[]);
    }
    // These stay in the shell, so `command cd` changes its folder.
    if matches!(call.program, "command" | "builtin") {
        return m.start(call.args.rest());
    }
    m.child(|m| {
        m.at.cleared |= call.row.name == "env" && call.args.has("-i --ignore-environment --help --version");
        let script = call.args.operand(0).is_some_and(|first| first == "-" || first.ends_with(".py"));
        match call.row.name {
            "uv/run" if script => m.start(&[&["python".into()], call.args.rest()].concat()),
            _ if run_with(m, Vec::new(), call.args.rest()) => {}
            "env" => builtins::dump(m),
            "sudo" if call.args.has("-s -i") => m.start(&["sh".into()]),
            _ => {}
        }
    });
}

/// The command follows `--` or an option, as in `nix develop .#shell -c make`.
pub(super) fn trailing(m: &mut Machine, call: &CommandLine) {
    let command = call.words.splitn(2, |word| word == "--" || among(word, call.row.role("then"))).nth(1);
    m.child(|m| m.start(command.unwrap_or_default()));
}

/// The commands come on the input, as for `at`.
pub(super) fn batch(m: &mut Machine, _: &CommandLine) {
    m.start(&["sh".into()]);
}

/// The words are joined, and given to a shell.
pub(super) fn line(m: &mut Machine, call: &CommandLine) {
    let code = m.joined(call.args.rest(), " ");
    run_code(m, &code, &[]);
}

/// Each operand is given to a shell.
pub(super) fn scripts(m: &mut Machine, call: &CommandLine) {
    for &code in call.files() {
        // concurrently's `npm:build`
        match code.split_once(':').filter(|(manager, _)| among(manager, "npm pnpm yarn bun")) {
            Some((manager, name)) => {
                run_code(m, &code.part(name).between(&format!("{manager} run "), ""), &[])
            }
            None => run_code(m, code, &[]),
        }
    }
}

pub(super) fn remote(m: &mut Machine, call: &CommandLine) {
    m.arrive(m.input_origin(), End::Network);
    let env: Vec<_> = call.values("env").filter_map(assignment).collect();
    let words = call.args.rest();
    let mounts: Vec<_> =
        call.args.values("-v --volume").take(16).filter_map(|volume| mount(m, volume)).collect();
    m.elsewhere(|m| {
        m.at.mounts = Some(mounts.into());
        m.at.cwd = call.args.value("-w --workdir").and_then(|folder| m.folder(folder));
        match (call.row.kind, call.values("shell").last(), call.args.value("--entrypoint")) {
            (_, Some(code), _) => run_code(m, code, &[]),
            (_, _, Some(program)) => _ = run_with(m, env, &[std::slice::from_ref(program), words].concat()),
            ("ssh", ..) if words.is_empty() && m.at.input.is_some() => m.start(&["sh".into()]),
            ("ssh", ..) if !words.is_empty() => line(m, call),
            _ if run_with(m, env, words) => {}
            _ => m.print_opaque(None),
        }
    });
}

/// `OUTSIDE:INSIDE`, unless the outside is a named volume.
fn mount(m: &mut Machine, volume: &Word) -> Option<(String, Word)> {
    // The last, because a drive letter has a `:/` too.
    let is_folder = |outside: &str| outside.starts_with('.') || paths::is_rooted(outside);
    let (outside, inside) = volume.rsplit_once(":/").filter(|(outside, _)| is_folder(outside))?;
    let outside = m.folder(&volume.part(outside))?;
    Some((format!("/{}", inside.split(':').next()?.trim_end_matches('/')), paths::portable(&outside).into()))
}

pub(super) fn dotenv(m: &mut Machine, call: &CommandLine) {
    match call.args.operand(0) {
        Some("list" | "get") => {
            let text = m.read(call.values("load").last().unwrap_or(&".env".into()));
            m.print_opaque(text.origin);
        }
        Some("run") => _ = m.child(|m| run_with(m, Vec::new(), &call.args.rest()[1..])),
        _ => match call.args.value("-p") {
            Some(name) => {
                let value = m.variable(name, m.at.by);
                m.print_line(value);
            }
            None => wrap(m, call),
        },
    }
}

pub(super) fn xargs(m: &mut Machine, call: &CommandLine) {
    let mut parts = call.args.rest().splitn(2, |word| word == ":::");
    let (command, listed) = (parts.next().unwrap_or_default(), parts.next());
    let mark = match call.args.value("-I -J --replace") {
        Some(mark) => Some(mark.as_str()).filter(|mark| !mark.is_empty()),
        None => (call.args.has("-i --replace") || call.program == "parallel").then_some("{}"),
    };
    let text = m.read(call.args.value("-a --arg-file").unwrap_or(&"-".into()));
    let by_line = mark.is_some() || call.args.has("-0 --null -d --delimiter");
    let pieces = text.split(|c: char| c == '\n' || c == '\0' || (!by_line && c.is_ascii_whitespace()));
    let mut items = listed.unwrap_or_default().to_vec();
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        if m.step(piece.len()) {
            items.push(text.part(piece.trim_matches(['"', '\''])));
        }
    }
    let mut command = if command.is_empty() { vec!["echo".into()] } else { command.to_vec() };
    if call.program == "parallel" {
        let mut code = m.joined(&command, " ");
        code.text.push_str(if code.contains("{}") { "" } else { " {}" });
        command = vec!["sh".into(), "-c".into(), code];
    }
    if items.is_empty() {
        items.push(m.opaque(None));
    }
    if let Some(mark) = mark {
        return items.iter().for_each(|item| run_for(m, &command, mark, item));
    }
    let count =
        call.args.value("-n --max-args -L").and_then(|count| count.parse().ok()).filter(|count| *count > 0);
    for items in items.chunks(count.unwrap_or(usize::MAX)) {
        m.child(|m| {
            m.at.input = None;
            m.start(&[&command, items].concat());
        });
    }
}
