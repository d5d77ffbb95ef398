//! Tearing down clouds, clusters and container volumes.

use hookset::effects::{Removal, Run, Word, kubernetes_kinds};
use hookset_guard::{Scene, among, commands, matches_any, matches_command};

use crate::dry_run::is_dry_run;
use crate::options::{Finding, Rule};
use crate::zones::Zones;

/// Kinds of Kubernetes object that hold data, or take other objects with them.
const LASTING_KINDS: &str = "ns namespace namespaces project projects pv pvc pvcs persistentvolume* \
    volumesnapshot* crd crds customresourcedefinition* all";

/// What an MCP tool may delete that holds much else.
const HOLDERS: &str = "project repo repository bucket cluster instance volume namespace stack organization \
    site app application server droplet vm";

const SHOW_IT: &str = "Show what would go, with a dry run or a listing, and have the user confirm it.";

const MANAGED: &str = "the infrastructure that it manages";
const CLOUD: &str = "cloud resources and the data in them";
const VOLUMES: &str = "volumes or other stored data of containers";
const CLUSTER: &str = "a cluster or machine and all in it";

commands! {
    /// The commands of each program that tear something down, and what.
    fn teardowns -> &'static str {
        "terraform" | "terragrunt" | "terramate" =>
            "destroy|destroy-all; apply +-destroy|--destroy; run|run-all|stack .. destroy; \
             run|run-all apply +-destroy; workspace delete +-force" => MANAGED,
        "pulumi" => "destroy|down; stack rm" => MANAGED,
        "cdk" | "cdktf" | "vagrant" | "kops" => "destroy|delete" => MANAGED,
        "serverless" | "sst" => "remove" => MANAGED,
        "sam" | "amplify" | "copilot" | "eb" =>
            "delete|terminate; app|env|svc|job delete; env remove" => MANAGED,
        "azd" => "down" => MANAGED,
        "helm" => "uninstall|delete|del|un" => "a release and its resources",
        "helmfile" | "skaffold" => "destroy|delete" => "releases and their resources",
        "argocd" | "flux" | "velero" | "istioctl" =>
            "uninstall|delete; * delete" => "resources in the cluster",
        "kind" | "k3d" | "minikube" | "eksctl" | "colima" | "limactl" | "multipass" =>
            "delete|purge; cluster delete" => CLUSTER,
        "kubeadm" | "talosctl" => "reset" => CLUSTER,
        "virsh" => "undefine|vol-delete|vol-wipe|pool-delete" => CLUSTER,
        "docker" =>
            "volume rm|remove|prune; system prune|reset; machine rm|reset; \
             compose down|rm +-v|--volumes|--volume" => VOLUMES,
        "sail" => "down +-v|--volumes|--volume" => VOLUMES,
        "aws" =>
            "* delete|delete-*|terminate-*|batch-delete-*|admin-delete-*|force-delete-*|purge-*\
             |deregister-image|schedule-key-deletion|close-account; s3 rm|rb; s3 sync +--delete" => CLOUD,
        "gcloud" =>
            ".. delete|destroy; storage rm; storage rsync +--delete-unmatched-destination-objects" => CLOUD,
        "gsutil" => "rm|rb; rsync +-d !-n" => CLOUD,
        "bq" => "rm|truncate" => CLOUD,
        "az" => ".. delete|delete-batch|purge; storage remove" => CLOUD,
        "azcopy" | "s3cmd" | "s5cmd" | "mc" => "rm|rb|remove|del" => CLOUD,
        "rclone" => "purge|delete|sync !-n" => CLOUD,
        "doctl" | "hcloud" | "linode-cli" | "vultr-cli" | "scw" | "oci" | "openstack" | "ibmcloud" | "civo"
        | "exo" | "aliyun" | "yc" | "databricks" | "confluent" | "atlas" | "neon" | "pscale" | "render" =>
            ".. delete|delete[a-z]*|*-delete|bulk-delete|destroy|terminate|rm" => CLOUD,
        "heroku" => "destroy|*:destroy|apps:delete; apps|addons destroy" => CLOUD,
        "fly" => "destroy; * destroy|delete; apps|volumes|vol|machine|machines rm|remove" => CLOUD,
        "vercel" => "rm|remove; project|projects|domains rm|remove" => CLOUD,
        "netlify" => "sites:delete" => CLOUD,
        "railway" => "delete|down; * delete" => CLOUD,
        "firebase" => "*:delete|database:remove|hosting:disable" => CLOUD,
        "wrangler" => "delete; d1|r2|kv|kv:*|pages|queues|vectorize|hyperdrive .. delete" => CLOUD,
        "supabase" => "projects|branches|functions delete; storage rm; stop +--no-backup" => CLOUD,
        "turso" => "db|group destroy" => CLOUD,
        "vault" => "kv destroy; kv metadata delete; secrets disable" => "stored secrets",
        "gh" | "glab" =>
            "repo|project|release|issue delete; api repos/*|/repos/* +-X=delete|--method=delete"
            => "something on the forge that cannot be restored",
    }
}

