//! The public API, on real files.

mod context;
mod files;
mod keys;
