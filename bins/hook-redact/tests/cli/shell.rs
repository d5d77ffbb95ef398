//! The shell filter, started as Claude Code starts it: through the session's script, or as the shell prefix.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;

use hookset_testkit::{Run, Sandbox, binary, payload, token};

use crate::{HOOK, planted, secret};

fn wrapped<'a>(sandbox: &'a Sandbox, line: &str) -> Run<'a> {
    sandbox.run(HOOK).env("CLAUDE_CODE_SHELL_PREFIX", HOOK).env("CLAUDECODE", "1").arg(line)
}

fn bash_call<'a>(sandbox: &'a Sandbox, line: &str) -> Run<'a> {
    wrapped(sandbox, line).env_remove("CLAUDE_PROJECT_DIR")
}

#[test]
fn both_outputs_are_filtered_and_the_exit_code_stays() {
    let outcome = bash_call(&planted(), "cat; tail -1 .env >&2; printf end; exit 3").stdin(secret()).output();
    assert_eq!((outcome.code, &*outcome.stdout), (3, "[redacted: API_KEY]end"));
    assert_eq!(outcome.stderr, "API_KEY=[redacted: API_KEY]\n");
}

#[test]
fn outputs_that_share_a_file_keep_their_order() {
    let sandbox = planted();
    let file = std::fs::File::create(sandbox.path("out")).unwrap();
    let run = bash_call(&sandbox, "for n in {1..200}; do echo -n a; echo -n b >&2; done");
    assert!(run.stdout(file.try_clone().unwrap()).stderr(file).output().silent());
    assert_eq!(sandbox.read("out"), "ab".repeat(200));
}

#[test]
fn a_server_outlives_the_call_and_stays_filtered() {
    let sandbox = planted();
    let line = "exec 3<&0; (read go <&3; tail -1 .env) & echo started";
    let mut call = bash_call(&sandbox, line).into_command().spawn().unwrap();
    let mut input = call.stdin.take().unwrap();
    assert!(call.wait().unwrap().success());
    writeln!(input, "go").unwrap();
    let printed = std::io::read_to_string(call.stdout.take().unwrap()).unwrap();
    assert_eq!(printed, "started\nAPI_KEY=[redacted: API_KEY]\n");
}

#[test]
fn signals_reach_the_shell_and_come_back() {
    let sandbox = planted();
    assert_eq!(bash_call(&sandbox, "kill -TERM $$").into_command().status().unwrap().signal(), Some(15));

    let line = "trap 'echo cleaned; exit 7' TERM; echo ready; while :; do sleep 0.05; done";
    let mut call = bash_call(&sandbox, line).into_command().spawn().unwrap();
    let mut lines = BufReader::new(call.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    assert!(sandbox.program("sh").args(["-c", &format!("kill {}", call.id())]).output().silent());
    assert_eq!(lines.next().unwrap(), "cleaned");
    assert_eq!(call.wait().unwrap().code(), Some(7));
}

#[test]
fn a_hook_or_a_server_is_not_filtered() {
    let sandbox = planted();
    let hook = wrapped(&sandbox, "cat; exit 2").env("CLAUDE_PID", "1").stdin(secret()).output();
    assert_eq!((hook.code, hook.stdout), (2, secret()));
    assert_eq!(wrapped(&sandbox, "cat").stdin(secret()).output().stdout, secret());

    let server = wrapped(&sandbox, "sh -c 'echo $$'").spawn();
    assert_eq!(format!("{}\n", server.id()), server.wait().stdout);
}

#[test]
fn a_call_in_a_nested_repository_knows_the_sessions_secrets() {
    let sandbox = planted();
    sandbox.write("lib/.git/HEAD", "ref: refs/heads/main\n");
    sandbox.run(HOOK).send(payload::session_start("startup").session("s1"));
    let outcome =
        bash_call(&sandbox, "tail -1 ../.env").cwd("lib").env("CLAUDE_CODE_SESSION_ID", "s1").output();
    assert_eq!(outcome.stdout, "API_KEY=[redacted: API_KEY]\n");
}

#[test]
fn its_own_commands_still_work_and_a_typing_error_runs_nothing() {
    let sandbox = planted();
    assert_eq!(wrapped(&sandbox, "filter").stdin(secret()).output().stdout, "[redacted: API_KEY]");
    assert!(sandbox.run(HOOK).arg("true").output().failed());
}

/// What the hook leaves in `CLAUDE_ENV_FILE` at the start of a session.
fn session_script(sandbox: &Sandbox, hook: Run) -> String {
    let file = sandbox.temp().join("env.sh");
    assert!(hook.env("CLAUDE_ENV_FILE", &file).send(payload::session_start("startup")).silent());
    sandbox.read(file)
}

fn in_session<'a>(sandbox: &'a Sandbox, script: &str, command: &str) -> Run<'a> {
    let line = format!("true && {script}: && eval {command:?}");
    sandbox.program("bash").args(["-uc", &line]).env_remove("CLAUDE_PROJECT_DIR")
}

