//! The scenarios of `own_work.txt` and `git_work.txt`.

use std::{env, thread};

use hookset_testkit::{Payload, json, payload};

use crate::agent::Agent;

const SCENARIOS: [&str; 2] = [include_str!("../../own_work.txt"), include_str!("../../git_work.txt")];

fn tool_call(agent: &Agent, text: &str) -> Payload {
    match text.split_once(' ').unwrap_or((text, "")) {
        ("Read", path) => payload::read(agent.path(path)),
        ("Write", rest) => {
            let (path, contents) = rest.split_once(' ').unwrap();
            payload::write(agent.path(path), contents)
        }
        ("ExitWorktree", folder) => {
            payload::tool("ExitWorktree", json!({"action": "remove", "discard_changes": true}))
                .with("cwd", agent.path(folder).to_str())
        }
        _ => payload::bash(text),
    }
}

/// The first line that does not go as it says.
fn mistake(scenario: &str) -> Option<String> {
    let (title, steps) = scenario.split_once('\n').unwrap();
    let agent = Agent::new(!title.contains("without hook-undo"));
    let mut background = String::new();
    for line in steps.lines() {
        let (who, text) = line.split_once(": ").unwrap_or((line, ""));
        let made = |call| agent.call(call, text).err();
        let objection = || agent.objection(&agent.next(tool_call(&agent, text)));
        let mut wrong = None;
        match who {
            "user" | "meanwhile" => _ = agent.sh(text),
            "agent" => wrong = made(payload::bash(text)),
            "script" => wrong = made(payload::bash("./task")),
            "subagent" => wrong = made(payload::bash(text).agent("helper")),
            "other session" => wrong = made(payload::bash(text).session("other")),
            "background" | "other session's background" => {
                let call = agent.next(payload::bash(text));
                let call = if who == "background" { call } else { call.session("other") };
                background = agent.last_id();
                agent.tell_undo(call.clone());
                agent.tell_undo(call.responded(json!({"backgroundTaskId": "b1"})));
            }
            "notice" => agent.prompt(&format!("<task-notification>{background}</task-notification>")),
            "formatter" => {
                agent
                    .script(agent.bin().join("tidy"), r#"sed 's/=/ = /' "$1" >"$1.new" && mv "$1.new" "$1""#);
                agent.options(json!({"format": {"always": true, "commands": {"*.py": "tidy"}}}));
                let before = agent.read(text);
                let outcome =
                    agent.run("hook-format").send(payload::write(agent.path(text), &before).succeeded(""));
                assert_ne!(agent.read(text), before, "{outcome}");
            }
            "stop" => agent.tell_undo(payload::stop()),
            "prompt" => agent.prompt("Go on"),
            "unheard prompt" => _ = agent.unheard_prompt(),
            "passes" => wrong = objection().map(|objection| objection.to_string()),
            "stopped" => wrong = objection().is_none().then(|| "it passes".into()),
            _ => panic!("{line}"),
        }
        if let Some(wrong) = wrong {
            return Some(format!("{title}\n{line}\n{wrong}"));
        }
    }
    None
}

#[test]
fn own_work_passes_and_the_users_is_stopped() {
    let wanted = env::var("CASES").unwrap_or_default();
    let all: Vec<_> = SCENARIOS
        .iter()
        .flat_map(|file| file.split("\n\n").skip(1))
        .filter(|it| wanted.split('|').any(|text| it.contains(text)))
        .collect();
    assert!(!all.is_empty());
    let mistakes: Vec<String> = thread::scope(|scope| {
        let work = |share: &[&str]| share.iter().filter_map(|it| mistake(it)).collect::<Vec<_>>();
        let workers: Vec<_> =
            all.chunks(all.len().div_ceil(4)).map(|it| scope.spawn(move || work(it))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n\n"));
}
