//! `hook-secrets` and `hook-destructive`, through their binaries. No command in a case is ever run.

#[cfg(unix)]
mod advice;
#[cfg_attr(windows, allow(dead_code, reason = "the tests that run commands need Unix"))]
mod agent;
mod cases;
mod client;
mod commands;
mod commits;
#[cfg(unix)]
mod git_advice;
#[cfg(unix)]
mod git_filters;
#[cfg(unix)]
mod git_losses;
mod known_options;
mod messages;
mod options;
#[cfg(unix)]
mod own_work;
mod prompts;
mod properties;
mod reading;
mod repeats;
mod repositories;
mod robustness;
mod scripts;
mod surroundings;
mod world;
