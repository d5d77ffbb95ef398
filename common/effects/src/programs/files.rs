//! Programs that copy, move, make and delete files.

use super::table::CommandLine;
use super::text::contents;
use crate::machine::{Input, Machine, Reading};
use crate::model::{DeleteKind, Word, WriteKind};
use crate::patch::{FilePatch, PatchKind};
use crate::shell::{builtins, run_code};

#[derive(Clone, Copy, Default)]
pub(crate) struct Copying {
    pub recursive: bool,
    /// What exists is not overwritten.
    pub keeps: bool,
    pub moves: bool,
}

/// Copy `source` to `destination`, or into it if that is a folder. Gives the path of the copy.
pub(crate) fn copy_to(m: &mut Machine, source: &Word, destination: &Word, into: bool, how: Copying) -> Word {
    let name = source.part(source.file_name());
    let name = if source.listing().is_some() { m.opaque(None) } else { name };
    let copy =
        if into || m.is_folder(destination) { m.within(destination, &name) } else { destination.clone() };
    let copy = Word { glob: destination.glob.clone(), ..copy };
    let text = m.read_as(source, Reading::tree(how.recursive));
    let kind = match how {
        Copying { keeps: true, .. } => WriteKind::Create,
        Copying { recursive: true, .. } if m.is_folder(source) => WriteKind::Tree,
        _ => WriteKind::Replace,
    };
    m.write(&copy, kind, text);
    if how.moves {
        m.note_move(source, &copy);
        m.delete(source, true, if copy == "/dev/null" { DeleteKind::Remove } else { DeleteKind::Move });
    }
    copy
}

pub(super) fn copy(m: &mut Machine, call: &CommandLine) {
    if call.is("dry") {
        return;
    }
    if call.program == "install" && call.args.has("-d") {
        return call.files().iter().for_each(|folder| _ = m.open(folder, WriteKind::Folder));
    }
    let links = call.row.kind == "link";
    let here = Word::from(".");
    let folder = call.args.value("-t --target-directory");
    let (destination, sources) = match (folder, call.files()) {
        (Some(folder), sources) => (folder, sources),
        (None, sources @ [_]) if links => (&here, sources),
        (None, [sources @ .., destination]) => (*destination, sources),
        (None, []) => return,
    };
    let unforced = links && !call.args.has("-f --force");
    let keeps = call.is("keep") || unforced || call.args.value("--update").is_some_and(|when| when == "none");
    let how = Copying { recursive: call.is("tree"), keeps, moves: call.row.kind == "move" };
    let needs_folder = sources.len() > 1 || destination.ends_with('/');
    if needs_folder && builtins::fails_unheeded(m) {
        let is_missing = m.folder(destination).is_some_and(|path| !path.exists());
        if is_missing && (sources.len() > 1 || !sources.iter().any(|source| m.is_folder(source))) {
            builtins::decide(m, false);
        }
    }
    for &source in sources {
        let mut source = source.clone();
        if links && call.args.has("-s --symbolic") && !call.args.has("-r --relative") {
            // A symlink's text is read from the folder that holds the link.
            let beside = destination.rsplit_once('/').map_or("", |(folder, _)| folder);
            let beside =
                if m.is_folder(destination) { destination.clone() } else { destination.part(beside) };
            source = m.within(&beside, &source);
        }
        let copy = copy_to(m, &source, destination, folder.is_some() || sources.len() > 1, how);
        if links {
            m.note_link(&copy, &source);
        }
    }
}

pub(super) fn remove(m: &mut Machine, call: &CommandLine) {
    if call.is("dry") {
        return;
    }
    for &file in call.files() {
        match call.row.kind {
            "trash" => m.delete(file, true, DeleteKind::Move),
            "shred" => {
                m.open(file, WriteKind::Replace);
                if call.args.has("-u --remove") {
                    m.delete(file, false, DeleteKind::Remove);
                }
            }
            // It expands globs itself.
            "rimraf" => m.globbed(file).iter().for_each(|file| m.delete(file, true, DeleteKind::Remove)),
            _ => m.delete(
                file,
                call.is("tree"),
                if call.program == "git" { DeleteKind::Git } else { DeleteKind::Remove },
            ),
        }
    }
}

