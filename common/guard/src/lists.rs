//! A list is one string with spaces in it: an array of strings would cost a relocation for each item
//! at every start of the program.

use hookset::effects::glob_matches;
pub use hookset::text::among;

/// Whether `word` matches one of a list of globs.
pub fn matches_any(word: &str, globs: &str) -> bool {
    globs.split_ascii_whitespace().any(|glob| glob_matches(glob, word))
}
