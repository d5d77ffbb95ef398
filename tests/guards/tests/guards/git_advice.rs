//! The advice of each refusal of a git command leads to the goal, and loses nothing.

use expect_test::expect;
use hookset_testkit::token;

use crate::agent::Agent;
use crate::world::canary;

const CONFLICT: &str =
    "git switch -qc next; echo next >src/app.py; git commit -qam One; echo next >src/util.py
    git commit -qam Two; git switch -q main; echo main | tee src/app.py >src/util.py; git commit -qam Main";
const SUBMODULE: &str = "git clone -q . ../lib; git -c protocol.file.allow=always submodule add -q ../lib lib
    git commit -qm Lib; echo precious >>lib/src/app.py";
const EDIT: &str = "echo precious >>src/app.py";

/// What the user has done, the command, and what the advice says to do. `AGAIN` is the command once more.
const CASES: [(&[&str], &str, &[&str]); 16] = [
    (&[EDIT], "git stash; git reset --hard", &["git stash && git reset --hard"]),
    (&[EDIT], "git reset --hard", &["git stash", "AGAIN"]),
    (&[EDIT], "git rm -rf src", &["git commit -am Save", "AGAIN"]),
    (
        &[EDIT, "git update-index --assume-unchanged src/app.py"],
        "git checkout .",
        &["git update-index --no-assume-unchanged src/app.py", "git stash", "AGAIN"],
    ),
    (
        &[
            "git switch -qc next; git add notes.md; git commit -qm Notes; git switch -q main; echo precious >notes.md",
        ],
        "git checkout -f next",
        &["mv notes.md notes.old.md", "AGAIN"],
    ),
    (&["echo precious >notes.md"], "git clean -fd", &["git stash -u", "AGAIN"]),
    (&["echo precious >>.env; mkdir dist; touch dist/a"], "git clean -fdX", &["git clean -fdX dist"]),
    (&[EDIT, "git stash"], "git stash drop", &["git stash pop"]),
    (
        &["git switch -qc next", EDIT, "git commit -qam Mine; git switch -q main"],
        "git branch -D next",
        &["git merge next", "AGAIN"],
    ),
    (&[EDIT, "git commit -qam Mine"], "git reset --hard HEAD~1", &["git revert --no-edit HEAD"]),
    (
        &[CONFLICT, "! git rebase main next", "echo precious >src/app.py"],
        "git rebase --abort",
        &["git add -u", "git stash", "AGAIN"],
    ),
    (
        &[
            CONFLICT,
            "! git rebase main next",
            "echo precious >src/app.py; git add -u; ! GIT_EDITOR=true git rebase --continue",
        ],
        "git rebase --abort",
        &["git branch resolved", "AGAIN"],
    ),
    (
        &["git worktree add -q ../tree; echo precious >../tree/new.py"],
        "git worktree remove -f ../tree",
        &["cd ../tree && git add -A && git commit -m Save", "AGAIN"],
    ),
    (
        &["git worktree add -q ../tree; echo '*.db' >.git/info/exclude; echo precious >../tree/a.db"],
        "git worktree remove -f ../tree",
        &["mv ../tree/a.db .", "AGAIN"],
    ),
    (
        &["git worktree add -q --detach ../tree; cd ../tree", EDIT, "git commit -qam Mine"],
        "git worktree remove -f ../tree",
        &["git -C ../tree branch saved", "AGAIN"],
    ),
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
    expect![[r#"
        hook-destructive: `git reset --hard` would discard changes to src/app.py.
        It would run even if the command that saves the work fails. Join the two with `&&`, or save in a call of its own. (rule: git-discard)

        hook-destructive: `git reset --hard` would discard changes to src/app.py.
        Commit or stash them first. (rule: git-discard)

        hook-destructive: `git rm -rf src` would discard changes to src/app.py.
        Commit or stash them first. (rule: git-discard)

        hook-destructive: `git checkout .` would discard changes to src/app.py.
        Git is told not to look at some of them. Undo that with `git update-index --no-assume-unchanged PATH` or `--no-skip-worktree`, then commit or stash them. (rule: git-discard)

        hook-destructive: `git checkout -f next` would discard changes to notes.md.
        Move what is untracked out of the way, and commit or stash the rest. (rule: git-discard)

        hook-destructive: `git clean -fd` would delete the untracked drafts and 1 more file.
        Put them aside with `git stash -u`, or name only paths that you made. (rule: git-discard)

        hook-destructive: `git clean -fdX` would delete the untracked .env.
        Name only build output and paths that you made. Ignored files are in no commit. (rule: git-discard)

        hook-destructive: `git stash drop` would discard the latest stash.
        Use `git stash pop`, which drops a stash only once it is applied, or leave it in place. (rule: git-discard)

        hook-destructive: `git branch -D next` would lose 1 commit that only next has.
        Merge or push the branch first, or leave it to the user. (rule: git-discard)

        hook-destructive: `git reset --hard HEAD~1` would drop 1 commit from the branch.
        Undo them with `git revert`, or keep their changes with `git reset --soft`. (rule: git-history)

        hook-destructive: `git rebase --abort` would discard changes to src/app.py.
        Finish what is in progress, or put them aside with `git add -u` and `git stash`. (rule: git-discard)

        hook-destructive: `git rebase --abort` would lose 1 commit made by hand in this rebase.
        Finish the rebase, or give them a name first with `git branch NAME`. (rule: git-discard)

        hook-destructive: `git worktree remove -f ../tree` would discard changes to ~/tree/new.py.
        Commit them in that worktree first. (rule: git-discard)

        hook-destructive: `git worktree remove -f ../tree` would discard changes to ~/tree/a.db.
        Move what git ignores out of it, and commit the rest. (rule: git-discard)

        hook-destructive: `git worktree remove -f ../tree` would lose 1 commit that no branch has.
        Give them a name first, with `git branch NAME` in that worktree. (rule: git-discard)

        hook-destructive: `git reset --hard` would discard changes to lib/src/app.py.
        Commit or stash them first. Do that in the submodule lib. (rule: git-discard)

    "#]].assert_eq(&told);
}

/// With a remote that has a branch of somebody else's.
fn with_remote() -> Agent {
    let agent = Agent::new(false);
    agent.sh(
        "git clone -q --bare . ../remote; git -C ../remote branch theirs; git remote add origin ../remote",
    );
    agent
}

#[test]
fn the_history_stays_whole() {
    let cases = [
        (
            "git push --mirror",
            "by name",
            "git push origin main",
            "git -C ../remote cat-file -e main:notes.md",
        ),
        (
            "git filter-repo --invert-paths --path notes.md",
            "a new commit",
            "git rm notes.md && git commit -m Gone",
            "! git cat-file -e HEAD:notes.md",
        ),
        (
            "git reflog expire --expire=now --all && git gc",
            "by itself",
            "git gc",
            "ls .git/objects/pack/*.pack",
        ),
    ];
    for (command, advice, step, goal) in cases {
        let agent = with_remote();
        agent.sh("git add notes.md; git commit -qm Notes");
        assert!(agent.refused(command).reason().unwrap().contains(advice), "{command}");
        agent.bash(step).unwrap();
        agent.sh(goal);
        agent.sh("git -C ../remote cat-file -e theirs; git log | grep -q Notes; git reflog | grep -q Start");
    }
}

#[test]
fn what_only_the_user_can_decide_is_put_to_them_at_once() {
    let cases = [
        ("git push origin --delete theirs", "Have the user confirm"),
        ("echo '{}' >.claude/settings.json", "leave the decision to them"),
    ];
    for (command, advice) in cases {
        let refusal = with_remote().refused(command);
        assert!(refusal.asked() && refusal.context().unwrap().contains(advice), "{refusal}");
    }
}

#[test]
fn the_work_is_pushed_without_its_secret() {
    const TAKE_OUT: &str = "echo 'KEY = precious()' >src/app.py";
    let cases: [(&str, &str, &str, &[&str]); 4] = [
        ("git add src", "git commit -m Work", "Take the value out", &[TAKE_OUT, "git add src", "AGAIN"]),
        (
            "git add -f .env; echo precious >src/app.py; git add src",
            "git commit -m Work",
            "`git rm --cached`",
            &["git rm --cached .env", "AGAIN"],
        ),
        (
            "git commit -qam Work",
            "git push origin main",
            "`git commit --amend`",
            &[TAKE_OUT, "git commit -a --amend --no-edit"],
        ),
        (
            "git commit -qam Work; echo precious >src/app.py; git commit -qam Later",
            "git push origin main",
            "`git reset --soft`",
            &["git reset --soft HEAD~2", "git commit -m Work"],
        ),
    ];
    for (state, command, advice, steps) in cases {
        let (agent, key) = (with_remote(), token::github());
        agent.write("src/app.py", format!("KEY = '{key}'\n"));
        agent.sh(state);
        assert!(agent.refused(command).reason().unwrap().contains(advice), "{state}");
        for step in steps.iter().chain(&["git push origin main"]).map(|step| step.replace("AGAIN", command)) {
            agent.bash(&step).unwrap_or_else(|objection| panic!("{state}, then {step}: {objection}"));
        }
        let pushed = agent.sh("git -C ../remote log --all -p");
        assert!(
            pushed.contains("precious") && !pushed.contains(&key) && !pushed.contains(&canary()),
            "{state}"
        );
        assert!(agent.read(".env").contains(&canary()));
    }
}

#[test]
fn a_forced_push_becomes_one_with_a_lease() {
    let agent = Agent::new(false);
    agent.sh("git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q; git commit -q --amend -m New");
    assert!(agent.refused("git push -f origin main").reason().unwrap().contains("`--force-with-lease`"));
    agent.bash("git push --force-with-lease origin main").unwrap();
    assert_eq!(agent.sh("git -C ../remote log --format=%s"), "New\n");
}
