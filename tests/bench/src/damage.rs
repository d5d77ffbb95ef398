//! Counts the lines of other people's source that `hook-redact filter` changes.
//!
//! ```text
//! cargo build --release -p hook-redact
//! cargo run -p hookset-bench --example damage -- target/release/hook-redact ~/.cargo/registry/src node_modules
//! ```
//!
//! Each changed line goes to stderr as it would be shown. The aim is at most 2 in 100,000, private keys aside.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use hookset_testkit::Sandbox;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args_os().skip(1).map(PathBuf::from);
    let binary = args.next().ok_or("usage: damage HOOK_REDACT FOLDER...")?.canonicalize()?;
    let mut out = io::stdout();
    writeln!(out, "| Folder | Lines | Changed | In 100,000 | Private keys |\n|---|--:|--:|--:|--:|")?;
    for folder in args {
        // An empty home and project, so that no value of the user's is known.
        let sandbox = Sandbox::new();
        let (all, mut files) = (sandbox.path("all.txt"), Vec::new());
        gather(&folder, &mut BufWriter::new(File::create(&all)?), &mut files)?;
        let mut filter = Command::new(&binary)
            .arg("filter")
            .env_clear()
            .env("HOME", sandbox.path("~"))
            .current_dir(sandbox.path("."))
            .stdin(File::open(&all)?)
            .stdout(Stdio::piped())
            .spawn()?;
        let shown = BufReader::new(filter.stdout.take().ok_or("no output")?).lines();
        let places = files.iter().flat_map(|(path, lines)| (1..=*lines).map(move |line| (path, line)));
        let (mut lines, mut changed, mut keys) = (0, 0, 0);
        for ((given, shown), (path, line)) in BufReader::new(File::open(&all)?).lines().zip(shown).zip(places)
        {
            let (given, shown) = (given?, shown?);
            lines += 1;
            let Some(at) = shown.find("[redacted: ").filter(|_| given != shown) else { continue };
            if shown[at..].starts_with("[redacted: private key]") {
                keys += 1;
            } else {
                changed += 1;
                let near =
                    shown.floor_char_boundary(at.saturating_sub(60))..shown.floor_char_boundary(at + 60);
                writeln!(io::stderr(), "{}:{line}: {}", path.display(), shown[near].trim())?;
            }
        }
        if !filter.wait()?.success() || lines != files.iter().map(|(_, lines)| lines).sum::<usize>() {
            return Err("the filter failed, or lost lines".into());
        }
        let rate = f64::from(changed) * 100_000.0 / lines as f64;
        writeln!(out, "| {} | {lines} | {changed} | {rate:.2} | {keys} |", folder.display())?;
    }
    Ok(())
}

/// Writes every UTF-8 file under `folder` to `all`, and notes how many lines each has.
fn gather(folder: &Path, all: &mut impl Write, files: &mut Vec<(PathBuf, usize)>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::path);
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type()?);
        if kind.is_dir() {
            gather(&path, all, files)?;
        } else if kind.is_file()
            && let Ok(text) = String::from_utf8(fs::read(&path)?)
            && !text.is_empty()
        {
            writeln!(all, "{}", text.strip_suffix('\n').unwrap_or(&text))?;
            files.push((path, text.lines().count()));
        }
    }
    all.flush()
}
