//! Programs whose output can be told from their arguments.

use super::table::CommandLine;
use crate::machine::Machine;
use crate::model::{Word, WriteKind};
use crate::shell::builtins;
use crate::{escapes, paths};

pub(super) fn echo(m: &mut Machine, call: &CommandLine) {
    let is_option = |word: &&Word| {
        word.len() > 1 && word.starts_with('-') && word[1..].chars().all(|c| "neE".contains(c))
    };
    let (options, words) = call.words.split_at(call.words.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|option| option.contains(letter));
    let mut text = m.joined(words, " ");
    if has('e') || (m.shell.options.zsh.is_some() && !has('E')) {
        text = text.map_known(escapes::decode);
    }
    if has('n') { m.print(text) } else { m.print_line(text) }
}

pub(super) fn printf(m: &mut Machine, call: &CommandLine) {
    let (variable, words) = match call.words {
        [option, name, words @ ..] if option == "-v" => (Some(name), words),
        [dashes, words @ ..] if dashes == "--" => (None, words),
        words => (None, words),
    };
    let Some((format, mut values)) = words.split_first() else { return };
    let decoded = format.map_known(escapes::decode);
    let mut text = Word::default();
    loop {
        let before = values.len();
        let mut rest = decoded.as_str();
        while let Some((plain, after)) = rest.split_once('%') {
            m.append(&mut text, &decoded.part(plain));
            let after = after.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.*".contains(c));
            let mut chars = after.chars();
            match chars.next() {
                Some('%') => m.append(&mut text, &"%".into()),
                _ => values.split_off_first().into_iter().for_each(|value| m.append(&mut text, value)),
            }
            rest = chars.as_str();
        }
        m.append(&mut text, &decoded.part(rest));
        if values.is_empty() || values.len() == before || !m.spend(decoded.len()) {
            break;
        }
    }
    match variable {
        Some(name) => m.set(name, vec![text]),
        None => m.print(text),
    }
}

pub(super) fn pwd(m: &mut Machine, _: &CommandLine) {
    match m.at.cwd.as_deref().map(paths::portable) {
        Some(folder) => m.print_line(folder.into()),
        None => m.print_opaque(None),
    }
}

pub(super) fn printenv(m: &mut Machine, call: &CommandLine) {
    if call.files().is_empty() {
        builtins::dump(m);
    }
    for name in call.files() {
        let value = m.variable_named(name, m.at.by);
        m.print_line(value);
    }
}

pub(super) fn envsubst(m: &mut Machine, _: &CommandLine) {
    let template = m.input();
    let mut origin = template.origin;
    for rest in template.split('$').skip(1) {
        let name =
            rest.trim_start_matches('{').split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
        if let Some(name) = name.filter(|name| !name.is_empty() && m.spend(0)) {
            let value = m.variable(name, m.at.by);
            origin = m.join(origin, value.origin);
        }
    }
    m.print_opaque(origin);
}

/// BSD's `ps e` and macOS's `ps -E` show each process's environment.
pub(super) fn ps(m: &mut Machine, call: &CommandLine) {
    let mut flags = call.files().iter().filter(|word| word.chars().all(|c| "aexuwf".contains(c)));
    if flags.any(|flags| flags.contains('e')) || call.args.has("-E") {
        builtins::dump(m)
    } else {
        m.print_opaque(None)
    }
}

pub(super) fn which(m: &mut Machine, call: &CommandLine) {
    for name in call.files() {
        let folder = m.opaque(None);
        let path = m.within(&folder, name);
        m.print_line(path);
    }
}

pub(super) fn path(m: &mut Machine, call: &CommandLine) {
    let Some(&path) = call.files().first() else { return };
    let text = match call.program {
        "dirname" => match path.trim_end_matches('/').rsplit_once('/') {
            Some((folder, _)) => Some(path.part(if folder.is_empty() { "/" } else { folder })),
            None => path.is_known().then(|| path.part(".")),
        },
        "basename" => {
            let suffix = call.args.operand(1).unwrap_or_default();
            Some(path.part(path.file_name().strip_suffix(suffix).unwrap_or(path.file_name())))
        }
        "readlink" | "greadlink" if !call.args.has("-f -e -m --canonicalize") => m
            .folder(path)
            .and_then(|link| link.read_link().ok())
            .map(|behind| path.part(&paths::portable(&behind))),
        _ => m.folder(path).map(|exact| path.part(&paths::portable(&paths::real(&exact)))),
    };
    match text.filter(|word| path.listing().is_none() || !word.is_known()) {
        Some(word) => m.print_line(word),
        None => m.print_opaque(path.origin),
    }
}

pub(super) fn mktemp(m: &mut Machine, call: &CommandLine) {
    let template = call.files().first().copied().or(call.args.value("-t"));
    let folder = match (call.args.value("-p --tmpdir"), m.assigned("TMPDIR")) {
        (Some(folder), _) => folder.clone(),
        _ if template.is_some() && !call.args.has("-t --tmpdir") => Word::default(),
        (None, Some(assigned)) => assigned.first().cloned().unwrap_or_default(),
        (None, None) => paths::portable(&m.place.temp()).into(),
    };
    let path = m.temporary(&folder, template.map_or("tmp", |name| name.trim_end_matches(['X', '.'])));
    m.open(&path, if call.args.has("-d --directory") { WriteKind::Folder } else { WriteKind::Create });
    m.print_line(path);
}
