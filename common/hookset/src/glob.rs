//! The globs in users' options.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};

pub use crate::effects::expand_braces;
use crate::{Project, paths, text};

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

/// A glob as in `.gitignore`, with `{a,b}`: one without a `/` inside applies at any depth, and a folder stands
/// for all that it holds.
///
/// ```
/// use hookset::Glob;
///
/// let picks = |glob, path| Glob::new(glob).picks(path);
/// assert!(picks("*.{c,h}", "src/io/file.h") && picks("src/**/file.h", "src/file.h"));
/// assert!(picks("vendor/", "web/vendor/a.js") && !picks("./vendor", "web/vendor/a.js"));
/// assert!(!picks("src/*.h", "src/io/file.h") && picks("app/[id]/*.tsx", "app/[id]/page.tsx"));
/// ```
#[derive(Clone, Debug)]
pub struct Glob {
    written: String,
    choices: Vec<Choice>,
    star_crosses_folders: bool,
    any_case: bool,
}

/// [`Glob::picks`], for a glob that is used once.
pub fn picks(glob: &str, path: &str) -> bool {
    Glob::new(glob).picks(path.trim_start_matches('/'))
}

/// As [`picks`], but the glob always starts at the top.
pub fn covers(glob: &str, path: &str) -> bool {
    picks(&format!("./{glob}"), path)
}

/// One of the globs that the braces stand for.
#[derive(Clone, Debug)]
struct Choice {
    /// Where it starts, taken letter for letter.
    folder: String,
    pattern: String,
    /// Building one takes half as long as a whole hook, so it waits for a path that may match.
    matcher: OnceLock<Option<GlobMatcher>>,
}

impl Glob {
    /// One for paths that start at the same folder as it does.
    pub fn new(written: &str) -> Self {
        Self::of_choices(written, |glob| Choice::new("", &anywhere(glob).unwrap_or_else(|| glob.into())))
    }

    /// As [`new`](Self::new), but it always starts at the top, and `*` also matches `/`.
    pub fn deep(written: &str) -> Self {
        Self { star_crosses_folders: true, ..Self::of_choices(written, |glob| Choice::new("", glob)) }
    }

    /// One for absolute paths, from a path whose end may have wildcards.
    pub fn of_path(path: &Path) -> Self {
        let is_plain = |folder: &&Path| !text::portable(folder).contains(WILDCARDS) || folder.exists();
        let folder = path.ancestors().find(is_plain).unwrap_or(path);
        let rest = text::portable(path.strip_prefix(folder).unwrap_or(path));
        let glob = Self::of_choices(&rest, |glob| Choice::new(&text::portable(folder), glob));
        Self { written: text::portable(path), ..glob }
    }

    /// The same for absolute paths. It starts at the project's root, unless it starts with `/` or `~`.
    #[must_use]
    pub fn placed_in(&self, project: &Project) -> Self {
        let place = |glob: &String| match anywhere(glob) {
            Some(pattern) => vec![Choice::new("", &pattern)],
            None if glob.starts_with('~') => {
                let home = std::env::home_dir().map(|home| Project::resolve(&home));
                Self::of_path(&paths::expand_home(glob, home).unwrap_or_else(|| glob.into())).choices
            }
            None => Self::of_path(&project.root().join(glob)).choices,
        };
        let globs = expand_braces(&self.written);
        Self {
            choices: globs.iter().filter(|glob| !glob.is_empty()).flat_map(place).collect(),
            ..self.clone()
        }
    }

    /// The same, for paths in which the case of ASCII letters does not count.
    #[must_use]
    pub fn in_any_case(self) -> Self {
        let lower = |choice: &Choice| {
            Choice::new(&choice.folder.to_ascii_lowercase(), &choice.pattern.to_ascii_lowercase())
        };
        Self { choices: self.choices.iter().map(lower).collect(), any_case: true, ..self }
    }

    fn of_choices(written: &str, choice: impl Fn(&str) -> Choice) -> Self {
        let choices = expand_braces(written).iter().map(|glob| choice(glob)).collect();
        Self { written: written.into(), choices, star_crosses_folders: false, any_case: false }
    }

    /// The glob as the user wrote it.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Whether it matches `path` or a folder above it. The path has `/` between its parts.
    pub fn picks(&self, path: &str) -> bool {
        let lower = self.any_case.then(|| path.to_ascii_lowercase());
        let path = lower.as_deref().unwrap_or(path);
        !self.written.is_empty()
            && self.choices.iter().any(|choice| choice.picks(path, self.star_crosses_folders))
    }

    /// The folders whose own entries it can pick, as far as they are spelt out.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.choices.iter().map(|choice| Path::new(&choice.folder).join(&choice.pattern));
        paths.filter_map(|path| Some(path.parent().filter(|folder| folder.is_absolute())?.into()))
    }

    /// Finds a mistake such as an unclosed `[`. Such a glob picks only the path that it spells.
    pub fn check(&self) -> Result<()> {
        self.choices.iter().try_for_each(|choice| Ok(GlobBuilder::new(&choice.pattern).build().map(drop)?))
    }
}

/// The pattern for a glob that is only a name.
fn anywhere(glob: &str) -> Option<String> {
    let name = glob.trim_end_matches('/');
    (!name.contains('/') && !matches!(name, "" | "." | "~")).then(|| format!("**/{name}"))
}

impl Choice {
    fn new(folder: &str, pattern: &str) -> Self {
        let parts: Vec<&str> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let pattern = parts.strip_suffix(&["**"]).unwrap_or(&parts).join("/");
        Self { folder: folder.into(), pattern, matcher: OnceLock::new() }
    }

    fn picks(&self, path: &str, star_crosses_folders: bool) -> bool {
        let Ok(rest) = Path::new(path).strip_prefix(&self.folder) else { return false };
        if rest.starts_with(&self.pattern) {
            return true;
        }
        // What stands before and after all classes and escapes must be in the path.
        let ends =
            [self.pattern.split(['[', '{', '\\']).next(), self.pattern.rsplit([']', '}', '\\']).next()];
        let mut literals = ends.into_iter().flatten().flat_map(|end| end.split(['*', '?', '/']));
        if !self.pattern.contains(WILDCARDS) || !literals.all(|literal| path.contains(literal)) {
            return false;
        }
        let matcher = self.matcher.get_or_init(|| self.build(star_crosses_folders));
        let mut around = rest.ancestors().filter(|part| part.file_name().is_some());
        matcher.as_ref().is_some_and(|matcher| around.any(|part| matcher.is_match(part)))
    }

    fn build(&self, star_crosses_folders: bool) -> Option<GlobMatcher> {
        // A route such as `app/[id]` is a name, although it reads as a class.
        let or_name = |part: &str| match part.contains('[') && !part.contains([',', '{', '*']) {
            true => format!("{{{part},{}}}", globset::escape(part)),
            false => part.into(),
        };
        let pattern = self.pattern.split('/').map(or_name).collect::<Vec<_>>().join("/");
        let glob = GlobBuilder::new(&pattern)
            .literal_separator(!star_crosses_folders)
            .backslash_escape(true)
            .build();
        glob.ok().map(|glob| glob.compile_matcher())
    }
}
