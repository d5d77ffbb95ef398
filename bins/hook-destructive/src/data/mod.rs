//! Emptying data stores.

mod sql;
mod stores;
mod tokens;

use std::path::Path;

use hookset::effects::{Run, Word};
use hookset::text;
use hookset_guard::{Scene, among, matches_any, matches_command};

use crate::dry_run::is_dry_run;
use crate::options::{Finding, Rule};
use crate::zones::Zones;
use stores::Dialect;

const ADVICE: &str = "Limit it to the rows that you mean, or have the user confirm that the data can go.";

/// SQL that is not on a command line: an MCP tool's.
pub(crate) fn judge_queries(zones: &Zones) -> Vec<Finding> {
    let harms = zones.effects.sql.iter().filter_map(|query| sql::harm(query, Dialect::Sql));
    harms.map(|harm| Finding::ask(Rule::Database, format!("this call would {harm}"), ADVICE)).collect()
}

pub(crate) fn judge(zones: &Zones, run: &Run) -> Option<Finding> {
    let finding = |harm: &str, advice| {
        Finding::ask(Rule::Database, format!("{} would {harm}", Scene::quote(run)), advice)
    };
    if (stores::resets(run).is_some() && !is_dry_run(run))
        || deletes_every_key(zones, run)
        || console_resets(run)
    {
        let advice = "Change the schema with a migration, or have the user confirm that the data can go.";
        return Some(finding("erase a data store", advice));
    }
    let language = stores::dialect(run)?;
    let harm = |text: &str| match language {
        Dialect::Sql | Dialect::MySql => sql::harm(text, language),
        Dialect::Mongo => mongo_harm(text),
        Dialect::Redis => redis_harm(text),
    };
    let found = texts(run).chain(run.input.as_deref()).find_map(harm);
    let found = found.or_else(|| scripts(zones, run).find_map(|script| harm(&script)))?;
    let finding = finding(&found, ADVICE);
    if !among(run.canonical(), "sqlite3 duckdb litecli") {
        return Some(finding);
    }
    // The database is a file, or else in memory.
    let file = run.target(run.operands().first().filter(|file| !matches!(file.as_str(), "" | ":memory:"))?);
    (!zones.is_disposable(&file)).then(|| finding.at(file.real()))
}

/// Where a client may be given statements: its options' values and its operands.
fn texts(run: &Run) -> impl Iterator<Item = &str> {
    run.flags().filter_map(|flag| flag.value.as_ref()).chain(run.operands()).map(Word::as_str)
}

/// The text of the SQL files that a client is given, by name or on its input.
fn scripts(zones: &Zones, run: &Run) -> impl Iterator<Item = String> {
    let effects = zones.effects;
    let feeders = effects.feeders(run);
    let feeds =
        |by: &Run| std::ptr::eq(by, run) || feeders.iter().any(|fed| fed.is("cat") && std::ptr::eq(*fed, by));
    let piped = effects.reads.iter().filter(|read| effects.run(read.by).is_some_and(feeds));
    let named = texts(run).filter_map(|text| Some(run.target(&text.rsplit(' ').next()?.into())));
    let files: Vec<_> = piped.map(|read| read.target.clone()).chain(named).collect();
    let is_script =
        |path: &&Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sql"));
    files.into_iter().filter_map(move |file| text::read(file.exact().filter(is_script)?).ok()?)
}

fn mongo_harm(code: &str) -> Option<String> {
    const ERASING: &str = ".dropDatabase( .drop( .deleteMany() .deleteMany({}) .deleteMany({}, .remove() \
        .remove({}) .updateMany({}, dropDatabase:";
    let code: String = tokens::split(code, Dialect::Mongo).iter().map(|token| token.code()).collect();
    let call = ERASING.split_ascii_whitespace().find(|call| code.contains(call))?;
    Some(format!(
        "erase or overwrite whole collections with {}",
        call.trim_matches(|c: char| !c.is_alphabetic())
    ))
}

/// Code for a framework's console that resets the database, or empties a table.
fn console_resets(run: &Run) -> bool {
    const ERASING: &str = "*call(?migrate:fresh* *call(?migrate:re[sf]* *call(?db:wipe* *::dropAllTables(* \
        *::truncate()* *->truncate()* *::query()->delete()* *call_command(?flush* *.objects.all().delete()* \
        *.drop_all(* *Task??db:drop* *Task??db:reset* *.truncate_tables*";
    // `User.delete_all`, but not `User.where(…).delete_all`.
    let empties_model = |code: &str| {
        code.split([';', '\n', ' ']).filter_map(|call| call.split_once('.')).any(|(model, method)| {
            model.starts_with(char::is_uppercase) && among(method, "delete_all destroy_all")
        })
    };
    stores::consoles(run).is_some()
        && texts(run)
            .chain(run.input.as_deref())
            .any(|code| matches_any(code, ERASING) || empties_model(code))
}

/// `redis-cli --scan | xargs redis-cli del`
fn deletes_every_key(zones: &Zones, run: &Run) -> bool {
    let lists_all = |lister: &&Run| {
        lister.is("redis-cli") && matches_command(lister, r"keys \*; +--scan !--pattern; +--pattern=\*")
    };
    run.is("redis-cli")
        && matches_command(run, "del|unlink")
        && zones.effects.feeders(run).iter().any(lists_all)
}

fn redis_harm(commands: &str) -> Option<String> {
    // Only whole lines of input: on the command line, the table tells a command from a key.
    let mut verbs = commands
        .lines()
        .filter(|_| commands.contains('\n'))
        .filter_map(|line| line.split_whitespace().next());
    verbs.any(|verb| among(&verb.to_ascii_lowercase(), "flushall flushdb")).then(|| "erase every key".into())
}
