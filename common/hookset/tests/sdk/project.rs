use hookset::Project;
use hookset_testkit::{Run, Sandbox, payload};

use crate::scripted;

/// The project's root, and where its file `marker` is.
fn found(sandbox: &Sandbox, adjust: impl FnOnce(Run) -> Run) -> String {
    sandbox.normalize(&adjust(scripted(sandbox, "project")).send(payload::stop()).context().unwrap())
}

#[test]
fn a_cd_changes_nothing() {
    let sandbox = Sandbox::awkward();
    sandbox.git_init();
    let nested = sandbox.mkdir("vendor/lib");
    sandbox.git_in(&nested, &["init"]);
    for folder in [nested, sandbox.temp()] {
        assert_eq!(found(&sandbox, |run| run.cwd(folder)), "[PROJECT] [PROJECT]/marker");
    }
}

#[test]
fn without_the_variable_it_is_the_nearest_marked_folder_but_not_the_home() {
    let sandbox = Sandbox::new();
    sandbox.mkdir("~/.claude");
    let from =
        |folder| found(&sandbox, |run| run.env_remove("CLAUDE_PROJECT_DIR").cwd(sandbox.mkdir(folder)));
    assert_eq!(from("~/loose"), "[HOME]/loose [HOME]/loose/marker");
    sandbox.mkdir(".claude");
    assert_eq!(from("a/b"), "[PROJECT] [PROJECT]/marker");
}

#[test]
fn marks_above_the_home_or_in_a_temp_folder_make_no_project() {
    let sandbox = Sandbox::new();
    sandbox.mkdir(".claude");
    let from = |variable, value| {
        let (value, cwd) = (sandbox.path(value), sandbox.mkdir("inner/loose"));
        found(&sandbox, |run| run.env_remove("CLAUDE_PROJECT_DIR").env(variable, value).cwd(cwd))
    };
    for found in [from("HOME", "inner"), from("TMPDIR", "")] {
        assert_eq!(found, "[PROJECT]/inner/loose [PROJECT]/inner/loose/marker");
    }
}

#[test]
fn in_a_worktree_it_is_the_matching_folder_and_missing_files_come_from_the_main_checkout() {
    let sandbox = Sandbox::awkward();
    sandbox.write("api/code", "");
    sandbox.git_init().commit("Start");
    let worktree = sandbox.worktree("topic");
    sandbox.write("api/marker", "");
    let from = |launch: std::path::PathBuf| {
        found(&sandbox, |run| run.env("CLAUDE_PROJECT_DIR", launch).cwd(&worktree))
    };

    assert_eq!(from(sandbox.path("api")), "[HOME]/worktrees/topic/api [PROJECT]/api/marker");
    assert_eq!(from(worktree.join("api")), "[HOME]/worktrees/topic/api [PROJECT]/api/marker");
    sandbox.write(worktree.join("api/marker"), "");
    assert_eq!(from(sandbox.path("api")), "[HOME]/worktrees/topic/api [HOME]/worktrees/topic/api/marker");
}

#[test]
fn a_path_in_another_work_tree_counts_from_the_root_there() {
    let sandbox = Sandbox::awkward();
    sandbox.write("gen/api.rs", "");
    let beside = sandbox.git_init().commit("Start").worktree("beside");
    sandbox.git_in(sandbox.project(), &["worktree", "add", ".claude/worktrees/inside"]);
    let roots = [sandbox.project().into(), beside, sandbox.path(".claude/worktrees/inside")];
    for project in roots.iter().map(|root| Project::at(root)) {
        for root in &roots {
            let (holder, relative) = project.locate(root.join("gen/new.rs")).unwrap();
            assert_eq!((holder.root(), relative), (&*Project::resolve(root), "gen/new.rs".into()));
        }
        assert_eq!(project.relative(sandbox.temp().join("gen/new.rs")), None);
    }
}

#[test]
fn an_empty_git_folder_is_no_repository() {
    let sandbox = Sandbox::new();
    sandbox.mkdir(".git");
    assert_eq!(Project::at(sandbox.project()).checkout(), None);
}

#[test]
fn the_empty_folder_that_a_sandbox_leaves_for_its_client_marks_no_project() {
    let sandbox = Sandbox::new();
    sandbox.mkdir("~/work/.codex");
    let loose = sandbox.mkdir("~/work/loose");
    for client in ["claude", "codex"] {
        let found = scripted(&sandbox, "project")
            .env_remove("CLAUDE_PROJECT_DIR")
            .cwd(&loose)
            .args(["--client", client]);
        let found = sandbox.normalize(&found.send(payload::prompt("Hello")).stdout);
        assert!(found.contains("[HOME]/work/loose "), "{client}: {found}");
    }
}
