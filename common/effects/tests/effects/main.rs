//! No command in these tests is ever run, except for the harmless ones that are compared with a real shell.

mod cases;
mod facts;
mod finished;
mod layers;
mod limits;
mod parsed;
mod patches;
mod properties;
mod real_bash;
mod real_zsh;
mod worked;
mod world;
