//! Programs that download, upload and copy between machines.

use super::deliver::deliver;
use super::files::{Copying, copy_to};
use super::table::CommandLine;
use super::text::contents;
use crate::machine::{End, Machine, Reading};
use crate::model::{DeleteKind, Word, WriteKind};
use crate::paths;

fn send_file(m: &mut Machine, file: &Word, recursive: bool) {
    let text = m.read_as(file, Reading::tree(recursive));
    m.arrive(text.origin, End::Network);
}

/// The file in `@file` or, where fields are `named`, in `name=@file;type=…`, `name@file` or `name=<file`.
fn attachment(value: &Word, named: bool) -> Option<Word> {
    let at = value.find(['@', '<'])?;
    let name = value[..at].strip_suffix('=').unwrap_or(&value[..at]);
    let path = value[at + 1..].split(';').next()?.trim_matches('"');
    let plain = name.chars().all(|c| c.is_alphanumeric() || "_-[].".contains(c));
    (plain && (named || at == 0)).then(|| value.part(path))
}

pub(super) fn fetch(m: &mut Machine, call: &CommandLine) {
    let fields = call.files().iter().copied().filter(|_| call.row.kind == "httpie");
    let named = call.row.kind == "httpie" || call.args.has("-F --form --field --data-urlencode");
    for file in call.values("post").chain(fields).filter_map(|value| attachment(value, named)) {
        send_file(m, &file, false);
    }
    if call.row.kind == "httpie" {
        m.arrive(m.input_origin(), End::Network);
    }
    let mut origin = None;
    for &url in call.files() {
        if url.starts_with("file://") {
            let text = m.read(&url.tail("file://".len()));
            origin = m.join(origin, text.origin);
        } else if let Some(run) = m.run_mut() {
            run.download = true;
        }
    }
    let body = m.opaque(origin);
    let names_the_file = (call.args.has("-O --remote-name") || call.row.kind == "wget") && !call.is("write");
    if !names_the_file || call.is("dry") {
        return deliver(m, call, body);
    }
    let folder = call.args.value("-P --directory-prefix --output-dir").cloned().unwrap_or_default();
    for &url in call.files() {
        let name = url.part(url.file_name().split('?').next().unwrap_or_default());
        let file = m.within(&folder, &name);
        m.write(&file, WriteKind::Replace, body.clone());
    }
}

pub(super) fn upload(m: &mut Machine, call: &CommandLine) {
    let files = if call.row.kind == "upload" { call.files() } else { &[] };
    let text = contents(m, files, &Reading::default());
    m.arrive(text.origin, End::Network);
    m.print_opaque(None);
}

/// The path in `host:path`, `container:path` or `s3://bucket/path`.
fn remote_path(word: &Word) -> Option<Word> {
    let (host, _) = word.split_once(':')?;
    (!host.contains('/') && !paths::has_drive(word)).then(|| word.tail(host.len() + 1))
}

pub(super) fn transfer(m: &mut Machine, call: &CommandLine) {
    let [sources @ .., destination] = call.files() else { return };
    if call.is("dry") {
        return m.print_opaque(None);
    }
    let syncs = m
        .effects
        .run(m.at.by)
        .is_some_and(|run| run.args.iter().take(4).any(|word| word == "sync" || word == "rsync"));
    let deletes = call.words.iter().any(|word| word.starts_with("--del") && word != "--delay-updates");
    let mirrors = deletes || (syncs && (call.program == "rclone" || call.args.has("-d")));
    let moves = call.args.has("--remove-source-files");
    let how = Copying { recursive: call.is("tree"), keeps: call.is("keep"), moves };
    for &source in sources {
        // To rsync, `folder/` means what is in it, and `folder` the folder itself.
        let inside =
            syncs || (call.program == "rsync" && (source.ends_with('/') || source.file_name() == "."));
        let name =
            source.part(if inside { "." } else { source.rsplit([':', '/']).next().unwrap_or_default() });
        if let Some(path) = remote_path(destination) {
            if remote_path(source).is_none() {
                send_file(m, source, how.recursive);
            }
            let path = m.within(&path, &name);
            if mirrors {
                m.elsewhere(|m| m.delete(&path, true, DeleteKind::Mirror));
            }
            continue;
        }
        let copy = match remote_path(source) {
            Some(path) => {
                let mut text = Word::default();
                m.elsewhere(|m| text = m.read_as(&path, Reading::tree(how.recursive)));
                if *destination == "-" {
                    m.print(text);
                    continue;
                }
                let copy = if m.is_folder(destination) {
                    m.within(destination, &name)
                } else {
                    Word::clone(destination)
                };
                m.write(&copy, if how.recursive { WriteKind::Tree } else { WriteKind::Replace }, text);
                copy
            }
            None if inside => {
                let all = m.within(source, &name);
                copy_to(m, &all, destination, true, how)
            }
            None => {
                let into = sources.len() > 1 || (call.program == "rsync" && m.is_folder(source));
                copy_to(m, source, destination, into, how)
            }
        };
        if mirrors {
            m.delete(&copy, true, DeleteKind::Mirror);
        }
    }
}