pub(super) fn make(m: &mut Machine, call: &CommandLine) {
    let kind = match call.row.kind {
        "mkdir" => WriteKind::Folder,
        "touch" => WriteKind::Create,
        _ => WriteKind::Replace,
    };
    for file in call.files() {
        if call.is("clear") {
            m.delete(file, true, DeleteKind::Remove);
        }
        m.open(file, kind);
    }
}

/// `ssh-keygen` makes the key of `-f` if it is told what kind, and otherwise works on it.
pub(super) fn keygen(m: &mut Machine, call: &CommandLine) {
    match call.args.value("-f") {
        Some(key) if call.args.has("-t -b") && !call.args.has("-l -y") => _ = m.open(key, WriteKind::Create),
        Some(key) => _ = m.read(key),
        None => {}
    }
    m.print_opaque(None);
}

pub(super) fn dd(m: &mut Machine, call: &CommandLine) {
    let setting =
        |name: &str| call.words.iter().rfind(|word| word.starts_with(name)).map(|word| word.tail(name.len()));
    let text = m.read(&setting("if=").unwrap_or_else(|| "-".into()));
    match setting("of=") {
        Some(file) => m.write(&file, WriteKind::Replace, text),
        None => m.print(text),
    }
}

pub(super) fn split(m: &mut Machine, call: &CommandLine) {
    let text = contents(m, call.files().get(..1).unwrap_or_default(), &Reading::default());
    if let Some(code) = call.args.value("--filter") {
        return m.child(|m| {
            m.at.input = Input::of(text);
            run_code(m, code, &[]);
        });
    }
    let prefix = call.args.operand(1).unwrap_or("x");
    m.write(&format!("{prefix}aa").into(), WriteKind::Replace, text);
}

/// The files are those that the patch names, where its text is known.
pub(super) fn begin_patch(m: &mut Machine, call: &CommandLine) {
    let patch = call.words.first().cloned().unwrap_or_else(|| m.input());
    apply_patch(m, &patch, |_, text| patch.part(text));
}

/// `word` makes a word of a path in the patch.
pub(crate) fn apply_patch(m: &mut Machine, patch: &str, word: impl Fn(&mut Machine, &str) -> Word) {
    for file in FilePatch::all_in(patch) {
        let path = word(m, file.path);
        match file.kind {
            PatchKind::Add => m.write(&path, WriteKind::Replace, file.added().into()),
            PatchKind::Update => m.write(&path, WriteKind::Edit, file.added().into()),
            PatchKind::Move(to) => {
                let to = word(m, to);
                let moved =
                    copy_to(m, &path, &to, false, Copying { recursive: false, keeps: false, moves: true });
                m.write(&moved, WriteKind::Edit, file.added().into());
            }
            PatchKind::Delete => {
                let is_folder = m.is_folder(&path);
                m.delete(&path, is_folder, DeleteKind::Remove);
            }
        }
    }
}

pub(super) fn patch(m: &mut Machine, call: &CommandLine) {
    let (named, patches) =
        call.files().split_at(usize::from(call.program == "patch").min(call.files().len()));
    let text = contents(m, patches, &Reading::default());
    if call.is("dry") {
        return;
    }
    if let [file] = named {
        m.open(file, WriteKind::Edit);
        return;
    }
    let strip = call
        .args
        .value("-p")
        .and_then(|count| count.parse().ok())
        .unwrap_or(usize::from(call.program == "git"));
    for path in text
        .lines()
        .filter_map(|line| line.strip_prefix("+++ ")?.split('\t').next())
        .filter(|path| *path != "/dev/null")
    {
        let path = path.splitn(strip.min(64) + 1, '/').last().unwrap_or(path);
        m.open(&path.into(), WriteKind::Edit);
    }
}
