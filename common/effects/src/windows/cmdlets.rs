//! What the common cmdlets do.

use super::parameters::{Parameters, lines};
use super::powershell::TRUE;
use super::{cmd, external, files, path, powershell, variable};
use crate::machine::{End, Machine, Reading};
use crate::model::{DeleteKind, Filter, Test, Word, WriteKind};
use crate::pattern::among;
use crate::programs::{Copying, copy_to, picked_by_globs};
use crate::shell::builtins;

/// Each cmdlet, and then its aliases and the .NET methods that do the same.
const CMDLETS: &str = "\
get-content gc cat type more file]::readalltext file]::readalllines file]::readallbytes import-csv format-hex
select-string sls findstr
set-content sc file]::writealltext file]::writealllines clear-content clc
add-content ac file]::appendalltext
out-file export-csv
tee-object tee
new-item ni mkdir md
remove-item ri rm del erase rd rmdir file]::delete directory]::delete
copy-item cpi cp copy file]::copy
move-item mi mv move rename-item rni ren
compress-archive
get-childitem gci ls dir environment]::getenvironmentvariables
get-item gi resolve-path
set-location sl cd chdir
push-location pushd
pop-location popd
get-location gl pwd
join-path
test-path
path]::gettemppath
start-process saps start
write-output echo write write-host write-error write-warning
invoke-expression iex
invoke-webrequest iwr invoke-restmethod irm
environment]::getenvironmentvariable
where-object where ? select-object select sort-object sort format-table ft format-list fl out-string out-host convertfrom-json convertto-json
foreach-object foreach % measure-object measure out-null get-filehash get-acl string]::isnullorempty string]::isnullorwhitespace
set-clipboard scb";

pub(super) fn play(m: &mut Machine, words: &[Word]) {
    let Some((name, arguments)) = words.split_first() else { return };
    if m.at.doubtful {
        return m.print_opaque(None);
    }
    let lower = name.to_ascii_lowercase();
    let short =
        if lower.starts_with('[') { lower.rsplit(['.', '[']).next().unwrap_or_default() } else { &lower };
    let row = CMDLETS.lines().find(|row| among(short, row));
    let plain: Vec<Word> = arguments.iter().filter(|word| *word != ",").cloned().collect();
    match row.and_then(|row| row.split(' ').next()) {
        // It is an error in PowerShell, but what is meant is plain.
        Some("remove-item") if plain.iter().any(|word| word.eq_ignore_ascii_case("/s")) => {
            cmd::builtin(m, "rd", &plain)
        }
        Some(cmdlet) => {
            let program = if short.contains('-') { short } else { cmdlet };
            m.running(program, &plain, Vec::new(), |m| act(m, cmdlet, short, Parameters::read(arguments)));
        }
        None if lower.contains('-') && name.starts_with(char::is_uppercase) => {
            m.running(&lower, &plain, Vec::new(), |m| m.print_opaque(None))
        }
        None => external(m, &[std::slice::from_ref(name), &plain].concat()),
    }
}

