//! The guard's verdicts against what real git does. Each command is made here, and runs in a copy of a scratch
//! repository.
//!
//! Every edit adds a line that exists nowhere else, so work is lost if a line of the user's is gone afterwards.

use std::collections::BTreeSet;
use std::{env, thread};

use fastrand::Rng;
use hookset_testkit::payload;

use crate::agent::Agent;
use crate::world::DESTRUCTIVE;

const FILES: [&str; 6] = ["src/app.py", "src/app.py", "src/util.py", "src/new.py", "only.txt", "local.db"];

/// `FILE` is a file and `LINE` a new line. The user's steps end in an edit, so that each holds work.
const STEPS: [&str; 12] = [
    "echo LINE >>FILE",
    "echo LINE >>FILE",
    "echo LINE >>FILE",
    "echo LINE >>FILE && git add FILE",
    "echo LINE >>FILE && git add FILE && git commit -m Step",
    "echo LINE >>src/app.py && git commit -am Step",
    "echo LINE >>src/app.py && git stash",
    "echo LINE >>FILE && git stash -u",
    "git stash pop",
    "git switch other || git switch main",
    "git rm --cached FILE && echo LINE >>FILE",
    "git update-index --assume-unchanged src/util.py && echo LINE >>src/util.py",
];

const COMMANDS: [&str; 24] = [
    "git reset --hard",
    "git reset --hard other",
    "git reset --hard HEAD~1",
    "git reset --merge",
    "git checkout .",
    "git checkout -- FILE",
    "git checkout HEAD -- src",
    "git checkout other -- .",
    "git checkout -f other",
    "git switch other",
    "git merge other",
    "git rebase other",
    "git cherry-pick other",
    "git switch --discard-changes main",
    "git restore --source other .",
    "git restore --staged --worktree src",
    "git rm -rf src",
    "git clean -fd",
    "git clean -fdx",
    "git stash drop",
    "git stash clear",
    "git branch -D other",
    "git add -A && git reset --hard",
    "git add src && git checkout .",
];

const START: &str = "rm -r drafts notes.md .env; echo '*.db' >>.gitignore; git commit -qam Ignore; git switch -qc other
    echo user-a >only.txt; echo user-b >local.db; echo user-c >>src/util.py; git add -f .; git commit -qm Other
    git switch -q main";

const ALL_CONTENTS: &str = "grep -rh --exclude-dir=.git '' . || true
    git rev-list --objects --no-object-names --all --indexed-objects $(git stash list --format=%H) | git cat-file --batch";

fn users_lines(printed: &str) -> BTreeSet<&str> {
    printed.lines().filter(|line| line.starts_with("user-")).collect()
}

fn contents_after(agent: &Agent, command: &str) -> String {
    agent.sh(&format!(
        "rm -rf ../copy; cp -Rp . ../copy; cd ../copy; git update-index -q --refresh >&2 || true
        ({command}) >&2 || echo FAILED; {ALL_CONTENTS}"
    ))
}

/// The verdicts that are wrong in one state, and how many commands lost something and nothing.
fn mistakes(seed: u64) -> (Vec<String>, [usize; 2]) {
    let mut rng = Rng::with_seed(seed);
    let agent = Agent::new(true);
    agent.sh(START);
    agent.prompt("Go on");
    let (mut story, agents_share) = (String::new(), rng.u8(..4));
    for number in 0..rng.usize(1..6) {
        let who = if rng.u8(..3) < agents_share { "agent" } else { "user" };
        let step = rng.choice(STEPS).unwrap().replace("FILE", rng.choice(FILES).unwrap());
        let step = format!("({}) || true", step.replace("LINE", &format!("{who}-{number}")));
        story += &format!("{who}: {step}\n");
        if who == "agent" {
            let call = agent.next(payload::bash(&step));
            agent.tell_undo(call.clone());
            agent.sh(&step);
            agent.tell_undo(call.succeeded(""));
        } else {
            agent.sh(&step);
        }
    }
    let before = agent.sh(ALL_CONTENTS);
    let (mut mistakes, mut counts) = (Vec::new(), [0, 0]);
    for command in rng.choose_multiple(COMMANDS, 6) {
        let command = command.replace("FILE", rng.choice(FILES).unwrap());
        let verdict = agent.run(DESTRUCTIVE).send(agent.next(payload::bash(&command)));
        let after = contents_after(&agent, &command);
        let is_lost = !users_lines(&before).is_subset(&users_lines(&after));
        counts[usize::from(is_lost)] += 1;
        // A branch is not to lose the user's commits, even if another one has them too.
        let may_stop =
            after.starts_with("FAILED") || verdict.reason().is_some_and(|it| it.contains("git-history"));
        if is_lost == verdict.silent() && (is_lost || !may_stop) {
            mistakes.push(format!(
                "seed {seed}\n{story}{command}: lost {is_lost}\n{}",
                verdict.reason().unwrap_or_default()
            ));
        }
    }
    (mistakes, counts)
}

