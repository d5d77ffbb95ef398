//! Programs that list files. They are not walked here: one word stands for all that they would find.

use super::table::CommandLine;
use crate::Args;
use crate::machine::Machine;
use crate::model::{DeleteKind, Filter, Limit, Test, Word};
use crate::pattern::among;
use crate::shell::braces;

/// Tests that take one argument and are not looked into.
const OTHER_TESTS: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -anewer -cnewer -newermt -size -user -group \
    -uid -gid -perm -links -inum -samefile -regex -iregex -lname -ilname -fstype -used";
const SETTINGS: &str =
    "-depth -d -xdev -mount -follow -daystart -noleaf -nowarn -ignore_readdir_race -true -quit";
/// The conditions of an expression's actions grow with the square of its length.
const LONGEST_EXPRESSION: usize = 512;

enum Action<'a> {
    Print,
    Describe,
    Delete,
    Run(&'a [Word]),
}

struct Expression<'a> {
    words: &'a [Word],
    /// Each action, with what holds of the files that reach it.
    actions: Vec<(Test, Action<'a>)>,
    pruned: Vec<Test>,
    base: Filter,
    depth: usize,
}

fn all(mut tests: Vec<Test>) -> Test {
    tests.retain(|test| *test != Test::Always(true));
    match tests.len() {
        0 => Test::Always(true),
        1 => tests.remove(0),
        _ => Test::All(tests),
    }
}

impl<'a> Expression<'a> {
    fn next(&mut self) -> &'a str {
        self.words.split_off_first().map_or("", Word::as_str)
    }

    fn eat(&mut self, wanted: &[&str]) -> bool {
        self.words.first().is_some_and(|word| wanted.contains(&word.as_str())) && !self.next().is_empty()
    }

    /// `reached` holds of every file that gets this far.
    fn any(&mut self, reached: &mut Vec<Test>) -> Test {
        let start = reached.len();
        let mut ways = Vec::new();
        loop {
            let way_start = reached.len();
            while self.words.first().is_some_and(|word| !matches!(word.as_str(), "-o" | "-or" | "," | ")")) {
                let test = self.primary(reached);
                reached.push(test);
            }
            let way = all(reached.split_off(way_start));
            reached.push(way.clone().not());
            ways.push(way);
            if !self.eat(&["-o", "-or", ","]) {
                reached.truncate(start);
                return if ways.len() == 1 { ways.remove(0) } else { Test::Any(ways) };
            }
        }
    }

    fn primary(&mut self, reached: &mut Vec<Test>) -> Test {
        let word = self.next();
        let action = match word {
            "!" | "-not" | "(" if self.depth < Limit::DEPTH => {
                self.depth += 1;
                let test = if word == "(" { self.any(reached) } else { self.primary(reached).not() };
                self.depth -= 1;
                self.eat(if word == "(" { &[")"] } else { &[] });
                return test;
            }
            "-print" | "-print0" => Action::Print,
            "-ls" | "-printf" => {
                _ = self.words.split_off(..usize::from(word == "-printf"));
                Action::Describe
            }
            "-delete" => Action::Delete,
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let end =
                    self.words.iter().position(|word| word == ";" || word == "+").unwrap_or(self.words.len());
                self.actions.push((all(reached.clone()), Action::Run(&self.words[..end])));
                self.words = self.words.get(end + 1..).unwrap_or_default();
                return Test::Maybe;
            }
            "-prune" => {
                self.pruned.push(all(reached.clone()));
                return Test::Always(true);
            }
            test => return self.test(test),
        };
        self.actions.push((all(reached.clone()), action));
        Test::Always(true)
    }

    fn test(&mut self, word: &str) -> Test {
        let known = self.words.first().is_some_and(Word::is_known);
        match word {
            "-name" | "-iname" if known => {
                Test::Name { glob: self.next().to_owned(), any_case: word == "-iname" }
            }
            "-path" | "-ipath" | "-wholename" if known => Test::Path(self.next().to_owned()),
            "-type" => match self.next() {
                "d" => Test::Folder,
                "f" => Test::Folder.not(),
                _ => Test::Maybe,
            },
            "-empty" => Test::Empty,
            "-false" => Test::Always(false),
            "-maxdepth" | "-mindepth" => {
                let depth = self.next().parse().ok();
                let bound =
                    if word == "-maxdepth" { &mut self.base.max_depth } else { &mut self.base.min_depth };
                *bound = depth.unwrap_or(*bound);
                Test::Always(true)
            }
            "-a" | "-and" => Test::Always(true),
            _ if among(word, SETTINGS) => Test::Always(true),
            _ => {
                let valued = among(word, OTHER_TESTS) || word.ends_with("name") || word.ends_with("path");
                _ = self.words.split_off(..usize::from(valued));
                Test::Maybe
            }
        }
    }
}

