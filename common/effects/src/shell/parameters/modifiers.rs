//! `$file:h` and its kin.

use crate::machine::Machine;
use crate::model::Word;
use crate::paths;

/// `value` after one modifier. `None` if that cannot be told.
pub(super) fn modified(m: &mut Machine, value: &Word, modifier: &str) -> Option<Word> {
    let unknown_end = value.unknown_parts.last().map_or(0, |part| part.range.end);
    let path = Some(value.trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or(value);
    let slash = path.rfind('/').filter(|at| *at >= unknown_end);
    let dot = value.rfind(['.', '/']).filter(|at| *at >= unknown_end && value[*at..].starts_with('.'));
    let rewritten = match (modifier, slash, dot) {
        ("h", Some(slash), _) => value.slice(0..path[..slash].trim_end_matches('/').len().max(1)),
        ("t", Some(slash), _) => value.slice(slash + 1..path.len()),
        ("r", _, Some(dot)) => value.slice(0..dot),
        ("e", _, Some(dot)) => value.slice(dot + 1..value.len()),
        _ if !value.is_known() => return None,
        ("h", ..) => ".".into(),
        ("t", ..) => value.part(path),
        ("r", ..) => value.clone(),
        ("e", ..) => Word::default(),
        ("u", ..) => value.to_uppercase().into(),
        ("l", ..) => value.to_lowercase().into(),
        ("a", ..) => paths::portable(&m.folder(value)?).into(),
        ("A" | "P", ..) => paths::portable(&paths::real(&m.folder(value)?)).into(),
        _ => {
            let edit = modifier.trim_start_matches('g').strip_prefix('s')?;
            let mut parts = edit.split(edit.chars().next()?).skip(1);
            let (old, new) = (parts.next().filter(|old| !old.is_empty())?, parts.next().unwrap_or_default());
            let count = if modifier.starts_with('g') { usize::MAX } else { 1 };
            let is_plain = !edit.contains(['$', '&', '\\', '"', '\'']) && m.spend(value.len() * new.len());
            is_plain.then(|| value.replacen(old, new, count))?.into()
        }
    };
    Some(Word { origin: value.origin, ..rewritten })
}
