//! The advice of each refusal of a git command leads to the goal, and loses nothing.

use expect_test::expect;

use crate::agent::Agent;

const CONFLICT: &str = "git switch -qc next; echo next >src/app.py; git commit -qam One; echo next >src/util.py
    git commit -qam Two; git switch -q main; echo main | tee src/app.py >src/util.py; git commit -qam Main";
const SUBMODULE: &str = "git clone -q . ../lib; git -c protocol.file.allow=always submodule add -q ../lib lib
    git commit -qm Lib; echo precious >>lib/src/app.py";
const EDIT: &str = "echo precious >>src/app.py";

/// What the user has done, the command, and what the advice says to do. `AGAIN` is the command once more.
const CASES: [(&[&str], &str, &[&str]); 16] = [
    (&[EDIT], "git stash; git reset --hard", &["git stash && git reset --hard"]),
    (&[EDIT], "git reset --hard", &["git stash", "AGAIN"]),
    (&[EDIT], "git rm -rf src", &["git commit -am Save", "AGAIN"]),
    (&[EDIT, "git update-index --assume-unchanged src/app.py"], "git checkout .", &[
        "git update-index --no-assume-unchanged src/app.py",
        "git stash",
        "AGAIN",
    ]),
    (&["git switch -qc next; git add notes.md; git commit -qm Notes; git switch -q main; echo precious >notes.md"],
        "git checkout -f next", &["mv notes.md notes.old.md", "AGAIN"]),
    (&["echo precious >notes.md"], "git clean -fd", &["git stash -u", "AGAIN"]),
    (&["echo precious >>.env; mkdir dist; touch dist/a"], "git clean -fdX", &["git clean -fdX dist"]),
    (&[EDIT, "git stash"], "git stash drop", &["git stash pop"]),
    (&["git switch -qc next", EDIT, "git commit -qam Mine; git switch -q main"], "git branch -D next", &[
        "git merge next",
        "AGAIN",
    ]),
    (&[EDIT, "git commit -qam Mine"], "git reset --hard HEAD~1", &["git revert --no-edit HEAD"]),
    (&[CONFLICT, "! git rebase main next", "echo precious >src/app.py"], "git rebase --abort", &[
        "git add -u",
        "git stash",
        "AGAIN",
    ]),
    (&[CONFLICT, "! git rebase main next", "echo precious >src/app.py; git add -u; ! GIT_EDITOR=true git rebase --continue"],
        "git rebase --abort", &["git branch resolved", "AGAIN"]),
    (&["git worktree add -q ../tree; echo precious >../tree/new.py"], "git worktree remove -f ../tree", &[
        "cd ../tree && git add -A && git commit -m Save",
        "AGAIN",
    ]),
    (&["git worktree add -q ../tree; echo '*.db' >.git/info/exclude; echo precious >../tree/a.db"], "git worktree remove -f ../tree", &[
        "mv ../tree/a.db .",
        "AGAIN",
    ]),
    (&["git worktree add -q --detach ../tree; cd ../tree", EDIT, "git commit -qam Mine"], "git worktree remove -f ../tree", &[
        "git -C ../tree branch saved",
        "AGAIN",
    ]),
    (&[SUBMODULE], "git submodule foreach git reset --hard", &["git -C lib stash", "AGAIN"]),
];

#[test]
fn it_leads_to_the_goal_and_loses_nothing() {
    let mut told = String::new();
    for (state, command, steps) in CASES {
        let agent = Agent::new(true);
        agent.sh(&state.join("\n"));
        told += &format!("{}\n\n", agent.normalize(&agent.refused(command).reason().unwrap()));
        for step in steps.iter().map(|step| step.replace("AGAIN", command)) {
            agent.bash(&step).unwrap_or_else(|objection| panic!("{command}, then {step}: {objection}"));
        }
        let all = "cat $(ls -d .env * src/*) || true; git log --all -m -p; [ ! -d lib ] || git -C lib log --all -m -p";
        assert!(agent.sh(all).contains("precious"), "{command}");
    }
    expect![[""]].assert_eq(&told);
}

#[test]
fn a_forced_push_becomes_one_with_a_lease() {
    let agent = Agent::new(false);
    agent.sh("git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q; git commit -q --amend -m New");
    assert!(agent.refused("git push -f origin main").reason().unwrap().contains("`--force-with-lease`"));
    agent.bash("git push --force-with-lease origin main").unwrap();
    assert_eq!(agent.sh("git -C ../remote log --format=%s"), "New\n");
}
