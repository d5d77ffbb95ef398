//! Archivers and compressors.

use super::deliver::deliver;
use super::table::CommandLine;
use super::text::contents;
use crate::Args;
use crate::machine::{Machine, Reading};
use crate::model::{DeleteKind, Word, WriteKind};

fn store(m: &mut Machine, archive: Option<&Word>, files: &[&Word], recursive: bool) {
    let origin = contents(m, files, &Reading::tree(recursive)).origin;
    match archive.filter(|archive| *archive != "-") {
        Some(archive) => {
            let packed = m.opaque(origin);
            m.write(archive, WriteKind::Replace, packed);
        }
        None => m.print_opaque(origin),
    }
}

/// Print the named members of an archive, which are files of some other place.
fn print_members(m: &mut Machine, archive: &Word, members: &[&Word]) {
    let mut origin = archive.origin;
    m.elsewhere(|m| {
        let named = contents(m, members, &Reading::default());
        origin = m.join(origin, named.origin);
    });
    m.print_opaque(origin);
}

pub(super) fn tar(m: &mut Machine, call: &CommandLine) {
    // `tar czf out.tgz …` has its options without the dash.
    let mut words = call.words.to_vec();
    if let Some(first) = words.first().filter(|first| !first.starts_with('-')).cloned() {
        let mut values = words.drain(..).skip(1).collect::<Vec<_>>().into_iter();
        for letter in first.chars().take(32) {
            words.push(format!("-{letter}").into());
            words.extend("fCTX".contains(letter).then(|| values.next()).flatten());
        }
        words.extend(values);
    }
    let args = Args::scan(&words, call.syntax);
    let (archive, folder) =
        (args.value("-f --file"), args.value("-C --directory").cloned().unwrap_or_else(|| ".".into()));
    if args.has("-c -r -u --create --append --update") {
        // A `-C` holds for the operands after it.
        let first = words.iter().position(|word| word.starts_with("-C") || word.starts_with("--directory"));
        let before = Args::scan(&words[..first.unwrap_or(words.len())], call.syntax).operands().len();
        let place = |(index, &file): (usize, &&Word)| {
            if index < before { file.clone() } else { m.within(&folder, file) }
        };
        let mut files: Vec<Word> = args.operands().iter().enumerate().map(place).collect();
        for list in args.values("-T --files-from") {
            let names = m.read(list);
            files.extend(names.lines().take(1000).map(|name| names.part(name)));
        }
        store(m, archive, &files.iter().collect::<Vec<_>>(), true);
        if args.has("--remove-files") {
            files.iter().for_each(|file| m.delete(file, true, DeleteKind::Move));
        }
        return;
    }
    let packed = m.read(archive.unwrap_or(&"-".into()));
    if !args.has("-x --extract --get") {
        m.print_opaque(None);
    } else if args.has("-O --to-stdout") {
        print_members(m, &packed, args.operands());
    } else {
        m.write(&folder, WriteKind::Tree, packed);
    }
}

pub(super) fn zip(m: &mut Machine, call: &CommandLine) {
    if call.row.skip() > 0 && !matches!(call.args.operand(0), Some("a" | "u")) {
        return m.print_opaque(None);
    }
    // All after `-x` is left out.
    let words = call.words.split(|word| word == "-x" || word == "--exclude").next().unwrap_or_default();
    let args = Args::scan(words, call.syntax);
    if let Some([archive, files @ ..]) = args.operands().get(call.row.skip()..) {
        store(m, Some(archive), files, call.is("tree"));
    }
}

pub(super) fn unzip(m: &mut Machine, call: &CommandLine) {
    let [archive, members @ ..] = call.files() else { return };
    let packed = m.read(archive);
    if call.args.has("-p -c") {
        print_members(m, &packed, members);
    } else if call.is("dry") {
        m.print_opaque(None);
    } else {
        m.write(call.args.value("-d").unwrap_or(&".".into()), WriteKind::Tree, packed);
    }
}

pub(super) fn compress(m: &mut Machine, call: &CommandLine) {
    if call.is("dry") {
        return m.print_opaque(None);
    }
    if call.files().is_empty() || call.args.has("-c --stdout -o") {
        let origin = contents(m, call.files(), &Reading::default()).origin;
        let packed = m.opaque(origin);
        return deliver(m, call, packed);
    }
    let unpacks = call.program.contains("un") || call.args.has("-d --decompress");
    let suffix = match call.program {
        "gzip" | "pigz" => "gz",
        "bzip2" => "bz2",
        "zstd" => "zst",
        program => program,
    };
    for &file in call.files() {
        let result = match file.rsplit_once('.') {
            Some((stem, _)) if unpacks => file.part(stem),
            _ => file.between("", &format!(".{suffix}")),
        };
        store(m, Some(&result), &[file], call.is("tree"));
        if !call.args.has("-k --keep") && !call.program.ends_with("zstd") {
            m.delete(file, false, DeleteKind::Move);
        }
    }
}
