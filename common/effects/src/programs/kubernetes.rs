//! What a `kubectl` command is applied to.

use crate::model::Run;

/// The kinds of object that a run of `kubectl` applies `verb` to, in lower case. They come first, as
/// in `pod,pvc`, or with each name, as in `pvc/data`.
pub fn kubernetes_kinds(run: &Run, verb: &str) -> Vec<String> {
    let words = || run.positionals().map(|(word, _)| word).filter(|_| run.canonical() == "kubectl");
    let objects = || words().skip_while(|word| *word != verb).skip(1);
    let kinds =
        objects().take(1).chain(objects().filter(|word| word.contains('/'))).flat_map(|word| word.split(','));
    kinds.filter_map(|kind| kind.split(['/', '.']).next()).map(str::to_ascii_lowercase).collect()
}
