//! The part of `init` about what the hooks found in the project, and what they will run there.

use dialoguer::Input;
use hookset::manifest::ProjectCommand;
use hookset::{Project, Result};

use crate::edit::{OptionChanges, Program};
use crate::ui::{self, Paint};

/// The answer that switches a command off.
const NONE: &str = "-";

/// Shows the project, and the findings of the programs that list no commands.
pub(super) fn show(programs: &[Program], project: &Project) -> Result<()> {
    let findings =
        programs.iter().filter(|program| program.description.commands.is_empty()).flat_map(|program| {
            program.description.findings.iter().map(|finding| [program.name.strong(), ui::printable(finding)])
        });
    ui::say(format_args!("Project: {}", ui::path(project.root())))?;
    ui::table(&findings.collect::<Vec<_>>()).try_for_each(ui::say)
}

/// Shows the commands that the programs will run, and returns what the user changes about them.
pub(super) fn review_commands(
    programs: &[Program],
    project: &Project,
    may_ask: bool,
    awaits_trust: impl Fn(&Program) -> bool,
) -> Result<OptionChanges> {
    let mut changes = OptionChanges::of(project)?;
    for program @ Program { name, description, .. } in programs {
        if description.commands.is_empty() {
            continue;
        }
        let (name, is_idle) =
            (name.strong(), description.commands.iter().all(|command| command.line.is_empty()));
        if is_idle {
            ui::say(format_args!("{name} found no command to run."))?;
        } else {
            ui::say(match awaits_trust(program) {
                true => format!("After `hookctl trust`, {name} will run these commands without a prompt:"),
                false => format!("{name} will run these commands without a prompt, even if Bash is denied:"),
            })?;
            ui::table(&description.commands.iter().map(row).collect::<Vec<_>>()).try_for_each(ui::say)?;
        }
        let (change, them) = if is_idle { ("Name", "one") } else { ("Change", "them") };
        if !may_ask {
            let (section, file) = (ui::printable(&description.section), ui::path(&changes.path));
            ui::say(format_args!("{change} {them} with `hookctl init`, or under `{section}` in {file}."))?;
        } else if ui::confirm(&format!("{change} {them}?"), false)? {
            ui::aside(format_args!("Enter keeps a command, and {NONE} switches it off."));
            for command in &description.commands {
                if let Some(line) = ask(command)? {
                    changes.set(&description.section, &command.option, &line);
                }
            }
        }
    }
    Ok(changes)
}

/// The line that the user wants instead, if any.
fn ask(command: &ProjectCommand) -> Result<Option<String>> {
    let [purpose, line] = row(command);
    let check = |answer: &String| match answer.trim() {
        NONE if !command.optional && !command.line.is_empty() => Err("this one can only be replaced"),
        _ => Ok(()),
    };
    let question = Input::<String>::new().with_prompt(format!("{purpose} [{line}]")).allow_empty(true);
    let answer = ui::prompt(|| question.validate_with(check).interact_text())?;
    let wanted = match answer.trim() {
        "" => &command.line,
        NONE => "",
        other => other,
    };
    Ok((wanted != command.line).then(|| wanted.into()))
}

fn row(command: &ProjectCommand) -> [String; 2] {
    [command.purpose.as_str(), if command.line.is_empty() { "none" } else { &command.line }]
        .map(ui::printable)
}
