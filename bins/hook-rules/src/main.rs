//! Enforce rules written in YAML.

mod audit;
mod commands;
mod entries;
mod fields;
mod judge;
mod pattern;
mod plugin;
mod prompt;
mod rules;
mod script;
mod settings;

use std::cell::RefCell;
use std::io::{self, Write};
use std::process::ExitCode;
use std::rc::Rc;

use commands::{check, convert, field, list, pack};

fn main() -> ExitCode {
    let log = Rc::new(RefCell::new(String::new()));
    let handlers_log = log.clone();
    let code = hookset::hook!()
        .example(r#"{"tool_name":"Bash","tool_input":{"command":"git push"}}"#)
        .on(move |call| judge::answer(&call, &mut handlers_log.borrow_mut()))
        .protects_with(judge::unchecked)
        .events(&entries::ALWAYS)
        .timeout(entries::TIMEOUT)
        .manifest(entries::manifest)
        .describe(check::describe)
        .command("list", "Show the rules that hold here", list::run)
        .command("check", "Report every rule that cannot work, with file and line", check::run)
        .command("init", "The same as `check`", check::run)
        .command("doctor", "The same as `check`", check::run)
        .command("convert", "Turn the command hooks of a settings file into rules", convert::run)
        .command("field NAME", "Print what a rule sees as NAME in the payload on stdin", field::run)
        .command("pack install SOURCE", "Install `starter`, a folder, a git URL or OWNER/REPO", pack::install)
        .command("pack update [NAME]", "Fetch one pack again, or all", pack::update)
        .command("pack remove NAME", "Remove a pack", pack::remove)
        .command("pack list", "Show the installed packs", pack::list)
        .run();
    // Otherwise stderr carries the reason for the block, and nothing else.
    if code == ExitCode::SUCCESS {
        _ = io::stderr().write_all(log.borrow().as_bytes());
    }
    code
}
