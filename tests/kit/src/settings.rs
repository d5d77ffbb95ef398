//! The client's settings files in a sandbox.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Sandbox, binary, workspace_root};

/// The binaries that `settings.json.example` registers, in its order.
pub const EXAMPLE_HOOKS: [&str; 9] = [
    "hook-secrets",
    "hook-destructive",
    "hook-undo",
    "hook-redact",
    "hook-deps",
    "hook-log",
    "hook-context",
    "hook-tests",
    "hook-notify",
];

/// One of the client's settings files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// `~/.claude/settings.json`
    User,
    /// `.claude/settings.json`
    Project,
    /// `.claude/settings.local.json`
    Local,
}

impl Layer {
    /// The file, in the form that [`Sandbox::write`] takes.
    pub fn path(self) -> &'static str {
        match self {
            Self::User => "~/.claude/settings.json",
            Self::Project => ".claude/settings.json",
            Self::Local => ".claude/settings.local.json",
        }
    }
}

impl Sandbox {
    /// Adds to a settings file: objects merge and lists add up. For exact bytes, use [`Sandbox::write`].
    pub fn settings(&self, layer: Layer, settings: Value) -> &Self {
        self.add_json(layer.path(), settings)
    }

    /// Adds to any JSON file, as [`Sandbox::settings`] does.
    pub fn add_json(&self, path: &str, settings: Value) -> &Self {
        let present = fs::read(self.path(path));
        let mut merged =
            present.map_or(json!({}), |bytes| serde_json::from_slice(&bytes).expect("valid settings"));
        merge(&mut merged, settings);
        self.write(path, format!("{merged:#}\n"));
        self
    }

    /// Adds one entry, such as a [probe](Sandbox::probe), to the project's settings. An empty matcher matches all.
    pub fn hook(&self, event: &str, matcher: &str, entry: Value) -> &Self {
        self.settings(Layer::Project, json!({"hooks": {event: [{"matcher": matcher, "hooks": [entry]}]}}))
    }

    /// What a binary of the workspace answers to `--manifest`.
    pub fn manifest(&self, name: &str) -> Value {
        self.run(name).arg("--manifest").output().json()
    }

    /// [Installs](Sandbox::install) a binary and adds its manifest to the project's settings.
    /// Configure it with [`Sandbox::options`].
    pub fn register(&self, name: &str) -> &Self {
        self.install(name);
        self.settings(Layer::Project, self.manifest(name))
    }

    /// Makes `settings.json.example`, as it ships, the project's settings. It installs no binary.
    pub fn copy_example(&self) -> &Self {
        self.write(Layer::Project.path(), self.read(workspace_root().join("settings.json.example")));
        self
    }

    /// A settings entry for a hook that records its payload and has no opinion. See [`Sandbox::probed`].
    pub fn probe(&self, label: &str) -> Value {
        json!({"type": "command", "command": binary("hookset-rig"), "args": ["probe", self.probe_file(label)]})
    }

    /// The payloads that the probe of that label has got so far.
    pub fn probed(&self, label: &str) -> Vec<Value> {
        let recorded = fs::read(self.probe_file(label)).unwrap_or_default();
        serde_json::Deserializer::from_slice(&recorded)
            .into_iter()
            .map(|payload| payload.expect("JSON"))
            .collect()
    }

    fn probe_file(&self, label: &str) -> PathBuf {
        self.mkdir(self.root().join("probes")).join(label)
    }
}

fn merge(base: &mut Value, addition: Value) {
    match (base, addition) {
        (Value::Object(base), Value::Object(addition)) => {
            for (key, value) in addition {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(addition)) => base.extend(addition),
        (base, addition) => *base = addition,
    }
}
