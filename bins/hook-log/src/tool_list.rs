//! The lists of tools in options and filters.

use hookset::effects::glob_matches;

/// Whether one of the names or globs is this tool's. An item may hold several, as a matcher does: `Edit|Write`.
pub(crate) fn names_tool(list: &[String], tool: &str) -> bool {
    let mut globs = list.iter().flat_map(|item| item.split(['|', ','])).map(str::trim);
    globs.any(|glob| glob.eq_ignore_ascii_case(tool) || glob_matches(glob, tool))
}
