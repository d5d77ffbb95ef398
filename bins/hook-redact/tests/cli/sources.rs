//! Where the values come from.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use expect_test::expect;
use hookset_testkit::{Sandbox, at_once, json, payload, token};

use crate::{HOOK, assert_not_stored, planted, secret, shown};

mod env_files;
#[cfg(unix)]
mod gaps;
mod reach;
mod settings;

/// A password that a person might choose, which nothing but its file gives away.
fn password(number: usize) -> String {
    format!("Tr0ub{number:03}-horse")
}

/// What is shown of `printed`, which must not depend on whether the files are parsed or known from notes.
fn shown_each_time(sandbox: &Sandbox, printed: &str) -> String {
    let first = shown(sandbox, printed);
    // A file is not noted within a tick of its last change.
    std::thread::sleep(std::time::Duration::from_millis(30));
    assert_eq!([shown(sandbox, printed), shown(sandbox, printed)], [&*first; 2]);
    first
}

#[test]
fn every_kind_of_file_gives_its_values() {
    let files = [
        (".env.local", "\u{feff}A=1\r\nexport TOKEN = \"VALUE\" # note\r\n", "TOKEN"),
        ("packages/web/.env", "STRIPE=VALUE#note", "STRIPE"),
        ("a/.env", "# OLD_KEY=VALUE\nA=\"open\nB=1\n", "OLD_KEY"),
        ("b/.env", "A=\"open\nB_KEY=VALUE\nC=\"x\"\n", "B_KEY"),
        ("c/.env", "DATABASE_URL=postgres://app:VALUE@db:5432/app?ssl=true", "DATABASE_URL"),
        ("d/.env", "DB=\"Server=db;User Id=sa;Password=VALUE;\"", "DB"),
        ("e/.env", "HOOK_WEBHOOK_URL=https://chat.test/api/1/VALUE", "HOOK_WEBHOOK_URL"),
        ("f/.env", "LOGIN='{\"client_secret\": \"VALUE\"}'", "client_secret"),
        (
            "g/.env",
            "SIGNING=\"-----BEGIN PRIVATE THING-----\\nVALUE\\n-----END PRIVATE THING-----\"",
            "SIGNING",
        ),
        (
            "h/.env",
            "SIGNING=\"-----BEGIN PRIVATE THING-----\nVALUE\n-----END PRIVATE THING-----\"",
            "SIGNING",
        ),
        ("i/.env", "DB_DSN=app:VALUE@tcp(db:3306)/app", "DB_DSN"),
        ("k/.env", "export\tA_KEY=VALUE OTHER=2", "A_KEY"),
        ("l/.env", "A_KEY=\"${A_KEY:-VALUE}\"", "A_KEY"),
        ("m/.env", "API_KEYS=first,VALUE", "API_KEYS"),
        ("t/.env", r#"API_KEYS=["VALUE"]"#, "API_KEYS"),
        ("n/.env", "BASIC_AUTH=admin:VALUE // note", "BASIC_AUTH"),
        ("o/.env", "$env:A_KEY='VALUE'", "A_KEY"),
        ("p/.env", "setenv A_KEY VALUE", "A_KEY"),
        ("q/.env", "NODES=redis://a:1,redis://app:VALUE@b", "NODES"),
        ("r/.env", "VAULT_SECRET_ID=VALUE", "VAULT_SECRET_ID"),
        ("s/.env", "PROJECT_KEY=VALUE", "PROJECT_KEY"),
        ("secrets.toml", "db = { user = \"app\", password = \"VALUE\" }", "password"),
        ("secrets.json", r#"{"a": 1, "password": "VALUE",}"#, "password"),
        ("~/.aws/sso/cache/a.json", r#"{"accessToken": "VALUE"}"#, "accessToken"),
        ("~/.config/git/credentials", "smtp://dev:VALUE@a.test", "password in credentials"),
        ("~/.kaggle/kaggle.json", r#"{"username": "dev", "key": "VALUE"}"#, "key"),
        ("j/.env", "A=1\rB_KEY =\u{a0}\"VALUE\"\rC=2", "B_KEY"),
        ("config/master.key", "VALUE\n", "master.key"),
        ("config/secrets.yml", "production:\n  secret_key_base: VALUE\n", "secret_key_base"),
        (".streamlit/secrets.toml", "[db]\npassword = 'VALUE'\n", "password"),
        ("credentials.json", r#"{"web": {"client_secret": "VALUE"}}"#, "client_secret"),
        ("a.tfstate", r#"{"outputs": {"login": {"value": "VALUE", "sensitive": true}}}"#, "login"),
        ("~/.aws/credentials", "[default]\naws_secret_access_key = VALUE\n", "aws_secret_access_key"),
        ("~/.netrc", "machine a.test login dev password VALUE\n", "password in .netrc"),
        ("~/.pgpass", "*:*:*:app:VALUE\n", "password in .pgpass"),
        ("~/.git-credentials", "https://dev:VALUE@a.test\n", "password in .git-credentials"),
        ("~/.npmrc", "//r.test/:_authToken=VALUE\n", "_authToken"),
        ("~/.kube/config", "users:\n- user:\n    token: VALUE\n", "token"),
        ("~/.config/gh/hosts.yml", "a.test:\n  oauth_token: VALUE\n", "oauth_token"),
        ("~/.docker/config.json", r#"{"auths": {"a.test": {"auth": "LOGIN"}}}"#, "auth"),
        ("~/.ssh/deploy", "-----BEGIN PRIVATE THING-----\nVALUE\n-----END PRIVATE THING-----\n", "deploy"),
    ];
    let sandbox = Sandbox::awkward();
    let (mut printed, mut expected) = (String::new(), String::new());
    for (seed, (path, text, name)) in (20..).zip(files) {
        let value = token::random(seed, 32);
        let login = format!("\"{}\"", STANDARD.encode(format!("dev:{value}")));
        sandbox.write(path, text.replace("VALUE", &value).replace("\"LOGIN\"", &login));
        printed += &format!("{path} {value}\n");
        expected += &format!("{path} [redacted: {name}]\n");
    }
    assert_eq!(shown_each_time(&sandbox, &printed), expected);
}

#[test]
fn a_secret_may_look_like_something_else() {
    let sandbox = Sandbox::new();
    for (name, value) in [
        ("KEY", token::from_alphabet("0123456789abcdef", 1, 64)),
        ("DB_PASSWORD", "/Xk29!fjqp".into()),
        ("DB_PASSWORD", "ab=cd;efg=hi9;jkl=77".into()),
        ("DB_CONNECTION_PASSWORD", "ab/cd:12-ef".into()),
        ("API_KEY", "my-secret-api-key-123".into()),
        ("MNEMONIC", "apple change river stone fish cloud ember night table grape lemon zebra".into()),
        ("LONG_SECRET", token::random(2, 6000)),
    ] {
        sandbox.write(".env", format!("{name}='{value}'"));
        assert_eq!(shown(&sandbox, &value).replace(&format!("[redacted: {name}]"), ""), "", "{name}");
    }
}

#[test]
fn a_plain_password_in_a_new_deep_file_is_noticed() {
    let sandbox = planted();
    (0..100).for_each(|number| _ = sandbox.mkdir(format!("packages/p{number}/src")));
    sandbox.run(HOOK).send(payload::session_start("startup"));
    sandbox.write("packages/p99/src/.env", "DB_PASSWORD=hunter22");
    assert_eq!(shown(&sandbox, "DB_PASSWORD=hunter22"), "DB_PASSWORD=[redacted: DB_PASSWORD]");

    sandbox.write("packages/p98/src/.env", "DB_PASSWORD=hunter33");
    sandbox.run(HOOK).send(payload::bash("./setup > packages/p98/src/.env").succeeded("all is well"));
    assert_eq!(shown(&sandbox, "hunter33"), "[redacted: DB_PASSWORD]");
}

#[test]
fn variables_give_their_values() {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("DEPLOY_TOKEN", secret());
    sandbox.set_env("CACHE", "redis://:p%40ss-w0rd-9@cache:6379");
    sandbox.set_env("BUILD", token::random(2, 28));
    assert_eq!(
        shown(&sandbox, &format!("{} p@ss-w0rd-9 {}", secret(), token::random(2, 28))),
        format!("[redacted: DEPLOY_TOKEN] [redacted: CACHE] {}", token::random(2, 28))
    );
}

#[test]
fn a_credential_file_that_a_variable_moves_counts() {
    let mut sandbox = Sandbox::new();
    sandbox.write("~/moved/credentials.toml", format!("[registry]\ntoken = \"{}\"\n", secret()));
    sandbox.set_env("CARGO_HOME", sandbox.path("~/moved"));
    assert_eq!(shown(&sandbox, &secret()), "[redacted: token]");
}

#[test]
fn nearly_every_generated_value_counts_under_any_name() {
    let sandbox = Sandbox::new();
    let env: String = (0..500).map(|seed| format!("THING={}\n", token::random(seed, 24))).collect();
    sandbox.write(".env", &env);
    assert!(shown(&sandbox, &env).matches("[redacted: THING]").count() >= 495);
}

#[test]
fn a_file_that_the_call_names_counts_wherever_it_lies() {
    let sandbox = Sandbox::new();
    for (file, command) in [
        ("~/other/.env", "cat ~/other/.env"),
        ("~/other/.env", r#"cat "$HOME/other/.env""#),
        ("~/other/.env", "docker run -v ~/other/.env:/app/.env app"),
        ("~/my app/.env", r#"cat "${HOME}/my app/.env""#),
        ("~/a[1],b/.env", "cat ~/a[1],b/.env"),
    ] {
        sandbox.write(file, format!("API_KEY={}", secret()));
        let outcome = sandbox.run(HOOK).send(payload::bash(command).succeeded(&secret()));
        assert!(outcome.stdout.contains("[redacted: API_KEY]"), "{command}: {outcome}");
    }
}

#[test]
fn new_files_and_values_are_noticed_and_never_stored() {
    let sandbox = planted();
    (0..100).for_each(|number| _ = sandbox.mkdir(format!("packages/p{number}/src")));
    assert!(sandbox.run(HOOK).send(payload::session_start("startup")).silent());
    for (seed, path) in
        (40..).zip([".env", ".env.local", "packages/p99/src/.env", "packages/p98/new/deep/.env"])
    {
        assert_eq!(shown(&sandbox, "all is well"), "all is well");
        let value = token::random(seed, 24);
        sandbox.write(path, format!("NEW_KEY={value}"));
        assert_eq!(shown(&sandbox, &value), "[redacted: NEW_KEY]", "{path}");
        assert_not_stored(&sandbox, &value);
    }
    expect![[r#"
        exit 0
        --- stdout
        .env
        .env.local
        packages/p99/src/.env
        packages/p98/new/deep/.env
    "#]]
    .assert_eq(&sandbox.run(HOOK).arg("files").output().snapshot().replace('\\', "/"));
}

#[test]
fn a_worktree_knows_the_secrets_of_the_main_checkout() {
    let sandbox = planted();
    sandbox.write(".gitignore", ".env\n");
    let worktree = sandbox.git_init().commit("Start").worktree("side");
    let run = sandbox.run(HOOK).env("CLAUDE_PROJECT_DIR", &worktree).cwd(&worktree);
    assert!(run.send(payload::bash("make").succeeded(&secret())).stdout.contains("[redacted: API_KEY]"));
}

#[test]
fn options_add_files_and_exempt_them() {
    let (mut sandbox, other) = (planted(), token::random(2, 24));
    sandbox.write("infra/prod.tfvars", format!("db_password = \"{other}\"\n"));
    sandbox.options(json!({"secrets": {"globs": ["*.tfvars"], "exempt": [".env", "fixtures"], "rules": {}}}));
    let printed = format!("{} {other}", secret());
    assert_eq!(shown(&sandbox, &printed), format!("{} [redacted: db_password]", secret()));
    let fixture = payload::read("fixtures/test.key").succeeded(&token::private_key());
    assert!(sandbox.run(HOOK).send(fixture).silent());

    sandbox.set_env("HOOKSET_TRUST", "0");
    assert_eq!(shown(&sandbox, &printed), "[redacted: API_KEY] [redacted: db_password]");
}

#[test]
fn broken_options_change_nothing_and_are_reported() {
    let sandbox = planted();
    sandbox.write(".claude/hookset.json", "{\n\"secrets\": {,}");
    let outcome = sandbox.run(HOOK).send(payload::bash("make").succeeded(&secret()));
    assert!(!outcome.stdout.contains(&secret()));
    assert!(outcome.message().unwrap().contains("hookset.json:2"), "{outcome}");
}

#[test]
fn damaged_or_missing_state_costs_nothing() {
    let mut sandbox = planted();
    let calls = (0..16).map(|_| sandbox.run(HOOK).payload(payload::bash("make").succeeded(&secret())));
    assert!(at_once(calls).iter().all(|outcome| outcome.stdout.contains("[redacted: API_KEY]")));
    sandbox.files("~/.local/state").iter().for_each(|file| _ = sandbox.write(file, "{\"files\":["));
    assert_eq!(shown(&sandbox, &secret()), "[redacted: API_KEY]");
    let file = sandbox.write("not-a-folder", "");
    sandbox.set_env("XDG_STATE_HOME", file);
    assert_eq!(shown(&sandbox, &secret()), "[redacted: API_KEY]");
}