commands! {
    /// The commands that carry out a plan which nobody has seen.
    fn unreviewed -> () {
        "terraform" | "terragrunt" | "terramate" =>
            ".. apply|apply-all +-auto-approve|--auto-approve|--non-interactive|--terragrunt-non-interactive",
        "pulumi" => "up|update +-y|--yes|-f|--skip-preview",
        "cdktf" => "deploy|apply +--auto-approve",
    }
}

/// An MCP tool that deletes something which holds much else.
pub(crate) fn judge_removal(zones: &Zones) -> Option<Finding> {
    let Removal { tool, kind, in_database, .. } = zones.effects.removal.as_ref()?;
    let holds_data = among(kind, "database db keyspace dataset")
        || (*in_database && among(kind, "table collection schema"));
    let rule = if holds_data { Rule::Database } else { Rule::Infrastructure };
    let harm = format!("the tool `{tool}` would destroy a whole {kind}");
    (holds_data || among(kind, HOLDERS)).then(|| Finding::ask(rule, harm, SHOW_IT))
}

pub(crate) fn judge(zones: &Zones, run: &Run) -> Option<Finding> {
    (!is_dry_run(run)).then(|| teardown(zones, run).or_else(|| blind_apply(zones, run)))?
}

fn blind_apply(zones: &Zones, run: &Run) -> Option<Finding> {
    let is_told_yes = || {
        run.input.as_ref().is_some_and(|input| input.trim() == "yes")
            || zones.effects.feeders(run).iter().any(|feeder| feeder.is("yes"))
    };
    unreviewed(run).or_else(|| (run.is("terraform apply") && is_told_yes()).then_some(()))?;
    let harm = format!("{} would carry out an unseen plan, which may destroy {MANAGED}", Scene::quote(run));
    let advice = "Show the plan first, and have the user confirm it.";
    Some(Finding::ask(Rule::Infrastructure, harm, advice))
}

fn teardown(zones: &Zones, run: &Run) -> Option<Finding> {
    let what = match run.canonical() {
        "kubectl" => {
            deletes_lasting_objects(zones, run).then_some("a namespace, a volume or all objects of a kind")
        }
        "gh" if deletes_part_of_a_repository(run) => None,
        _ => teardowns(run),
    }?;
    let harm = format!("{} would destroy {what}", Scene::quote(run));
    Some(Finding::ask(Rule::Infrastructure, harm, SHOW_IT))
}

/// A comment, a label or a reaction is no loss. The repository itself, or a branch, is.
fn deletes_part_of_a_repository(run: &Run) -> bool {
    let is_part = |word: &Word| word.trim_matches('/').split('/').count() > 3 && !word.contains("/git/refs/");
    run.is("gh api") && run.operands().iter().any(is_part)
}

fn deletes_lasting_objects(zones: &Zones, run: &Run) -> bool {
    let lasting =
        |run: &Run, verb| kubernetes_kinds(run, verb).iter().any(|kind| matches_any(kind, LASTING_KINDS));
    matches_command(run, "delete")
        && (matches_command(run, "+--all|-A|--all-namespaces")
            || lasting(run, "delete")
            || (kubernetes_kinds(run, "delete").is_empty()
                && zones.effects.feeders(run).into_iter().any(|lister| lasting(lister, "get"))))
}
