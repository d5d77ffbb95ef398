use std::path::{Path, PathBuf};

use hookset::Result;
use hookset::client::TRUST_VARIABLE;

use crate::edit::{Editor, FOREIGN_NAME, Owner, Program, Scope, Target};
use crate::model::{Layer, Setup, Start};
use crate::ui::{self, Paint};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  hookctl add hook-secrets hook-destructive
  hookctl add --scope user hook-notify
  hookctl add --scope project --dry-run ./tools/my-hook")]
pub(crate) struct Args {
    /// Programs that answer --manifest, by name or path
    #[arg(required = true, value_name = "HOOK", value_hint = clap::ValueHint::CommandName)]
    hooks: Vec<String>,

    #[command(flatten)]
    change: Change,
}

/// The flags of a command that changes a settings file.
#[derive(clap::Args)]
pub(crate) struct Change {
    /// Whose settings to change [default: local]
    #[arg(long, value_enum)]
    pub scope: Option<Scope>,

    /// Change this file instead
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,

    /// Show the change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Change {
    pub(crate) fn target(&self) -> Result<Target> {
        Target::new(self.scope, self.settings.clone())
    }

    /// Saves the change and tells what was `done`; or, in a dry run, shows it.
    pub(crate) fn finish(&self, editor: Editor, target: &Target, done: &[String]) -> Result<()> {
        if self.dry_run {
            let diff = if editor.is_changed() { editor.diff() } else { "Nothing would change.\n".into() };
            return ui::print(&diff);
        }
        target.save(editor)?;
        done.iter().try_for_each(ui::say)
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let target = args.change.target()?;
    let programs =
        args.hooks.iter().map(|hook| Program::find(hook, &target.project)).collect::<Result<Vec<_>>>()?;
    let mut editor = target.edit(args.change.dry_run)?;
    let done = wire(&mut editor, &programs, &target)?;
    args.change.finish(editor, &target, &done)?;
    advise(&programs, &target);
    Ok(())
}

/// Wires each program, and returns a line about each.
pub(crate) fn wire(editor: &mut Editor, programs: &[Program], target: &Target) -> Result<Vec<String>> {
    let (file, setup) = (ui::path(&target.path), Start::default().load_in(target.project.clone()).ok());
    let mut done = Vec::new();
    for program in programs {
        let (name, owner) = (&program.name, Owner::new(&program.path.to_string_lossy(), target));
        let (was_wired, before) = (editor.count(|entry| owner.owns(entry)) > 0, editor.text().to_owned());
        // The client runs a hook once only if every layer spells it the same.
        let wired = setup
            .iter()
            .flat_map(Setup::entries)
            .filter(|entry| target.scope == Scope::Local && entry.layer <= Layer::Project);
        let twin = wired
            .filter(|entry| entry.plugin.is_none() && entry.node.get("args").is_some())
            .filter(|entry| owner.starts(&entry.node, &program.path))
            .last();
        let twin = twin.map(|entry| entry.command()).filter(|command| command.ends_with(name));
        editor.wire(program, &twin.map_or_else(|| program.spelling(target), String::from), target)?;
        done.push(match (was_wired, editor.text() == before) {
            (true, true) => format!("{} {name} is up to date in {file}", "Unchanged".strong()),
            (true, false) => format!("{} {name} in {file}", "Updated".good()),
            (false, true) => format!("{} {name} asks for no entries here", "Unchanged".strong()),
            (false, false) => format!("{} {name} to {file}", "Added".good()),
        });
    }
    if target.scope == Scope::User && editor.variable(TRUST_VARIABLE).is_none() {
        editor.set_variable(TRUST_VARIABLE, "0")?;
        done.push(format!("{} {TRUST_VARIABLE}=0: hooks run nothing that a project supplies until you run `hookctl trust` in it", "Set".good()));
    }
    Ok(done)
}

/// Tells what may keep the programs from working as the user expects.
pub(crate) fn advise(programs: &[Program], target: &Target) {
    let warn = |text: &str| ui::aside(ui::warning(text));
    for program in programs {
        let spelling = program.spelling(target);
        if !target.is_personal() && Path::new(&spelling).is_absolute() {
            warn(&format!(
                "others who share these settings need {spelling} too; put it on PATH or in the project"
            ));
        } else if spelling == program.name && which::which(&spelling).is_err() {
            warn(&format!("{spelling} is not on PATH, where shared settings look for it"));
        }
        program.description.problems.iter().for_each(|problem| warn(problem));
        if program.name == crate::family::REDACT {
            ui::aside(ui::note("restart open sessions, so that hook-redact filters their shell commands"));
        }
    }
    let start = Start {
        settings: [target.path.clone()].into_iter().filter(|path| path.exists()).collect(),
        ..Start::default()
    };
    let Ok(setup) = start.load_in(target.project.clone()) else { return };
    let is_relevant = |finding: &hookset_claude::json::Finding| {
        matches!(finding.flaw.rule, "hooks-disabled" | "runs-twice")
    };
    let fatal = setup.file(&target.path).into_iter().flat_map(|file| file.fatal.clone());
    for finding in fatal.chain(crate::lint::findings(&setup).into_iter().filter(is_relevant)) {
        warn(&format!("{}; {}", finding.brief(), finding.suggestion()));
    }
    let foreign = Owner::new(FOREIGN_NAME, target);
    if let Some(entry) = setup.entries().find(|entry| foreign.owns(&entry.node)) {
        let place = entry.scope_flag();
        ui::aside(ui::note(&format!(
            "the hooks of {FOREIGN_NAME} still run too; `hookctl remove {FOREIGN_NAME} {place}` takes them out"
        )));
    }
}
