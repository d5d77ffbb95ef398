//! A hook that gives the reply that `--reply` names, and has one option of each kind.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use hookset::events::*;
use hookset::options::{ProjectPath, Trusted};
use hookset::permission::{Behavior, Destination, Rule, Update};
use hookset::tools::Bash;
use hookset::{Hook, Invocation, Late, Reply, Scope, bail, json};

hookset::choice! {
    #[derive(Default)]
    enum Mode {
        #[default]
        Block = "block",
        Warn = "warn",
    }
}

hookset::options! {
    struct Options {
        /// The reply to give
        reply: String,
        /// Seconds to wait
        wait_seconds: u64 = 5,
        /// Whether to ring
        bell: bool = true,
        /// How strict to be
        mode: Mode,
        /// What to run
        command: Trusted<Option<String>>,
        /// Files to read
        notes: Vec<ProjectPath> = vec![ProjectPath::new("NOTES.md")],
        /// A command for each glob
        suites: BTreeMap<String, String>,
    }
}

hookset::options! {
    struct Repeat {
        /// How often
        times: usize = 1,
    }
}

fn main() -> ExitCode {
    let hook =
        Hook::new("hook-scripted").version("1.2.3").about("Gives a scripted reply").options::<Options>();
    let hook = if std::env::var_os("PROTECTS").is_some() { hook.protects() } else { hook };
    hook.on_with(before_bash)
        .timeout(9)
        .on_with(after_bash)
        .on_with(permission)
        .on_with(any)
        .events(&["Stop", "PostToolUse"])
        .matcher("Read")
        .on_with(|call: AnyEvent, options| {
            if options.reply == "show" {
                writeln!(std::io::stderr(), "{} {}", call.client, call.payload())?;
            }
            Ok(Reply::pass())
        })
        .events(&[])
        .command("say twice WORD [MORE...]", "Print words", |run: Invocation<Options, Repeat>, out| {
            for _ in 0..run.flags.times {
                writeln!(out, "{0} {0}", run.operands.join(" "))?;
            }
            Ok(ExitCode::SUCCESS)
        })
        .run()
}

fn before_bash(call: PreToolUse<Bash>, options: &Options) -> hookset::Answer<PreToolUse<Bash>> {
    Ok(match options.reply.as_str() {
        "update-input" => {
            Reply::pass().update_input(&Bash { command: "echo new-$((1+1))".into(), ..call.input })
        }
        "two-handlers" => Reply::ask("the first asks").context("first"),
        "echo" => Reply::block(call.input.command),
        _ => Reply::pass(),
    })
}

fn after_bash(mut call: PostToolUse<Bash>, options: &Options) -> hookset::Answer<PostToolUse<Bash>> {
    call.response.stdout = "REPLACED".into();
    Ok(match options.reply.as_str() {
        "update-output" => Reply::pass().update_output(&call.response).classifier_context("harmless"),
        _ => Reply::pass(),
    })
}

fn permission(call: PermissionRequest<Bash>, options: &Options) -> hookset::Answer<PermissionRequest<Bash>> {
    let rules = vec![Rule { tool_name: "Bash".into(), rule_content: Some("touch *".into()) }];
    let lasting =
        [Update::AddRules { rules, behavior: Behavior::Allow, destination: Destination::LocalSettings }];
    Ok(match options.reply.as_str() {
        "grant-input" => Reply::grant_input(&Bash { command: "touch other".into(), ..call.input }, &lasting),
        _ => Reply::pass(),
    })
}

fn any(call: AnyEvent, options: &Options) -> hookset::Answer<AnyEvent> {
    let project = call.project();
    let late = || Ok(Late { context: Some("CONTEXT".into()), message: Some("MESSAGE".into()) });
    Ok(match options.reply.as_str() {
        _ if call.field("stop_hook_active")? == Some(true) => Reply::pass(),
        "trust" => Reply::block(format!("trusted: {}", project.is_trusted())),
        "variables" => {
            let echo = hookset::process::shell("echo $XDG_STATE_HOME,$PLANTED,$OWN");
            Reply::block(String::from_utf8(
                hookset::process::run(echo, b"", Duration::from_secs(60))?.stdout,
            )?)
        }
        "block" => Reply::block("REASON"),
        "block-and-tell" => Reply::block("REASON").tell_user("MESSAGE"),
        "block-unseen" => Reply::block("REASON").hide_prompt(),
        "feedback" => Reply::feedback("REASON"),
        "ask" => Reply::ask("REASON"),
        "allow" => Reply::allow("REASON"),
        "postpone" => Reply::postpone(),
        "grant" => Reply::grant(&[]),
        "refuse" => Reply::refuse("REASON", false),
        "accept" => Reply::accept([("answer".into(), json!("CONTENT"))].into_iter().collect()),
        "decline" => Reply::decline(),
        "worktree" => Reply::worktree(&project.root().join("made")),
        "display" => Reply::display("DISPLAYED"),
        "context" => Reply::pass().context("CONTEXT").suppress_output(),
        "tell" => Reply::pass().tell_user("MESSAGE").terminal_sequence("\x07"),
        "end-turn" => Reply::pass().end_turn("REASON"),
        "title" => Reply::pass().session_title("TITLE"),
        "first-prompt" => Reply::pass().first_prompt("FIRST PROMPT").reload_skills(),
        "watch" => Reply::pass().watch([project.root().join("watched")]),
        "defer" => Reply::defer(Duration::from_secs(60), late),
        "defer-for-ever" => Reply::defer(Duration::from_millis(1), || {
            std::thread::sleep(Duration::MAX);
            Ok(Late::default())
        }),
        "two-handlers" => Reply::allow("the second allows").context("second"),
        "error" => bail!("the first line\nand the second"),
        "panic" => panic!("on purpose"),
        "count" => Reply::pass().context(call.state("count", Scope::Agent).update(|count: &mut u32| {
            *count += 1;
            count.to_string()
        })?),
        "project" => {
            let (root, file) = (project.root().display(), project.file("marker"));
            Reply::pass().context(format!("{root} {}", file.display()).replace('\\', "/"))
        }
        "options" => {
            let Options { wait_seconds, bell, mode, command, notes, suites, .. } = options;
            let notes: Vec<_> = notes.iter().map(ProjectPath::written).collect();
            Reply::pass().context(
                format!("{wait_seconds} {bell} {} {:?} {notes:?} {suites:?}", mode.word(), command.0)
                    .replace('"', ""),
            )
        }
        _ => Reply::pass(),
    })
}
