//! The options, and the settings of history that follow from them.

use std::path::PathBuf;
use std::time::Duration;

use hookset::manifest::Description;
use hookset::options::{self, ProjectPath, Trusted};
use hookset::{Glob, Project, Result, ensure, paths, text};
use hookset_history::{Settings, Store, is_too_wide};

use crate::words;

hookset::options! {
    pub(crate) struct Options {
        /// For how many days steps are kept
        days: Trusted<u64> = Trusted(7),
        /// The size of all projects' history together
        max_bytes: Trusted<u64> = Trusted(2_000_000_000),
        /// How many bytes of the disk stay free
        keep_free: Trusted<u64> = Trusted(1_000_000_000),
        /// Files and folders of which no copy is kept, as globs
        skip: Trusted<Vec<Glob>>,
    }
}

hookset::options! {
    struct LogOptions {
        /// Where hook-log writes
        file: Option<ProjectPath>,
    }
}

impl Options {
    pub(crate) fn settings(&self, project: &Project) -> Settings {
        Settings {
            days: *self.days,
            max_bytes: *self.max_bytes,
            keep_free: *self.keep_free,
            patience: Duration::from_secs(2),
            skip: self.skip.iter().map(|glob| glob.placed_in(project)).collect(),
            skip_prefixes: log_files(project),
        }
    }
}

pub(crate) fn describe(project: &Project, options: &Options, description: &mut Description) -> Result<()> {
    let (days, size) = (text::count(*options.days as usize, "day"), words::size(*options.max_bytes));
    description.findings.push(format!("keeps steps for {days}, in at most {size}"));
    if is_too_wide(Store::top_of(project)) {
        description.findings.push("in the home folder, covers only the files that a call names".into());
    }
    ensure!(
        options.settings(project).has_room(),
        "nothing is saved, as the disk of {} has less than {} free (the option keep_free)",
        words::name(project, &paths::history_folder(), false),
        words::size(*options.keep_free)
    );
    Ok(())
}

/// hook-log writes during every call, and a revert must not take the record of it back.
fn log_files(project: &Project) -> Vec<PathBuf> {
    let main = project.main_root().map(|root| Project::at(&root));
    let project = main.as_ref().unwrap_or(project);
    let chosen = options::load_part::<LogOptions>(project, "log")
        .options
        .file
        .and_then(|file| file.resolve(project).ok());
    let own = options::files(project)
        .into_iter()
        .map(|(_, file)| file)
        .filter(|file| file.starts_with(project.root()));
    own.map(|file| file.with_file_name("logs")).chain(chosen).collect()
}
