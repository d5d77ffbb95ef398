//! The command line.

use std::process::ExitCode;

use clap::builder::Styles;
use clap::builder::styling::AnsiColor;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use hookset::Result;

use crate::commands::{
    add, doctor, explain, init, lint, list, record, remove, schema, test, trust, uninstall,
};
use crate::error::Code;
use crate::{capture, ui};

const STYLES: Styles = Styles::styled()
    .header(AnsiColor::Green.on_default().bold())
    .usage(AnsiColor::Green.on_default().bold())
    .literal(AnsiColor::Cyan.on_default().bold())
    .placeholder(AnsiColor::Cyan.on_default());

const EXAMPLES: &str = "\
Examples:
  hookctl init                        Choose hooks for this project
  hookctl init --client codex         The same for another agent
  hookctl add hook-secrets ./my-hook  Add two programs
  hookctl doctor                      Check that everything works
  hookctl explain PreToolUse Bash     See which hooks a Bash call starts";

const COMPLETIONS: &str = "\
Examples:
  source <(hookctl completions bash)
  hookctl completions zsh > ~/.zfunc/_hookctl
  hookctl completions fish > ~/.config/fish/completions/hookctl.fish";

#[derive(Parser)]
#[command(name = "hookctl", bin_name = "hookctl", version, about, styles = STYLES, after_help = EXAMPLES)]
enum Cli {
    /// Choose hooks and a scope, see the change, and write it
    Init(init::Args),
    /// Add programs to a settings file, or update their entries
    Add(add::Args),
    /// Take programs out of a settings file
    Remove(remove::Args),
    /// Take hookset out of every file that hookctl wrote
    Uninstall(uninstall::Args),
    /// Let hooks run this project's tests, formatter and rule scripts
    Trust(trust::Args),
    /// Show every hook in force, with its layer, file and line
    List(list::Args),
    /// Lint, start hookset's hooks, and check that the guards block
    Doctor(doctor::Args),
    /// Show which hooks an event starts, and why the others stay out
    Explain(explain::Args),
    /// Find hooks that never run, or do not do what they seem to
    Lint(lint::Args),
    /// Run the hooks on the cases in fixture files
    Test(test::Args),
    /// Save the payloads that the client sends, to make fixtures of them
    Record(record::Args),
    /// Print the JSON schema of hookset.json
    Schema(schema::Args),
    /// Print a shell's completion script
    #[command(after_help = COMPLETIONS)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub(crate) fn run() -> Result<ExitCode> {
    // The client starts this one, and must never see a usage error.
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|command| command == capture::COMMAND) {
        capture::run(args.next(), args.next());
        return Ok(ExitCode::SUCCESS);
    }
    let done = |()| ExitCode::SUCCESS;
    match Cli::try_parse() {
        Ok(Cli::Init(args)) => init::run(&args).map(done),
        Ok(Cli::Add(args)) => add::run(&args).map(done),
        Ok(Cli::Remove(args)) => remove::run(&args).map(done),
        Ok(Cli::Uninstall(args)) => uninstall::run(&args),
        Ok(Cli::Trust(args)) => trust::run(&args).map(done),
        Ok(Cli::List(args)) => list::run(&args).map(done),
        Ok(Cli::Doctor(args)) => doctor::run(&args),
        Ok(Cli::Explain(args)) => explain::run(&args).map(done),
        Ok(Cli::Lint(args)) => lint::run(&args),
        Ok(Cli::Test(args)) => test::run(&args),
        Ok(Cli::Record(args)) => record::run(&args).map(done),
        Ok(Cli::Schema(args)) => schema::run(&args).map(done),
        Ok(Cli::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "hookctl", &mut script);
            ui::print(&String::from_utf8_lossy(&script)).map(done)
        }
        Err(error) => usage(&error).map(done),
    }
}

fn usage(error: &clap::Error) -> Result<()> {
    if !error.use_stderr() {
        return ui::print(&error.render().ansi().to_string());
    }
    let text = error.render().to_string();
    Err(match text.trim_start_matches("error: ").split_once('\n') {
        Some((first, rest)) if error.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Code::Usage.showing(first, rest.trim_end().into())
        }
        _ => Code::Usage
            .showing("name a command", format!("\n{}", error.render().ansi().to_string().trim_end())),
    })
}
