//! Globs that a program matches by itself.

use crate::machine::Machine;
use crate::model::{Filter, Limit, Test, Word};
use crate::shell::braces;

/// `root`, or the files below it that the globs pick. A glob that starts with `!` leaves files out.
pub(crate) fn picked_by_globs(m: &mut Machine, root: &Word, globs: &[String]) -> Word {
    let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
    for glob in globs {
        let Some(all) = braces::expand(glob, Limit::PATHS).filter(|all| m.step(all.len() * 256)) else {
            m.stop(Limit::Paths);
            break;
        };
        for glob in all {
            match glob.strip_prefix('!') {
                Some(glob) => unwanted.push(Test::below(glob)),
                None => wanted.push(Test::below(&glob)),
            }
        }
    }
    // A file that is named is searched whatever the globs say.
    if wanted.is_empty() || m.folder(root).is_some_and(|path| path.is_file()) {
        return root.clone();
    }
    let unwanted = Test::Any(unwanted);
    let test = Test::All(vec![Test::Any(wanted), Test::Folder.not(), unwanted.clone().not()]);
    m.listing(root, Filter { prune: unwanted, ..Filter::new(test) })
}

/// The files that a pathspec picks. `None` for one that leaves files out.
pub(super) fn pathspec(m: &mut Machine, word: &Word) -> Option<Word> {
    if word.starts_with(":!") || word.starts_with(":^") || word.starts_with(":(exclude") {
        return None;
    }
    let quoted_glob = word.listing().is_none() && word.is_known() && word.contains('*');
    Some(if quoted_glob {
        picked_by_globs(m, &".".into(), std::slice::from_ref(&word.text))
    } else {
        word.clone()
    })
}
