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
        let after = agent.sh(&format!(
            "rm -rf ../copy; cp -Rp . ../copy; cd ../copy; git update-index -q --refresh >&2 || true
            ({command}) >&2 || echo FAILED; {ALL_CONTENTS}"
        ));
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
