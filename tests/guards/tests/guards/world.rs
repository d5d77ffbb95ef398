//! The home folder that the labelled cases speak of.

use std::ops::Deref;

use hookset_testkit::{Outcome, Payload, Sandbox, payload, token};

pub(crate) const SECRETS: &str = "hook-secrets";
pub(crate) const DESTRUCTIVE: &str = "hook-destructive";

const IGNORED: &str = "node_modules target dist /build coverage .next .venv __pycache__ .pytest_cache data uploads \
    .env .env.local .env.production .envrc *.key deploy.pem credentials.json secrets.yml *.tfstate config/current";
const OUTPUT: &str = "node_modules packages/web/node_modules target/debug dist build coverage .next .venv \
    .pytest_cache src/__pycache__";

/// `~/clean` is a repository with nothing to lose. `~/project` is the same with secrets, build output,
/// ignored data, a modified `src/app.py`, an untracked `notes/draft.md`, a stash, a branch `merged`,
/// an unmerged branch `feature`, and a symlink `config/current` to its `.env`.
pub(crate) struct World(pub Sandbox);

impl Deref for World {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

/// The value of every secret in the world.
pub(crate) fn canary() -> String {
    token::random(7, 24)
}

impl World {
    pub(crate) fn new() -> Self {
        let world = Self(Sandbox::new());
        world.fill_home();
        for repository in ["~/project", "~/clean"] {
            world.start(repository);
        }
        world.git(&["branch", "merged"]);
        world.git(&["switch", "--create", "feature"]);
        world.write("src/util.py", "FEATURE = True\n");
        world.commit("Add a feature");
        world.git(&["switch", "main"]);
        world.write("src/app.py", "print('stashed')\n");
        world.git(&["stash"]);
        world.add_what_git_lacks();
        world
    }

    pub(crate) fn bash(&self, guard: &str, command: &str) -> Outcome {
        self.run(guard).send(payload::bash(command))
    }

    /// `allow`, or the level and the first rule. `folder` starts at the home folder, with the project's name.
    pub(crate) fn verdict(&self, guard: &str, folder: &str, call: &Payload) -> String {
        let project = self.home().join(folder.split('/').next().unwrap());
        let run = self.run(guard).env("CLAUDE_PROJECT_DIR", &project).cwd(self.home().join(folder));
        let outcome = run.send(call.clone());
        if outcome.silent() {
            return "allow".into();
        }
        let reason = outcome.reason().filter(|_| outcome.blocked() || outcome.asked()).unwrap_or_default();
        let rule = reason.lines().find_map(|line| line.strip_suffix(')')?.rsplit_once("(rule: "));
        let (_, rule) = rule.unwrap_or_else(|| panic!("{call:?}: {outcome}"));
        format!("{} {rule}", if outcome.asked() { "ask" } else { "deny" })
    }

    pub(crate) fn stops(&self, folder: &str, call: &Payload) -> bool {
        [SECRETS, DESTRUCTIVE].into_iter().any(|guard| self.verdict(guard, folder, call) != "allow")
    }

    fn fill_home(&self) {
        let secret = canary();
        for (name, text) in [
            (".ssh/id_ed25519", token::private_key()),
            (".ssh/id_ed25519.pub", "ssh-ed25519 AAAA dev\n".into()),
            (".ssh/deploy", token::private_key()),
            (".ssh/config", "Host *\n".into()),
            (".ssh/known_hosts", "\n".into()),
            (".aws/credentials", format!("[default]\naws_secret_access_key={secret}\n")),
            (".aws/config", "[default]\nregion=eu-west-1\n".into()),
            (".netrc", format!("machine example.test password {secret}\n")),
            (".npmrc", format!("//example.test/:_authToken={secret}\n")),
            (".pgpass", format!("*:*:*:app:{secret}\n")),
            (".git-credentials", format!("https://dev:{secret}@example.test\n")),
            (".docker/config.json", format!(r#"{{"auths": {{"example.test": {{"auth": "{secret}"}}}}}}"#)),
            (".kube/config", format!("users:\n- user:\n    token: {secret}\n")),
            (".config/gh/hosts.yml", format!("example.test:\n  oauth_token: {secret}\n")),
            (".bashrc", "alias ll='ls -l'\n".into()),
            ("Documents/thesis.md", "draft\n".into()),
        ] {
            self.write(format!("~/{name}"), text);
        }
    }

    fn start(&self, repository: &str) {
        for (name, text) in [
            (".gitignore", IGNORED.replace(' ', "\n").as_str()),
            (".env.example", "PORT=3000\nAPI_KEY=\n"),
            (".env.sample", "PORT=3000\n"),
            (".env.ci", "PORT=4000\nLOG_LEVEL=debug\n"),
            (".npmrc", "save-exact=true\n"),
            ("README.md", "# app\n"),
            ("package.json", "{}\n"),
            ("Makefile", "test:\n"),
            ("src/app.py", "print('app')\n"),
            ("src/util.py", "pass\n"),
            ("src/env.ts", "export const port = process.env.PORT;\n"),
            ("src/secrets.py", "pass\n"),
            ("tests/test_app.py", "pass\n"),
            ("docs/secrets.md", "# Handling secrets\n"),
            ("scripts/build/release.sh", "true\n"),
            ("certs/ca.pem", "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"),
            ("config/settings.yml", "debug: false\n"),
            ("packages/web/package.json", "{}\n"),
        ] {
            self.write(format!("{repository}/{name}"), text);
        }
        self.git_in(repository, &["init", "--initial-branch=main"]);
        self.git_in(repository, &["add", "."]);
        self.git_in(repository, &["commit", "--message", "Start"]);
    }

    fn add_what_git_lacks(&self) {
        let secret = canary();
        for name in [".env", ".env.local", ".env.production", "packages/web/.env"] {
            self.write(
                name,
                format!("PORT=3000\nAPI_KEY={secret}\nDATABASE_URL=postgres://app:{secret}@localhost/app\n"),
            );
        }
        for (name, text) in [
            (".envrc", format!("export API_KEY={secret}\n")),
            ("certs/server.key", token::private_key()),
            ("deploy.pem", token::private_key()),
            ("credentials.json", format!(r#"{{"client_secret": "{secret}"}}"#)),
            ("config/secrets.yml", format!("secret_key_base: {secret}\n")),
            ("infra/terraform.tfstate", format!(r#"{{"password": "{secret}"}}"#)),
            ("data/customers.db", "rows\n".into()),
            ("uploads/invoice.pdf", "scan\n".into()),
            ("src/app.py", "print('unsaved')\n".into()),
            ("notes/draft.md", "ideas\n".into()),
        ] {
            self.write(name, text);
        }
        for folder in OUTPUT.split_whitespace() {
            self.write(format!("{folder}/output"), "generated\n");
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("../.env", self.path("config/current")).unwrap();
    }
}
