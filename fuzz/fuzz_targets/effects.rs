//! Whatever the call, working out its effects must not panic, hang or overflow. Nothing is run.

#![no_main]

use std::path::Path;

use hookset::effects::{Place, of_tool, salvaged};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz_targets");
    let place = Place::new(&folder).isolated().with_home(&folder).with_temp(&folder);
    // A line of the guards' cases, or of the effects crate's own.
    let text = line.replace('⏎', "\n");
    let effects = match (
        serde_json::from_str::<Value>(line),
        text.strip_prefix('@').and_then(|call| call.split_once(' ')),
    ) {
        (Ok(case), _) => of_tool(case["tool"].as_str().unwrap_or("Bash"), &case["input"], &place),
        (_, Some((tool, input))) => of_tool(
            tool,
            &serde_json::from_str(input).unwrap_or_else(|_| json!({ "command": input })),
            &place,
        ),
        _ => of_tool("Bash", &json!({ "command": text }), &place),
    };
    assert!(!effects.to_string().is_empty());
    salvaged(&effects, &place).for_each(drop);
    assert!(effects.runs.iter().flat_map(|run| &run.fed_by).all(|&feeder| feeder < effects.runs.len()));
});
