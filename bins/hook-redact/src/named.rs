//! The words of a call that may be paths. A secret file among them may lie outside the project.

use std::path::{Path, PathBuf};

use hookset::paths::{absolute, possible_in, with_tilde};
use hookset::{Value, text};

pub(crate) fn in_input(cwd: &Path, input: &Value) -> Vec<PathBuf> {
    let paths = ["file_path", "path"].into_iter().filter_map(|key| input[key].as_str());
    paths
        .map(|path| absolute(path, cwd))
        .chain(in_command(cwd, input["command"].as_str().unwrap_or("")))
        .collect()
}

pub(crate) fn in_command(cwd: &Path, command: &str) -> Vec<PathBuf> {
    const LOOKED_AT: usize = 2048;
    let words = possible_in(text::head(command, LOOKED_AT)).filter(|word| word.contains(['.', '/']));
    words.map(|word| absolute(&*with_tilde(word), cwd)).collect()
}
