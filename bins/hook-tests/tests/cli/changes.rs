use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use hookset_testkit::{Payload, Sandbox, json, payload};

use crate::{HOOK, SUITE, act, project, prompt, ran, start, stop, stop_runs, stop_with};

#[test]
fn every_kind_of_change_is_tested_once() {
    let sandbox = project();
    assert!(!stop_runs(&sandbox));
    let changes: [&dyn Fn(); 8] = [
        &|| drop(sandbox.write("app.py", "two")),
        &|| drop(sandbox.write("app.py", "six")),
        &|| drop(sandbox.write("new folder/é\n.py", "one")),
        &|| drop(sandbox.write("new folder/é\n.py", "two")),
        &|| fs::set_permissions(sandbox.path("app.py"), PermissionsExt::from_mode(0o755)).unwrap(),
        &|| symlink("nowhere", sandbox.path("link")).unwrap(),
        &|| fs::remove_file(sandbox.path("app.py")).unwrap(),
        &|| {
            sandbox.write("committed.py", "");
            sandbox.commit("Leave the tree clean");
        },
    ];
    for (number, change) in changes.iter().enumerate() {
        prompt(&sandbox);
        change();
        assert_eq!((number, stop_runs(&sandbox), stop_runs(&sandbox)), (number, true, false));
    }
}

#[test]
fn a_run_happens_exactly_when_the_contents_are_new() {
    let sandbox = project();
    let mut random = fastrand::Rng::with_seed(7);
    let mut files = BTreeMap::new();
    let mut seen = vec![files.clone()];
    for step in 0..40 {
        let before = files.clone();
        for _ in 0..random.usize(1..4) {
            let name = format!("d{}/f{}", random.u8(..2), random.u8(..2));
            match random.u8(..6) {
                0 | 1 => _ = sandbox.commit("More"),
                2 => _ = sandbox.git(&["add", "--all"]),
                3 => _ = (fs::remove_file(sandbox.path(&name)), files.remove(&name)),
                _ => _ = (sandbox.write(&name, step.to_string()), files.insert(name, step)),
            }
        }
        let ran = stop_runs(&sandbox);
        assert!(if ran { files != before } else { seen.contains(&files) }, "step {step}");
        seen.push(files.clone());
    }
}

#[test]
fn a_tree_that_passed_is_not_tested_again_in_any_session() {
    let sandbox = project();
    for (text, runs) in [("two", true), ("six", true), ("two", false)] {
        sandbox.write("app.py", text);
        assert_eq!(stop_runs(&sandbox), runs);
    }
    assert!(sandbox.run(HOOK).send(payload::stop().session("other")).silent());
    assert!(ran(&sandbox).is_empty());
    assert!(sandbox.run(HOOK).args(["--command", "false"]).send(payload::stop().session("third")).blocked());
}

#[test]
fn the_user_s_edits_between_turns_are_not_the_turn_s() {
    let sandbox = project();
    sandbox.write("red", "");
    prompt(&sandbox);
    assert!(!stop_runs(&sandbox));
}

#[test]
fn changes_outlast_an_interruption_a_compaction_and_a_task_s_notice() {
    let sandbox = project();
    prompt(&sandbox);
    sandbox.write("app.py", "two");
    prompt(&sandbox);
    assert!(sandbox.run(HOOK).send(payload::session_start("compact")).silent());
    assert!(stop_runs(&sandbox));

    sandbox.write("app.py", "by a background command");
    assert!(sandbox.run(HOOK).send(payload::prompt("<task-notification>…")).silent());
    assert!(stop_runs(&sandbox));
}

#[test]
fn what_the_tests_write_is_no_change() {
    for has_git in [true, false] {
        let sandbox = Sandbox::new();
        sandbox.options(json!({"tests": {"command": format!("echo more >>coverage.txt; {SUITE}")}}));
        has_git.then(|| sandbox.git_init());
        for text in ["one", "two"] {
            sandbox.write("app.py", text);
            assert_eq!((stop_runs(&sandbox), stop_runs(&sandbox)), (true, false));
        }
    }
}

