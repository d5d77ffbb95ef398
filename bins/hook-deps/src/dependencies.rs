//! The dependencies file: which files must be read before which are changed.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hookset::effects::glob_matches;
use hookset::options::ProjectPath;
use hookset::{Project, Result, Value, anyhow, text};
use serde_json::value::RawValue;

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The text of a dependencies file, which is parsed only for a call that touches files.
pub(crate) struct DependenciesFile {
    pub path: PathBuf,
    text: String,
}

#[derive(Default)]
pub(crate) struct Dependencies {
    /// In the order of the file.
    pub rules: Vec<Rule>,
    /// The line and key of each entry that is not a list of paths.
    pub skipped: Vec<(usize, String)>,
}

pub(crate) struct Rule {
    pub glob: String,
    pub needs: Vec<String>,
    pub line: usize,
}

impl DependenciesFile {
    pub(crate) fn find(project: &Project, file: &ProjectPath) -> Result<Option<Self>> {
        let path = match file.written() {
            written if written.starts_with("~") => file.resolve(project)?,
            written => project.file(written),
        };
        Ok(text::read(&path)?.filter(|text| !text.trim().is_empty()).map(|text| Self { path, text }))
    }

    pub(crate) fn parse(&self) -> Result<Dependencies> {
        let no_object = |line: usize| {
            let example = r#"{"billing/*.py": ["docs/ledger.md"]}"#;
            anyhow!("{}:{line}: expected an object such as {example}", self.path.display())
        };
        let top: Object = serde_json::from_str(&self.text).map_err(|error| match error.is_data() {
            true => no_object(error.line()),
            false => anyhow!(text::json_error(&self.path, &error)),
        })?;
        let globs: Object = match top.get("globs").map(|globs| globs.get()) {
            Some(globs) => {
                serde_json::from_str(globs).map_err(|_| no_object(text::line_of(&self.text, globs)))?
            }
            None => top,
        };
        let mut entries: Vec<_> = globs.iter().map(|(glob, needs)| (glob, needs.get())).collect();
        entries.sort_by_key(|(_, needs)| needs.as_ptr());

        let mut dependencies = Dependencies::default();
        let (mut rest, mut line) = (self.text.as_str(), 1);
        for (glob, needs) in entries {
            line += text::line_of(rest, needs) - 1;
            rest = &rest[needs.as_ptr().addr() - rest.as_ptr().addr()..];
            match serde_json::from_str::<Vec<Value>>(needs) {
                _ if matches!(glob.as_str(), "_comment" | "$schema" | "//") => {}
                Ok(needs) => {
                    let needs = needs.iter().filter_map(Value::as_str).map(portable).collect();
                    dependencies.rules.push(Rule { glob: portable(glob), needs, line });
                }
                Err(_) => dependencies.skipped.push((line, glob.clone())),
            }
        }
        Ok(dependencies)
    }
}

impl Dependencies {
    /// What must be read before the file called `name` is changed. It may repeat itself.
    pub(crate) fn needed_for(&self, name: &str) -> impl Iterator<Item = &str> {
        // A route such as `app/[id]/page.tsx` is a name, although it reads as a glob.
        let names = |glob: &str, name: &str| glob == name || glob_matches(glob, name);
        let fits = move |rule: &&Rule| match cfg!(windows) {
            true => names(&rule.glob.to_lowercase(), &name.to_lowercase()),
            false => names(&rule.glob, name),
        };
        self.rules.iter().filter(fits).flat_map(|rule| &rule.needs).map(String::as_str)
    }

    /// The real path of `file`, if some rule needs that file.
    pub(crate) fn tracked(&self, project: &Project, file: &Path) -> Option<PathBuf> {
        let real = Project::resolve(file);
        // Names first, which spares the disk a question for each listed file.
        let is_named = |name: &OsStr| {
            [file, &real].iter().filter_map(|path| path.file_name()).any(|own| own.eq_ignore_ascii_case(name))
        };
        let tree = LazyCell::new(|| place_of(project, &real).0);
        let mut listed = self.rules.iter().flat_map(|rule| &rule.needs).map(Path::new);
        let is_file = |need: &Path| {
            let path = tree.root().join(need);
            path == real || Project::resolve(&path) == real
        };
        listed.any(|need| need.file_name().is_some_and(is_named) && is_file(need)).then(|| real.clone())
    }
}

/// The project in the work tree that holds `file`, and what the globs are matched against: the real
/// path from the root there, or the whole of it if it lies outside.
pub(crate) fn place_of(project: &Project, file: &Path) -> (Project, PathBuf) {
    project.locate(file).unwrap_or_else(|| (project.clone(), Project::resolve(file)))
}

/// The file may have been written on Windows.
fn portable(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").into()
}
