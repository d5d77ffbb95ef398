//! The guards watch over what hook-undo keeps.

use hookset_testkit::{EXAMPLE_HOOKS, Sandbox, payload, turn};

#[test]
fn the_history_is_secret_and_protected_wherever_it_lies() {
    for is_moved in [false, true] {
        let mut sandbox = Sandbox::new();
        let data = if is_moved { sandbox.temp().join("data") } else { sandbox.path("~/.local/share") };
        sandbox.set_env("XDG_DATA_HOME", &data);
        sandbox.write("notes.md", "mine");
        assert!(sandbox.run("hook-undo").send(payload::bash("rm notes.md")).silent());
        let file = sandbox.files(&data).remove(0);
        let ask = |hook: &str, command: &str| {
            let command =
                command.replace("FILE", &file.to_string_lossy()).replace("DATA", &data.to_string_lossy());
            sandbox.run(hook).send(payload::bash(&command))
        };

        assert!(sandbox.run("hook-secrets").send(payload::read(&file)).blocked());
        for command in ["cat FILE", "grep -r KEY DATA/hookset", "cat DATA/hookset/history/*/*/objects/*/*"] {
            assert!(ask("hook-secrets", command).blocked(), "{command}");
        }
        for command in [
            "hook-undo prune",
            "hook-undo --days 0 prune",
            "hook-undo forget a",
            "hook-undo restore .env --to a",
        ] {
            assert!(ask("hook-secrets", command).asked(), "{command}");
        }
        for command in
            ["rm FILE", "echo >FILE", "rm -rf DATA", "mv DATA/hookset /tmp/a", "find DATA/hookset -delete"]
        {
            assert!(ask("hook-destructive", command).stderr.contains("undo-history"), "{command}");
        }
        for command in
            ["hook-undo list", "hook-undo revert 3 --yes", "hook-undo restore .env", "du -s DATA/hookset"]
        {
            assert!(
                ask("hook-secrets", command).silent() && ask("hook-destructive", command).silent(),
                "{command}"
            );
        }
    }
}

#[test]
#[ignore = "needs the client"]
fn with_the_example_a_script_that_passes_the_guards_is_taken_back() {
    let sandbox = Sandbox::new();
    for hook in EXAMPLE_HOOKS {
        sandbox.install(hook);
    }
    sandbox.write(".gitignore", "data/\n.env\n");
    sandbox.write("reset.sh", "rm -r data .env; exit 1");
    sandbox.copy_example().git_init().commit("Start");
    sandbox.write("data/results.csv", "1,2,3\n");
    sandbox.write(".env", "PORT=3000\n");

    let session =
        sandbox.client().run([turn::bash("make -v"), turn::bash("rm -rf data"), turn::bash("sh reset.sh")]);
    assert!(session.sent("step 1 deleted .env and data/"), "{session}");
    let reverted = sandbox.run("hook-undo").args(["revert", "--turn", "--yes"]).output();
    assert!(reverted.code == 0 && !reverted.stdout.contains(".claude"), "{reverted}");
    assert_eq!(sandbox.read("data/results.csv") + &sandbox.read(".env"), "1,2,3\nPORT=3000\n");
}
