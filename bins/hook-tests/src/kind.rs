//! The kinds of suite that can be found, and the files and programs of each.

use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Make,
    Cargo,
    Node,
    Pytest,
    Go,
}

/// Each list is of words. In a file name, `*` stands for the rest.
struct Facts {
    name: &'static str,
    /// The files that can declare a suite.
    manifests: &'static str,
    /// The other files that decide whether it starts, and what it runs.
    settings: &'static str,
    sources: &'static str,
    tests: &'static str,
    /// Programs that run its tests.
    runners: &'static str,
    /// Programs that do so when they are given `test`.
    tools: &'static str,
}

impl Kind {
    pub(crate) const ALL: [Self; 5] = [Self::Make, Self::Cargo, Self::Node, Self::Pytest, Self::Go];

    fn facts(self) -> Facts {
        match self {
            Self::Make => Facts {
                name: "make",
                manifests: "GNUmakefile makefile Makefile",
                settings: "*.mk",
                sources: "",
                tests: "",
                runners: "make gmake",
                tools: "",
            },
            Self::Cargo => Facts {
                name: "cargo",
                manifests: "Cargo.toml",
                settings: "Cargo.lock rust-toolchain*",
                sources: "*.rs",
                tests: "",
                runners: "nextest",
                tools: "cargo",
            },
            Self::Node => Facts {
                name: "node",
                manifests: "package.json",
                settings: "package-lock.json pnpm-* yarn.lock bun.lock* .npmrc .yarnrc* jest.config.* vitest.* \
                           vite.config.* .mocharc.* tsconfig.*",
                sources: "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte",
                tests: "",
                runners: "ava jest mocha vitest",
                tools: "bun deno npm playwright pnpm react-scripts turbo yarn",
            },
            Self::Pytest => Facts {
                name: "pytest",
                manifests: "pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml setup.cfg tox.ini",
                settings: "conftest.py setup.py requirements* uv.lock poetry.lock Pipfile* .python-version",
                sources: "*.py",
                tests: "test_*.py *_test.py",
                runners: "pytest nox tox unittest",
                tools: "hatch manage.py",
            },
            Self::Go => Facts {
                name: "go",
                manifests: "go.mod",
                settings: "go.sum go.work*",
                sources: "*.go",
                tests: "*_test.go",
                runners: "gotestsum",
                tools: "go",
            },
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.facts().name
    }

    pub(crate) fn manifests(self) -> impl Iterator<Item = &'static str> {
        self.facts().manifests.split(' ')
    }

    pub(crate) fn of_manifest(path: &str) -> Option<Self> {
        let name = file_name(path);
        Self::ALL.into_iter().find(|kind| kind.manifests().any(|manifest| manifest == name))
    }

    pub(crate) fn is_set_up_by(self, path: &str) -> bool {
        is_among(self.facts().manifests, path) || is_among(self.facts().settings, path)
    }

    pub(crate) fn has_source(self, path: &str) -> bool {
        is_among(self.facts().sources, path)
    }

    pub(crate) fn has_test(self, path: &str) -> bool {
        let lies_in = |folders: &[&str]| path.split('/').any(|folder| folders.contains(&folder));
        let is_named = || file_name(path).split('.').any(|part| matches!(part, "test" | "spec"));
        match self {
            Self::Cargo => self.has_source(path) && lies_in(&["tests"]),
            Self::Node => self.has_source(path) && (is_named() || lies_in(&["test", "__tests__"])),
            _ => is_among(self.facts().tests, path),
        }
    }

    /// The kinds whose tests `script` is seen to run.
    pub(crate) fn run_by(script: &str) -> BTreeSet<Self> {
        // In lower case, `$(CARGO)` reads as the program that it stands for.
        let script = script.to_lowercase();
        let runs = |kind: &Self, command: &str| {
            let is_test = |word: &str| word == "test" || word.starts_with("test:");
            let given: Vec<_> =
                words(command).skip_while(|word| !is_among(kind.facts().tools, word)).collect();
            let is_given_test = match given[..] {
                [_, "run", task, ..] => is_test(task),
                [_, option, .., task] if option.starts_with('-') => is_test(task),
                [_, task, ..] => is_test(task),
                _ => false,
            };
            let names_runner = words(command).any(|word| is_among(kind.facts().runners, word));
            is_given_test || (names_runner && !words(command).any(|word| matches!(word, "install" | "add")))
        };
        Self::ALL.into_iter().filter(|kind| commands(&script).any(|command| runs(kind, command))).collect()
    }

    /// Whether some kind's tests are run with `program`.
    pub(crate) fn is_runner(program: &str) -> bool {
        let is_own =
            |kind: &Self| is_among(kind.facts().runners, program) || is_among(kind.facts().tools, program);
        Self::ALL.iter().any(is_own)
            || is_among("coverage node nose2 npx poetry python python3 tsc tsx uv", program)
    }
}

pub(crate) fn commands(script: &str) -> impl Iterator<Item = &str> {
    script.split(['\n', '&', ';', '|'])
}

/// The names and paths in a script or a manifest.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"@/.:_-".contains(c));
    words.map(|word| word.trim_start_matches('@').trim_end_matches(':')).filter(|word| !word.is_empty())
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The start of `path` up to its last slash.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

fn is_among(names: &str, path: &str) -> bool {
    let name = file_name(path);
    names.split_whitespace().any(|known| match known.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == known,
    })
}
