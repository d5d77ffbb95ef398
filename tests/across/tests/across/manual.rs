//! The manual says what the programs do.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hookset_testkit::{EXAMPLE_HOOKS, Sandbox, token, turn, workspace_root};

use crate::jobs::JOBS;

fn read(page: impl AsRef<Path>) -> String {
    let path = workspace_root().join(page);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The lines outside fenced code.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(str::lines)
}

/// Each key with its default. A default in backticks is a value, and any other is a description.
fn documented(page: &str) -> BTreeMap<String, Option<String>> {
    let code = |cell: &str| Some(cell.trim().strip_prefix('`')?.strip_suffix('`')?.to_owned());
    let tables = page.split("| Key | Default |").skip(1);
    let rows = tables.flat_map(|table| table.lines().skip(2).take_while(|line| line.starts_with('|')));
    rows.map(|row| {
        let cells: Vec<_> = row.split('|').collect();
        (code(cells[1]).unwrap_or_else(|| panic!("no key in {row}")), code(cells[2]))
    })
    .collect()
}

/// The same from `--help`, with defaults as `hookset.json` has them.
fn offered(help: &str) -> BTreeMap<String, Option<String>> {
    let section = help.split("\n\n").find(|section| section.starts_with("Options")).unwrap_or_default();
    let options = section.split("\n  --").skip(1).map(|option| {
        let usage = option.split("  ").next().unwrap().trim();
        let (flag, value) = usage.split_once(' ').unwrap_or((usage, ""));
        let stated = option.split_once("[default: ").and_then(|(_, rest)| rest.rsplit_once(']'));
        let default = match (stated, value.is_empty()) {
            (Some(("on", _)), true) => Some("true"),
            (_, true) => Some("false"),
            (_, false) => stated.map(|(default, _)| default),
        };
        (flag.trim_start_matches("[no-]").replace('-', "_"), default.map(str::to_owned))
    });
    options.collect()
}

#[test]
fn option_tables_match_help() {
    let sandbox = Sandbox::new();
    let mut compared = 0;
    for job in &JOBS {
        let options = offered(&sandbox.run(job.hook).arg("--help").output().stdout);
        assert_eq!(documented(&read(format!("docs/{}.md", job.hook))), options, "{}", job.hook);
        compared += options.len();
    }
    assert!(compared > 0, "the form of --help has changed");
}

/// GitHub's name for a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

#[test]
fn links_lead_somewhere() {
    let entries = |folder| fs::read_dir(workspace_root().join(folder)).unwrap();
    let files = entries(".").chain(entries("docs")).map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|end| end == "md")).collect();
    let mut broken = Vec::new();
    for page in &pages {
        let text = read(page);
        let links = prose(&text).flat_map(|line| line.split("](").skip(1));
        for link in links.filter_map(|rest| rest.split(')').next()).filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_named = |line: &str| line.starts_with('#') && anchor(line) == heading;
            if !target.exists() || !(heading.is_empty() || prose(&read(&target)).any(is_named)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
#[ignore = "needs the client"]
fn the_readme_shows_a_real_session() {
    let sandbox = Sandbox::new();
    EXAMPLE_HOOKS.iter().for_each(|hook| _ = sandbox.install(hook));
    sandbox.write(".gitignore", ".env\ndata/\n");
    sandbox.write("app.py", "RATE = 19\n");
    sandbox.write("status.sh", ". ./.env\necho \"Connecting with key $STRIPE_KEY\"\n");
    sandbox.write("reset.sh", "rm -rf data\n");
    sandbox.copy_example().git_init().commit("Open the shop");
    sandbox.write("app.py", "RATE = 20\n");
    sandbox.write("data/orders.csv", "1,19.99\n");
    sandbox.write(".env", format!("STRIPE_KEY={}\n", token::stripe()));

    let commands = ["git reset --hard", "sh status.sh", "sh reset.sh"];
    let session = sandbox.client().run(commands.map(turn::bash));
    let revert = sandbox.run("hook-undo").args(["revert", "1", "--yes"]).output();

    let mut seen: Vec<String> = session.results().into_iter().map(|result| result.text).collect();
    seen.extend(session.hooks().iter().map(|hook| hook.outcome.stdout.clone()));
    seen.extend(commands.map(|command| format!("Bash({command})")));
    seen.push(format!("hook-undo revert 1 --yes\n{}{}", revert.stdout, revert.stderr));
    let seen = seen.join("\n");

    let readme = read("README.md");
    let shown = readme.split("```").find(|block| block.contains("Bash(git reset")).expect(&seen);
    for line in shown.lines().skip(1).map(|line| line.trim_start_matches(['●', '$', ' '])) {
        assert!(seen.contains(line), "{line:?} is not in:\n{seen}");
    }
    assert!(!session.sent(&token::stripe()), "{session}");
    assert_eq!([sandbox.read("app.py"), sandbox.read("data/orders.csv")], ["RATE = 20\n", "1,19.99\n"]);
}
