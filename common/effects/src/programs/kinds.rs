//! The function behind each kind of row.

use super::deliver::{finish, unknown_program};
use super::table::CommandLine;
use super::{archives, files, find, git, interpreters, network, output, search, sed_awk, text, wrappers};
use crate::machine::Machine;
use crate::shell::builtins;

type Play = fn(&mut Machine, &CommandLine);

/// Where a kind's options end.
#[derive(PartialEq)]
pub(super) enum OptionsEnd {
    AtTheEnd,
    /// At the first operand that the row does not skip.
    AtOperand,
}

pub(super) fn kind(name: &str) -> Option<(OptionsEnd, Play)> {
    let leading: Option<Play> = match name {
        "builtin" => Some(|m, call| builtins::play(m, call.program, call.words)),
        // What these do is up to their subcommand.
        "commands" | "runner" => Some(|_, _| {}),
        "wrap" => Some(wrappers::wrap),
        "again" => Some(|m, call| m.start(&[&[call.program.into()], call.args.rest()].concat())),
        "line" => Some(wrappers::line),
        "remote" | "ssh" => Some(wrappers::remote),
        "xargs" => Some(wrappers::xargs),
        "dotenv" => Some(wrappers::dotenv),
        "sh" => Some(interpreters::shell),
        "python" | "javascript" | "ruby" | "perl" | "php" => Some(interpreters::interpreter),
        "pwsh" => Some(|m, call| crate::windows::start_powershell(m, call.words)),
        "cmd" => Some(|m, call| crate::windows::start_cmd(m, call.words)),
        "echo" => Some(output::echo),
        "printf" => Some(output::printf),
        _ => None,
    };
    if let Some(play) = leading {
        return Some((OptionsEnd::AtOperand, play));
    }
    let play: Play = match name {
        "silent" => |_, _| {},
        "other" => |m, call| unknown_program(m, call.words),
        "names" => |m, call| finish(m, call, None),
        "use" => text::consume,
        "show" | "cat" | "lines" => text::show,
        "tr" => text::tr,
        "cut" => text::cut,
        "sed" => sed_awk::sed,
        "awk" => sed_awk::awk,
        "jq" => text::jq,
        "tee" => text::tee,
        "search" => search::search,
        "find" => find::find,
        "fd" => find::fd,
        "ls" => find::ls,
        "pwd" => output::pwd,
        "printenv" => output::printenv,
        "envsubst" => output::envsubst,
        "ps" => output::ps,
        "which" => output::which,
        "path" => output::path,
        "mktemp" => output::mktemp,
        "copy" | "move" | "link" => files::copy,
        "remove" | "rimraf" | "shred" | "trash" => files::remove,
        "mkdir" | "touch" | "truncate" => files::make,
        "robocopy" => |m, call| crate::windows::play_builtin(m, call.program, call.words),
        "dd" => files::dd,
        "split" => files::split,
        "patch" => files::patch,
        "begin-patch" => files::begin_patch,
        "tar" => archives::tar,
        "zip" => archives::zip,
        "unzip" => archives::unzip,
        "compress" => archives::compress,
        "curl" | "wget" | "httpie" => network::fetch,
        "socket" | "upload" => network::upload,
        "transfer" => network::transfer,
        "history" => git::history,
        "stage" => git::stage,
        "restore" => git::restore,
        "clone" | "worktree" => git::clone,
        "toplevel" => git::toplevel,
        "trailing" => wrappers::trailing,
        "batch" => wrappers::batch,
        "keygen" => files::keygen,
        "scripts" => wrappers::scripts,
        _ => return None,
    };
    Some((OptionsEnd::AtTheEnd, play))
}
