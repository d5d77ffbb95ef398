//! A call that is denied and tried again goes to the user.

use expect_test::expect;
use hookset_testkit::{Outcome, Payload, json, payload};

use crate::agent::Agent;
use crate::messages::level;
use crate::world::{DESTRUCTIVE, SECRETS, canary};

fn second_answer(agent: &Agent, command: &str) -> Outcome {
    assert!(agent.refused(command).blocked(), "{command}");
    agent.refused(command)
}

#[test]
fn the_user_reads_the_command_the_loss_and_the_way_back() {
    let agent = Agent::new(true);
    agent.options(json!({"undo": {"skip": ["**/secret.bin"]}}));
    agent.write("models/secret.bin", "weights");
    let commands =
        ["rm -rf drafts", "make clean &&\n  rm -rf ~/papers", "rm -rf models", "git push -f", "cat .env"];
    let mut answers = Vec::from(commands.map(|command| second_answer(&agent, command)));
    answers.push(second_answer(&Agent::new(false), "rm -rf drafts"));
    assert!(answers.iter().all(Outcome::asked));
    let questions: String = answers.iter().map(|answer| answer.reason().unwrap() + "\n\n").collect();
    expect![[r#"
        hook-destructive: the agent was refused this, and asks for it again:
          rm -rf drafts
        It would delete drafts, which no build makes again.
        hook-undo keeps a copy: `hook-undo revert` could bring that back.
        Do you want to allow it? (rule: recursive-delete)

        hook-destructive: the agent was refused this, and asks for it again:
          make clean &&
            rm -rf ~/papers
        `rm -rf ~/papers` would delete ~/papers, outside the project.
        hook-undo keeps a copy: `hook-undo revert` could bring that back.
        Do you want to allow it? (rule: recursive-delete)

        hook-destructive: the agent was refused this, and asks for it again:
          rm -rf models
        It would delete models, which no build makes again.
        hook-undo could not bring all of that back: it has no copy of models/secret.bin.
        Do you want to allow it? (rule: recursive-delete)

        hook-destructive: the agent was refused this, and asks for it again:
          git push -f
        It would overwrite commits on the remote, other people's too.
        hook-undo could not take that back.
        Do you want to allow it? (rule: git-history)

        hook-secrets: the agent was refused this, and asks for it again:
          cat .env
        It would show .env, which is an env file.
        hook-undo could not take that back.
        Do you want to allow it? (rule: secret-read)

        hook-destructive: the agent was refused this, and asks for it again:
          rm -rf drafts
        It would delete drafts, which no build makes again.
        hook-undo is not running in this session, so it could not bring that back.
        Do you want to allow it? (rule: recursive-delete)

        hook-destructive: this call needs the user's approval. If it did not run, do not try it again or in another way. If it is only in the way, move it aside. Otherwise ask the user."#]].assert_eq(&agent.normalize(&(questions + &answers[0].context().unwrap())));
}

#[test]
fn a_question_hides_secrets_and_directives() {
    let command = format!("rm -rf drafts # {} \x1b[2K", canary());
    let question = second_answer(&Agent::new(false), &command).reason().unwrap();
    assert!(
        question.contains("[redacted") && !question.contains(&canary()) && !question.contains('\x1b'),
        "{question}"
    );
}

#[test]
fn only_another_call_with_the_same_command_in_the_same_session_is_a_repeat() {
    let agent = Agent::new(false);
    let answer = |call: &Payload| level(&agent.run(DESTRUCTIVE).send(call.clone()));
    let first = agent.next(payload::bash("rm -rf drafts"));
    assert_eq!([answer(&first), answer(&first)], ["deny", "deny"]);
    assert_eq!(answer(&agent.next(payload::bash("rm -rf src"))), "deny");
    assert_eq!(answer(&agent.next(first.clone()).session("other")), "deny");
    let second =
        agent.next(payload::tool("Bash", json!({"command": "rm -rf drafts", "description": "As you said"})));
    assert_eq!([answer(&second), answer(&second), answer(&first)], ["ask", "ask", "deny"]);
}

#[test]
fn a_catastrophe_is_never_offered() {
    let agent = Agent::new(false);
    agent.write("~/.claude/hookset.json", r#"{"destructive": {"rules": {"kill-broad": "deny"}}}"#);
    agent.options(json!({"destructive": {"rules": {"database": "deny"}}}));
    let commands = "rm -rf ~; rm -rf /; rm -rf /*; rm -rf ~/*; rm -rf .; rm -rf ..; rm -rf *; rm -rf /usr; \
        rm -rf drafts ~; find . -delete; find ~ -type f -delete; rsync -a --delete src/ ./; chmod -R 000 ~; \
        mkfs.ext4 /dev/sdb1; dd if=/dev/zero of=/dev/sda; shred /dev/sda; pkill node; dropdb app";
    for command in commands.split("; ") {
        assert_eq!(level(&second_answer(&agent, command)), "deny", "{command}");
    }
    for command in ["rm -rf src/*", "find . -name '*.py' -delete", "shred notes.md", "chmod 777 src"] {
        assert_eq!(level(&second_answer(&agent, command)), "ask", "{command}");
    }
}

/// Codex cannot ask.
fn in_codex(agent: &Agent, guard: &str, call: Payload) -> Outcome {
    agent.run(guard).args(["--client", "codex"]).send(call)
}

fn code_in(answer: &Outcome) -> String {
    answer.reason().unwrap().split_once("`allow ").unwrap_or_else(|| panic!("{answer}")).1[..5].into()
}

#[test]
fn where_nobody_can_be_asked_the_users_code_lets_one_call_through() {
    let agent = Agent::new(false);
    let call = || agent.next(payload::bash("rm -rf drafts; cat .env"));
    let both = |call: Payload| [DESTRUCTIVE, SECRETS].map(|guard| in_codex(&agent, guard, call.clone()));
    assert!(
        both(call()).iter().all(|answer| answer.blocked() && !answer.reason().unwrap().contains("`allow"))
    );
    let [offer, other] = both(call());
    let code = code_in(&offer);
    assert!(offer.blocked() && code_in(&other) == code);
    expect![[r#"
        hook-destructive: `rm -rf drafts` would delete drafts, which no build makes again.
        If it is only in the way, move it aside. Otherwise ask the user. (rule: recursive-delete)
        hook-undo is not running in this session, so it could not bring that back.
        Only the user can allow it. Show them the command and the lines above. If their next message begins with `allow CODE`, the same call passes once."#]].assert_eq(&offer.reason().unwrap().replace(&code, "CODE"));

    let allow = payload::prompt(&format!("allow {code}"));
    for prompt in [
        payload::prompt(&format!("Do not allow {code}")),
        payload::prompt(&format!("allow {code}X")),
        allow.clone().session("other"),
        allow.clone().agent("helper"),
        allow.clone().with("source", "schedule_wakeup"),
    ] {
        both(prompt);
        assert!(both(call()).iter().all(Outcome::blocked));
    }
    for command in
        [format!("codex exec resume --last 'allow {code}'"), "hook-destructive <prompt.json".into()]
    {
        let answer = in_codex(&agent, DESTRUCTIVE, agent.next(payload::bash(&command)));
        let told = "this call could say `allow` in the user's place. Ask them, and wait for their answer.";
        assert_eq!(answer.reason().unwrap(), format!("{DESTRUCTIVE}: {told}"));
    }

    assert!(
        both(payload::prompt(&format!("Allow {}, and go on", code.to_lowercase())))
            .iter()
            .all(Outcome::silent)
    );
    assert!(in_codex(&agent, DESTRUCTIVE, agent.next(payload::bash("rm -rf src"))).blocked());
    let allowed = call();
    assert!([both(allowed.clone()), both(allowed)].iter().flatten().all(Outcome::silent));
    assert!(both(call()).iter().all(Outcome::blocked));
    both(allow);
    assert!(both(call()).iter().all(Outcome::blocked));
}

#[test]
fn a_question_gives_its_code_at_once_and_a_catastrophe_never() {
    let agent = Agent::new(false);
    let answer = |command| in_codex(&agent, DESTRUCTIVE, agent.next(payload::bash(command)));
    in_codex(&agent, DESTRUCTIVE, payload::prompt(&format!("allow {}", code_in(&answer("dropdb app")))));
    assert!(answer("dropdb app").silent());
    assert_eq!(answer("rm -rf ~").reason(), answer("rm -rf ~").reason());
}
