//! Programs that print a credential which they have stored, or can fetch.

use hookset::effects::{Run, Word, kubernetes_kinds};
use hookset_guard::{Scene, among, commands, matches_any};
use hookset_secrets::is_secret_name;

use crate::options::{Finding, Rule};

commands! {
    /// The commands of each program that print one.
    fn printing -> () {
        "gh" | "glab" =>
            "auth token; auth status +-t|--show-token; auth git-credential get; config get *token",
        "git" => "credential fill; credential-* get",
        "gcloud" =>
            ".. print-*-token; secrets versions access !--out-file; config config-helper; \
             kms decrypt +--plaintext-file=-; .. api-keys get-key-string; .. keys create -|/dev/stdout",
        "aws" =>
            "secretsmanager get-secret-value|batch-get-secret-value; \
             ssm get-parameter* +--with-decryption; \
             sts get-session-token|get-federation-token|assume-role*; sso get-role-credentials; \
             configure export-credentials; * get-login|get-login-password|get-authorization-token; \
             eks get-token; iam create-access-key; rds generate-db-auth-token; kms decrypt; \
             apigateway get-api-key* +--include-value|--include-values",
        "aws-vault" => "export",
        "az" =>
            "account get-access-token; keyvault secret show; .. keys list; \
             .. list-keys|show-connection-string; acr credential show; acr login +-t|--expose-token; \
             ad sp create-for-rbac; ad * credential reset; * config appsettings|connection-string list; \
             * deployment list-publishing-*; +--show-values|--show-secrets; containerapp .. secret show; \
             staticwebapp secrets|appsettings list; .. list-secrets|list-connection-strings; \
             search admin-key show; * credential show; appconfig credential list",
        "azd" | "fly" | "doctl" | "turso" | "wrangler" | "databricks" | "hf" =>
            "auth token; tokens create; db tokens create; registry docker-config; databases connection; \
             secrets get-secret",
        "kubectl" =>
            "config view +--raw|--flatten; create token; whoami +-t|--show-token; view-secret *; \
             extract +--to=-",
        "kubeadm" => "token create|list",
        "argocd" => "account generate-token; admin initial-password",
        "heroku" => "auth:token|config|pg:credentials:url|redis:credentials|authorizations:create",
        "netlify" => "env:list +--plain|--json",
        "railway" => "variables|variable|vars !--set $",
        "supabase" => "projects api-keys",
        "firebase" => "login:ci|*secrets:access",
        "stripe" => "config +--list",
        "vault" => "kv get; read; print token; token create|lookup; login !-no-print",
        "op" =>
            "read !-o|--out-file; item get +--reveal|--otp|--fields|--format=json; \
             document get !-o|--out-file; signin +--raw; inject !-o|--out-file",
        "bw" => "get password|item|totp|notes; list items; unlock; export +--raw",
        "bws" => "secret get|list",
        "lpass" | "keepassxc-cli" => "show|export",
        "rbw" => "get|code",
        "pass" | "gopass" =>
            "show|cat|grep|otp !-c|--clip; ^show|ls|list|find|search|init|insert|add|edit|generate|rm\
             |remove|delete|mv|cp|git|sync|setup|audit|fsck|config|version|help|*[[:space:]]* $ !-c|--clip",
        "doppler" => "secrets $ !--only-names; secrets get; secrets download +--no-file; configure get token",
        "infisical" => "secrets $; secrets get; export",
        "chamber" => "read|env|export",
        "sops" => "+-d|--decrypt !-i|--in-place|--output; decrypt !-i|--in-place|--output",
        "ansible-vault" => "view; decrypt +--output=-",
        "dotenvx" => "get $; keypair; decrypt +--stdout",
        "rails" => "credentials:show|credentials:fetch|secrets:show|encrypted:show",
        "dotnet" => "user-secrets list",
        "pulumi" => "+--show-secrets; env open",
        "terraform" | "terragrunt" => "state pull; output +-json $; show +-json $",
        "security" => "find-*-password +-w|-g; dump-keychain +-d; export",
        "secret-tool" => "lookup|search",
        "keyring" => "get",
        "gpg" => "+--export-secret-keys|--export-secret-key|--export-secret-subkeys !-o|--output",
        "rclone" => "config show|dump",
        "direnv" => "export|dump",
        "npm" => "token create",
        "getent" => "shadow|gshadow",
        "git-credential-*" => "get",
    }
}

commands! {
    /// The commands of each program that print the setting which one of their operands names.
    fn getting -> () {
        "npm" | "pnpm" | "yarn" | "pip" | "pulumi" | "sentry-cli" => "config get; get",
        "aws" => "configure get",
        "git" => "config !--unset|--unset-all * $; config get",
        "heroku" | "dokku" | "netlify" => "config:get|env:get",
        "dotenvx" | "dotenv" => "get",
        "launchctl" => "getenv",
        "terraform" => "output",
    }
}

pub(crate) fn judge(run: &Run) -> Option<Finding> {
    let to = &run.output;
    let prints = printing(run).is_some()
        || (getting(run).is_some() && run.operands().iter().any(names_secret))
        || prints_secret_objects(run);
    if !prints || run.asks_for_help() {
        return None;
    }
    let harm = |verb: &str| format!("{} would {verb} a stored credential", Scene::quote(run));
    let advice = "Hand it straight to the program that needs it, as in `NAME=$(…) program`.";
    let saved = to.network || !to.files.is_empty();
    match to.model {
        true => Some(Finding::deny(Rule::PrintToken, harm("show"), advice)),
        false => saved.then(|| Finding::ask(Rule::PrintToken, harm("copy"), advice)),
    }
}

fn names_secret(word: &Word) -> bool {
    word.rsplit(['.', ':']).next().is_some_and(is_secret_name) && !word.ends_with("signingkey")
}

fn prints_secret_objects(run: &Run) -> bool {
    let format = || run.value("--template").or(run.value("-o --output")).map_or("", Word::as_str);
    kubernetes_kinds(run, "get").iter().any(|kind| among(kind, "secret secrets"))
        && matches_any(&format().replace("metadata", ""), "yaml json kyaml *data* *{.} *{@} *{{.}}*")
}
