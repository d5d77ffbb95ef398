//! Hides secrets in text and in JSON.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use hookset::effects::Action;
use hookset::{Project, client};
use serde_json::Value;

use crate::by_context;
use crate::coverage::Coverage;
use crate::files::SecretFiles;
use crate::found::{Found, merge, replace};
use crate::index::Depth;
use crate::names::is_secret_name;
use crate::placeholder::placeholder;
use crate::reader::secrets_in;
use crate::scanner::Scanner;
use crate::sources::Sources;
use crate::suspicion::may_hold_secret;
use crate::values::{SHORTEST, Strength, is_name_like, is_stand_in};

const PATIENCE: Duration = Duration::from_secs(3);

/// Hides the secrets of one project and its user. It reads nothing until it is first used.
///
/// | For | Use | Hides |
/// |---|---|---|
/// | what a hook writes, shows or says | [`text`](Self::text), [`json`](Self::json) | known values, tokens, keys, and any value that its place gives away, as in `--password=…` |
/// | what a tool returned | [`output`](Self::output), [`output_json`](Self::output_json) | known values, tokens, keys, and a generated value that its place gives away |
///
/// Redact before you cut a text short, since half a secret is harder to know.
#[derive(Debug)]
pub struct Redactor {
    project: Project,
    named: Vec<PathBuf>,
    read_only: bool,
    /// How long a search for secret files may take.
    patience: Duration,
    files: OnceLock<SecretFiles>,
    problems: OnceLock<Vec<String>>,
    top: OnceLock<Scanner>,
    all: OnceLock<Scanner>,
}

impl Redactor {
    /// A redactor for `project`.
    pub fn new(project: &Project) -> Self {
        Self {
            project: project.clone(),
            named: Vec::new(),
            read_only: false,
            patience: PATIENCE,
            files: OnceLock::new(),
            problems: OnceLock::new(),
            top: OnceLock::new(),
            all: OnceLock::new(),
        }
    }

    /// One that writes no state. It knows the secret files of the project's top folders, and those that
    /// other hooks have found.
    pub fn read_only(project: &Project) -> Self {
        // A search whose result is not kept would be as long every time.
        Self { read_only: true, patience: Duration::ZERO, ..Self::new(project) }
    }

    /// The same, searching the whole project even if it cannot keep what it finds.
    #[must_use]
    pub fn patient(self) -> Self {
        Self { patience: PATIENCE, ..self }
    }

    /// The same, knowing also the values of those of `paths` that are secret files or settings, wherever they lie.
    #[must_use]
    pub fn including(self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { named: paths.into_iter().collect(), top: OnceLock::new(), all: OnceLock::new(), ..self }
    }

