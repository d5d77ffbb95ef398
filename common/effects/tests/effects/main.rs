//! No command in these tests is ever run, except for the `printf` lines of `real_bash`.

mod cases;
mod facts;
mod finished;
mod layers;
mod limits;
mod parsed;
mod properties;
mod real_bash;
mod world;
