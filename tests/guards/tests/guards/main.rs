//! `hook-secrets` and `hook-destructive`, through their binaries. No command in a case is ever run.

mod cases;
mod client;
mod commands;
mod commits;
mod known_options;
mod messages;
mod options;
mod prompts;
mod properties;
mod reading;
mod repositories;
mod robustness;
mod scripts;
mod world;
