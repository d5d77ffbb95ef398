//! What a turn has changed, and whether that is why a suite ran no test.

use hookset::Project;

use crate::idle::{self, Idle};
use crate::kind::{Kind, file_name, folder_of};
use crate::ledger::Record;
use crate::manifest::{self, Manifest};
use crate::result::Blame;
use crate::suites::Suite;
use crate::tree::{self, Changes, Tree};

/// The most Rust files whose earlier text is searched for tests. Each costs a git process.
const MOST_SEARCHED: usize = 50;

pub(crate) struct Turn<'a> {
    pub project: &'a Project,
    pub baseline: &'a Tree,
    pub changes: &'a Changes,
}

/// `None` if it is the user's to fix: the suite never got further here, and nothing shows that `turn` broke it.
pub(crate) fn blame(
    suite: &Suite,
    idle: &Idle,
    output: &str,
    record: Option<&Record>,
    turn: Option<&Turn>,
) -> Option<Blame> {
    let (changed, ran_before) = match idle {
        Idle::CannotStart(_) => {
            let cause = |turn: &Turn| {
                turn.set_up(suite, output)
                    .or_else(|| turn.baseline.installed.shrunk(&suite.folder, turn.project))
            };
            (turn.and_then(cause), record.is_some())
        }
        Idle::NoTests(_) => {
            let had_tests = record.map(|record| record.had_tests);
            let hidden = |turn: &Turn| (had_tests != Some(false)).then(|| turn.hidden_tests(suite))?;
            (turn.and_then(|turn| turn.removed_test(suite).or_else(|| hidden(turn))), had_tests == Some(true))
        }
    };
    changed.map(Blame::Changed).or(ran_before.then_some(Blame::RanBefore))
}

impl Turn<'_> {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.changes.keys().map(String::as_str)
    }

    pub(crate) fn existed(&self, path: &str) -> bool {
        self.changes.get(path).is_some_and(|earlier| earlier != tree::ABSENT)
    }

    /// Whether the manifest at `path` declared a suite before the turn.
    pub(crate) fn declared(&self, path: &str) -> bool {
        let committed = || self.earlier_text(path).is_some_and(|text| manifest::declares(path, &text));
        self.baseline.declared(path).unwrap_or_else(committed)
    }

    /// The change by which a suite can no longer be found.
    pub(crate) fn cause_of_loss(&self, suite: &Suite) -> Option<String> {
        self.removed_test(suite).or_else(|| self.set_up(suite, ""))
    }

    /// The manifest in which the turn made a script that ran tests into one that does nothing.
    pub(crate) fn emptied_script(&self, suite: &Suite, output: &str) -> Option<String> {
        if !idle::does_nothing(suite.script()) || idle::shows_tests(output) {
            return None;
        }
        let earlier_script = |path: &str| {
            Some(Manifest { kind: Kind::of_manifest(path)?, text: self.earlier_text(path)? }.script())
        };
        let did_more = |script: String| !script.is_empty() && !idle::does_nothing(&script);
        let mut own = self.paths().filter(|path| self.project.root().join(folder_of(path)) == suite.folder);
        let path = own.find(|path| earlier_script(path).is_some_and(did_more))?;
        suite.has_test_files(self.project).then(|| path.into())
    }

    fn earlier_text(&self, path: &str) -> Option<String> {
        tree::text_of(self.project, self.changes.get(path)?)
    }

    fn of<'s>(&'s self, suite: &'s Suite) -> impl Iterator<Item = &'s str> {
        self.paths()
            .filter(|path| suite.covers(path) || self.project.root().join(folder_of(path)) == suite.folder)
    }

    /// A changed manifest of `suite`, or a script that it calls.
    fn set_up(&self, suite: &Suite, output: &str) -> Option<String> {
        let named = idle::programs_of(suite, output);
        let is_manifest = |path: &&str| suite.languages().any(|kind| kind.is_set_up_by(path));
        self.paths()
            .find(|path| named.contains(file_name(path)))
            .or_else(|| self.of(suite).find(is_manifest))
            .map(String::from)
    }

    fn earlier_tests<'s>(&'s self, suite: &'s Suite) -> impl Iterator<Item = &'s str> {
        self.of(suite).filter(|path| suite.has_test(path) && self.existed(path))
    }

    pub(crate) fn removed_test(&self, suite: &Suite) -> Option<String> {
        self.earlier_tests(suite).find(|path| !self.project.root().join(path).exists()).map(String::from)
    }

    /// A change that may keep the runner from seeing tests that were there.
    fn hidden_tests(&self, suite: &Suite) -> Option<String> {
        // Rust's tests lie among its code.
        let sources = self
            .of(suite)
            .filter(|path| Kind::Cargo.has_source(path) && suite.languages().any(|kind| kind == Kind::Cargo));
        let held_test = |path: &&str| self.earlier_text(path).is_some_and(|text| text.contains("test]"));
        let edited = self.earlier_tests(suite).next().or_else(|| sources.take(MOST_SEARCHED).find(held_test));

        edited
            .map(String::from)
            .or_else(|| self.set_up(suite, "").filter(|_| suite.has_test_files(self.project)))
    }
}
