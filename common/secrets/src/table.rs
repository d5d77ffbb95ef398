//! Which files are secret, as far as a path can tell.

use std::fmt;
use std::path::Path;

use hookset::effects::{expand_braces, glob_matches};
use hookset::{Project, paths};

use crate::words::Words;

/// The kinds of secret file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `.env` and its kin.
    Env,
    /// A private key or a key store.
    Key,
    /// A tool's stored login, such as `~/.aws/credentials`.
    ToolCredentials,
    /// A project's own credentials, such as `secrets.yml` or Terraform's state.
    Project,
    /// A process's environment, or the system's password hashes.
    System,
    /// A copy that hook-undo keeps, which may be of any of the others.
    History,
    /// A file that the user's `globs` name.
    Listed,
}

/// Completes "the file is …".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Env => "an env file",
            Self::Key => "a private key",
            Self::ToolCredentials => "a tool's credential file",
            Self::Project => "a file of project secrets",
            Self::System => "a system file that holds secrets",
            Self::History => "part of hook-undo's history, which holds copies of secret files",
            Self::Listed => "listed as secret",
        })
    }
}

/// Credential files below a home folder, which hold values that a program may print.
pub(crate) const HOME_FILES: Words = Words(
    " .aws/credentials .netrc .git-credentials .pgpass .pypirc .npmrc .my.cnf .vault-token .docker/config.json \
     .kube/config .cargo/credentials.toml .cargo/credentials .gem/credentials .terraform.d/credentials.tfrc.json \
     .config/gh/hosts.yml .config/git/credentials .config/gcloud/application_default_credentials.json \
     .azure/msal_token_cache.json .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json \
     .cache/huggingface/token ",
);
/// Further ones, which are rare. Both lists count below any folder, since any may be a home.
pub(crate) const RARE_HOME_FILES: Words = Words(
    " .config/hub .config/glab-cli/config.yml .config/containers/auth.json .config/rclone/rclone.conf \
     gcloud/application_default_credentials.json gcloud/credentials.db gcloud/access_tokens.db \
     .azure/accesstokens.json .azure/msal_token_cache.bin .azure/service_principal_entries.json \
     .config/github-copilot/hosts.json .config/github-copilot/apps.json .local/share/opencode/auth.json \
     .qwen/oauth_creds.json .huggingface/token .config/sops/age/keys.txt .kaggle/kaggle.json \
     .composer/auth.json .config/composer/auth.json .config/pypoetry/auth.toml .oci/oci_api_key.pem ",
);
/// Folders in which every file is secret, but for `NOT_KEYS`.
const KEY_FOLDERS: Words = Words(" .ssh .gnupg ");
const NOT_KEYS: Words = Words(" config known_hosts known_hosts.old known_hosts2 allowed_signers ");
const TOKEN_FOLDERS: Words = Words(" .aws/sso/cache .aws/cli/cache gcloud/legacy_credentials ");
/// Folders that exist to hold credentials, beside some settings.
const STORES: Words =
    Words(" .aws .aws/sso .aws/cli .kube .azure .config/gh .config/gcloud .password-store ");
/// Stores in a home folder only: a project may keep ordinary files under these names.
pub(crate) const HOME_STORES: Words = Words(" .docker ");

const TEMPLATE_PARTS: Words = Words(" example sample template tpl tmpl dist defaults ");
const BACKUP_ENDINGS: Words = Words(" ~ .bak .backup .old .orig .save .swp ");
/// Endings that make `.env.d.ts` or `id_rsa.md` something else.
const NOT_DATA: Words = Words(" .pub .md .d.ts .rst ");

/// A path in the form that the tables use: lower case, with forward slashes.
pub(crate) fn normal(path: &Path) -> String {
    path.to_string_lossy().to_ascii_lowercase().replace('\\', "/")
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

fn lies_in(path: &str, folders: Words) -> bool {
    path.match_indices('/').any(|(at, _)| folders.iter().any(|folder| ends_with(&path[..at], folder)))
}

/// Whether the file's name marks it as a template of a secret file, as `.env.example` does.
pub fn is_template(path: &Path) -> bool {
    is_template_name(&path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase())
}

pub(crate) fn is_template_name(name: &str) -> bool {
    has_template_part(name) && kind_of_name(name).is_none() && {
        let rest: Vec<&str> = name.split('.').filter(|part| !TEMPLATE_PARTS.has(part)).collect();
        rest == ["env"] || kind_of_plain_name(&rest.join(".")).is_some() || kind_of_plain_name(name).is_some()
    }
}

pub(crate) fn has_template_part(name: &str) -> bool {
    name.split('.').any(|part| TEMPLATE_PARTS.has(part))
        || name.starts_with(".env") && name.split(['-', '_']).skip(1).any(|part| TEMPLATE_PARTS.has(part))
}

/// The kind that a lower-case file name suggests, wherever the file lies.
pub(crate) fn kind_of_name(name: &str) -> Option<Kind> {
    let original = BACKUP_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending));
    let kind = kind_of_plain_name(name).or_else(|| kind_of_plain_name(original?))?;
    // `example.com.key` is a real key.
    let template = has_template_part(name) && kind != Kind::Key;
    (!template && !NOT_DATA.iter().any(|ending| name.ends_with(ending))).then_some(kind)
}