#[test]
fn an_edit_during_a_run_has_not_passed() {
    let sandbox = project();
    sandbox.write("app.py", "two");
    let command = "grep -q two app.py && echo broken >app.py";
    assert!(stop_with(&sandbox, command).silent());
    assert!(stop_with(&sandbox, command).blocked());
}

#[test]
fn a_file_that_another_session_makes_during_a_run_has_not_passed() {
    let sandbox = project();
    let other =
        |payload: Payload| sandbox.run(HOOK).args(["--command", "mkdir new && touch new/test"]).send(payload);
    assert!(other(payload::prompt("Add a test.").session("other")).silent());
    sandbox.write("app.py", "two");
    assert!(other(payload::stop()).silent());
    assert!(other(payload::stop().session("other")).blocked());
}

#[test]
fn ignored_settings_are_a_change_and_ignored_output_is_none() {
    let sandbox = project();
    sandbox.write(".gitignore", ".env\n*.local.py\n*.log*\n*.o\nbuild/\n");
    prompt(&sandbox);
    sandbox.write(".tool/.gitignore", "*");
    for file in ["dev.log", "dev.log.1", "src/a.o", "build/app.js", ".tool/index"] {
        sandbox.write(file, "");
    }
    assert!(!stop_runs(&sandbox));
    for (file, text) in [(".env", "A=1"), (".env", "A=2"), ("src/settings.local.py", "")] {
        sandbox.write(file, text);
        assert_eq!((stop_runs(&sandbox), stop_runs(&sandbox)), (true, false), "{file}");
    }
    let rewrites = format!("echo more >>.env; {SUITE}");
    assert!(stop_with(&sandbox, &rewrites).silent() && stop_with(&sandbox, &rewrites).silent());
    assert_eq!(ran(&sandbox).len(), 1);
}

#[test]
fn another_command_runs_although_the_files_are_as_at_the_last_stop() {
    let sandbox = project();
    sandbox.write("app.py", "two");
    assert!(stop_with(&sandbox, "true").silent());
    assert!(stop_with(&sandbox, "false").blocked());
}

#[test]
fn submodules_and_nested_repositories_count() {
    let sandbox = project();
    for folder in ["lib", "nested"] {
        sandbox.write(format!("{folder}/code.py"), "one");
        for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
            sandbox.git_in(folder, args);
        }
    }
    sandbox.git(&["submodule", "add", "--quiet", "./lib", "lib"]);
    sandbox.git(&["commit", "-qm", "Add lib"]);
    assert!(stop_runs(&sandbox));
    for (file, text) in
        [("lib/code.py", "two"), ("lib/code.py", "six"), ("lib/new.py", ""), ("nested/code.py", "")]
    {
        sandbox.write(file, text);
        assert_eq!((stop_runs(&sandbox), stop_runs(&sandbox)), (true, false), "{file}");
    }
    sandbox.git_in("nested", &["commit", "-qam", "More"]);
    assert!(stop_runs(&sandbox));
}

#[test]
fn without_git_and_in_an_ignored_folder_the_files_are_compared() {
    for ignored in [false, true] {
        let sandbox = Sandbox::new();
        if ignored {
            sandbox.write("~/.gitignore", "*");
            sandbox.git_in("~/", &["init", "-q"]);
        }
        sandbox.options(json!({"tests": {"command": SUITE}}));
        start(&sandbox);
        for file in [".claude/logs/agent-actions.jsonl", "web/node_modules/a.js", "target/CACHEDIR.TAG"] {
            sandbox.write(file, "");
        }
        assert!(sandbox.program("mkfifo").arg("pipe").output().silent());
        assert!(!stop_runs(&sandbox));
        sandbox.write("src/app.py", "one");
        assert!(stop_runs(&sandbox));
    }
}

