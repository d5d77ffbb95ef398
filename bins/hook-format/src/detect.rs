//! Which formatter a project is set up for.

use std::path::{Path, PathBuf};

use hookset::Project;
use hookset::effects::matches_any;
use hookset::text::read_or_empty;

use crate::formatters::Formatter::{self, Biome, Black, Gofmt, Prettier, Ruff, Rustfmt};
use crate::settings::{self, extension_of, folders_above, names_in};
use crate::usage;

/// What in a file shows that a formatter is in use.
#[derive(Clone, Copy)]
enum Sign {
    Exists,
    /// A JSON pointer into the file.
    Key(&'static str),
    /// The file exists, and what this points to is not `false`.
    NotOff(&'static str),
    /// A hook, script or recipe in it runs the formatter.
    Runs,
}

type Row = (Formatter, &'static str, Sign);

const BIOME_FILES: &str = "biome.json biome.jsonc .biome.json .biome.jsonc";

/// The nearest folder with a sign or a hint decides, and in it the first row.
const SIGNS: [Row; 12] = [
    (Rustfmt, "Cargo.toml rustfmt.toml .rustfmt.toml", Sign::Exists),
    (Gofmt, "go.mod go.work", Sign::Exists),
    (Ruff, "pyproject.toml", Sign::Key("/tool/ruff/format")),
    (Ruff, "ruff.toml .ruff.toml", Sign::Key("/format")),
    (Ruff, usage::FILES, Sign::Runs),
    (Black, "pyproject.toml", Sign::Key("/tool/black")),
    (Black, usage::FILES, Sign::Runs),
    (Prettier, ".prettierrc .prettierrc.* prettier.config.*", Sign::Exists),
    (Prettier, "package.json package.yaml", Sign::Key("/prettier")),
    (Biome, BIOME_FILES, Sign::NotOff("/formatter/enabled")),
    (Prettier, usage::FILES, Sign::Runs),
    (Biome, usage::FILES, Sign::Runs),
];

/// These may be there for linting or for a code generator, so they yield to any other formatter.
const HINTS: [Row; 6] = [
    (Ruff, "pyproject.toml", Sign::Key("/tool/ruff")),
    (Ruff, "ruff.toml .ruff.toml", Sign::Exists),
    (Prettier, "package.json", Sign::Key("/devDependencies/prettier")),
    (Biome, BIOME_FILES, Sign::Exists),
    (Biome, "package.json", Sign::Key("/devDependencies/@biomejs~1biome")),
    (Biome, "package.json", Sign::Key("/dependencies/@biomejs~1biome")),
];

/// Formatters that we do not run, each with one of ours whose hint it outweighs.
const RIVALS: [Row; 5] = [
    (Ruff, ".style.yapf", Sign::Exists),
    (Ruff, "pyproject.toml", Sign::Key("/tool/yapf")),
    (Ruff, "pyproject.toml", Sign::Key("/tool/autopep8")),
    (Ruff, "pyproject.toml", Sign::Key("/tool/pyink")),
    (Prettier, "dprint.json* .dprint.json* .oxfmtrc.*", Sign::Exists),
];

/// A formatter, and the file that shows it.
pub(crate) struct Setup {
    pub formatter: Formatter,
    pub sign: PathBuf,
}

pub(crate) fn setup_for(project: &Project, file: &Path) -> Option<Setup> {
    let extension = extension_of(file);
    let in_full = |formatter: Formatter| matches_any(extension, formatter.row().extensions);
    let in_part = |formatter| formatter == Biome && matches_any(extension, "vue svelte astro html");
    nearest(project, file, &in_full).or_else(|| nearest(project, file, &in_part))
}

fn nearest(project: &Project, file: &Path, takes: &dyn Fn(Formatter) -> bool) -> Option<Setup> {
    if !SIGNS.iter().any(|(formatter, ..)| takes(*formatter)) {
        return None;
    }
    for folder in folders_above(project, file) {
        let names = names_in(folder);
        let first = |rows: &[Row]| {
            rows.iter().filter(|(formatter, ..)| takes(*formatter)).find_map(|&(formatter, files, sign)| {
                let mut paths =
                    names.iter().filter(|name| matches_any(name, files)).map(|name| folder.join(name));
                Some(Setup { formatter, sign: paths.find(|path| sign.is_in(path, formatter))? })
            })
        };
        if let Some(setup) = first(&SIGNS) {
            return Some(setup);
        }
        let Some(hint) = first(&HINTS) else { continue };
        if first(&RIVALS).is_some_and(|rival| rival.formatter == hint.formatter) {
            return None;
        }
        let is_run = |formatter: &Formatter| {
            takes(*formatter) && matches!(usage::find(project, file, *formatter), Ok(usage::Found::Run(_)))
        };
        let formatter = [hint.formatter, Ruff, Black, Prettier, Biome].into_iter().find(is_run);
        return Some(Setup { formatter: formatter.unwrap_or(hint.formatter), ..hint });
    }
    None
}

impl Sign {
    fn is_in(self, file: &Path, formatter: Formatter) -> bool {
        // A broken file that seems to be a sign is taken for one, so that its fault is reported.
        match self {
            Self::Exists => true,
            Self::Key(pointer) => {
                let text = read_or_empty(file);
                pointer.replace("~1", "/").split('/').all(|key| text.contains(key))
                    && settings::read(file).ok().is_none_or(|settings| settings.pointer(pointer).is_some())
            }
            Self::NotOff(pointer) => {
                settings::read(file).unwrap_or_default().pointer(pointer).is_none_or(|on| on != false)
            }
            Self::Runs => match usage::all_in(file, formatter, file) {
                Ok(usages) => !usages.is_empty(),
                Err(_) => formatter != Ruff || read_or_empty(file).contains("ruff-format"),
            },
        }
    }
}