pub(super) fn find(m: &mut Machine, call: &CommandLine) {
    let words = &call.words[call
        .words
        .iter()
        .take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P" | "-E" | "-x"))
        .count()..];
    let (roots, words) =
        words.split_at(words.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count());
    let bytes: usize = words.iter().map(|word| word.len() + size_of::<Test>()).sum();
    let actions = words
        .iter()
        .filter(|word| {
            word.starts_with("-p")
                || word.starts_with("-e")
                || word.starts_with("-d")
                || word.starts_with("-l")
                || word.starts_with("-ok")
        })
        .count();
    if words.iter().filter(|word| word.starts_with(['-', '(', '!'])).count() > LONGEST_EXPRESSION {
        m.stop(Limit::Work);
    }
    if !m.spend(bytes.saturating_mul((actions + 1) * roots.len().max(1))) {
        return;
    }
    let mut expression =
        Expression { words, actions: Vec::new(), pruned: Vec::new(), base: Filter::everything(), depth: 0 };
    let whole = expression.any(&mut Vec::new());
    let Expression { mut actions, pruned, base, .. } = expression;
    if actions.is_empty() {
        actions.push((whole, Action::Print));
    }
    let here = [Word::from(".")];
    for root in if roots.is_empty() { &here } else { roots } {
        for (test, action) in &actions {
            let filter = Filter { test: test.clone(), prune: Test::Any(pruned.clone()), ..base.clone() };
            let everything = *test == Test::Always(true) && filter.max_depth().is_none() && pruned.is_empty();
            let takes_folders =
                filter.names().is_empty() && !filter.only_empty() && filter.max_depth().is_none();
            let itself = everything && filter.min_depth == 0 && matches!(action, Action::Delete);
            let found = if itself { root.clone() } else { m.listing(root, filter) };
            match action {
                Action::Print => m.print_line(found),
                Action::Describe => m.print_opaque(None),
                Action::Delete => m.delete(&found, takes_folders, DeleteKind::Remove),
                Action::Run(command) => run_for(m, command, "{}", &found),
            }
        }
    }
}

/// Run `command` with `item` in the place of each `mark`.
pub(super) fn run_for(m: &mut Machine, command: &[Word], mark: &str, item: &Word) {
    let mut words = Vec::new();
    for word in command {
        let mut filled = Word::default();
        for (index, piece) in word.split(mark).enumerate() {
            if index > 0 {
                m.append(&mut filled, item);
            }
            m.append(&mut filled, &word.part(piece));
        }
        words.push(if word.contains(mark) { filled } else { word.clone() });
    }
    m.child(|m| {
        m.at.input = None;
        m.start(&words);
    });
}

/// The globs that a regular expression comes to, if it has no more than text, anchors, `.*` and choices.
fn globs_of(regex: &str) -> Option<Vec<String>> {
    const MOST_CHOICES: usize = 32;
    const LONGEST: usize = 256;
    if regex.len() > LONGEST || regex.replace(".*", "").contains(['[', '*', '+', '?', '{', ',']) {
        return None;
    }
    let spelt = [
        (".*", "*"),
        ("\\.", "."),
        ("\\|", "|"),
        ("\\(", "("),
        ("\\)", ")"),
        ("|", ","),
        ("(", "{"),
        (")", "}"),
    ]
    .iter()
    .fold(regex.to_owned(), |text, (from, to)| text.replace(from, to));
    let glob = |choice: &String| {
        let start = choice.strip_prefix('^').map_or(format!("*{choice}"), str::to_owned);
        let glob = start.strip_suffix('$').map_or(format!("{start}*"), str::to_owned);
        (!glob.contains(['\\', '{'])).then_some(glob)
    };
    let choices = braces::expand(&format!("{{{spelt},}}"), MOST_CHOICES)?;
    choices.iter().filter(|choice| !choice.is_empty()).map(glob).collect()
}

