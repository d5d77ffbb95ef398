//! sed and awk: which files their scripts touch.

use super::deliver::shown;
use super::names_only;
use super::table::CommandLine;
use super::text::{contents, edit};
use crate::machine::{Machine, Reading};
use crate::model::{Word, WriteKind};

pub(super) fn sed(m: &mut Machine, call: &CommandLine) {
    // BSD's `-i ''` is no script.
    let suffix = call.is("inplace") && call.args.operand(0) == Some("");
    let (scripts, files) = call.patterns_and_files(&call.files()[usize::from(suffix)..]);
    let mut origin = contents(m, files, &Reading::default()).origin;
    for line in scripts.iter().flat_map(|script| script.lines()) {
        // The commands `r FILE` and `w FILE`, after an address if there is one.
        let command =
            line.strip_prefix('/').and_then(|rest| rest.split_once('/')).map_or(line, |(_, command)| command);
        match command.trim_start_matches(|c: char| c.is_ascii_digit() || "$, ".contains(c)).split_once(' ') {
            Some(("r", file)) => {
                let inserted = m.read(&file.into());
                origin = m.join(origin, inserted.origin);
            }
            Some(("w", file)) => {
                m.write(&file.into(), WriteKind::Replace, Word { origin, ..Word::default() })
            }
            _ => {}
        }
    }
    if call.is("inplace") {
        return edit(m, files);
    }
    let script = m.joined(scripts, "\n");
    let origin = shown(m, origin, names_only::sed(&call.args, &script));
    let origin = m.join(origin, script.origin);
    m.print_opaque(origin);
}

pub(super) fn awk(m: &mut Machine, call: &CommandLine) {
    let (programs, files) = call.patterns_and_files(call.files());
    let program = m.joined(programs, "\n");
    let files: Vec<&Word> = files.iter().copied().filter(|file| !file.contains('=')).collect();
    let mut origin = contents(m, &files, &Reading::default()).origin;
    if call.args.value("-i").is_some_and(|library| library == "inplace") {
        return edit(m, &files);
    }
    // A loop over it takes only the names.
    for used in program
        .replace(" in ENVIRON", "")
        .split("ENVIRON")
        .skip(1)
        .filter(|rest| rest.trim_start().starts_with(['[', ')']))
    {
        let name = used.strip_prefix("[\"").and_then(|rest| rest.split('"').next());
        let variable = m.environment(name, m.at.by);
        origin = m.join(origin, variable);
    }
    for command in program.split("system(\"").skip(1).filter_map(|rest| rest.split_once("\")")) {
        crate::shell::play(m, &program.part(command.0), &[]);
    }
    // `getline < "FILE"` and `print > "FILE"`
    let named_after = |statement: &'static str, mark: char| {
        let targets = program
            .split(statement)
            .skip(1)
            .filter_map(move |rest| rest.split([';', '}']).next()?.rsplit_once(mark));
        targets
            .filter(|(before, _)| before.matches('"').count() % 2 == 0)
            .filter_map(|(_, file)| file.trim_start().strip_prefix('"')?.split_once('"'))
    };
    for (file, _) in named_after("getline", '<') {
        let line = m.read(&file.into());
        origin = m.join(origin, line.origin);
    }
    for (file, _) in named_after("print", '>').filter(|(_, after)| after.trim().is_empty()) {
        m.write(&file.into(), WriteKind::Replace, Word { origin, ..Word::default() });
    }
    origin = shown(m, origin, names_only::awk(&call.args, &program));
    let printed = program.split("print").skip(1).filter_map(|rest| rest.split([';', '}']).next());
    let printed: Vec<_> =
        printed.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    for given in call.args.values("-v --assign") {
        if given.split('=').next().is_some_and(|name| printed.contains(&name)) {
            origin = m.join(origin, given.origin);
        }
    }
    m.print_opaque(origin);
}
