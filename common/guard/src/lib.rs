//! What hookset's two guards share.
//!
//! A [`Guard`] looks at the effects of a call and returns [`Finding`]s. The user's [`Levels`] and
//! exemptions turn those into a [`Verdict`], and [`as_guard`] gives that to the client or to a person.
#![warn(missing_docs)]

mod commands;
mod finding;
mod levels;
mod policy;
mod program;
mod refusals;
mod scene;
mod scripts;
mod unreadable;
mod verdict;
mod words;

pub use commands::{fault_in_row, matches_command};
pub use finding::{Finding, first_not_exempt};
pub use hookset::effects::{among, matches_any};
pub use hookset_history::{Before, Draft, Work};
pub use levels::{Level, Levels};
pub use policy::Guard;
pub use program::as_guard;
pub use scene::Scene;
pub use verdict::Verdict;
