//! Globs, matched against the disk.

use std::fs;
use std::rc::Rc;
use std::sync::Arc;

use super::Machine;
use crate::model::{Filter, Limit, Test, Word};
use crate::pattern::glob_matches;

/// What it costs to look at one name in a folder, in the machine's measure of work.
const ENTRY_COST: usize = 192;
const LONGEST_PATTERN: usize = 4096;

fn is_wild(part: &str) -> bool {
    let mut hidden = false;
    part.char_indices().any(|(at, c)| {
        let wild = !hidden && (c == '*' || c == '?' || (c == '[' && part[at..].contains(']')));
        hidden = !hidden && c == '\\';
        wild
    })
}

fn unescaped(part: &str) -> String {
    let mut chars = part.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
}

impl Machine<'_> {
    /// Add the paths that `pattern` matches or, with none, `word` itself.
    pub(crate) fn glob(&mut self, mut word: Word, pattern: &str, words: &mut Vec<Word>) {
        if pattern.len() > LONGEST_PATTERN || !is_wild(pattern) {
            return words.push(word);
        }
        // zsh, and bash with `globstar`, descend here. Walking is left to whoever needs the paths.
        if let Some((root, below)) = pattern.split_once("**/")
            && (root.is_empty() || root.ends_with('/'))
            && !is_wild(root)
        {
            let root = word.part(
                word.split_once("**/").map(|(root, _)| root).filter(|root| !root.is_empty()).unwrap_or("."),
            );
            let filter = Filter { min_depth: 1, ..Filter::new(Test::below(below.trim_end_matches('/'))) };
            return words.push(self.listing(&root, filter));
        }
        word.glob = Some(Arc::from(word.as_str()));
        let matches = if word.is_known() { self.cached_matches(pattern) } else { Some(Rc::default()) };
        let Some(matches) = matches else { return self.unexpanded(&word, pattern, words) };
        if matches.is_empty() {
            words.push(word);
        } else if self.spend(matches.iter().map(|path| path.len() + 2 * size_of::<Word>()).sum()) {
            words.extend(matches.iter().map(|path| Word { glob: word.glob.clone(), ..word.part(path) }));
        }
    }

    /// Adds one word for a pattern with too many matches, so that only whoever needs the paths walks them.
    fn unexpanded(&mut self, word: &Word, pattern: &str, words: &mut Vec<Word>) {
        let fixed = pattern.split_inclusive('/').take_while(|part| !is_wild(part)).map(str::len).sum();
        let (root, below) = pattern.split_at(fixed);
        let parts: Vec<&str> = below.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.contains(&"..") {
            return self.stop(Limit::Paths);
        }
        let test = Test::Path(format!("*/{}", parts.join("/")));
        let filter = Filter { min_depth: parts.len(), max_depth: parts.len(), ..Filter::new(test) };
        let root =
            Word { glob: None, ..word.part(&if root.is_empty() { ".".into() } else { unescaped(root) }) };
        words.push(self.listing(&root, filter));
    }

    /// `None` if there are too many.
    fn cached_matches(&mut self, pattern: &str) -> Option<Rc<[String]>> {
        let key = (self.at.cwd.clone(), pattern.to_owned(), self.shell.options.dot_glob);
        if let Some(matches) = self.shell.globs.get(&key).filter(|_| !self.at.remote) {
            return Some(Rc::clone(matches));
        }
        let matches: Rc<[String]> =
            self.matches(pattern).filter(|all| self.shell.expanded + all.len() <= Limit::PATHS)?.into();
        if self.count_expanded(matches.len()) && !self.at.remote {
            self.shell.globs.insert(key, Rc::clone(&matches));
        }
        Some(matches)
    }

    /// The paths that `word` names to a program that expands globs itself.
    pub(crate) fn globbed(&mut self, word: &Word) -> Vec<Word> {
        let mut words = Vec::new();
        match word.listing().is_some() || word.glob.is_some() {
            true => words.push(word.clone()),
            false => self.glob(word.clone(), word, &mut words),
        }
        words
    }

    pub(crate) fn count_expanded(&mut self, words: usize) -> bool {
        self.shell.expanded += words;
        if self.shell.expanded > Limit::PATHS {
            self.stop(Limit::Paths);
        }
        self.spend(0)
    }

    fn matches(&mut self, pattern: &str) -> Option<Vec<String>> {
        let mut paths = vec![String::new()];
        let mut unseen = false;
        for part in pattern.split_inclusive('/') {
            let name = part.trim_end_matches('/');
            unseen = !is_wild(name) || name.len() < part.len();
            if !is_wild(name) {
                let part = unescaped(part);
                paths.iter_mut().for_each(|path| path.push_str(&part));
                continue;
            }
            let mut next = Vec::new();
            for path in &paths {
                let Some(folder) = self.folder(&path.as_str().into()) else { continue };
                for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                    let found = entry.file_name();
                    let found = found.to_string_lossy();
                    let visible =
                        !found.starts_with('.') || name.starts_with('.') || self.shell.options.dot_glob;
                    if visible && glob_matches(name, &found) {
                        next.push([path, &*found, &part[name.len()..]].concat());
                    }
                    if next.len() > Limit::PATHS {
                        return None;
                    }
                    if !self.spend(ENTRY_COST + name.len()) {
                        return Some(Vec::new());
                    }
                }
            }
            paths = next;
        }
        if unseen {
            let exists = |path: &str, found: &std::path::Path| {
                if path.ends_with('/') { found.is_dir() } else { found.symlink_metadata().is_ok() }
            };
            paths.retain(|path| self.folder(&path.as_str().into()).is_some_and(|found| exists(path, &found)));
        }
        paths.sort_unstable();
        Some(paths)
    }
}
