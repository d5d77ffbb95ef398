//! Globs with `(a|b)`, and with qualifiers such as `(N/)`.

use std::path::Path;
use std::sync::Arc;

use crate::machine::{Machine, Zsh};
use crate::model::{Limit, Word};

const MOST_ALTERNATIVES: usize = 256;

/// `^a` and `*~a` may match anything, for all that is known here.
pub(in crate::shell) fn without_exclusions(text: &str) -> String {
    let text = text.split('~').next().filter(|kept| kept.contains(['*', '?'])).unwrap_or(text);
    let parts = text
        .split('/')
        .map(|part| part.split_once('^').map_or(part.into(), |(start, _)| format!("{start}*")));
    parts.collect::<Vec<_>>().join("/")
}

/// Add the paths that `pattern` matches or, with none, what it would if they were there.
pub(in crate::shell) fn glob(
    m: &mut Machine,
    options: Zsh,
    word: Word,
    pattern: &str,
    words: &mut Vec<Word>,
) {
    if options.no_glob {
        return words.push(word);
    }
    let (pattern, qualifiers) = qualified(pattern, options);
    let word = word
        .slice(0..word.len().saturating_sub(if qualifiers.is_empty() { 0 } else { qualifiers.len() + 2 }));
    // These run code, or rewrite each match.
    if qualifiers.contains([':', 'e', 'P', '$']) || qualifiers.starts_with('+') {
        return words.push(m.opaque(word.origin));
    }
    let (Some(patterns), Some(texts)) = (alternatives(pattern), alternatives(&word.replace('\\', "\\\\")))
    else {
        return m.stop(Limit::Paths);
    };
    m.spend(patterns.len() * pattern.len());
    let dots = m.shell.options.dot_glob;
    m.shell.options.dot_glob |= qualifiers.contains('D');
    let mut found = Vec::new();
    for (index, one) in patterns.iter().enumerate() {
        let spelt = match texts.get(index).filter(|_| one != pattern && texts.len() == patterns.len()) {
            Some(text) if word.is_known() => word.part(text),
            Some(text) => word
                .unknown_parts
                .last()
                .and_then(|last| {
                    let end = last.range.end;
                    Some(word.slice(0..end).between("", text.strip_prefix(&word[..end])?))
                })
                .unwrap_or_else(|| m.opaque(word.origin)),
            None => word.clone(),
        };
        m.glob(spelt, &one.replace("***/", "**/"), &mut found);
    }
    m.shell.options.dot_glob = dots;
    if patterns[0] == pattern && qualifiers.is_empty() && !options.null_glob {
        return words.extend(found);
    }
    let mut is_match = |path: &Word| {
        let Some(path) = m.folder(path) else { return true };
        path.symlink_metadata().is_ok() && fits(qualifiers, &path)
    };
    let (mut matches, others): (Vec<_>, Vec<_>) = found.into_iter().partition(|path| is_match(path));
    matches.sort_by(|a, b| a.text.cmp(&b.text));
    matches.dedup_by(|a, b| a.text == b.text && a.is_known());
    if matches.is_empty() && !options.null_glob && !qualifiers.contains('N') {
        let is_missing = |path: &Word| m.folder(path).is_some_and(|path| !path.exists());
        matches.extend(
            others.into_iter().filter(is_missing).map(|path| Word { glob: Some(Arc::from(&*path)), ..path }),
        );
    }
    words.extend(matches);
}

/// The pattern without its qualifiers, and those.
fn qualified(pattern: &str, options: Zsh) -> (&str, &str) {
    let split = pattern.strip_suffix(')').and_then(|open| open.rsplit_once('('));
    let are_qualifiers = |(start, inside): &(&str, &str)| {
        let is_meant = options.qualifiers || (options.extended_glob && inside.starts_with("#q"));
        is_meant
            && !start.is_empty()
            && !start.ends_with('\\')
            && !inside.ends_with('\\')
            && !inside.contains(['|', ')'])
    };
    split.filter(are_qualifiers).unwrap_or((pattern, ""))
}

/// Qualifiers that ask about anything but the kind of file may pick it.
fn fits(qualifiers: &str, path: &Path) -> bool {
    match qualifiers.trim_start_matches("#q").trim_matches(['N', 'D']) {
        "/" => path.is_dir() && !path.is_symlink(),
        "." => path.is_file() && !path.is_symlink(),
        "@" => path.is_symlink(),
        _ => true,
    }
}

/// A pattern for each way through the groups. `None` if there are too many.
fn alternatives(pattern: &str) -> Option<Vec<String>> {
    let (mut done, mut pending) = (Vec::new(), vec![pattern.to_owned()]);
    for _ in 0..2 * MOST_ALTERNATIVES {
        let Some(pattern) = pending.pop() else { return Some(done) };
        let Some(marks) = first_group(&pattern) else {
            done.push(pattern);
            continue;
        };
        let (start, end) = (&pattern[..marks[0]], &pattern[marks[marks.len() - 1] + 1..]);
        if pending.len() + marks.len() > MOST_ALTERNATIVES {
            break;
        }
        pending
            .extend(marks.windows(2).rev().map(|pair| [start, &pattern[pair[0] + 1..pair[1]], end].concat()));
    }
    None
}

/// Where the first group's brackets and its own bars are.
fn first_group(pattern: &str) -> Option<Vec<usize>> {
    let (mut marks, mut depth, mut hidden) = (Vec::new(), 0, false);
    for (at, byte) in pattern.bytes().enumerate().take(4096) {
        match byte {
            _ if hidden => {}
            b'(' => {
                depth += 1;
                marks.extend((depth == 1).then_some(at));
            }
            b'|' if depth == 1 => marks.push(at),
            b')' if depth == 1 => return Some([marks, vec![at]].concat()),
            b')' if depth > 0 => depth -= 1,
            _ => {}
        }
        hidden = !hidden && byte == b'\\';
    }
    None
}
