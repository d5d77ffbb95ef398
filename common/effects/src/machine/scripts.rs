//! Scripts on disk, which are only read for those who [ask](Effects::with_scripts).
//!
//! Their authors knew things that cannot be seen here. So of a script, only what is certain is noted.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Machine;
use crate::model::{Script, ScriptKind, Word};

/// A larger file is neither a script that an agent wrote nor a package's manifest.
const LARGEST: u64 = 512 << 10;

/// Whether to read a script file, given its real path and its size.
pub(crate) type Wanted<'a> = &'a dyn Fn(&Path, usize) -> bool;

#[derive(Default)]
pub(crate) struct Scripts<'a> {
    /// Without it, no script is read.
    pub wanted: Option<Wanted<'a>>,
    /// The call may run one.
    pub met: bool,
    /// One has been played.
    pub played: bool,
    /// Those being played, each with its file and its first run.
    open: Vec<(PathBuf, Arc<Script>, usize)>,
}

impl Machine<'_> {
    /// Note that the call may run a script here. True if it is to be read.
    pub(crate) fn meets_script(&mut self) -> bool {
        self.scripts.met |= !self.at.remote;
        self.scripts.wanted.is_some() && !self.at.remote
    }

    /// The text of a file as it is now, unless the call changes it first.
    pub(crate) fn text_on_disk(&mut self, path: &Path) -> Option<String> {
        if self.has_written(path) || !self.step(0) {
            return None;
        }
        fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST)?;
        let text = String::from_utf8_lossy(&fs::read(path).ok()?).replace("\r\n", "\n");
        (self.spend(text.len()) && !text.contains('\0')).then(|| text.trim_start_matches('\u{feff}').into())
    }

    /// Give `act` the code in the script `file`, if that is wanted.
    pub(crate) fn follow_file(&mut self, file: &Word, act: impl FnOnce(&mut Self, &Word)) {
        let piped = if file == "-" { self.piped_file() } else { None };
        let file = piped.as_ref().unwrap_or(file);
        if file == "-" || file.starts_with("/dev/") || !file.is_known() || !self.meets_script() {
            return;
        }
        let Some(path) = self.folder(file) else { return };
        let Some(code) = self.text_on_disk(&path) else { return };
        let path = crate::paths::real(&path);
        if self.scripts.wanted.is_some_and(|wanted| wanted(&path, code.len())) {
            let script = Script { kind: ScriptKind::File, name: file.text.clone(), manifest: None };
            self.in_script(path, script, |m| act(m, &code.into()));
        }
    }

    /// The file that the current run gets as its program, unchanged: `sh < x.sh`, `cat x.sh | sh`.
    fn piped_file(&self) -> Option<Word> {
        let effects = &self.effects;
        let is_whole = effects.feeders(effects.run(self.at.by)?).iter().all(|feeder| feeder.is("cat"));
        let path = effects.reads.last().filter(|read| read.to.executed && is_whole)?.target.exact()?;
        let below = self.at.cwd.as_ref().and_then(|cwd| path.strip_prefix(cwd).ok());
        Some(crate::paths::portable(below.unwrap_or(path)).into())
    }

    /// Play `act` as the `script` in `file`, unless that is running already.
    pub(crate) fn in_script(&mut self, file: PathBuf, script: Script, act: impl FnOnce(&mut Self)) {
        if self.scripts.open.iter().any(|open| open.0 == file && open.1.name == script.name) {
            return;
        }
        let script = Arc::new(script);
        self.scripts.open.push((file, Arc::clone(&script), self.effects.runs.len()));
        self.scripts.played = true;
        let outer = self.at.script.replace(script);
        let unreached = std::mem::take(&mut self.shell.options.unreached);
        act(self);
        (self.at.script, self.shell.options.unreached) = (outer, unreached);
        self.scripts.open.pop();
    }

    /// Whether the script that is being played, or else the call, ran none but these programs before this one.
    pub(crate) fn has_run_only(&mut self, programs: &str) -> bool {
        let first = self.scripts.open.first().map_or(0, |open| open.2);
        let earlier = self.effects.runs.get(first..self.at.by.unwrap_or(first)).unwrap_or_default();
        let other = earlier.iter().rev().position(|run| !crate::among(&run.program, programs));
        self.spend(64 * other.unwrap_or(earlier.len())) && other.is_none()
    }

    /// Play `act`, which in a script counts for nothing if it is `doubtful` whether it runs.
    pub(crate) fn doubting<T>(&mut self, doubtful: bool, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.at.doubtful;
        self.at.doubtful |= doubtful && self.at.script.is_some();
        let result = act(self);
        self.at.doubtful = outer;
        result
    }
}
