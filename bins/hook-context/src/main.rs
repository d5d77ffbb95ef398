//! Tells the agent the git state and the project's notes when a session starts.

mod budget;
mod notes;
mod repository;

use std::process::ExitCode;

use hookset::client::CONTEXT_LIMIT;
use hookset::events::{SessionStart, SubagentStart};
use hookset::options::ProjectPath;
use hookset::{Answer, Event, Reply, can};
use hookset_secrets::Redactor;

hookset::options! {
    struct Options {
        /// Files to hand over, in place of NOTES.md and of context/current.md beside hookset.json
        notes: Option<Vec<ProjectPath>>,
        /// Describe the git state
        git: bool = true,
        /// How many uncommitted files to name
        max_files: usize = 15,
        /// How many recent commits to name
        commits: usize = 5,
        /// The most characters in all; the client takes no more than 10000
        max_chars: usize = CONTEXT_LIMIT,
    }
}

fn main() -> ExitCode {
    hookset::hook!()
        .example(r#"{"hook_event_name":"SessionStart","source":"startup"}"#)
        .options::<Options>()
        .on_with(brief::<SessionStart>)
        .timeout(20)
        .on_with(brief::<SubagentStart>)
        .events(&[])
        .describe(notes::describe)
        .run()
}

fn brief<E: Event + can::Context>(call: E, options: &Options) -> Answer<E> {
    let project = call.project();
    let redactor = Redactor::new(project);
    let git = options.git.then(|| repository::describe(project, options, &redactor)).flatten();
    let (notes, problems) = notes::read(project, options, &redactor);

    let context = budget::fit(git, &notes, options.max_chars.min(CONTEXT_LIMIT));
    let reply = if context.is_empty() { Reply::pass() } else { Reply::pass().context(context) };
    Ok(problems.iter().fold(reply, |reply, problem| reply.tell_user(format!("hook-context: {problem}"))))
}
