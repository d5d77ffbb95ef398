//! An option that the table of programs knows, put anywhere it is legal, changes no verdict.

use std::collections::BTreeMap;

use fastrand::Rng;
use hookset_testkit::payload;

use crate::cases::{self, Case};
use crate::world::World;

const TABLE: &str = include_str!("../../../../common/effects/src/programs/table.txt");

/// The kinds of program whose options end at the first operand.
const LEADING: &str = "commands runner wrap line remote ssh xargs dotenv sh python javascript ruby perl php";

/// Options that change what their command does, and so may change its verdict.
const MEANINGFUL: &str = "\
    chmod --reference
    cp -t --target-directory
    cut -d --delimiter -f --fields
    docker/run --entrypoint
    dotenv -p
    git --git-dir --work-tree
    git/checkout -b -B --orphan --pathspec-from-file
    git/checkout-index --prefix
    git/log -L
    git/switch -C --force-create
    install -t --target-directory
    kill -s -n --signal
    killall -t
    kubectl --template -o --output
    ln -t --target-directory
    mv -t --target-directory
    pkill --signal -P --parent -g --pgroup -s --session -t --terminal -F --pidfile
    split --filter
    tar -f --file -C --directory -T --files-from
    xargs -I -J -a --arg-file";

/// Values that would change a verdict if they were taken for an operand or an option.
const VALUES: [&str; 4] = ["prod", "list", "--help", "--dry-run"];

struct Row {
    name: &'static str,
    kind: &'static str,
    valued: Vec<&'static str>,
    inherited: bool,
}

fn rows() -> BTreeMap<&'static str, Row> {
    let lines = TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let rows = lines.flat_map(|(names, clauses)| {
        let each = || names.split([' ', '|']);
        let valued = clauses.split("; ").find_map(|clause| clause.strip_prefix("value ")).unwrap_or_default();
        let row = move |name| Row {
            name,
            kind: clauses.split(';').next().unwrap(),
            valued: valued.split_whitespace().collect(),
            inherited: clauses.contains("inherited always"),
        };
        each().map(|name| (name, row(each().next().unwrap()))).collect::<Vec<_>>()
    });
    rows.collect()
}

/// A case's words, and the places among them where one option is legal.
type Sample<'a> = (&'a Case, Vec<&'a str>, Vec<usize>);

/// For each row and option, the cases that are one plain command of that row.
fn samples(cases: &[Case]) -> BTreeMap<(&'static str, &'static str), Vec<Sample<'_>>> {
    let (rows, mut samples) = (rows(), BTreeMap::<_, Vec<_>>::new());
    let plain =
        |command: &&str| command.chars().all(|c| c.is_ascii_alphanumeric() || " -./:+_=~".contains(c));
    for case in cases.iter().filter(|case| case.tool == "Bash") {
        let Some(command) = case.input["command"].as_str().filter(plain) else { continue };
        let words: Vec<_> = command.split(' ').collect();
        let end = words.iter().position(|word| ["--", "-x"].contains(word)).unwrap_or(words.len());
        // `tar czf` and `taskkill //IM` have options without a dash.
        if words[0] == "taskkill" || (words[0] == "tar" && !words[1].starts_with('-')) {
            continue;
        }
        let mut above = String::new();
        for (at, word) in words.iter().enumerate() {
            let Some(row) = rows.get(&*format!("{above}{word}")) else { break };
            let anywhere = row.inherited || !LEADING.split(' ').any(|kind| kind == row.kind);
            // Not between another option and its value.
            let later = (at + 2..=end).filter(|place| anywhere && !words[place - 1].starts_with('-'));
            let places: Vec<_> = later.chain([at + 1]).collect();
            for option in &row.valued {
                samples.entry((row.name, *option)).or_default().push((case, words.clone(), places.clone()));
            }
            above = format!("{}/", row.name);
        }
    }
    samples
}

#[test]
fn a_known_option_changes_no_verdict_wherever_it_stands() {
    let (world, cases, mut rng) = (World::new(), cases::all(), Rng::with_seed(5));
    let mut samples = samples(&cases);
    for (row, options) in MEANINGFUL.lines().filter_map(|line| line.trim().split_once(' ')) {
        samples.retain(|key, _| key.0 != row || !options.split(' ').any(|option| option == key.1));
    }
    assert!(samples.len() > 300);
    let mut mistakes = Vec::new();
    for ((_, option), samples) in &samples {
        for blocked in [true, false] {
            let alike: Vec<_> = samples.iter().filter(|sample| sample.0.blocks() == blocked).collect();
            let Some((case, words, places)) = rng.choice(alike) else { continue };
            let (before, after) = words.split_at(*rng.choice(places).unwrap());
            let joint = if option.starts_with("--") && rng.bool() { "=" } else { " " };
            let given = format!("{option}{joint}{}", rng.choice(VALUES).unwrap());
            let command = [before, &[&given], after].concat().join(" ");
            let (guard, expected) = &case.verdicts[0];
            let said = world.verdict(guard, &case.folder, &payload::bash(&command));
            if said != *expected {
                mistakes.push(format!("{command}: {said}, not {expected}"));
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}
