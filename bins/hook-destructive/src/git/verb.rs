use hookset::effects::Run;

/// The subcommand of a run of git, unless it only asks for help.
pub(super) fn verb(run: &Run) -> Option<&str> {
    Some(run.subcommands().first().filter(|_| run.canonical() == "git" && !run.asks_for_help())?.as_str())
}

/// The word after the subcommand: `drop`, in `git stash drop`.
pub(super) fn action(run: &Run) -> Option<&str> {
    run.positionals().nth(1).map(|(word, _)| word.as_str())
}

/// Whether a run of `git stash` puts changes aside.
pub(super) fn makes_stash(run: &Run) -> bool {
    run.subcommands().len() == 1 || matches!(action(run), Some("push" | "save"))
}

/// The number of the stash that `git stash drop` or its kin names. `None` if that cannot be told.
pub(super) fn stash_number(run: &Run) -> Option<usize> {
    let Some(name) = run.operand(0) else { return Some(0) };
    let braced = name.strip_prefix("refs/").unwrap_or(name).strip_prefix("stash@{");
    braced.map_or(Some(name), |rest| rest.strip_suffix('}'))?.parse::<u16>().ok().map(usize::from)
}