#[test]
fn a_change_beside_a_project_that_is_part_of_a_repository_counts() {
    let mut sandbox = project();
    sandbox.write("web/.claude/hookset.json", json!({"tests": {"command": SUITE}}).to_string());
    sandbox.commit("Add web");
    sandbox.set_env("CLAUDE_PROJECT_DIR", sandbox.path("web"));
    start(&sandbox);
    assert!(!stop_runs(&sandbox));
    for file in ["app.py", "web/app.py"] {
        for text in ["two", "six"] {
            sandbox.write(file, text);
            assert_eq!((stop_runs(&sandbox), stop_runs(&sandbox)), (true, false));
        }
    }
}

#[test]
fn when_it_cannot_tell_it_runs() {
    let sandbox = project();
    sandbox.write(".git/index", "damaged");
    assert!(stop_runs(&sandbox) && stop_runs(&sandbox));
}

#[test]
fn a_worktree_is_tested_itself_wherever_the_agent_stands() {
    let sandbox = project();
    let worktree = sandbox.worktree("topic");
    sandbox.write(worktree.join("red"), "");
    let outcome = sandbox.run(HOOK).cwd(sandbox.mkdir(worktree.join("sub"))).send(payload::stop());
    assert!(outcome.blocked(), "{outcome}");
    assert!(stop(&sandbox).silent());
}

#[test]
fn what_another_session_edits_during_every_run_has_not_passed() {
    for file in ["shared.py", ".env"] {
        let sandbox = project();
        sandbox.write(".gitignore", ".env");
        sandbox.write(file, "");
        sandbox.commit("Share");
        let command = format!("echo run >>~/runs; echo edit >>{file}");
        let send = |payload: Payload| sandbox.run(HOOK).args(["--command", &command]).send(payload);
        assert!(send(payload::prompt("Edit it.").session("other")).silent());
        for text in ["two", "six"] {
            sandbox.write("app.py", text);
            assert!(send(payload::stop()).silent());
        }
        assert!(send(payload::stop().session("other")).silent());
        assert_eq!(ran(&sandbox).len(), 3, "{file}");
    }
}

#[test]
fn a_change_behind_a_symlink_counts() {
    for way in ["committed", "committed, split index", "untracked", "no git"] {
        let sandbox = Sandbox::awkward();
        sandbox.options(json!({"tests": {"command": SUITE}}));
        sandbox.write(".gitignore", "/generated/\n");
        let files = ["~/shared/a.py", "~/further/b.py", "~/single.py", "generated/c.py"];
        files.iter().for_each(|file| drop(sandbox.write(file, "one")));
        (way != "no git").then(|| sandbox.git_init().commit("Start"));
        act(
            &sandbox,
            "ln -s ../shared src; ln -s ~/single.py .; ln -s generated lib; ln -s .. up; ln -s loop loop",
        );
        act(&sandbox, "ln -s ../further ~/shared/more; ln -s ../shared ~/further/back");
        way.starts_with("committed").then(|| sandbox.commit("Link"));
        way.ends_with("index").then(|| sandbox.git(&["update-index", "--split-index"]));
        start(&sandbox);
        sandbox.write("~/shared/dev.log", "");
        assert!(!stop_runs(&sandbox), "{way}");
        for file in files.iter().chain(&["~/shared/new.py"]) {
            sandbox.write(file, "three");
            assert_eq!((stop_runs(&sandbox), stop_runs(&sandbox)), (true, false), "{way} {file}");
        }
    }
}

#[test]
fn a_change_also_counts_under_the_name_of_a_link_to_it() {
    let sandbox = project();
    sandbox.options(json!({"tests": {"paths": {"web": SUITE}}}));
    act(&sandbox, "mkdir web shared; touch shared/a.js shared.js; ln -s ../shared web/lib");
    sandbox.commit("Link");
    prompt(&sandbox);
    for (file, runs) in [("shared.js", false), ("shared/a.js", true)] {
        sandbox.write(file, "two");
        assert_eq!(stop_runs(&sandbox), runs);
    }
}
