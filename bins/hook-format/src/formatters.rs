//! What is known of each formatter.

use std::path::{Path, PathBuf};

use hookset::Project;

use crate::settings::folders_above;

/// Where a project installs its own tools.
const TOOL_FOLDERS: &str = "node_modules/.bin .venv/bin venv/bin .venv/Scripts venv/Scripts";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Formatter {
    Rustfmt,
    Gofmt,
    Ruff,
    Black,
    Prettier,
    Biome,
}

/// Each field is a list for [`matches_any`](hookset::effects::matches_any).
pub(crate) struct Row {
    pub name: &'static str,
    pub extensions: &'static str,
    /// The files that it reads in the folders above a source file.
    pub settings: &'static str,
    /// The ids of its pre-commit hooks.
    pub hooks: &'static str,
    /// The subcommands that format, if it has any.
    pub subcommands: &'static str,
    /// The flags that bear on the result. All others, such as `--check`, are dropped.
    pub switches: &'static str,
    /// Likewise, with a value.
    pub options: &'static str,
    /// Dropped along with their value.
    pub other_options: &'static str,
}

impl Formatter {
    pub(crate) fn row(self) -> Row {
        match self {
            Self::Rustfmt => Row {
                name: "rustfmt",
                extensions: "rs",
                settings: "rustfmt.toml .rustfmt.toml",
                hooks: "fmt rustfmt cargo-fmt",
                subcommands: "",
                switches: "+*",
                options: "--config --config-path --edition --style-edition",
                other_options: "--emit --color",
            },
            Self::Gofmt => Row {
                name: "gofmt",
                extensions: "go",
                settings: "",
                hooks: "go-fmt go-fmt-repo gofmt",
                subcommands: "",
                switches: "-s",
                options: "",
                other_options: "-r",
            },
            Self::Ruff => Row {
                name: "ruff",
                extensions: "py pyi pyw ipynb",
                settings: "pyproject.toml ruff.toml .ruff.toml .gitignore .ignore",
                hooks: "ruff-format",
                subcommands: "format",
                switches: "--preview --no-preview --isolated --respect-gitignore --no-respect-gitignore",
                options: "--config --line-length --target-version --exclude --extend-exclude --extension",
                other_options: "--cache-dir --output-format --stdin-filename --range --color",
            },
            Self::Black => Row {
                name: "black",
                extensions: "py pyi pyw ipynb",
                settings: "pyproject.toml .gitignore",
                hooks: "black black-jupyter",
                subcommands: "",
                switches: "-S -C -x -SC -CS --skip-* --preview --unstable --pyi --fast --safe \
                           --experimental-string-processing",
                options: "-l -t --line-length --target-version --config --include --exclude --extend-exclude \
                          --force-exclude --required-version --enable-unstable-feature --python-cell-magics",
                other_options: "-W --workers -c --code --stdin-filename --line-ranges",
            },
            Self::Prettier => Row {
                name: "prettier",
                // Those from `svelte` on need a plugin.
                extensions: "js jsx mjs cjs ts tsx mts cts json jsonc json5 webmanifest css pcss postcss scss less \
                             html htm vue md markdown mdx yaml yml graphql graphqls gql \
                             svelte astro liquid njk jinja jinja2 j2 twig gohtml gotmpl tmpl",
                settings: ".prettierrc* prettier.config.* package.json package.yaml .editorconfig",
                hooks: "prettier",
                subcommands: "",
                switches: "--semi --no-semi --*single-quote --use-tabs --no-use-tabs --*bracket-spacing --*-same-line \
                           --single-attribute-per-line --vue-indent-script-and-style --experimental-ternaries \
                           --*-pragma --no-config --no-editorconfig --no-plugin-search",
                options: "--print-width --tab-width --trailing-comma --arrow-parens --quote-props --prose-wrap \
                          --end-of-line --object-wrap --html-whitespace-sensitivity --embedded-language-formatting \
                          --experimental-operator-position --parser --plugin --plugin-search-dir --config \
                          --config-precedence --ignore-path",
                other_options: "--log-level --loglevel --cache-location --cache-strategy --stdin-filepath",
            },
            Self::Biome => Row {
                name: "biome",
                extensions: "js jsx mjs cjs ts tsx mts cts json jsonc css graphql gql",
                settings: "biome.json* .biome.json* package.json .editorconfig .gitignore .ignore",
                hooks: "biome-format biome-check biome-ci",
                subcommands: "format check ci",
                switches: "",
                options: "--config-path --*indent-style --*indent-width --indent-size --*line-width --*line-ending \
                          --*quote-style --quote-properties --*trailing-commas --trailing-comma --semicolons \
                          --arrow-parentheses --*bracket-spacing --*bracket-same-line --*attribute-position \
                          --*expand --*operator-linebreak --*trailing-newline --use-editorconfig --files-max-size",
                other_options: "--*-enabled --files-ignore-unknown --max-diagnostics --diagnostic-level --reporter \
                                --colors --log-* --since --vcs-* --only --skip",
            },
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().name
    }

    /// The project's own copy, or else the one on `PATH`. A linked worktree may borrow the main checkout's.
    pub(crate) fn locate(self, project: &Project, file: &Path) -> Option<PathBuf> {
        let own = tool_folders(project, file)
            .into_iter()
            .flat_map(|folder| TOOL_FOLDERS.split(' ').map(move |tools| folder.join(tools)));
        own.filter(|folder| folder.is_dir())
            .find_map(|folder| which::which(folder.join(self.name())).ok())
            .or_else(|| which::which_global(self.name()).ok())
    }
}

fn tool_folders(project: &Project, file: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<_> = folders_above(project, file).map(PathBuf::from).collect();
    if let Some((root, name)) = project.main_root().zip(file.strip_prefix(project.root()).ok()) {
        folders.extend(folders_above(&Project::at(&root), &root.join(name)).map(PathBuf::from));
    }
    folders
}
