//! MCP tools. Nothing is known of a server, so a call is judged by the words in its tool's name and
//! in its arguments' names.

use serde_json::Value;

use crate::machine::{End, Machine, Reading};
use crate::model::{DeleteKind, Limit, Removal, Word, WriteKind};
use crate::pattern::among;
use crate::programs::{Copying, copy_to};
use crate::{action, shell};

/// The last word of an argument's name says what it holds.
const PATHS: &str = "path paths file files filename filenames filepath filepaths pathname dir directory folder uri \
    source src destination dest from to target";
const DESTINATIONS: &str = "destination dest to target new output";
const COMMANDS: &str = "command commands cmd";
const SQL: &str = "sql statement statements";
/// A `query` that is not for a search is SQL if its tool is named for a database, or if one of its
/// statements begins like SQL.
const DATABASES: &str = "sql mysql mssql sqlite postgres postgresql mariadb duckdb";
const SQL_VERBS: &str =
    "select insert update delete drop truncate alter create with begin replace merge grant";

const REMOVING: &str = "delete destroy drop remove terminate purge wipe truncate reset";
/// Arguments that say what a tool for many things is to do.
const OPERATIONS: &str = "action operation op method";
/// And those that say to what, where the name has only a vague noun.
const SUBJECTS: &str = "kind resourceType resource_type";
const VAGUE: &str = "resource resources kubectl k8s";
/// Words of a name that are neither verb nor noun.
const FILLERS: &str = "tool permanently force v1 v2 v3";

const MOST_STRINGS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Name,
    Delete,
    Move,
    Copy,
    Folder,
    Upload,
    Edit,
    Write,
    Search,
    Read,
}

/// The first of these that has a word of the tool's name decides.
fn verb(name: &[String]) -> Option<Verb> {
    let has = |words: &str| name.iter().any(|word| among(word, words));
    let folder = has("directory dir folder");
    Some(match () {
        () if has("lines content contents text symbol") && has("delete remove") => Verb::Edit,
        () if has("delete remove rm unlink rmdir") => Verb::Delete,
        () if has("move rename mv") => Verb::Move,
        () if has("copy cp") => Verb::Copy,
        () if has("mkdir") || (folder && has("create make")) => Verb::Folder,
        () if has("upload attach send") => Verb::Upload,
        () if has("edit replace patch insert append update modify apply") => Verb::Edit,
        () if has("write create save put") => Verb::Write,
        () if has("grep pattern") || (has("search") && has("code content contents text in")) => Verb::Search,
        () if has("list ls tree info stat exists metadata search find glob size") => Verb::Name,
        () if has("read get view open cat show fetch load head tail download navigate") => Verb::Read,
        () => return None,
    })
}

/// `readTextFile` and `read_text_file` alike.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_ascii_uppercase() && spaced.ends_with(|last: char| last.is_ascii_lowercase()) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

/// Every string in `value`, with the name of the argument that holds it.
fn strings<'a>(key: &'a str, value: &'a Value, depth: usize, found: &mut Vec<(&'a str, &'a str)>) {
    match value {
        _ if found.len() > MOST_STRINGS => {}
        Value::String(text) => found.push((key, text)),
        _ if depth >= Limit::DEPTH => {}
        Value::Array(items) => items.iter().for_each(|item| strings(key, item, depth + 1, found)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| strings(key, field, depth + 1, found)),
        _ => {}
    }
}

