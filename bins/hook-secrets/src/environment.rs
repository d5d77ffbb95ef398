//! Printing the environment, or a secret in it.

use hookset::effects::{Run, Variable};
use hookset_guard::{Scene, among, commands, matches_any};
use hookset_secrets::{Redactor, is_secret_name};

use crate::options::{Finding, Rule};

/// What one may search the environment for: families of variables that describe the machine.
const PLAIN_SETTINGS: &str = "*path home pwd shell term* lang* lc_* locale tz user display wayland* xdg* tmp* temp \
    editor pager *color* *proxy* python* virtual* venv conda* node_env node_options nvm* java* jdk* goroot goflags \
    goos goarch cgo* rust* cargo_home cargo_target* cuda* nvidia* ld_* cc cxx *flags omp_* debug ci hostname";

/// Families of variables that usually have a credential among them. A search finds these wherever they stand in a name.
const WITH_CREDENTIALS: &str = "key secret token password passwd credential auth private session cookie cert sign salt \
    webhook access client account login license service conn url uri dsn api database db sql postgres pg mongo redis \
    rabbit amqp kafka elastic smtp mail aws s3 azure gcp gcloud google firebase supabase cloudflare digitalocean heroku \
    vercel netlify fly railway docker kube registry vault npm pypi twine cargo git gh gitlab bitbucket jira linear notion \
    openai anthropic claude gemini mistral cohere groq deepseek openrouter together replicate perplexity llm hf \
    huggingface wandb langchain langsmith pinecone stripe paypal shopify twilio sendgrid resend slack discord telegram \
    sentry datadog dd grafana algolia okta clerk jwt snowflake databricks terraform tf app prod";

const ONLY_NAMES: &str = "Print only the variable that you need, or only the names with `env | cut -d= -f1`.";

commands! {
    /// The commands of each program that list an environment which it keeps.
    fn listing -> () {
        "npm" | "yarn" => "run|run-script env $",
        "systemctl" => "show-environment",
        "tmux" => "show-environment|showenv $",
        "launchctl" => "export",
    }
}

pub(crate) fn judge(scene: &Scene) -> Vec<Finding> {
    let taken = scene.each(&scene.effects.variables).filter_map(|variable| judge_one(scene, variable));
    let lists = |run: &&Run| run.output.model && listing(run).is_some();
    let listed = scene.effects.runs.iter().filter(lists).map(|run| {
        Finding::deny(
            Rule::PrintEnvironment,
            format!("{} would show an environment, with every key in it", Scene::quote(run)),
            ONLY_NAMES,
        )
    });
    taken.chain(listed).collect()
}

fn judge_one(scene: &Scene, variable: &Variable) -> Option<Finding> {
    let to = &variable.to;
    let harm = |what: &str| format!("{} would {what}", scene.subject(variable.by));
    let Some(name) = &variable.name else {
        let saved = to.network || !to.files.is_empty();
        return match (to.model || (to.names && to.plain_mask), saved) {
            (false, false) => None,
            _ if is_narrowed(scene, variable) => None,
            (true, _) => Some(Finding::deny(
                Rule::PrintEnvironment,
                harm("show the environment, with every key in it"),
                ONLY_NAMES,
            )),
            (false, true) => Some(Finding::ask(
                Rule::PrintEnvironment,
                harm("copy the environment, with every key in it"),
                ONLY_NAMES,
            )),
        };
    };
    (to.model && is_secret_name(name)).then(|| {
        let advice = format!("Use it without printing it, or test it with `[ -n \"${name}\" ] && echo set`.");
        Finding::deny(Rule::PrintVariable, harm(&format!("show the value of {name}")), advice)
    })
}

/// Whether it goes straight into a search for plain settings, as in `env | grep -i proxy`.
fn is_narrowed(scene: &Scene, variable: &Variable) -> bool {
    let runs = &scene.effects.runs;
    let reader = |at: &usize| (*at + 1..runs.len()).find(|&later| runs[later].fed_by.contains(at));
    let mut pipeline = std::iter::successors(variable.by, reader).map(|at| &runs[at]);
    let is_plain_wildcard =
        |run| name_wildcard(run).is_some_and(|name| is_plain(scene, name.trim_matches('*')));
    pipeline.next().is_some_and(is_plain_wildcard)
        || pipeline
            .find(|run| !run.is("sort"))
            .is_some_and(|search| picks_plain_settings(scene, search) || is_plain_wildcard(search))
}

/// The `NODE_*` of PowerShell's `Get-ChildItem Env:NODE_*` and `Where-Object Name -like 'NODE_*'`.
fn name_wildcard(run: &Run) -> Option<&str> {
    let is = |word: &str, wanted| word.eq_ignore_ascii_case(wanted);
    match (&*run.program, &run.args[..]) {
        ("get-childitem" | "get-item", [path]) => Some(path.split_once(':')?.1.trim_start_matches('\\')),
        ("where-object", [name, like, wildcard]) if is(name, "name") && is(like, "-like") => Some(wildcard),
        _ => None,
    }
}

fn picks_plain_settings(scene: &Scene, search: &Run) -> bool {
    let widens =
        search.has("-v --invert-match -A -B -C --after-context --before-context --context -f --file -z");
    if !among(search.canonical(), "grep rg") || widens {
        return false;
    }
    let patterns: Vec<_> = search.values("-e --regexp").chain(search.operands()).collect();
    !patterns.is_empty()
        && patterns
            .into_iter()
            .all(|pattern| pattern.is_known() && is_plain(scene, &pattern.replace('\\', "")))
}

fn is_plain(scene: &Scene, pattern: &str) -> bool {
    // In `^(A|B)=`, the `=` belongs to every choice.
    let all_whole = pattern.ends_with(")=")
        && pattern.matches('(').count() == 1
        && pattern.trim_start_matches('^').starts_with('(');
    pattern.split('|').all(|choice| {
        let name = choice.trim_matches(['^', '(', ')', '=']);
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let whole = (all_whole || choice.ends_with('='))
            && name.len() > 3
            && name.contains('_')
            && !name.starts_with('_');
        let lower = name.to_ascii_lowercase();
        is_name
            && (whole || matches_any(&lower, PLAIN_SETTINGS) || is_plain_family(scene, &lower))
            && !is_secret_name(&format!("MY_{name}"))
            && !std::env::vars_os().any(|(set, _)| {
                let set = set.to_string_lossy();
                set.to_ascii_lowercase().contains(&lower) && is_secret_name(&set)
            })
    })
}

/// Whether a search for this word, in lower case, is for the settings of some tool that has no credential here.
fn is_plain_family(scene: &Scene, word: &str) -> bool {
    let is_akin = |family: &str| {
        family.contains(word)
            || word.split('_').any(|part| part == family)
            || family.len() > 3 && word.contains(family)
    };
    let would_show_secret = || {
        let lines =
            std::env::vars_os().map(|(name, value)| format!("{}={}\n", name.display(), value.display()));
        let found: Vec<String> = lines.filter(|line| line.to_ascii_lowercase().contains(word)).collect();
        let text = found.concat();
        found.iter().any(|line| line.split('=').next().is_some_and(is_secret_name))
            || Redactor::read_only(scene.project).text(&text) != text
    };
    word.trim_matches('_').len() > 3
        && !WITH_CREDENTIALS.split(' ').any(is_akin)
        && !scene.effects.reads.iter().any(|read| read.to.loaded)
        && !would_show_secret()
}