fn act(m: &mut Machine, cmdlet: &str, alias: &str, mut given: Parameters) {
    let recursive = given
        .named("recurse rf fr")
        .is_some_and(|_| given.0.iter().any(|(name, _)| name.contains('r') && !name.starts_with("fo")));
    if given.named("whatif").is_some() && given.named("wait").is_none() {
        return;
    }
    match cmdlet {
        "get-content" | "get-childitem" | "get-item" => list_or_read(m, cmdlet, alias, given, recursive),
        "select-string" => {
            given.0.retain(|(_, values)| {
                alias != "findstr" || !values.first().is_some_and(|word| word.starts_with('/'))
            });
            given.take("pattern");
            let mut text = m.input();
            let named = given.take("path literalpath");
            let piped =
                lines(m, &text).into_iter().filter(|line| line.listing().is_some() || line.glob.is_some());
            for file in
                named.iter().flat_map(|word| files(m, word)).collect::<Vec<_>>().into_iter().chain(piped)
            {
                let matches = m.read_as(&file, Reading { search: true, ..Reading::default() });
                text.origin = m.join(text.origin, matches.origin);
            }
            m.print_opaque(text.origin.filter(|_| given.named("quiet").is_none()));
        }
        "set-content" | "add-content" | "out-file" | "tee-object" | "new-item" => {
            let kind = match cmdlet {
                "new-item"
                    if alias.starts_with('m')
                        || given
                            .named("itemtype type")
                            .is_some_and(|kind| kind.iter().any(|kind| kind.starts_with(['d', 'D']))) =>
                {
                    WriteKind::Folder
                }
                "new-item" if given.named("force").is_none() => WriteKind::Create,
                _ if cmdlet == "add-content" || given.named("append").is_some() => WriteKind::Append,
                _ => WriteKind::Replace,
            };
            let (paths, values) = (given.take("path literalpath filepath"), given.take("value"));
            let text = if values.is_empty() { m.input() } else { m.joined(&values, "\n") };
            for file in paths {
                let file = path(m, &file);
                m.spend(text.size());
                m.write(&file, kind, text.clone());
            }
            if cmdlet == "tee-object" {
                m.print(text);
            }
        }
        "remove-item" => {
            let globs: Vec<String> = given
                .named("include filter")
                .unwrap_or_default()
                .iter()
                .map(|glob| glob.text.clone())
                .collect();
            let mut paths = given.paths(m);
            if !alias.contains("::") {
                paths.extend(
                    std::iter::from_fn(|| Some(given.take("")).filter(|more| !more.is_empty()))
                        .flatten()
                        .flat_map(|word| files(m, &word)),
                );
            }
            for file in paths {
                let file = picked_by_globs(m, &file, &globs);
                m.delete(&file, recursive || alias == "directory]::delete", DeleteKind::Remove);
            }
        }
        "copy-item" | "move-item" | "compress-archive" => {
            let sources = given.paths(m);
            let destination =
                path(m, &given.take("destinationpath newname").pop().unwrap_or_else(|| ".".into()));
            let how = Copying {
                recursive: recursive || cmdlet != "copy-item",
                keeps: false,
                moves: cmdlet == "move-item",
            };
            sources.iter().for_each(|source| drop(copy_to(m, source, &destination, false, how)));
        }
        "set-location" | "push-location" | "pop-location" => change_folder(m, cmdlet, given),
        "get-location" => {
            let here = m.variable("PWD", None);
            m.print_line(here);
        }
        "test-path" => {
            let mut values = given.0.iter().flat_map(|(_, values)| values);
            let wants_folder = values.any(|value| value.eq_ignore_ascii_case("container"));
            for file in given.paths(m) {
                if !wants_folder && m.finds_file(&file) {
                    m.print_line(TRUE.into())
                } else {
                    m.print_opaque(None)
                }
            }
        }
        "path]::gettemppath" => {
            let temp = variable(m, "TEMP");
            m.print_line(temp);
        }
        "start-process" => {
            let (program, arguments) = (given.take("filepath"), given.take("argumentlist"));
            let arguments = arguments
                .iter()
                .flat_map(|list| list.split_whitespace().take(1000).map(|word| list.part(word)));
            external(m, &program.into_iter().chain(arguments).collect::<Vec<_>>());
        }
        "join-path" => {
            let parts =
                [given.take("path"), given.take("childpath"), given.take("additionalchildpath")].concat();
            let joined = m.joined(&parts, "/");
            m.print_line(joined);
        }
        "write-output" | "where-object" => {
            let mut text = m.input();
            if cmdlet == "write-output" && !given.0.is_empty() {
                text = m.joined(given.0.iter().flat_map(|(_, values)| values), "\n");
            } else if alias.starts_with("select")
                && matches!(&given.take("property expandproperty")[..], [only] if only.eq_ignore_ascii_case("name"))
            {
                text.origin = m.names_of(text.origin);
            }
            m.print_line(text);
        }
        "invoke-expression" => {
            let code = given.take("command");
            let code = if code.is_empty() { m.input() } else { m.joined(&code, "\n") };
            if m.executing(&code) {
                powershell(m, &code);
            }
        }
        "invoke-webrequest" => {
            let mut sent = m.origin_of(given.named("body").unwrap_or_default());
            for file in given.named("infile").unwrap_or_default() {
                let file = path(m, file);
                let text = m.read(&file);
                sent = m.join(sent, text.origin);
            }
            m.arrive(sent, End::Network);
            m.run_mut().into_iter().for_each(|run| run.download = true);
            if let Some([file]) = given.named("outfile") {
                let file = path(m, file);
                m.at.outputs[1] = m.open(&file, WriteKind::Replace);
            }
            m.print_opaque(None);
        }
        "environment]::getenvironmentvariable" => {
            let value = variable(m, &given.take("").pop().unwrap_or_default());
            m.print_line(value);
        }
        "set-clipboard" => m.arrive(m.input_origin(), End::Network),
        _ => {}
    }
}

