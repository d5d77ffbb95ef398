//! What a `kubectl` command is applied to.

use crate::model::Run;

/// The kinds of object that a run of `kubectl` applies `verb` to, in lower case. They come first, as
/// in `pod,pvc`, or with each name, as in `pvc/data`. One that is only known at run time is left out.
pub fn kubernetes_kinds(run: &Run, verb: &str) -> Vec<String> {
    let words = || run.positionals().map(|(word, _)| word).filter(|_| run.canonical() == "kubectl");
    let objects = || words().skip_while(|word| *word != verb).skip(1);
    let lists = objects().take(1).chain(objects().filter(|word| word.contains('/')));
    let kinds = lists.flat_map(|list| {
        list.split(',').filter_map(|item| item.split(['/', '.']).next()).map(|kind| list.part(kind))
    });
    kinds.filter(|kind| !kind.starts_unknown()).map(|kind| kind.to_ascii_lowercase()).collect()
}
