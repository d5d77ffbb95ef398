//! Templates under the name of the language that they produce. A formatter takes their tags for text, and splits them.

use std::path::Path;

use hookset::effects::matches_any;

use crate::settings::extension_of;

/// How the tags of Django, Jinja, Liquid, Twig, Go, Handlebars, ERB, EJS, PHP and FreeMarker open and close.
const TAGS: [(&str, &str); 7] =
    [("{{", "}}"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>"), ("<?php", ""), ("<?=", "?>"), ("<#", ">")];

/// The parsers of prettier that know no such tags. Any other is a plugin's, or is made for templates.
const PLAIN_PARSERS: &str = "html lwc markdown remark mdx yaml css scss less json* babel* flow typescript acorn espree meriyah graphql";

/// Whether the file, by its name in the project and its text, is a template.
pub(crate) fn is_template(name: &str, text: &str) -> bool {
    let extension = extension_of(Path::new(name));
    let in_templates = name.split('/').any(|part| matches_any(part, "templates _includes _layouts"));
    let is_tag = |at: usize, open: &str| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let is_quoted = || ['"', '\''].iter().any(|quote| line.matches(*quote).count() % 2 == 1);
        match extension {
            "html" | "htm" => true,
            _ if name.starts_with(".github/") => false,
            "js" | "mjs" | "cjs" | "css" | "scss" | "json" if in_templates && !line.ends_with('=') => {
                open != "{#"
            }
            // Prose may speak of GitHub's `${{ }}`.
            "md" | "markdown" => open != "{#" && !(open == "{{" && line.ends_with('$')),
            // `${{ }}` is GitHub's, and a quoted tag is Ansible's. Both are plain YAML.
            "yaml" | "yml" => {
                !line.ends_with('$') && !line.trim_start().starts_with('#') && (in_templates || !is_quoted())
            }
            "css" | "pcss" | "postcss" | "scss" | "less" | "json" | "jsonc" | "json5" => {
                open != "{#" && !is_quoted()
            }
            // In code, most tags do not parse, and those in strings come to no harm.
            "js" | "mjs" | "cjs" | "ts" => line.trim().is_empty() && open != "{#",
            "py" => in_templates && !is_quoted(),
            _ => false,
        }
    };
    // Markdown has its examples between backticks, and JavaScript its long strings.
    let has_backticks = matches_any(extension, "md markdown js mjs cjs ts");
    let (mut start, mut is_inside) = (0, false);
    // Cookiecutter and Copier have tags in the names of their folders.
    name.contains("{{")
        || text.split_inclusive(|c| has_backticks && c == '`').any(|piece| {
            let found = !is_inside && tags(piece).take(MOST_TAGS).any(|(at, open)| is_tag(start + at, open));
            (start, is_inside) = (start + piece.len(), !is_inside);
            found
        })
}

/// Judging a tag costs as much as its line is long.
const MOST_TAGS: usize = 10_000;

/// Where tags open, and with what.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    TAGS.iter().flat_map(move |(open, close)| text[..text.rfind(close).unwrap_or(0)].match_indices(open))
}

/// Whether the parser that prettier picks for a template can read it.
pub(crate) fn is_understood_by(parser: &str, text: &str) -> bool {
    match parser {
        "angular" | "vue" => tags(text).all(|(_, open)| open == "{{"),
        parser => !matches_any(parser, PLAIN_PARSERS),
    }
}

/// YAML, also as an example in Markdown, parses all the same when `{{ x }}` has become `{ { x } }`.
pub(crate) fn lost_a_tag(name: &str, before: &[u8], after: &[u8]) -> bool {
    let openings = |contents: &[u8]| contents.windows(2).filter(|pair| pair == b"{{").count();
    matches_any(extension_of(Path::new(name)), "yaml yml md markdown") && openings(after) < openings(before)
}
