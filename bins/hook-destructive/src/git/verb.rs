use hookset::effects::Run;

/// The subcommand of a run of git, unless it only asks for help.
pub(super) fn verb(run: &Run) -> Option<&str> {
    Some(run.subcommands().first().filter(|_| run.canonical() == "git" && !run.asks_for_help())?.as_str())
}

/// The word after the subcommand: `drop`, in `git stash drop`.
pub(super) fn action(run: &Run) -> Option<&str> {
    run.positionals().nth(1).map(|(word, _)| word.as_str())
}
