//! Shells and interpreters: which of their arguments, or their input, is the program.

use super::deliver::{shown, unknown_program};
use super::names_only;
use super::table::{CommandLine, Row, bare_name};
use super::text::contents;
use crate::Shell;
use crate::inline::{self, Language};
use crate::machine::{Input, Machine, Reading};
use crate::model::{Args, Word, WriteKind};
use crate::pattern::among;
use crate::syntax::Code;

/// Any other word after `bun` is a script or a package's program.
const BUN_VERBS: &str =
    "install i add a remove rm update test build pm link unlink init create patch publish info env";

/// The program in a file or, for `-`, on the input; `None` if it cannot be told what it says.
fn program_in(m: &mut Machine, file: &Word) -> Option<Word> {
    let code = m.program_text(file);
    if matches!(file.as_str(), "-" | "/dev/stdin") {
        m.at.input = None;
    } else if !code.starts_unknown() {
        name_script(m, file);
    }
    Some(code).filter(|code| !code.starts_unknown())
}

/// A script finds its project from its own path.
fn name_script(m: &mut Machine, file: &Word) {
    for name in ["0", "BASH_SOURCE"] {
        m.set(name, vec![file.clone()]);
        m.variables.export(name);
    }
}

pub(super) fn shell(m: &mut Machine, call: &CommandLine) {
    // `+e` and its kin are options too.
    let operands = call.args.rest();
    let operands = &operands[operands.iter().take_while(|word| word.starts_with('+')).count()..];
    if call.is("dry") || call.is("shell") {
        return;
    }
    let shell = if call.program == "zsh" { Shell::Zsh } else { Shell::Bash };
    let traced = std::mem::replace(&mut m.shell.options.trace, call.args.has("-x"));
    m.child(|m| match operands {
        [code, rest @ ..] if call.args.has("-c") => {
            if let Some(name) = rest.first() {
                name_script(m, name);
            }
            if m.executing(code) {
                crate::shell::play_with(
                    m,
                    shell,
                    &Code::new(code),
                    call.words,
                    rest.get(1..).unwrap_or_default(),
                );
            }
        }
        _ => {
            let input = Word::from("-");
            let (file, arguments) =
                operands.split_first().filter(|_| !call.args.has("-s")).unwrap_or((&input, operands));
            match program_in(m, file) {
                Some(code) => crate::shell::play_with(m, shell, &Code::new(&code), call.words, arguments),
                None => {
                    m.follow_file(file, |m, code| {
                        name_script(m, file);
                        crate::shell::play_with(m, shell, &Code::new(code), call.words, arguments);
                    });
                    unknown_program(m, arguments);
                }
            }
        }
    });
    m.shell.options.trace = traced;
}

/// A file whose `code` is known is run as a program.
pub(super) fn script(m: &mut Machine, file: &Word, code: &Word, arguments: &[Word]) {
    if file.ends_with(".ps1") {
        return crate::windows::powershell_script(m, file, code);
    }
    let first = code.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let interpreter = first.split(['/', ' ']).rev().find_map(Row::of).map(|row| row.kind);
    let options: Vec<Word> =
        first.split(' ').skip_while(|word| !word.starts_with('-')).map(Word::from).collect();
    let shell = if first.contains("zsh") { Shell::Zsh } else { Shell::Bash };
    let is_shell = first.is_empty() || interpreter == Some("sh");
    m.child(|m| {
        name_script(m, file);
        match interpreter.and_then(Language::named) {
            Some(language) => inline::play(m, language, code, arguments),
            None if is_shell || m.at.script.is_none() => {
                crate::shell::play_with(m, shell, &Code::new(code), &options, arguments)
            }
            None => {}
        }
    });
}

