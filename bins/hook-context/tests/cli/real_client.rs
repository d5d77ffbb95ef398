use hookset_testkit::{Sandbox, turn};

#[test]
#[ignore = "needs the client"]
fn the_model_gets_all_of_a_full_context_also_after_compaction() {
    let sandbox = Sandbox::awkward();
    sandbox.write("NOTES.md", "Crabs: 🦀🦀🦀".repeat(3000));
    sandbox.write(".claude/context/current.md", "The last words.");
    sandbox.register("hook-context").git_init().commit("Lay the keel");

    let first = sandbox.client().run([]);
    assert!(first.sent("Lay the keel") && first.sent("The last words."), "{first}");

    sandbox.commit("Raise the mast");
    sandbox.client().resume(&first).prompt("/compact").run([turn::text("The summary.")]);
    // A resume starts the hook too, so only what compaction handed over can name this commit now.
    sandbox.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    let last = sandbox.client().resume(&first).run([]);
    assert!(last.sent("Raise the mast"), "{last}");
}
