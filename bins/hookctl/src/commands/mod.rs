//! One file for each subcommand.

pub(crate) mod add;
mod advice;
pub(crate) mod doctor;
pub(crate) mod explain;
pub(crate) mod init;
pub(crate) mod lint;
pub(crate) mod list;
pub(crate) mod record;
pub(crate) mod remove;
pub(crate) mod schema;
pub(crate) mod test;
pub(crate) mod trust;
pub(crate) mod uninstall;
