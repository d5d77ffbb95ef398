//! Real content filters, and old releases of git.

use std::fs;

use hookset_testkit::{payload, tool};

use crate::agent::Agent;
use crate::world::{DESTRUCTIVE, SECRETS};

fn touched_is_no_change(set_up: &str) {
    let agent = Agent::new(true);
    agent.sh(&format!("{set_up}; echo one >a.bin; git add .gitattributes a.bin; git commit -qm Add"));
    let disk =
        || Vec::from_iter(agent.files(".git").into_iter().map(|file| (fs::read(&file).unwrap(), file)));
    let passes = || {
        let before = disk();
        let objection = agent.objection(&agent.next(payload::bash("git checkout a.bin && git reset --hard")));
        assert!(disk() == before, "the guard has written to the repository");
        objection.is_none()
    };
    agent.sh("touch -t 202001010000 a.bin");
    assert!(passes());
    agent.bash("echo two >a.bin").unwrap();
    assert!(passes());
    agent.sh("echo six >a.bin");
    assert!(!passes());
}

#[test]
#[ignore = "needs git-lfs"]
fn under_lfs() {
    touched_is_no_change("git lfs install --local; git lfs track '*.bin'");
    touched_is_no_change("git lfs install; git lfs track '*.bin'");
}

#[test]
#[ignore = "needs git-crypt"]
fn under_git_crypt() {
    touched_is_no_change("git-crypt init; echo '*.bin filter=git-crypt' >.gitattributes");
    touched_is_no_change("git-crypt init -k team; echo '*.bin filter=git-crypt-team' >.gitattributes");
}

#[test]
#[ignore = "needs old releases of git"]
fn an_old_git_judges_alike_and_starts_nothing_that_the_repository_configures() {
    for (git, filter) in
        [("git-2.20", "spy"), ("git-2.30", "spy"), ("git-2.30", "git-crypt"), ("git-2.30", "a=b")]
    {
        let agent = Agent::new(true);
        agent.sh("git switch -qc next; echo next >>src/app.py; git commit -qam Next; git switch -q main");
        agent.bash("echo a >>src/util.py && git stash -q && echo b >>src/util.py").unwrap();
        let spy = agent.script("~/spy", "touch \"$HOME/started\"; cat");
        agent.write(".git/info/attributes", format!("* filter={filter} diff=spy\n"));
        for key in ["core.fsmonitor", &format!("filter.{filter}.clean"), "diff.spy.textconv"] {
            agent.git(&["config", key, &spy.to_string_lossy()]);
        }
        agent.write("src/app.py", "print(2)\n");
        agent.put_on_path(&tool(git), "git");

        let ask = |guard, command| agent.run(guard).send(agent.next(payload::bash(command)));
        for command in ["git reset --hard next", "git clean -fd", "git branch -D next"] {
            let outcome = ask(DESTRUCTIVE, command);
            assert!(outcome.blocked() || filter == "a=b" && outcome.asked(), "{git}, {command}: {outcome}");
        }
        for command in ["git checkout src/util.py", "git stash drop"] {
            let outcome = ask(DESTRUCTIVE, command);
            assert!(outcome.silent() || filter != "spy", "{git}, {command}: {outcome}");
        }
        ask(SECRETS, "git add src && git commit -am Change");
        assert!(!agent.path("~/started").exists(), "{git}, {filter}");
    }
}