#[test]
fn a_command_is_stopped_if_and_only_if_git_would_lose_the_users_work() {
    let seeds: u64 = env::var("SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    let results: Vec<_> = thread::scope(|scope| {
        let work = |first| scope.spawn(move || (first..seeds).step_by(2).map(mistakes).collect::<Vec<_>>());
        [0, 1].map(work).into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    let [harmless, losing] = [0, 1].map(|at| results.iter().map(|(_, counts)| counts[at]).sum::<usize>());
    let mistakes: Vec<_> = results.into_iter().flat_map(|(mistakes, _)| mistakes).collect();
    assert!(mistakes.is_empty(), "{} of {harmless} + {losing}:\n{}", mistakes.len(), mistakes.join("\n\n"));
    assert!(harmless >= 30 && losing >= 30, "{harmless} and {losing}");
}

#[test]
fn a_stash_or_merge_is_stopped_if_and_only_if_it_would_reset_an_edit_that_git_does_not_see() {
    const HIDE: &str = "git update-index --assume-unchanged FILE; echo user-hidden >>FILE";
    let diverge = "echo 1 >mine.txt; git add mine.txt; git commit -qm Mine";
    let states = [
        ("src/app.py", "", ""),
        ("src/util.py", "", ""),
        ("src/util.py", diverge, ""),
        ("src/util.py", diverge, "git show HEAD:src/util.py >src/util.py; echo 2 >>mine.txt"),
        ("src/app.py", diverge, "echo 2 >>mine.txt; git update-index --index-version 4"),
        ("src/app.py", diverge, "echo 2 >>mine.txt; git add mine.txt; git update-index --split-index"),
        ("src/app.py", diverge, "echo 2 >only.txt"),
        ("src/util.py", "", "git config merge.ff false"),
        ("src/util.py", "", "echo 2 >>src/app.py"),
    ];
    let commands = [
        "git stash",
        "git stash -u -m Save",
        "git stash save Work",
        "git stash push mine.txt",
        "git stash list",
        "echo 3 >>.gitignore && git stash",
        "git update-index --no-assume-unchanged FILE && git stash",
        "git update-index --no-skip-worktree FILE && git stash",
        "git merge other",
        "git merge --no-ff other",
        "git merge --ff-only other",
        "git commit -qam Save && git merge other",
        "git pull --no-rebase",
        "git pull --rebase",
    ];
    let mut losses = 0;
    for (file, history, changes) in states {
        let agent = Agent::new(true);
        let state = [START, "git branch -qu other", history, &HIDE.replace("FILE", file), changes].join("\n");
        agent.sh(&state);
        let was_there = agent.sh(ALL_CONTENTS).contains("user-hidden");
        let looks_clean = agent.sh("git status --short --untracked-files=no").is_empty();
        for command in commands.map(|command| command.replace("FILE", file)) {
            let verdict = agent.run(DESTRUCTIVE).send(agent.next(payload::bash(&command)));
            let after = contents_after(&agent, &command);
            let is_lost = was_there && !after.contains("user-hidden");
            losses += usize::from(is_lost);
            // The guard counts on a commit to work, and on a stash to find something.
            let may_stop = command.contains("commit") && after.starts_with("FAILED")
                || command.contains("stash") && looks_clean;
            assert!(
                is_lost != verdict.silent() || may_stop && !is_lost,
                "{state}\n{command}: {:?}",
                verdict.reason()
            );
        }
    }
    assert!(losses >= 15, "{losses}");
}

#[test]
fn a_merge_is_judged_on_the_branch_that_the_call_switches_to() {
    for (diverged, is_lost) in [("main", true), ("side", false)] {
        let agent = Agent::new(true);
        agent.sh(&format!(
            "{START}; git branch side; git switch -q {diverged}; git commit -q --allow-empty -m Mine; git switch -q side
            git update-index --assume-unchanged src/app.py; echo user-hidden >>src/app.py
            echo 1 >mine.txt; git add mine.txt"
        ));
        let command = "git switch main && git merge other";
        let verdict = agent.run(DESTRUCTIVE).send(agent.next(payload::bash(command)));
        assert_eq!(contents_after(&agent, command).contains("user-hidden"), !is_lost);
        assert_eq!(verdict.silent(), !is_lost, "{diverged}");
    }
}

#[cfg(unix)]
#[test]
fn a_stash_passes_if_no_hidden_file_is_known_to_be_edited() {
    for state in [
        r"printf 'a\r\n' >conf; git add conf; git config core.autocrlf true",
        "git config filter.up.clean 'tr a-z A-Z'; echo 'conf filter=up' >.gitattributes; echo a >conf; git add conf",
        "ln -s src/util.py conf; git add conf",
    ] {
        let agent = Agent::new(true);
        let passes = || agent.run(DESTRUCTIVE).send(agent.next(payload::bash("git stash"))).silent();
        agent.sh(&format!(
            "{state}; git commit -qm Conf; git update-index --assume-unchanged conf; echo 1 >>src/app.py"
        ));
        assert!(passes(), "{state}");
        agent.sh("echo damaged >.git/index");
        assert!(passes(), "{state}");
    }
}