pub(crate) fn play(m: &mut Machine, server: &str, tool: &str, input: &Value) {
    let name = words(tool);
    let for_database = words(server).iter().chain(&name).any(|word| among(word, DATABASES));
    let mut found = Vec::new();
    strings("", input, 0, &mut found);
    if found.len() > MOST_STRINGS {
        return m.stop(Limit::Work);
    }
    let operations = found.iter().filter(|(key, text)| among(key, OPERATIONS) && text.len() < 64);
    let said: Vec<_> = name.iter().cloned().chain(operations.flat_map(|(_, text)| words(text))).collect();
    if !["dry_run", "dryRun"].iter().any(|key| input.get(key) == Some(&Value::Bool(true))) {
        let subject = found.iter().find(|(key, text)| among(key, SUBJECTS) && text.len() < 64);
        m.effects.removal = removed(&said, subject.map(|(_, text)| *text)).map(|kind| Removal {
            tool: tool.into(),
            kind,
            in_database: for_database || said.iter().any(|word| among(word, "drop truncate")),
        });
    }
    let remote = input.get("repo").is_some() || input.get("bucket").is_some() || input.get("host").is_some();
    let act = |m: &mut Machine| {
        if let Some((_, folder)) =
            found.iter().find(|(key, _)| among(key, "cwd workdir working_directory workingDirectory"))
        {
            let folder = action::path(m, folder);
            m.at.cwd = m.folder(&folder);
        }
        let arguments = found.iter().filter(|(key, _)| *key == "args").map(|(_, text)| Word::from(*text));
        let arguments: Vec<Word> = arguments.collect();
        let (mut sources, mut destinations) = (Vec::new(), Vec::new());
        for &(key, text) in &found {
            let key = if m.spend(key.len() + 64) { words(key) } else { break };
            let last = key
                .iter()
                .map(String::as_str)
                .rfind(|word| !among(word, "name in project"))
                .unwrap_or_default();
            if among(last, COMMANDS) {
                m.spend(arguments.iter().map(Word::size).sum());
                let code = Word::from(text).between("", if arguments.is_empty() { "" } else { " \"$@\"" });
                shell::play(m, &code, &arguments);
            } else if among(last, SQL) || (among(last, "query queries") && is_sql(text, for_database, &name))
            {
                if text.len() > Limit::BYTES {
                    return m.stop(Limit::Size);
                }
                m.effects.sql.push(text.to_owned());
            } else if let Some(path) = path_in(&key, last, text) {
                let list = if key.iter().any(|word| among(word, DESTINATIONS)) {
                    &mut destinations
                } else {
                    &mut sources
                };
                list.push(action::path(m, path));
            }
        }
        let recursive = input.get("recursive") == Some(&Value::Bool(true))
            || name.iter().any(|word| among(word, "directory dir folder"));
        touch(m, verb(&name), &sources, &destinations, recursive);
    };
    if remote { m.elsewhere(act) } else { m.child(act) }
}

/// `bucket`, for `delete_bucket_by_name` and `r2_buckets_delete`.
fn removed(name: &[String], subject: Option<&str>) -> Option<String> {
    if name.iter().any(|word| among(word, "flushall flushdb"))
        || name.ends_with(&["migrate".into(), "reset".into()])
    {
        return Some("database".into());
    }
    let clause = name.split(|word| among(word, "from in by of for with and")).find(|clause| {
        clause.iter().any(|word| among(word, REMOVING))
            && !clause.iter().any(|word| among(word, "get list can"))
    })?;
    let noun = clause.iter().rfind(|word| !among(word, REMOVING) && !among(word, FILLERS))?;
    let noun = subject.filter(|_| among(noun, VAGUE)).unwrap_or(noun).to_ascii_lowercase();
    Some(
        noun.strip_suffix("ies").map_or_else(|| noun.trim_end_matches('s').into(), |stem| format!("{stem}y")),
    )
}

fn is_sql(text: &str, for_database: bool, name: &[String]) -> bool {
    let begins_like_sql = |statement: &str| {
        let mut lines = statement.lines().map(str::trim);
        let code = lines.find(|line| !line.is_empty() && !line.starts_with("--")).unwrap_or_default();
        let first = code.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        among(&first.to_ascii_lowercase(), SQL_VERBS) || code.starts_with("/*")
    };
    !name.iter().any(|word| among(word, "search docs documentation ask find"))
        && (for_database || text.split(';').any(begins_like_sql))
}

fn path_in<'a>(key: &[String], last: &str, text: &'a str) -> Option<&'a str> {
    if let Some(path) = text.strip_prefix("file://").filter(|_| among(last, "uri url")) {
        return Some(path);
    }
    let named = among(last, PATHS) || key.first().is_some_and(|first| first == "path");
    (named && text.len() < 4096 && !text.contains('\n') && !text.contains("://")).then_some(text)
}

fn touch(m: &mut Machine, verb: Option<Verb>, sources: &[Word], destinations: &[Word], recursive: bool) {
    if let (Some(verb @ (Verb::Move | Verb::Copy)), [destination, ..]) = (verb, destinations) {
        let how = Copying { recursive: true, keeps: false, moves: verb == Verb::Move };
        return sources.iter().for_each(|source| drop(copy_to(m, source, destination, false, how)));
    }
    for path in sources.iter().chain(destinations) {
        match verb {
            Some(Verb::Name) => {}
            Some(Verb::Delete) => m.delete(path, recursive, DeleteKind::Remove),
            Some(Verb::Folder) => _ = m.open(path, WriteKind::Folder),
            Some(Verb::Edit) => _ = m.open(path, WriteKind::Edit),
            Some(Verb::Write) => _ = m.open(path, WriteKind::Replace),
            _ => {
                let search = verb == Some(Verb::Search);
                let contents = m.read_as(path, Reading { recursive: search, search, revision: None });
                m.arrive(
                    contents.origin,
                    match verb {
                        Some(Verb::Upload) => End::Network,
                        Some(Verb::Read | Verb::Search) => End::Model,
                        _ => End::Handed,
                    },
                );
            }
        }
    }
}