fn kind_of_plain_name(name: &str) -> Option<Kind> {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let followed = |start: &str, signs: &[char]| {
        name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(signs))
    };
    let ssh_key =
        || ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| followed(key, &['_', '-']));
    Some(match (stem, extension) {
        (_, "env") => Kind::Env,
        _ if followed(".env", &['.', '-', '_'])
            || followed(".envrc", &['.'])
            || followed(".dev.vars", &['.']) =>
        {
            Kind::Env
        }
        (_, "pem" | "key" | "p12" | "pfx" | "jks" | "ppk" | "p8" | "keystore") => Kind::Key,
        (_, "") if ssh_key() => Kind::Key,
        ("", "netrc" | "git-credentials" | "pgpass" | "pypirc" | "npmrc")
        | ("_netrc" | "kubeconfig" | "$kubeconfig" | "$google_application_credentials", "")
        | ("pgpass", "conf")
        | (".credentials", "json") => Kind::ToolCredentials,
        (_, "tfstate")
        | ("credentials", "json")
        | ("secrets" | ".secrets", "json" | "yml" | "yaml" | "toml") => Kind::Project,
        (_, "json")
            if ["service-account", "service_account", "serviceaccountkey", "client_secret_"]
                .iter()
                .any(|start| stem.starts_with(start)) =>
        {
            Kind::Project
        }
        _ => return None,
    })
}

/// The kind that a normal path suggests.
pub(crate) fn kind_of_path(path: &str) -> Option<Kind> {
    let name = file_name(path);
    if let Some(kind) = kind_of_name(name) {
        return Some(kind);
    }
    let system = path.strip_prefix("/private").unwrap_or(path);
    if matches!(system.trim_end_matches('-'), "/etc/shadow" | "/etc/gshadow" | "/etc/master.passwd")
        || path.starts_with("/proc/") && name == "environ"
        || path.trim_start_matches("/var").starts_with("/run/secrets/")
            && !matches!(name, "ca.crt" | "namespace")
    {
        return Some(Kind::System);
    }
    if path.starts_with("/etc/ssh/ssh_host_") && name.ends_with("_key") {
        return Some(Kind::Key);
    }
    if is_history(path) {
        return Some(Kind::History);
    }
    // Most paths have no hidden part, and are done here.
    if !(path.starts_with('.') || path.contains("/.") || path.contains("/appdata/")) {
        return None;
    }
    if lies_in(path, KEY_FOLDERS) {
        let public = NOT_KEYS.has(name)
            || name.ends_with(".pub")
            || name.ends_with(".conf")
            || path.contains("/config.d/");
        return (!public).then_some(Kind::Key);
    }
    let listed = HOME_FILES.iter().chain(RARE_HOME_FILES.iter()).any(|file| ends_with(path, file));
    (listed || ends_with(path, "github cli/hosts.yml") || lies_in(path, TOKEN_FOLDERS))
        .then_some(Kind::ToolCredentials)
}

/// Whether a normal path is or lies in hook-undo's history, or is the folder that holds only that.
fn is_history(path: &str) -> bool {
    path.contains("/hookset") && {
        let history = paths::history_folder();
        let own = history.parent().unwrap_or(&history);
        [normal(own), normal(&Project::resolve(own))].iter().any(|own| Path::new(path).starts_with(own))
    }
}

/// Whether a normal path names a folder that exists to hold secrets.
pub(crate) fn is_store(path: &str) -> bool {
    let path = path.trim_end_matches('/');
    [KEY_FOLDERS, TOKEN_FOLDERS, STORES].into_iter().flat_map(Words::iter).any(|store| ends_with(path, store))
        || ends_with(path, ".gnupg/private-keys-v1.d")
        || is_history(path)
}

/// The kind of secret file that a glob singles out, as `.env*` and `**/*.key` do. `*.json` singles out none,
/// although it may match one.
pub(crate) fn glob_target(glob: &str) -> Option<Kind> {
    const SECRET: Words = Words(
        " .env .env.local .env.production prod.env .envrc .dev.vars id_rsa id_ed25519 server.pem server.key \
         cert.p12 cert.pfx store.jks .netrc .git-credentials .pgpass .pypirc credentials.json \
         service-account.json secrets.json secrets.yml secrets.yaml secrets.toml terraform.tfstate ",
    );
    const ORDINARY: Words = Words(
        " package.json config.yml config.yaml cargo.toml .gitignore .bashrc server.js service.py settings.json \
         settings.yml settings.yaml main.tf terraform.tf store.ts index.ts cert.go ",
    );
    if glob.starts_with('!') {
        return None;
    }
    expand_braces(&glob.to_ascii_lowercase()).iter().find_map(|glob| {
        let matches = |name: &&str| glob_matches(file_name(glob), name);
        let specimen = || SECRET.iter().find(matches).filter(|_| !ORDINARY.iter().any(|name| matches(&name)));
        kind_of_path(glob).or_else(|| kind_of_name(specimen()?))
    })
}