fn change_folder(m: &mut Machine, cmdlet: &str, mut given: Parameters) {
    let here = m.variable("PWD", None);
    let mut stack = m.assigned("DIRSTACK").unwrap_or_default().to_vec();
    let folder = match cmdlet {
        "pop-location" => stack.pop().or(Some(here.clone())),
        _ => given.paths(m).into_iter().next(),
    };
    stack.extend((cmdlet == "push-location").then_some(here));
    m.set("DIRSTACK", stack);
    m.at.cwd = folder.and_then(|folder| m.folder(&folder));
}

fn list_or_read(m: &mut Machine, cmdlet: &str, alias: &str, mut given: Parameters, recursive: bool) {
    let mut paths = given.paths(m);
    if paths.is_empty() && cmdlet == "get-childitem" {
        paths.push(if alias.contains("::") { "env:" } else { "." }.into());
    }
    let globs = [given.take("filter"), given.named("include").unwrap_or_default().to_vec()].concat();
    for file in paths {
        match file
            .get(..4)
            .filter(|drive| drive.eq_ignore_ascii_case("env:"))
            .map(|_| file[4..].trim_start_matches('/'))
        {
            Some(_) if given.named("name").is_some() => m.print_opaque(None),
            Some(name) if name.is_empty() || name.contains('*') => builtins::dump(m),
            Some(name) => {
                let value = variable(m, name);
                m.print_line(value);
            }
            None if cmdlet == "get-content" => {
                let text = m.read(&file);
                m.print(text);
            }
            None if cmdlet == "get-item"
                || (file.glob.is_some() && !recursive)
                || m.folder(&file).is_some_and(|path| path.is_file()) =>
            {
                m.print_line(file)
            }
            None => {
                // With `-Recurse`, the last part of `src\*.log` is looked for in every folder.
                let pattern =
                    file.glob.as_deref().map(|glob| if file == glob { file.as_str() } else { glob });
                let pattern = pattern.map(|glob| glob.rsplit_once('/').unwrap_or((".", glob)));
                let names = globs
                    .iter()
                    .map(Word::as_str)
                    .chain(pattern.map(|(_, name)| name).filter(|name| *name != "*"));
                let names: Vec<Test> = names.map(Test::name).collect();
                let test = if names.is_empty() { Test::Always(true) } else { Test::Any(names) };
                let root = pattern.map_or(file.clone(), |(folder, _)| file.part(folder));
                let found = m.listing(
                    &root,
                    Filter {
                        min_depth: 1,
                        max_depth: if recursive { usize::MAX } else { 1 },
                        ..Filter::new(test)
                    },
                );
                m.print_line(found);
            }
        }
    }
}
