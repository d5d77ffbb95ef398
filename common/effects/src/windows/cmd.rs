//! cmd.exe

use super::{external, files, path, variable};
use crate::machine::{Input, Machine};
use crate::model::{DeleteKind, Filter, Test, Word, WriteKind};
use crate::pattern::among;
use crate::programs::{Copying, copy_to};
use crate::shell::builtins;
use crate::syntax::Code;

const BUILTINS: &str =
    "type more del erase rd rmdir copy xcopy robocopy move ren rename md mkdir cd chdir set echo dir";

/// `cmd /c COMMAND`, which Git Bash spells `//c`.
pub(crate) fn start(m: &mut Machine, words: &[Word]) {
    let command = &words[words.iter().take_while(|word| word.starts_with('/')).count()..];
    let quoted = |word: &Word| {
        // cmd drops the quotes around a whole command, but not those around a program's path.
        let is_command = std::ptr::eq(word, &command[0])
            && !word.split(' ').next().unwrap_or_default().contains(['/', '\\']);
        if command.len() > 1 && word.contains(' ') && !is_command {
            word.between("\"", "\"")
        } else {
            word.clone()
        }
    };
    let line = m.joined(&command.iter().map(quoted).collect::<Vec<_>>(), " ");
    m.executing(&line);
    m.child(|m| play(m, &Code::new(&line)));
}