fn in_any_case(glob: &str) -> String {
    let both = |c: char| format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase());
    glob.chars().map(|c| if c.is_ascii_alphabetic() { both(c) } else { c.into() }).collect()
}

/// What is left of a listing after `grep REGEX`, if that can be told.
pub(super) fn narrowed(m: &mut Machine, listing: &Word, regex: &str, grep: &Args) -> Option<Word> {
    let filter = listing.part(listing.trim_end()).listing()?.clone();
    let any_case = grep.has("-i --ignore-case");
    let test = |glob: String| match filter.max_depth == 1 && !glob.contains('/') {
        true => Test::Name { glob, any_case },
        false => Test::Path(if any_case { in_any_case(&glob) } else { glob }),
    };
    let matching = Test::Any(globs_of(regex)?.into_iter().map(test).collect());
    let passing = if grep.has("-v --invert-match") { matching.not() } else { matching };
    let test = all(vec![passing, filter.test.clone()]);
    Some(m.listing(&listing.listed_folder(&filter), Filter { test, ..Filter::clone(&filter) }))
}

pub(super) fn fd(m: &mut Machine, call: &CommandLine) {
    let runs =
        call.words.iter().position(|word| matches!(word.as_str(), "-x" | "-X" | "--exec" | "--exec-batch"));
    let (own, command) = call.words.split_at(runs.unwrap_or(call.words.len()));
    let args = Args::scan(own, call.syntax);
    let mut tests = Vec::new();
    match args.operand(0).filter(|pattern| !matches!(*pattern, "" | ".")) {
        Some(glob) if args.has("-g --glob") => tests.push(Test::below(glob)),
        Some(regex) => tests.push(
            globs_of(regex)
                .map_or(Test::Maybe, |globs| Test::Any(globs.iter().map(|glob| Test::name(glob)).collect())),
        ),
        None => {}
    }
    let extensions: Vec<Test> =
        args.values("-e --extension").map(|end| Test::name(&format!("*.{end}"))).collect();
    tests.extend((!extensions.is_empty()).then_some(Test::Any(extensions)));
    tests.extend(
        args.value("-t --type")
            .map(|kind| if kind.starts_with('d') { Test::Folder } else { Test::Folder.not() }),
    );
    let here = Word::from(".");
    for root in args.operands().get(1..).filter(|roots| !roots.is_empty()).unwrap_or(&[&here]) {
        let found = m.listing(root, Filter { min_depth: 1, ..Filter::new(all(tests.clone())) });
        let mut command = command.get(1..).unwrap_or_default().to_vec();
        if command.is_empty() {
            m.print_line(found);
            continue;
        }
        if !command.iter().any(|word| word.contains("{}")) {
            command.push("{}".into());
        }
        run_for(m, &command, "{}", &found);
    }
}

pub(super) fn ls(m: &mut Machine, call: &CommandLine) {
    let files = call.args.operands();
    if call.args.has("-l -R -i -s") || m.at.outputs[1] == crate::machine::Sink::Model {
        m.print_opaque(None);
    } else if files.is_empty() {
        let test = if call.args.has("-a -A") { Test::Always(true) } else { Test::name(".*").not() };
        let entries = m.listing(&".".into(), Filter { min_depth: 1, max_depth: 1, ..Filter::new(test) });
        m.print_line(entries);
    } else {
        for file in files {
            if call.args.has("-d") || !m.is_folder(file) {
                m.print_line(Word::clone(file))
            } else {
                m.print_opaque(None)
            }
        }
    }
}
