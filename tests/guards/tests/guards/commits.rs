//! `secret-commit`, in real repositories. The commands are data, and never run.

use expect_test::expect;
use hookset_testkit::{Outcome, Sandbox, json, payload, token};

fn key() -> String {
    token::random(1, 24)
}

/// A pushed repository, with `API_KEY` in its ignored `.env`.
fn project() -> Sandbox {
    let sandbox = Sandbox::awkward();
    sandbox.write(".env", format!("API_KEY={}\n", key()));
    sandbox.write(".gitignore", ".env\nbuild/\n");
    sandbox.write("app.py", "print(1)\n");
    sandbox.git_init().commit("Start");
    sandbox.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    sandbox
}

fn judge(sandbox: &Sandbox, command: &str) -> Outcome {
    let outcome = sandbox.run("hook-secrets").send(payload::bash(command));
    assert!(!outcome.to_string().contains(&key()), "{outcome}");
    outcome
}

#[track_caller]
fn check(sandbox: &Sandbox, refused: &[&str], allowed: &[&str]) {
    for command in refused {
        let outcome = judge(sandbox, command);
        assert!(
            outcome.blocked() && outcome.stderr.contains("(rule: secret-commit)"),
            "{command}\n{outcome}"
        );
    }
    for command in allowed {
        let outcome = judge(sandbox, command);
        assert!(outcome.silent(), "{command}\n{outcome}");
    }
}