fn play(m: &mut Machine, line: &Code) {
    let (mut words, mut word, mut quoted) = (Vec::new(), Word::default(), false);
    let mut rest = line.text();
    let input = m.at.input.clone();
    while m.spend(16) {
        let ends = |c| c == '"' || c == '%' || (!quoted && " \t\r\n&|()<>".contains(c));
        let (plain, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        let plain = m.literal(line.part(plain));
        m.append(&mut word, &plain);
        let mut chars = after.chars();
        let next = chars.next();
        rest = chars.as_str();
        let name =
            rest.get(..rest.len().min(64)).and_then(|start| start.split_once('%')).map(|(name, _)| name);
        match (next, name) {
            (Some('"'), _) => quoted = !quoted,
            (Some('%'), Some(name)) if !name.is_empty() && !name.contains(' ') => {
                let value = variable(m, name);
                m.append(&mut word, &value);
                rest = &rest[name.len() + 1..];
            }
            (Some('%'), _) => word.text.push('%'),
            _ => {
                // The `2` of `2>nul` is no argument.
                let mark = next
                    .filter(|c| "<>".contains(*c))
                    .map(|c| if word == "2" { std::mem::take(&mut word).text + ">" } else { c.into() });
                words.extend(Some(std::mem::take(&mut word)).filter(|word| !word.is_empty()));
                words.extend(mark.map(Word::from));
                if next == Some('|') && !rest.starts_with('|') && !words.is_empty() {
                    m.at.input = Input::of(m.capture(|m| command(m, &std::mem::take(&mut words))));
                } else if next.is_none_or(|c| "\n&|()".contains(c)) {
                    command(m, &std::mem::take(&mut words));
                    m.at.input = input.clone();
                }
                if next.is_none() {
                    return;
                }
            }
        }
    }
}

fn command(m: &mut Machine, words: &[Word]) {
    let outputs = m.at.outputs;
    let (mut plain, mut words) = (Vec::new(), words);
    while let Some(word) = words.split_off_first() {
        let appends =
            word == ">" && words.first().is_some_and(|next| next == ">") && words.split_off_first().is_some();
        match (word.as_str(), words.first().map(|file| path(m, file))) {
            (">", Some(file)) => {
                m.at.outputs[1] = m.open(&file, if appends { WriteKind::Append } else { WriteKind::Replace })
            }
            ("<", Some(file)) => m.at.input = Input::of(m.read(&file)),
            ("2>", _) => {}
            _ => {
                plain.push(word.clone());
                continue;
            }
        }
        words.split_off_first();
    }
    let mut words = &plain[..];
    // `if not exist x COMMAND`
    while let [first, ..] = words
        && let Some(skip) = ["not", "if", "else", "do", "call", "exist"]
            .iter()
            .position(|one| first.eq_ignore_ascii_case(one))
    {
        words = words.get(if skip == 5 { 2 } else { 1 }..).unwrap_or_default();
    }
    if let Some((name, arguments)) = words.split_first() {
        let name = name.trim_start_matches('@').to_ascii_lowercase();
        if among(&name, BUILTINS) { builtin(m, &name, arguments) } else { external(m, words) }
    }
    m.at.outputs = outputs;
}

pub(super) fn builtin(m: &mut Machine, name: &str, words: &[Word]) {
    m.running(name, words, Vec::new(), |m| play_builtin(m, name, words));
}

pub(crate) fn play_builtin(m: &mut Machine, name: &str, words: &[Word]) {
    let name = &*name.to_ascii_lowercase();
    let is_switch = |word: &&Word| {
        word.starts_with('/')
            && word[1..].split('/').all(|part| {
                part.len() <= 2
                    || part.contains(':')
                    || ["mir", "purge", "move"].iter().any(|long| part.eq_ignore_ascii_case(long))
            })
    };
    let has = |switch: &str| {
        words
            .iter()
            .filter(is_switch)
            .flat_map(|word| word.split('/'))
            .any(|part| part.eq_ignore_ascii_case(switch))
    };
    let operands: Vec<&Word> =
        words.iter().filter(|word| !is_switch(word) || (word.len() > 4 && name != "robocopy")).collect();
    match (name, &operands[..]) {
        ("echo", _) => {
            let text = m.joined(words, " ");
            m.print_line(text);
        }
        ("set", []) => builtins::dump(m),
        ("set", [first, ..]) => match first.split_once('=') {
            Some((name, _)) => m.set(&name.to_ascii_uppercase(), vec![first.tail(name.len() + 1)]),
            None => {
                let value = variable(m, first);
                m.print_line(value);
            }
        },
        ("cd" | "chdir", [folder]) => {
            let folder = path(m, folder);
            m.at.cwd = m.folder(&folder);
        }
        ("copy" | "xcopy" | "robocopy" | "move" | "ren" | "rename", [source, destination, ..])
            if !has("l") =>
        {
            let destination = path(m, destination);
            let how = Copying {
                recursive: name != "copy",
                keeps: false,
                moves: matches!(name, "move" | "ren" | "rename") || has("move"),
            };
            files(m, source).iter().for_each(|source| drop(copy_to(m, source, &destination, false, how)));
            if has("mir") || has("purge") {
                m.delete(&destination, true, DeleteKind::Mirror);
            }
        }
        _ => operands.iter().for_each(|operand| on_file(m, name, operand, has("s"))),
    }
}

fn on_file(m: &mut Machine, builtin: &str, operand: &Word, recursive: bool) {
    // `del /s *.tmp` looks for that name in every folder below.
    if matches!(builtin, "del" | "erase") && recursive && operand.contains('*') {
        let pattern = path(m, operand);
        let (folder, name) = pattern.rsplit_once('/').unwrap_or((".", &pattern));
        let test = if name == "*" || name == "*.*" { Test::Folder.not() } else { Test::name(name) };
        let found = m.listing(&pattern.part(folder), Filter::new(test));
        return m.delete(&found, false, DeleteKind::Remove);
    }
    for file in files(m, operand) {
        match builtin {
            "type" | "more" => {
                let text = m.read(&file);
                m.print(text);
            }
            "del" | "erase" => m.delete(&file, recursive, DeleteKind::Remove),
            "rd" | "rmdir" if recursive => m.delete(&file, true, DeleteKind::Remove),
            "md" | "mkdir" => _ = m.open(&file, WriteKind::Folder),
            _ => {}
        }
    }
}
