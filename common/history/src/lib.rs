//! What each call of an agent changed on disk, with copies to take it back.
//!
//! A **look** compares some paths, or a whole checkout, with what the last look saw, and keeps a copy of
//! whatever is new. Each difference is a [`Change`]. The changes of one look go to the call that was running,
//! as a [`Record`], and the records of one call are a [`Step`].
//!
//! | To | Use |
//! |---|---|
//! | find a project's history, and read it with no lock | [`Store`] |
//! | ask what is an agent's own work | [`Work`] |
//! | tell of calls, turns and sessions | [`History::begin`], [`History::end`] and their siblings |
//! | take steps back | [`History::plan_revert`], [`History::plan_restore`], [`History::apply`] |
//! | keep the store small | [`History::prune`], [`History::forget`] |
//!
//! # The store, version 1
//!
//! Each project has a folder in `hookset/history/v1` of the user's data folder, which its linked worktrees
//! share. Another version takes another folder. Only the user can enter it.
//!
//! | File | Holds |
//! |---|---|
//! | `lock` | Nothing. Whoever writes anything below holds it. |
//! | `ledger` | JSON: counters, each session's turn, and the calls that have not ended |
//! | `records/N` | A [`Header`] as one line of JSON, then a line for each [`Change`]. `N` counts up. |
//! | `trails/X` | For one session, 8 bytes for each path that a record is about: the record's number, and a hash |
//! | `index/N` | What the last look saw, folder by folder. The folder's path decides which of 64 files. |
//! | `objects/X/ID` | Contents, or a link's target, as they are. `ID` is the 128-bit XXH3 of them. |
//! | `objects/X/ID.link` | A hard link. `ID` is a hash of its size, time and samples of its contents. |
//!
//! The ledger, records and index begin with the line `hookset-history 1`, and end with the 64-bit XXH3 of
//! what lies between. One that does not counts as missing. They are replaced whole, in the order objects,
//! records, index, ledger, so that nothing ever names what is not there yet.
//!
//! A change is `BEFORE AFTER SOURCE PATH` with tabs between. A state is `-` or `KIND,MODE,SIZE,ID,HOLD`. The
//! source is `-`, `?` for [elsewhere](Source::Elsewhere), or the path that it was moved from. Paths are
//! absolute, with `%XX` for `%`, control characters and bytes that are no UTF-8.
//!
//! # Whose work a path is
//!
//! A path is the agent's own if a call of this turn made it, each later change begins as the one before it
//! ended, and the disk is as the last one left it. A [moved](Source::Moved) path has the owner of the path that
//! it came from, and one from [elsewhere](Source::Elsewhere) is not the agent's.
#![warn(missing_docs)]

mod apply;
mod calls;
mod disk;
mod index;
mod ledger;
mod look;
mod name;
mod objects;
mod output;
mod plan;
mod private;
mod prune;
mod reach;
mod record;
mod refs;
mod repository;
mod spans;
mod state;
mod status;
mod store;
mod trail;
mod work;

pub use calls::{NewCall, Seen};
pub use disk::Kind;
pub use look::Gap;
pub use plan::{Action, Obstacle, Plan};
pub use prune::Pruned;
pub use reach::Reach;
pub use record::{By, Header, Record, Step};
pub use repository::LostRef;
pub use state::{Change, Hold, Source, State};
pub use status::Status;
pub use store::{History, Settings, Store, is_too_wide};
pub use work::{Before, Draft, Work};
