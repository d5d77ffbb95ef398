use std::path::Path;

use hookset::ToolClasses;
use hookset::options::{OptionValue, Options};

use crate::finding::Finding;
use crate::levels::Levels;
use crate::scene::Scene;

/// A policy over effects, with the options that the user gave it.
pub trait Guard: Options {
    /// The program's name, with which each reason begins.
    const NAME: &'static str;
    /// The rule for a call that cannot be read to its end.
    const UNREADABLE: Self::Rule;

    /// Its rules, declared with [`hookset::choice!`].
    type Rule: OptionValue + Copy + Ord;

    /// The tools whose calls it judges.
    fn tools() -> ToolClasses;

    /// All that the call would do against the rules.
    fn judge(&self, scene: &Scene) -> Vec<Finding<Self::Rule>>;

    /// Whether all that is lost by breaking `rule` is on this disk, where hook-undo may keep a copy.
    fn loses_files(rule: Self::Rule) -> bool;

    /// The levels that the user gave the rules.
    fn levels(&self) -> &Levels<Self::Rule>;

    /// Whether the options exempt a path that a finding names.
    fn exempts(&self, scene: &Scene, path: &Path) -> bool;
}
