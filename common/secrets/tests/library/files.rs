use std::path::Path;

use hookset::Project;
use hookset_secrets::{Kind, Options, SecretFiles, is_template};
use hookset_testkit::{Sandbox, token};

fn files(sandbox: &Sandbox) -> SecretFiles {
    SecretFiles::new(&Project::at(sandbox.project()), &Options::default())
}

#[test]
fn a_secret_name_counts_without_a_file() {
    let sandbox = Sandbox::new();
    let table = [
        (
            Kind::Env,
            ".env .ENV .env.local a/b/.env.production prod.env .envrc .dev.vars .env.bak .env~ .env-prod",
        ),
        (
            Kind::Key,
            "id_rsa id_ed25519_sk a.pem a.KEY example.com.key a.p12 a.pfx a.jks ~/.ssh/deploy ~/.gnupg/a/b",
        ),
        (
            Kind::ToolCredentials,
            "~/.aws/credentials .netrc ~/.git-credentials ~/.pgpass ~/.pypirc ~/.npmrc ~/.docker/config.json \
             ~/.kube/config ~/.config/gh/hosts.yml ~/.config/gcloud/credentials.db ~/.azure/accessTokens.json \
             ~/.cargo/credentials.toml ~/.claude/.credentials.json ~/.codex/auth.json ~/.aws/sso/cache/a.json",
        ),
        (
            Kind::Project,
            "credentials.json service-account-ci.json config/secrets.yml a.tfstate a.tfstate.backup",
        ),
        #[cfg(unix)]
        (Kind::System, "/proc/self/environ /proc/99999999/environ /etc/shadow"),
    ];
    for (kind, paths) in table {
        for path in paths.split_whitespace() {
            assert_eq!(files(&sandbox).kind(&sandbox.path(path)), Some(kind), "{path}");
        }
    }
}

#[test]
fn look_alikes_are_not_secret() {
    let sandbox = Sandbox::new();
    sandbox.write(".env/pyvenv.cfg", "");
    let paths = ".env .env/pyvenv.cfg .env.example .env.local.sample .env.template .env.dist .env.defaults example.env \
        src/env.ts .env.d.ts id_rsa.pub ~/.ssh/deploy.pub ~/.ssh/known_hosts ~/.ssh/config ~/.aws/config secrets.py \
        docs/secrets.md keys.ts environment.yml config.json service-account.example.json id_rsa_parser.py";
    for path in paths.split_whitespace() {
        assert_eq!(files(&sandbox).kind(&sandbox.path(path)), None, "{path}");
    }
    for name in [".env.example", "env.sample", "secrets.example.yml", ".env.local.dist"] {
        assert!(is_template(Path::new(name)), "{name}");
    }
    assert!(!is_template(Path::new(".env")) && !is_template(Path::new("example.rs")));
}

#[test]
fn contents_decide_where_the_name_cannot() {
    let sandbox = Sandbox::new();
    let certificate = "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n";
    let cases = [
        ("ca.pem", certificate.to_owned(), false),
        ("both.pem", format!("{certificate}{}", token::private_key()), true),
        (".npmrc", "save-exact=true\n//r.test/:_authToken=${NPM_TOKEN}\n".into(), false),
        ("web/.npmrc", "//r.test/:_authToken=abc\n".into(), true),
        (".env.ci", "PORT=4000\nDATABASE_URL=sqlite://dev.db\n".into(), false),
        (".env.named", "API_KEY=abc\n".into(), true),
        (".env.valued", format!("THING={}\n", token::random(1, 24)), true),
    ];
    cases.iter().for_each(|(path, text, _)| _ = sandbox.write(path, text));
    sandbox.git_init().commit("Start");
    for (path, _, secret) in cases {
        assert_eq!(files(&sandbox).kind(&sandbox.path(path)).is_some(), secret, "{path}");
    }
    assert_eq!(files(&sandbox).kind(&sandbox.write(".env.untracked", "PORT=4000\n")), Some(Kind::Env));
}

#[test]
#[cfg(unix)]
fn a_link_is_what_it_leads_to() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(sandbox.write(".env", "A=1"), sandbox.path(".env.example")).unwrap();
    assert_eq!(files(&sandbox).kind(Path::new(".env.example")), Some(Kind::Env));
}

#[test]
fn stores_and_globs() {
    let sandbox = Sandbox::new();
    let files = files(&sandbox);
    for folder in ["~/.ssh", "~/.ssh/", "~/.aws", "~/.gnupg", "~/.config/gh"] {
        assert!(files.is_store(&sandbox.path(folder)), "{folder}");
    }
    for folder in [".", "~/", "~/.config", "src", ".docker"] {
        assert!(!files.is_store(&sandbox.path(folder)), "{folder}");
    }
    for glob in
        [".env*", "**/*.key", "*.{ts,pem}", ".en?", "*.env", "id_*", "prod*.key", "secrets.*", "*.tfstate"]
    {
        assert!(files.glob_target(glob).is_some(), "{glob}");
    }
    for glob in ["*", "**/*", "*.*", "*.json", "*.{ts,tsx}", "*.y*ml", "!.env", ".env.example", "*.pub", ".*"]
    {
        assert_eq!(files.glob_target(glob), None, "{glob}");
    }
}

#[test]
fn options_add_and_exempt() {
    let sandbox = Sandbox::named("app [1]");
    let section = hookset::json!({"globs": ["*.{tfvars,vault}", "config/private/**"], "exempt": ["tests/fixtures", "demo/*.pem"]});
    sandbox.options(hookset::json!({"secrets": section}));
    let files = SecretFiles::load(&Project::at(sandbox.project()));
    for path in ["infra/prod.tfvars", "A.Vault", "config/private/a/b.txt"] {
        assert_eq!(files.kind(Path::new(path)), Some(Kind::Listed), "{path}");
    }
    for path in ["tests/fixtures/a/.env", "demo/a.pem", "config/public.txt"] {
        assert_eq!(files.kind(Path::new(path)), None, "{path}");
    }
    assert_eq!(files.kind(Path::new("demo/a.key")), Some(Kind::Key));
    assert!(files.is_store(&sandbox.mkdir("config/private")));
    assert_eq!(files.glob_target("*.tfvars"), Some(Kind::Listed));
}

#[test]
fn settings_that_give_values_are_no_secret_files() {
    let sandbox = Sandbox::new();
    let paths = ".mcp.json ~/.claude.json .claude/settings.local.json terraform.tfvars config/database.yml \
        local_settings.py docker-compose.yml ~/.zshrc ~/.gradle/gradle.properties ~/.m2/settings.xml wp-config.php";
    for path in paths.split_whitespace() {
        let path = sandbox.write(path, format!("API_KEY = \"{}\"\n", token::random(1, 24)));
        assert_eq!(files(&sandbox).kind(&path), None, "{}", path.display());
    }
}
