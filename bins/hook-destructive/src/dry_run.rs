use hookset::effects::Run;
use hookset_guard::matches_command;

/// Whether the run only says what it would do, by any of the usual options.
pub(crate) fn is_dry_run(run: &Run) -> bool {
    matches_command(
        run,
        "+--dry-run|--dryrun|--preview-only|--what-if|-whatif|--pretend|--generate-cli-skeleton",
    )
}