#[test]
fn the_sessions_script_filters_a_command_wherever_it_runs() {
    let sandbox = Sandbox::named("it's $HOME `é`");
    sandbox.write(".env", format!("API_KEY={}\n", secret()));
    sandbox.write("~/other/.env", format!("OTHER_KEY={}\n", token::random(7, 24)));
    sandbox.write(sandbox.temp().join("env.sh"), "export A=1");
    let script = session_script(&sandbox, sandbox.run(HOOK));
    assert_eq!(session_script(&sandbox, sandbox.run(HOOK)), script);

    let command = "printenv A; cat; cut -d= -f2 ~/other/.env; exit 3";
    let outcome =
        in_session(&sandbox, &script.repeat(2), command).cwd(sandbox.temp()).stdin(secret()).output();
    assert_eq!((outcome.code, &*outcome.stdout), (3, "1\n[redacted: API_KEY][redacted: OTHER_KEY]\n"));
    assert!(!in_session(&sandbox, &script, "env").output().stdout.to_lowercase().contains("hook_redact"));
}

#[test]
fn commands_go_on_when_the_program_is_gone() {
    let sandbox = planted();
    let copy = sandbox.temp().join(HOOK);
    // In a process of its own, since a file that another test's child still holds open cannot be run.
    assert!(sandbox.program("cp").args([&binary(HOOK), &copy]).output().silent());
    let script = session_script(&sandbox, sandbox.program(&copy));
    std::fs::remove_file(&copy).unwrap();
    let outcome = in_session(&sandbox, &script, "echo ran; exit 3").output();
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (3, "ran\n", ""));
}

#[test]
fn the_user_is_told_if_the_script_cannot_be_written() {
    let outcome =
        planted().run(HOOK).env("CLAUDE_ENV_FILE", "missing/env.sh").send(payload::session_start("startup"));
    assert!(outcome.json()["systemMessage"].as_str().unwrap().contains("not filtered"), "{outcome}");
}

/// Runs a command as Codex does: a shell sources the snapshot in silence, and hands over to another.
fn as_codex(shell: &str) -> String {
    let sandbox = planted();
    sandbox.write("~/.codex/shell_snapshots/thread.1.sh", "true");
    let other = sandbox.write("~/.codex/shell_snapshots/other.1.sh", "true");
    let call = payload::bash("./start").with("session_id", "thread");
    assert!(sandbox.run(HOOK).args(["--client", "codex"]).send(call).silent());
    assert_eq!(sandbox.read(other), "true");
    let line =
        ". ~/.codex/shell_snapshots/thread.1.sh >/dev/null 2>&1; exec /bin/sh -c 'tail -1 .env; exit 3'";
    let outcome = sandbox.program(shell).args(["-c", line]).output();
    assert_eq!(outcome.code, 3, "{outcome}");
    outcome.stdout
}

#[test]
fn codexs_snapshot_filters_in_bash_and_does_no_harm_in_sh() {
    assert_eq!(as_codex("bash"), "API_KEY=[redacted: API_KEY]\n");
    assert!(as_codex("sh").starts_with("API_KEY="));
}

#[test]
#[ignore = "needs zsh"]
fn codexs_snapshot_filters_in_zsh() {
    assert_eq!(as_codex("zsh"), "API_KEY=[redacted: API_KEY]\n");
}
