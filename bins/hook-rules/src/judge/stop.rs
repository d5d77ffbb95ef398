//! A rule may hold the agent back only so often in a row.

use hookset::{Call, Scope};

use super::answers::Answers;

const MOST_BLOCKS: u32 = 3;

pub(super) fn limit_blocks(call: &Call, answers: &mut Answers) {
    // A teammate's payload does not say whether it was held back before.
    let again = call.raw_field("stop_hook_active").map(|again| again == "true");
    let blocks = !answers.denials.is_empty();
    let teammate = call.raw_field("teammate_name").unwrap_or_default();
    let name = format!("rules-stops-{:x}", hookset::fingerprint(teammate.as_bytes()));
    let counted = call.state(&name, Scope::Agent).update(|count: &mut u32| {
        let before = if again == Some(false) { 0 } else { *count };
        let holds_back = blocks && before < MOST_BLOCKS;
        // Another hook may keep the agent going, which only the payload can tell.
        *count = if holds_back || again.is_some() { before + u32::from(holds_back) } else { 0 };
        holds_back
    });
    // With no place for the count, nothing else would bound the loop.
    if blocks && !counted.unwrap_or(again == Some(false)) {
        answers
            .notices
            .push("hook-rules: the agent was held back often enough, so it stops despite this:".into());
        answers.notices.append(&mut answers.denials);
    }
}
