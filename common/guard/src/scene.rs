use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hookset::effects::{Effects, Place, Run};
use hookset::{Call, Project, text};
use hookset_history::Work;

/// How long the disk and git may be asked about one call.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// What a guard judges: the effects of one call, and where it is made.
pub struct Scene<'a> {
    /// What the call would do.
    pub effects: &'a Effects,
    /// The project.
    pub project: &'a Project,
    /// The agent's folder and environment.
    pub place: &'a Place,
    /// The call, unless a person only tries a command.
    pub call: Option<&'a Call>,
    work: OnceCell<Option<Work>>,
    home: OnceCell<Option<PathBuf>>,
    deadline: Cell<Option<Instant>>,
}

impl<'a> Scene<'a> {
    /// The scene of a call with these effects.
    pub fn new(effects: &'a Effects, project: &'a Project, place: &'a Place) -> Self {
        let (work, home) = (OnceCell::new(), OnceCell::new());
        Self { effects, project, place, call: None, work, home, deadline: Cell::new(None) }
    }

    /// The same within the session of `call`, so that its history counts.
    #[must_use]
    pub fn during(self, call: &'a Call) -> Self {
        Self { call: Some(call), ..self }
    }

    /// The scene of other effects in the same call.
    pub fn with<'b>(&'b self, effects: &'b Effects) -> Scene<'b> {
        Scene { call: self.call, ..Scene::new(effects, self.project, self.place) }
    }

    /// What `judge` makes of a fuller reading of this call, in the time that is left.
    pub(crate) fn judging<T>(&self, effects: &Effects, judge: impl FnOnce(&Scene) -> T) -> T {
        let scene = Scene { deadline: self.deadline.clone(), ..self.with(effects) };
        let judged = judge(&scene);
        self.deadline.set(scene.deadline.get());
        judged
    }

    /// What this session has done. `None` without hook-undo: then nothing is the agent's own.
    ///
    /// It opens the history, so ask only once the verdict depends on it.
    pub fn work(&self) -> Option<&Work> {
        self.work.get_or_init(|| Work::of(self.call?)).as_ref()
    }

    /// Whether `path` and all below it is [this turn's own work](Work::is_own).
    pub fn is_own(&self, path: &Path) -> bool {
        self.work().is_some_and(|work| work.is_own(path))
    }

    /// The items of a list of effects, for as long as there is time. The verdict asks about the rest.
    pub fn each<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        // An ordinary call is over before the clock is worth a look.
        const UNTIMED: usize = 8;
        items
            .into_iter()
            .enumerate()
            .take_while(|(at, _)| *at < UNTIMED || self.has_time())
            .map(|(_, item)| item)
    }

    /// Whether there is time for more. If not, the verdict asks.
    pub fn has_time(&self) -> bool {
        self.deadline.set(self.deadline.get().or_else(|| Some(Instant::now() + PATIENCE)));
        !self.is_late()
    }

    pub(crate) fn is_late(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| Instant::now() > deadline)
    }

    /// The home folder, with symlinks resolved.
    pub fn home(&self) -> Option<&Path> {
        self.home.get_or_init(|| self.place.home().map(|home| Project::resolve(&home))).as_deref()
    }

    /// A path as a person would write it: from the project's root, or from `~`.
    pub fn show(&self, path: &Path) -> String {
        let below = |folder: &Path| path.strip_prefix(folder).ok().filter(|rest| *rest != Path::new(""));
        let shown = match (below(self.project.root()), self.home().and_then(below)) {
            (Some(rest), _) => rest.to_owned(),
            (None, Some(rest)) => Path::new("~").join(rest),
            (None, None) => path.to_owned(),
        };
        text::portable(&shown)
    }

    /// `text` without secrets. A message quotes the command, and that may hold a password.
    pub(crate) fn hide(&self, text: &str) -> String {
        hookset_secrets::Redactor::read_only(self.project).text(text).into_owned()
    }

    /// Who causes an effect, as the subject of a sentence.
    pub fn subject(&self, by: Option<usize>) -> String {
        self.effects.run(by).map_or_else(|| "this call".into(), Self::quote)
    }

    /// A command as it was written, in backticks, cut after a few words. Half a word could be half a secret, which the
    /// redactor would not know.
    pub fn quote(run: &Run) -> String {
        const ENOUGH: usize = 72;
        let whole = run.written.as_deref().map_or_else(|| run.line(), |text| text.replace("\\\n", ""));
        let mut line = String::new();
        for word in whole.split_whitespace() {
            if !line.is_empty() && line.len() + word.len() > ENOUGH {
                line.push_str(" …");
                break;
            }
            line.extend([if line.is_empty() { "" } else { " " }, word]);
        }
        run.script.as_ref().map_or_else(|| format!("`{line}`"), |script| format!("`{line}` in {script}"))
    }
}
