//! Payloads of the clients other than Claude Code. They were captured, but for Cursor's, which are written from
//! its documentation.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::{Sandbox, workspace_root};

/// The clients that there are payloads of.
pub const CLIENTS: [&str; 4] = ["codex", "gemini", "copilot", "cursor"];

impl Sandbox {
    /// All payloads of `client` by name, as if this were the project.
    pub fn all_captured(&self, client: &str) -> BTreeMap<String, Value> {
        let name = if client == "cursor" { "cursor-as-documented" } else { client };
        let file = workspace_root().join(format!("common/hookset/tests/clients/{name}.json"));
        let project = self.project().to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(file).expect("the payloads").replace("/home/dev/app", &project);
        serde_json::from_str(&text).expect("an object of payloads")
    }

    /// One payload, named as `client/name`, with other values at these JSON pointers.
    #[track_caller]
    pub fn captured(&self, name: &str, changes: &[(&str, Value)]) -> String {
        let (client, name) = name.split_once('/').expect("a client and a name");
        let mut payload = self.all_captured(client).remove(name).expect("a payload of that name");
        for (pointer, value) in changes {
            *payload.pointer_mut(pointer).expect("a field of the payload") = value.clone();
        }
        payload.to_string()
    }
}
