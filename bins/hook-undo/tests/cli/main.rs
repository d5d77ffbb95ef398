//! The commands in these tests do run, each in a scratch project of its own.
#![cfg(unix)]

mod bounds;
mod commands;
mod disks;
mod git;
mod losses;
mod mishaps;
mod notices;
mod owners;
mod property;
mod real_client;
mod world;
