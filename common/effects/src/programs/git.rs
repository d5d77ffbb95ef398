//! git's subcommands that read or write files by name.

use super::globs::pathspec;
use super::table::CommandLine;
use crate::machine::{End, Machine, Reading};
use crate::model::{Word, WriteKind};
use crate::paths;

/// What `git -c alias.x=… x` stands for.
pub(super) fn alias(call: &CommandLine, command: &[Word]) -> Option<Vec<Word>> {
    let (name, rest) = command.split_first().filter(|_| call.row.name == "git")?;
    let text = call
        .args
        .values("-c")
        .find_map(|setting| setting.strip_prefix("alias.")?.strip_prefix(name.as_str())?.strip_prefix('='))?;
    let start: Vec<Word> = match text.strip_prefix('!') {
        Some(code) => vec!["sh".into(), "-c".into(), format!("{code} \"$@\"").into(), "git".into()],
        None => ["git"].into_iter().chain(text.split_whitespace()).map(Word::from).collect(),
    };
    Some([&start, rest].concat())
}

fn root(m: &Machine) -> Option<Word> {
    let root = m.at.cwd.as_deref()?.ancestors().find(|folder| folder.join(".git").exists())?;
    Some(paths::portable(root).into())
}

/// The operands that are paths: those after `--` or else those that exist or look like a file's name.
fn paths_among<'a>(m: &mut Machine, call: &CommandLine<'a>) -> Vec<&'a Word> {
    let mut is_path = |word: &&Word| {
        let extension = word.file_name().rsplit_once('.').map(|(_, extension)| extension);
        let named_like_a_file = extension.is_some_and(|end| end.starts_with(char::is_alphabetic))
            && !word.file_name().contains("..");
        named_like_a_file || word.listing().is_some() || m.folder(word).is_some_and(|path| path.exists())
    };
    match call.args.after_dashes() {
        Some(paths) => paths.to_vec(),
        None => call.files().iter().copied().filter(|word| !word.contains(':') && is_path(word)).collect(),
    }
}

pub(super) fn history(m: &mut Machine, call: &CommandLine) {
    if call.is_quiet() {
        return m.print_opaque(None);
    }
    let mut origin = None;
    let revisions = call.files().len() - call.args.after_dashes().map_or(0, <[_]>::len);
    for word in &call.files()[..revisions] {
        let Some((revision, path)) = word.rsplit_once(':').filter(|_| !paths::has_drive(word)) else {
            continue;
        };
        let from = if path.starts_with("./") || path.starts_with("../") { None } else { root(m) };
        let path = m.within(&from.unwrap_or_default(), &word.part(path));
        let text = m.read_as(&path, Reading { revision: Some(revision.to_owned()), ..Reading::default() });
        origin = m.join(origin, text.origin);
    }
    let mut files = if call.args.has("--no-index") { call.files().to_vec() } else { paths_among(m, call) };
    let ranges: Vec<Word> =
        call.args.values("-L").filter_map(|range| Some(range.part(range.rsplit_once(':')?.1))).collect();
    files.extend(&ranges);
    for file in files {
        if let Some(file) = pathspec(m, file) {
            let text = m.read_as(&file, Reading { recursive: true, search: true, revision: None });
            origin = m.join(origin, text.origin);
        }
    }
    m.print_opaque(origin);
}

pub(super) fn stage(m: &mut Machine, call: &CommandLine) {
    for file in call.files().iter().copied().chain(call.values("read")).filter(|_| !call.is_dry()) {
        if let Some(file) = pathspec(m, file) {
            let text = m.read_as(&file, Reading::tree(true));
            m.arrive(text.origin, End::Git);
        }
    }
    m.print_opaque(None);
}

pub(super) fn restore(m: &mut Machine, call: &CommandLine) {
    if call.is_dry() {
        return;
    }
    let files = if call.row.name == "git/restore" { call.files().to_vec() } else { paths_among(m, call) };
    for file in files {
        if let Some(file) = pathspec(m, file) {
            m.open(&file, WriteKind::Edit);
        }
    }
}

pub(super) fn clone(m: &mut Machine, call: &CommandLine) {
    let folder = match call.files() {
        [folder, ..] if call.row.kind == "worktree" => Word::clone(folder),
        [url] => url.part(url.file_name().trim_end_matches(".git")),
        [_, folder, ..] => Word::clone(folder),
        [] => return,
    };
    m.open(&folder, WriteKind::Tree);
}

pub(super) fn toplevel(m: &mut Machine, call: &CommandLine) {
    match call.args.has("--show-toplevel").then(|| root(m)).flatten() {
        Some(root) => m.print_line(root),
        None => m.print_opaque(None),
    }
}