    /// `text` without secrets, for a log, a message, a notification or the model's context.
    pub fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mut found = self.find(text.as_bytes());
        by_context::find(text, &mut found);
        merge(&mut found);
        hidden(text, &found)
    }

    /// As [`text`](Self::text), for every string in `value`. A field that is named like a secret counts as one.
    pub fn json(&self, value: &mut Value) {
        edit_strings(value, "", &mut |field, text| match self.text(text) {
            Cow::Owned(changed) => Some(changed),
            _ => (is_secret_name(field) && !is_stand_in(text) && !text.contains("://"))
                .then(|| placeholder(field)),
        });
    }

    /// A tool's output without secrets. Names, calls and stand-ins are not hidden, so source code stays as it is.
    pub fn output<'t>(&self, text: &'t str) -> Cow<'t, str> {
        hidden(text, &self.find(text.as_bytes()))
    }

    /// As [`output`](Self::output), for every string in `value`, whose shape stays. Returns what it hid.
    pub fn output_json(&self, value: &mut Value) -> Vec<Found> {
        let mut all = Vec::new();
        edit_strings(value, "", &mut |field, text| {
            let mut found = self.find(text.as_bytes());
            by_context::find_in_field(field, text, &mut found);
            let changed = (!found.is_empty()).then(|| hidden(text, &found).into_owned());
            all.extend(found);
            changed
        });
        all
    }

    /// The names of what is surely a secret in a call's `output`, each once. What its `input` holds does not
    /// count: the model has that already.
    pub fn leaked_by(&self, input: &Value, output: &Value) -> Vec<String> {
        let mut given = None;
        let mut leaked = Vec::new();
        for text in strings(output) {
            for find in self.find(text.as_bytes()).into_iter().filter(Found::is_private) {
                let given: &BTreeSet<&[u8]> = given.get_or_insert_with(|| {
                    let texts = strings(input).into_iter().map(str::as_bytes);
                    texts.flat_map(|text| self.find(text).into_iter().map(|find| &text[find.range])).collect()
                });
                if !given.contains(&text.as_bytes()[find.range.clone()]) {
                    leaked.push(find);
                }
            }
        }
        Found::names(&leaked)
    }

    /// The secrets that [`output`](Self::output) would hide, in order and apart.
    pub fn find(&self, text: &[u8]) -> Vec<Found> {
        if text.len() < SHORTEST { Vec::new() } else { self.scanner(text).find(text) }
    }

    /// Whether the file at `path` holds a secret in its `contents`, or is a secret file, which may get one yet.
    pub fn holds_secret(&self, path: &Path, contents: &[u8]) -> bool {
        self.files().kind(path).is_some() || !self.find(contents).is_empty()
    }

    /// Searches the whole checkout and reads its files, so that later calls need not. Says what it found.
    pub fn index(&self) -> Coverage {
        const MOST_TOLD: usize = 5;
        let coverage = self.sources().coverage();
        let gaps = coverage.problems(&self.project);
        let told = gaps.iter().take(MOST_TOLD).map(|(gap, remedy)| format!("{gap}; {remedy}"));
        let more =
            (gaps.len() > MOST_TOLD).then(|| "more files are not covered; see `hook-redact files`".into());
        _ = self.problems.set(self.files().problems.iter().cloned().chain(told).chain(more).collect());
        coverage
    }

    /// The names and values in any file that are surely secrets, for a check that they are hidden. There are
    /// none in an exempt file.
    pub fn secrets_in(&self, path: &Path) -> Vec<(String, String)> {
        let bytes = hookset::text::read_bytes(path).ok().flatten().filter(|_| !self.files().is_exempt(path));
        let mut secrets =
            secrets_in(path, &bytes.unwrap_or_default(), self.files().suggested(path)).unwrap_or_default();
        // Without a look at the project, plain words cannot be told from its names.
        secrets.retain(|secret| secret.strength == Strength::Anywhere && !is_name_like(&secret.value));
        secrets.into_iter().map(|secret| (secret.name, secret.value)).collect()
    }

    /// Whether the call only reads a file of which the user has said that it holds no secrets.
    pub fn is_exempt_read(&self, tool_name: &str, input: &Value) -> bool {
        matches!(client::action(tool_name, input), Some(Action::Read(path)) if self.files().is_exempt(Path::new(path)))
    }

    /// What is wrong with the options that say which files are secret, each as `FILE:LINE: cause`.
    /// After [`index`](Self::index), also each file that should give its values and cannot.
    pub fn problems(&self) -> &[String] {
        self.problems.get().unwrap_or(&self.files().problems)
    }

    /// One that reads the secrets anew.
    pub(crate) fn renewed(&self) -> Self {
        Self { named: self.named.clone(), ..Self::new(&self.project) }
    }

    /// A scanner that knows every secret that could be in `text`.
    pub(crate) fn scanner(&self, text: &[u8]) -> &Scanner {
        const WORTH_A_FULL_SEARCH: usize = 1 << 20;
        if self.all.get().is_some() || text.len() >= WORTH_A_FULL_SEARCH || may_hold_secret(text) {
            return self.full_scanner();
        }
        self.top.get_or_init(|| Scanner::new(self.sources().secrets(Depth::Top), false))
    }

    pub(crate) fn full_scanner(&self) -> &Scanner {
        self.all.get_or_init(|| Scanner::new(self.sources().secrets(Depth::All), true))
    }

    /// Which files are secret, by the options that it has read.
    pub fn files(&self) -> &SecretFiles {
        self.files.get_or_init(|| SecretFiles::load(&self.project))
    }

    fn sources(&self) -> Sources<'_> {
        let Self { ref project, read_only, patience, .. } = *self;
        let files = self.files();
        let named = self.named.iter().filter(|path| files.may_give_values(path)).cloned().collect();
        Sources { project, files, named, read_only, patience }
    }
}

fn hidden<'t>(text: &'t str, found: &[Found]) -> Cow<'t, str> {
    if found.is_empty() {
        return text.into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    replace(text.as_bytes(), 0..text.len(), found, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned().into()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Replaces each string and key for which `edit`, given the name of its field, has another.
fn edit_strings(value: &mut Value, field: &str, edit: &mut dyn FnMut(&str, &str) -> Option<String>) {
    match value {
        Value::String(text) => {
            if let Some(changed) = edit(field, text) {
                *text = changed;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| edit_strings(item, field, edit)),
        Value::Object(fields) => {
            let mut renamed = Vec::new();
            for (key, value) in fields.iter_mut() {
                edit_strings(value, key, edit);
                // A map may be keyed by a token. The fields of a tool's own shape hold no digit.
                if key.contains(|c: char| c.is_ascii_digit()) {
                    renamed.extend(edit("", key).map(|changed| (key.clone(), changed)));
                }
            }
            for (key, changed) in renamed {
                let value = fields.remove(&key).unwrap_or_default();
                fields.insert(changed, value);
            }
        }
        _ => {}
    }
}
