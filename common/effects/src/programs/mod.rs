//! What programs do. `table.txt` gives each one a kind, and each kind is one function.

mod archives;
mod deliver;
mod files;
mod find;
mod git;
mod globs;
mod interpreters;
mod kinds;
mod kubernetes;
mod names_only;
mod network;
mod output;
mod packages;
mod search;
mod sed_awk;
mod start;
mod table;
mod text;
mod wrappers;

pub(crate) use deliver::without_values;
pub(crate) use files::{Copying, apply_patch, copy_to};
pub(crate) use globs::picked_by_globs;
pub use kubernetes::kubernetes_kinds;