pub(super) fn interpreter(m: &mut Machine, call: &CommandLine) {
    let Some(language) = Language::named(call.row.kind).filter(|_| !call.is("dry") || call.is("code")) else {
        return m.print_opaque(None);
    };
    if let Some(at) = call
        .words
        .iter()
        .position(|word| word.starts_with("-m"))
        .filter(|_| call.args.has("-m") && language == Language::Python)
    {
        let attached = Some(call.words[at].tail(2)).filter(|module| !module.is_empty());
        let words: Vec<Word> = attached.into_iter().chain(call.words[at + 1..].iter().cloned()).collect();
        if let [module, arguments @ ..] = &words[..]
            && Row::of(module).is_none()
        {
            let file = module.map_known(|name| name.replace('.', "/")).between("", ".py");
            if m.folder(&file).is_some_and(|path| path.is_file()) {
                m.child(|m| follow(m, language, &file, arguments));
            }
        }
        return m.child(|m| m.start(&words));
    }
    if matches!(language, Language::Perl | Language::Ruby) && line_editor(m, call, language) {
        return;
    }
    let operands = call.args.rest();
    let traced = std::mem::take(&mut m.shell.options.trace);
    m.child(|m| match operands {
        _ if call.is("code") => {
            let code = m.joined(call.values("code"), "\n");
            let prints = language == Language::JavaScript && call.args.has("-p --print -pe");
            m.executing(&code);
            inline::play(
                m,
                language,
                &if prints { code.between("console.log(", ")") } else { code },
                operands,
            );
        }
        [code, arguments @ ..] if call.row.role("pattern") == "always" => {
            m.executing(code);
            inline::play(m, language, code, arguments);
        }
        [verb, words @ ..] if call.program == "bun" && !verb.contains(['.', '/']) && verb != "-" => {
            match verb.as_str() {
                "x" => m.start(&[&["bunx".into()], words].concat()),
                "run" => match Args::leading(words, "-F --filter --cwd --env-file").rest() {
                    words @ [file, ..] if file.contains(['.', '/']) => {
                        m.start(&[&["bun".into()], words].concat())
                    }
                    [script, ..] if among(script, BUN_VERBS) => m.print_opaque(None),
                    words => m.start(words),
                },
                _ if among(verb, BUN_VERBS) => m.print_opaque(None),
                _ => m.start(operands),
            }
        }
        _ => {
            let input = Word::from("-");
            let (file, arguments) = operands.split_first().unwrap_or((&input, operands));
            match program_in(m, file) {
                Some(code) => inline::play(m, language, &code, arguments),
                // `python manage.py flush` and `php artisan db:wipe` start programs that the table knows.
                None if Row::of(bare_name(file)).is_some_and(|row| matches!(row.kind, "other" | "names")) => {
                    m.start(operands)
                }
                None => {
                    follow(m, language, file, arguments);
                    unknown_program(m, arguments);
                }
            }
        }
    });
    m.shell.options.trace = traced;
}

fn follow(m: &mut Machine, language: Language, file: &Word, arguments: &[Word]) {
    m.follow_file(file, |m, code| {
        name_script(m, file);
        inline::play(m, language, code, arguments);
    });
}

/// `perl -pi -e … FILE` and `ruby -ne … FILE` loop over their files as sed does.
fn line_editor(m: &mut Machine, call: &CommandLine, language: Language) -> bool {
    if !call.args.has("-p -n") || !call.is("code") {
        return false;
    }
    let text = contents(m, call.args.operands(), &Reading::default());
    let code = m.joined(call.values("code"), "\n");
    if call.args.has("-i") {
        call.args.operands().iter().for_each(|file| _ = m.open(file, WriteKind::Edit));
    } else {
        let origin = shown(m, text.origin, names_only::perl(&call.args, &code));
        m.print_opaque(origin);
    }
    // A substitution's text is no code.
    if !code.contains("s/") && !code.trim_start().starts_with('s') {
        m.child(|m| {
            m.at.input = Input::of(Word::default());
            inline::play(m, language, &code, &[]);
        });
    }
    true
}
