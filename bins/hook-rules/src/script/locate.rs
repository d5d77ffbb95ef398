//! Whether a `run` value names a file or is code, and which file.

use std::env;
use std::path::{Path, PathBuf};

use hookset::{Project, Result, bail};

use crate::rules::{Rule, RuleScope, RunKey};

pub(crate) enum Script<'a> {
    Inline(&'a str),
    File { path: PathBuf, args: Vec<&'a str> },
}

/// Where a rule's scripts are looked for.
#[derive(Clone, Copy)]
pub(crate) struct Locator<'a> {
    pub(crate) project: &'a Project,
    pub(crate) trusted: bool,
}

impl Locator<'_> {
    pub(crate) fn locate<'a>(&self, rule: &Rule, run: &'a RunKey) -> Result<Script<'a>> {
        let value = run.value.as_str();
        if run.native || value.contains('\n') {
            return Ok(Script::Inline(value));
        }
        let mut words = value.split_whitespace();
        let first = words.next().unwrap_or_default();
        let is_plain = !value.contains(|c| "$`'\"\\|&;<>(){}[]*?#".contains(c));
        let names_file = first.contains('/') && !first.contains('=') || first.ends_with(".sh");
        // A bare word such as `true` is a command, unless the rule's author put a file of that name there.
        if let Some(path) = self.find(rule, value, names_file) {
            return Ok(Script::File { path, args: Vec::new() });
        }
        if !(is_plain && names_file) {
            return Ok(Script::Inline(value));
        }
        match self.find(rule, first, true) {
            Some(_) if value.contains(" ~") => Ok(Script::Inline(value)),
            Some(path) => Ok(Script::File { path, args: words.collect() }),
            None if is_on_path(first) => Ok(Script::Inline(value)),
            None if self.project.file(first).is_file() => {
                bail!("the script {first} is the project's, which is not trusted; see `hookctl trust`")
            }
            None => bail!("the script {first} does not exist"),
        }
    }

    /// The file that inline code starts with, if it is spelt out and missing.
    pub(crate) fn missing_program(&self, code: &str) -> Option<PathBuf> {
        let word = code.split_whitespace().next()?;
        let whole = ['"', '\''].iter().all(|quote| word.matches(*quote).count() % 2 == 0);
        let word = word.replace(['"', '\'', '{', '}'], "");
        let (start, rest) = word.split_once('/')?;
        let path = match start {
            _ if start == "." || start.strip_prefix('$') == Some(hookset::client::PROJECT_VARIABLE) => {
                self.project.file(rest)
            }
            "$HOME" | "~" => hookset::paths::absolute(Path::new("~").join(rest), Path::new("")),
            "" => PathBuf::from(&word),
            _ => return None,
        };
        (whole && !rest.contains(|c| "$`\\|&;<>()*?[".contains(c)) && !path.exists()).then_some(path)
    }

    /// A project's file never stands in for one that lies beside the user's or a pack's rule.
    fn find(&self, rule: &Rule, name: &str, may_be_in_project: bool) -> Option<PathBuf> {
        let source = &rule.place.source;
        let name = hookset::paths::absolute(name, Path::new(""));
        let folders = [source.path.parent()?, &source.base];
        let beside = || folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file());
        let in_project = || Some(self.project.file(&name)).filter(|path| path.is_file());
        match source.scope {
            RuleScope::Project => in_project().or_else(beside).or_else(|| {
                // In a linked worktree, a script that only the main checkout has.
                let relative =
                    |folder: &&Path| Some(folder.strip_prefix(self.project.root()).ok()?.join(&name));
                folders
                    .iter()
                    .filter_map(relative)
                    .map(|path| self.project.file(path))
                    .find(|path| path.is_file())
            }),
            _ => beside().or_else(|| in_project().filter(|_| self.trusted && may_be_in_project)),
        }
    }
}

fn is_on_path(name: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    !name.contains('/') && env::split_paths(&path).any(|folder| folder.join(name).is_file())
}
