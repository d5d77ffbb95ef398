//! The functions that take a path.

use super::table::PathAction;
use super::tokens::Token;
use super::{Reader, Tokens, Value};
use crate::action;
use crate::machine::End;
use crate::model::{DeleteKind, Filter, Test, Word, WriteKind};
use crate::programs::{Copying, copy_to};

impl Reader<'_, '_> {
    pub(super) fn on_paths(
        &mut self,
        action: PathAction,
        paths: &Value,
        second: &Value,
        tokens: Tokens,
    ) -> Value {
        let mode = second.texts.first().filter(|mode| mode.len() <= 3).map_or("r", Word::as_str);
        let mut result = Value::default();
        for path in self.texts(paths) {
            let m = &mut *self.m;
            match action {
                PathAction::Open if mode.contains(['w', 'x', '>']) && mode != ">>" => {
                    result.sink = Some(m.open(&path, WriteKind::Replace))
                }
                PathAction::Open if mode.contains(['a', '>', '+']) => {
                    result.sink = Some(m.open(&path, WriteKind::Append))
                }
                PathAction::Open | PathAction::Read | PathAction::Show => {
                    let contents = m.read(&path);
                    m.arrive(contents.origin, End::Handed);
                    m.arrive(contents.origin, End::Opened);
                    (result.origin, result.from_file) = (m.join(result.origin, contents.origin), true);
                    if action == PathAction::Show {
                        m.print(contents);
                    }
                }
                PathAction::Write | PathAction::Append => {
                    let text = m.opaque(second.origin);
                    m.write(
                        &path,
                        if action == PathAction::Write { WriteKind::Replace } else { WriteKind::Append },
                        text,
                    );
                }
                PathAction::Touch => _ = m.open(&path, WriteKind::Create),
                PathAction::Folder => _ = m.open(&path, WriteKind::Folder),
                PathAction::Delete | PathAction::DeleteTree => {
                    let asked = |three: &[Token]| {
                        three[0] == Token::Name("recursive") && three[2] != Token::Name("false")
                    };
                    m.delete(
                        &path,
                        action == PathAction::DeleteTree || tokens.windows(3).any(asked),
                        DeleteKind::Remove,
                    );
                }
                PathAction::Copy | PathAction::Move => {
                    let destination = self.texts(second).swap_remove(0);
                    copy_to(
                        self.m,
                        &path,
                        &destination,
                        false,
                        Copying { recursive: true, keeps: false, moves: action == PathAction::Move },
                    );
                }
                PathAction::Chdir => m.at.cwd = m.folder(&path),
                PathAction::Expand if path.starts_with('~') => {
                    let known = path.unknown_from().unwrap_or(path.len());
                    let start = action::path(m, &path[..known]);
                    result.texts.push(m.joined([&start, &path.tail(known)], ""));
                }
                PathAction::Expand => result.texts.push(path),
                PathAction::Parent => result.texts.push(m.within(&path, &"..".into())),
                PathAction::Glob => result.texts.extend(m.globbed(&path)),
                PathAction::Entries | PathAction::Descendants => {
                    let glob = second.texts.first().map_or("*", Word::as_str);
                    let max_depth =
                        if action == PathAction::Descendants || glob.contains('/') { usize::MAX } else { 1 };
                    let test =
                        if matches!(glob, "*" | "**/*") { Test::Always(true) } else { Test::below(glob) };
                    result
                        .texts
                        .push(m.listing(&path, Filter { min_depth: 1, max_depth, ..Filter::new(test) }));
                }
            }
        }
        result
    }

    /// After `name.endswith(…)` or its kin, a name from a listing of everything stands for what passes.
    pub(super) fn narrow(&mut self, name: &str, method: &str, arguments: Tokens) {
        let (before, after) = match method {
            "endswith" | "endsWith" => ("*", ""),
            "startswith" | "startsWith" => ("", "*"),
            _ => return,
        };
        let Some([listed]) = self.bound.get(name).map(|value| &value.texts[..]) else { return };
        let Some(filter) = listed.listing().cloned() else { return };
        let root = listed.listed_folder(&filter);
        let mut tests = match &filter.test {
            Test::Always(true) => Vec::new(),
            Test::Any(earlier) => earlier.clone(),
            _ => return,
        };
        let ends = self.elements(arguments).into_iter().next().unwrap_or_default().texts;
        if ends.is_empty() || !ends.iter().all(Word::is_known) {
            return;
        }
        tests.extend(ends.iter().map(|end| Test::name(&format!("{before}{end}{after}"))));
        let passing = self.m.listing(&root, Filter { test: Test::Any(tests), ..Filter::clone(&filter) });
        self.bind(name, Value::of(vec![passing]));
    }

    /// `open(my $f, "<", $path)` and `open(F, "<path")`
    pub(super) fn perl_open(&mut self, values: Vec<Value>, tokens: Tokens) -> Value {
        let (mode, path) = match &values[..] {
            [_, mode, path] => (mode.clone(), path.clone()),
            [_, both] => {
                let both = self.texts(both).swap_remove(0);
                let path = both.trim_start_matches(['<', '>', ' ']);
                (
                    Value::of(vec![both[..both.len() - path.len()].trim().into()]),
                    Value::of(vec![both.part(path)]),
                )
            }
            _ => return Value::default(),
        };
        let file = self.on_paths(PathAction::Open, &path, &mode, &[]);
        if let Some(Token::Name(handle)) = tokens.iter().find(|token| **token != Token::Name("my")) {
            self.bind(handle, file);
        }
        Value::default()
    }
}
