use std::collections::BTreeSet;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use hookset::{Context, Result};
use hookset_secrets::Redactor;

use crate::error::{Code, UNKNOWN_CASES};
use crate::fixture::Fixture;
use crate::fixture::plan::{self, Planned};
use crate::fixture::report::Results;
use crate::model::{Launcher, Setup, Start, Version};
use crate::report::Reporting;
use crate::ui;

/// The variables that hooks get without `--env`: enough to find programs and files, and no credentials.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL LANG LC_ALL TMPDIR TZ XDG_CONFIG_HOME CLAUDE_CONFIG_DIR \
                         CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_ENV_FILE CLAUDE_CODE_REMOTE HOOKSET_TRUST \
                         USERPROFILE APPDATA SYSTEMROOT WINDIR COMSPEC PATHEXT TEMP TMP";

#[derive(clap::Args)]
#[command(after_help = "\
A fixture is a YAML file:
  cases:
    - name: env files stay secret
      tool_input: {command: cat .env}
      expect: {decision: deny}

Examples:
  hookctl test tests/hooks
  hookctl test --ci --format github tests/hooks/guards.yaml")]
pub(crate) struct Args {
    /// Fixture files, or folders of them
    #[arg(required = true, value_name = "FIXTURE")]
    fixtures: Vec<PathBuf>,

    /// Start the hooks without asking
    #[arg(short, long)]
    yes: bool,

    /// As --yes, and exit 3 if a case cannot be judged
    #[arg(long)]
    ci: bool,

    /// Show what would run, and start nothing
    #[arg(long)]
    dry_run: bool,

    /// The time for a hook whose entry and fixture name none
    #[arg(long, value_name = "MS", default_value = "10000")]
    timeout: NonZeroU64,

    /// Also pass this variable on to the hooks
    #[arg(long, value_name = "NAME")]
    env: Vec<String>,

    /// How many hooks run at once
    #[arg(long, value_name = "N", default_value = "8")]
    concurrency: NonZeroUsize,

    #[command(flatten)]
    reporting: Reporting,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let mut fixtures = Vec::new();
    for path in &args.fixtures {
        fixtures.extend(files(path)?.iter().map(|file| Fixture::load(file)).collect::<Result<Vec<_>>>()?);
    }
    let asks_version = args.reporting.start.claude_version.is_none() && !args.dry_run;
    let installed = asks_version.then(installed_version).flatten();
    let setup = Start {
        claude_version: args.reporting.start.claude_version.or(installed),
        ..args.reporting.start.clone()
    }
    .load()?;
    let mut notices = setup.notices();
    let unloaded =
        fixtures.iter().flat_map(|fixture| &fixture.settings).filter(|path| setup.file(path).is_none());
    notices.extend(unloaded.map(|path| {
        format!(
            "a fixture's `settings` only narrows, and {0} is not loaded; add --settings {0}",
            path.display()
        )
    }));

    let state = tempfile::tempdir().context("cannot make a folder for the hooks' state")?;
    let launchers: Vec<_> =
        fixtures.iter().map(|fixture| launcher(args, fixture, &setup, state.path())).collect();
    let mut planned = Vec::new();
    for (fixture, launcher) in fixtures.iter().zip(&launchers) {
        planned.extend(plan::plan(fixture, &setup, launcher, args.dry_run)?);
    }
    if !args.yes && !args.ci {
        ask_consent(&planned)?;
    }
    plan::run(&planned, args.concurrency.get(), Duration::from_millis(args.timeout.get()));

    let results = Results {
        cases: planned
            .into_iter()
            .map(|case| {
                let outcome = case.judge(setup.version);
                (case, outcome)
            })
            .collect(),
        redactor: Redactor::new(&setup.project),
    };
    args.reporting.print(&results, &setup, &notices)?;
    crate::model::ensure_readable(&setup)?;
    Ok(match (results.count("fail"), results.count("unknown")) {
        (1.., _) => ExitCode::FAILURE,
        (0, 1..) if args.ci => UNKNOWN_CASES.into(),
        _ => ExitCode::SUCCESS,
    })
}

fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let Ok(entries) = path.read_dir() else { return Ok(vec![path.into()]) };
    let is_yaml =
        |file: &PathBuf| file.extension().is_some_and(|extension| extension == "yaml" || extension == "yml");
    let files: BTreeSet<_> = entries.flatten().map(|entry| entry.path()).filter(is_yaml).collect();
    if files.is_empty() {
        return Err(Code::FixtureNotFound.error(format!("{} holds no .yaml file", path.display())));
    }
    Ok(files.into_iter().collect())
}

fn installed_version() -> Option<Version> {
    let project = hookset::Project::find(&std::env::current_dir().ok()?);
    super::doctor::versions::ask(hookset::client::Client::Claude, &project).ok()
}

fn launcher(args: &Args, fixture: &Fixture, setup: &Setup, state: &Path) -> Launcher {
    let is_named = |name: &str| args.env.iter().any(|named| named == name);
    let mut launcher = Launcher::new(setup, |name| {
        is_named(name) || INHERITED.split_whitespace().any(|usual| usual.eq_ignore_ascii_case(name))
    });
    // Made-up calls must not change what hooks remember about real sessions.
    if !is_named("XDG_STATE_HOME") {
        launcher.set("XDG_STATE_HOME", state);
    }
    fixture.defaults.env.iter().for_each(|(name, value)| launcher.set(name, value));
    launcher
}

/// Hooks run for real, and a clone's settings can name any command.
fn ask_consent(planned: &[Planned]) -> Result<()> {
    let commands: BTreeSet<_> =
        planned.iter().flat_map(Planned::pending).map(|(entry, _)| ui::printable(&entry.label())).collect();
    let list = commands.iter().map(|command| format!("  {command}")).collect::<Vec<_>>().join("\n");
    if commands.is_empty() {
        return Ok(());
    }
    if !ui::can_ask() {
        return Err(Code::ConsentRequired
            .showing("there is no terminal to ask on; --yes or --ci lets these commands run:", list));
    }
    ui::aside(format_args!("The cases start these commands:\n{list}"));
    if ui::confirm("Run them?", false)? {
        Ok(())
    } else {
        Err(Code::ConsentRequired.error("nothing was run"))
    }
}