#[test]
fn the_reasons_name_the_file_and_the_line() {
    let sandbox = project();
    sandbox.write("docs/api é.md", format!("# API\r\n\r\nUse {}.\r\n", key()));
    sandbox.write(".env.staging", "DB_PASSWORD=postgres\n");
    let mut said = ["git add -A && git commit -m Docs", "gh gist create docs/*.md"]
        .map(|line| judge(&sandbox, line).stderr)
        .concat();
    sandbox.git(&["add", "docs"]);
    sandbox.git(&["commit", "--message", "Docs"]);
    said += &judge(&sandbox, "git push").stderr.replace(&sandbox.git(&["rev-parse", "HEAD"])[..7], "HEAD");
    expect![[r#"
        hook-secrets: `git commit` would commit .env.staging, which is an env file.
        Add it to .gitignore, and if it is staged, take it out with `git rm --cached`. (rule: secret-commit)
        hook-secrets: `git commit` would commit docs/api é.md:3, which holds API_KEY.
        Take the value out, or read it from the environment. Then stage the file again, and commit in a new call. (rule: secret-commit)
        hook-secrets: `gh gist create` would publish docs/api é.md:3, which holds API_KEY.
        Publish a copy without the secret. (rule: secret-commit)
        hook-secrets: `git push` would publish docs/api é.md:3, which holds API_KEY, in commit HEAD.
        A later commit that removes it is not enough. Take it out of that commit, as with `git reset --soft` or `git commit --amend`, and push in a new call. (rule: secret-commit)
    "#]].assert_eq(&said);
}

#[test]
fn what_the_same_call_stages_counts() {
    let sandbox = project();
    sandbox.write("docs/api.md", key());
    sandbox.write("build/bundle.js", key());
    sandbox.write("app.py", "print(2)\n");
    let refused = [
        "git add . && git commit -m x",
        "git add --all; git commit -m x",
        "git add docs\ngit commit -m x",
        "git add '*.md' && git commit -m x",
        "git add -f build && git commit -m x",
        "cd docs && git add api.md && git commit -m x",
        "cd docs && git add -A && git commit -m x",
        "git -C docs add . && git commit --amend --no-edit",
        "git add $(git ls-files -o) && git commit -m x",
        "git add -A && git reset app.py && git commit -m x",
    ];
    let allowed = [
        "git commit -m x",
        "git commit -am x",
        "git add -u && git commit -m x",
        "git add app.py && git commit -m x",
        "git add . ':!docs' && git commit -m x",
        "git add -n . && git commit -m x",
        "git commit -m x && git add -A",
        "git add -A && git commit --dry-run",
        "git add -A && git commit -m x app.py",
        "git add -A && git reset docs && git commit -m x",
        "git add -A && git restore --staged docs/api.md && git commit -m x",
        "echo docs/ >> .gitignore && git add -A && git commit -m x",
        "rm docs/api.md && git add -A && git commit -m x",
        "echo clean > docs/api.md && git add -A && git commit -m x",
    ];
    check(&sandbox, &refused, &allowed);
}

#[test]
fn the_index_counts_and_following_the_advice_clears_it() {
    let sandbox = project();
    sandbox.write("app.py", format!("KEY = '{}'\n", token::github()));
    check(&sandbox, &["git commit -am x", "git commit -m x app.py"], &["git commit -m x"]);
    sandbox.git(&["add", "app.py"]);
    sandbox.write("app.py", "KEY = read()\n");
    check(
        &sandbox,
        &["git commit -m x"],
        &["git commit -am x", "git add app.py && git commit -m x", "git reset && git commit"],
    );

    sandbox.write("deploy.key", [0, 159, 146, 150]);
    sandbox.git(&["add", "--all"]);
    let advised =
        "echo deploy.key >> .gitignore && git rm --cached deploy.key && git add -A && git commit -m x";
    check(&sandbox, &["git commit -m x"], &[advised]);
}

#[test]
fn what_the_same_call_writes_or_says_counts() {
    let (sandbox, key) = (project(), key());
    let refused = [
        format!("cat > notes.md <<EOF\n{key}\nEOF\ngit add notes.md && git commit -m x"),
        format!("echo {key} >> app.py && git add -A && git commit -m x"),
        format!("git commit -m 'Use {key}'"),
        format!("echo {key} | gh gist create"),
    ];
    let allowed = [
        format!("echo {key} > build/key && git add -A && git commit -m x"),
        format!("echo {key} > notes.md && git add app.py && git commit -m x"),
    ];
    check(&sandbox, &refused.each_ref().map(String::as_str), &allowed.each_ref().map(String::as_str));
}

#[test]
fn the_first_commit_of_a_new_repository_counts() {
    let sandbox = Sandbox::awkward();
    sandbox.write(".env", format!("API_KEY={}\n", key()));
    let first = "git init && git add . && git commit -m Start";
    check(
        &sandbox,
        &[first],
        &[&format!("echo .env > .gitignore && {first}"), "git commit -m x", "git push"],
    );
    assert!(!sandbox.path(".git").exists());
    sandbox.git_init().git(&["add", "."]);
    check(&sandbox, &["git commit -m Start"], &["git push"]);
}

#[test]
fn a_push_counts_every_commit_that_no_remote_has() {
    let sandbox = project();
    sandbox.git(&["branch", "clean"]);
    sandbox.write("notes.md", key());
    sandbox.commit("Add");
    sandbox.write("notes.md", "Gone.\n");
    sandbox.commit("Remove");
    let refused = [
        "git push",
        "git push -u origin HEAD",
        "git push origin +HEAD:other",
        "git push --all",
        "git switch -c new && git push origin new",
        "gh repo create app --public --source . --push",
    ];
    check(
        &sandbox,
        &refused,
        &["git push origin clean", "git push -n", "git push origin :old", "git push --tags"],
    );
    sandbox.git(&["reset", "--soft", "origin/main"]);
    sandbox.commit("Both");
    check(&sandbox, &[], &["git push"]);
}

#[test]
fn what_is_committed_already_or_holds_no_secret_passes() {
    let sandbox = project();
    sandbox.write("firebase.js", format!("key = '{}'\n", token::github()));
    sandbox.commit("Old");
    sandbox.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    sandbox.write("firebase.js", format!("// Public.\nconst key = \"{}\";\n", token::github()));
    sandbox.write(".envrc", "use flake\n");
    sandbox.write(".env.development", "PORT=3000\n");
    sandbox.write(".env.example", "API_KEY=your-key-here\n");
    sandbox
        .write("compose.yml", "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: shop_dev_2024\n");
    sandbox.write("secrets.yaml", format!("token: ENC[AES256_GCM,data:{},type:str]\n", token::random(2, 32)));
    sandbox.write("tests/fixtures/a.pem", token::private_key());
    sandbox.options(json!({"secrets": {"exempt": ["tests/fixtures"]}}));
    check(&sandbox, &[], &["git add -A && git commit -m x"]);
    sandbox.git(&["add", "--all"]);
    check(&sandbox, &[], &["git commit -m x"]);
    sandbox.commit("New").git(&["mv", "firebase.js", "firebase.ts"]);
    sandbox.write(".gitattributes", "vault/** filter=git-crypt\n");
    sandbox.write("vault/prod.env", format!("API_KEY={}\n", key()));
    check(&sandbox, &[], &["git push", "git add -A && git commit -m x"]);
}

#[test]
fn a_gist_counts_however_it_gets_the_file() {
    let sandbox = project();
    sandbox.write("log.txt", key());
    check(
        &sandbox,
        &["gh gist create -p log.txt", "cat log.txt | gh gist create -", "gh gist create < log.txt"],
        &["gh gist create app.py"],
    );
}

#[test]
fn a_message_counts_in_a_file_and_in_a_push() {
    let sandbox = project();
    sandbox.write("build/message", format!("Use {}", key()));
    check(&sandbox, &["git commit -F build/message"], &["git push"]);
    sandbox.git(&["commit", "--allow-empty", "--file", "build/message"]);
    let said = judge(&sandbox, "git push").stderr;
    assert!(
        said.contains(&format!("message of commit {},", &sandbox.git(&["rev-parse", "HEAD"])[..7])),
        "{said}"
    );
}

#[test]
fn a_merge_counts_for_what_it_adds_itself() {
    let sandbox = project();
    sandbox.git(&["switch", "--create", "other"]);
    sandbox.write("fixture.js", token::github());
    sandbox.commit("Theirs").git(&["switch", "-"]);
    check(
        &sandbox,
        &["git switch other && git push", "git merge other && git push origin HEAD"],
        &["git push"],
    );

    sandbox.git(&["update-ref", "refs/remotes/origin/other", "other"]);
    sandbox.git(&["merge", "--no-ff", "--no-commit", "other"]);
    sandbox.write("notes.md", key());
    let refused = ["git add -A && git merge --continue", "git add notes.md && git rebase --continue"];
    check(&sandbox, &refused, &["git commit --no-edit", "git merge --continue"]);
    sandbox.commit("Merge");
    let said = judge(&sandbox, "git push").stderr;
    assert!(said.contains("notes.md:1") && !said.contains("fixture.js"), "{said}");
}

#[test]
fn a_committed_file_may_move() {
    let sandbox = project();
    sandbox.write("a.js", token::github());
    sandbox.commit("Old");
    std::fs::rename(sandbox.path("a.js"), sandbox.path("b.js")).unwrap();
    check(&sandbox, &["git add b.js && git commit -m x"], &["git add -A && git commit -m x"]);
}

#[test]
fn a_chosen_password_counts_if_git_ignores_its_settings() {
    let sandbox = project();
    sandbox.write("compose.yml", "SA_PASSWORD: Passw0rd!2024\n");
    sandbox.write("settings.py", format!("SECRET_KEY = 'django-insecure-{}'\n", token::random(2, 50)));
    sandbox.write("local_settings.py", "PASSWORD = 'winter_horse31'\n");
    sandbox.write(".gitignore", ".env\nlocal_settings.py\n");
    check(&sandbox, &[], &["git add -A && git commit -m x"]);
    sandbox.write("notes.md", "Log in with winter_horse31.\n");
    check(&sandbox, &["git add -A && git commit -m x"], &[]);
}

#[test]
fn a_value_counts_from_a_deep_file_or_beside_encrypted_ones() {
    let (sandbox, other) = (project(), token::random(2, 24));
    (0..40).for_each(|number| _ = sandbox.write(format!("p{number}/a/index.js"), ""));
    sandbox.write("p9/a/.env", format!("OTHER_KEY={other}\n"));
    sandbox.write("notes.md", other);
    let sealed = format!("A_KEY=\"encrypted:{}\"\n", token::random(3, 80));
    sandbox.write(".env.staging", &sealed);
    sandbox.git(&["add", ".env.staging"]);
    sandbox.write(".env.production", format!("{sealed}B_KEY={}\n", key()));
    let refused = ["git add notes.md && git commit -m x", "git add .env.production && git commit -m x"];
    check(&sandbox, &refused, &["git commit -m x"]);
}
