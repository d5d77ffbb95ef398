//! The client's own tools, and MCP tools.

use serde_json::Value;

use crate::machine::{Machine, Reading};
use crate::model::{Word, WriteKind};
use crate::programs::picked_by_globs;
use crate::{mcp, shell, windows};

pub(crate) fn play(m: &mut Machine, tool: &str, input: &Value) {
    let text = |key: &str| input.get(key).and_then(Value::as_str).unwrap_or_default();
    let mut write = |key: &str, kind: WriteKind| {
        let file = path(m, text(key));
        m.open(&file, kind);
    };
    match tool {
        "Write" => write("file_path", WriteKind::Replace),
        "Edit" | "MultiEdit" => write("file_path", WriteKind::Edit),
        "NotebookEdit" => write("notebook_path", WriteKind::Edit),
        "Bash" | "Monitor" => shell::play(m, &text("command").into(), &[]),
        "PowerShell" => windows::powershell(m, &text("command").into()),
        "Read" | "NotebookRead" => {
            let file = path(m, if tool == "Read" { text("file_path") } else { text("notebook_path") });
            let contents = m.read(&file);
            m.print(contents);
        }
        "Grep" => {
            let root = path(m, Some(text("path")).filter(|path| !path.is_empty()).unwrap_or("."));
            let root = picked_by_globs(m, &root, &globs(text("glob")));
            let matches = m.read_as(&root, Reading { recursive: true, search: true, revision: None });
            // By default it lists the files that match.
            if text("output_mode") == "content" {
                m.print(matches);
            }
        }
        _ if tool.starts_with("mcp__") || matches!(tool, "ReadMcpResourceTool" | "WebFetch") => {
            mcp::play(m, tool, input)
        }
        _ => {}
    }
}

/// A path as a tool takes it: with `~`, and perhaps spelt for Windows.
pub(crate) fn path(m: &mut Machine, text: &str) -> Word {
    match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])) {
        Some(rest) => m.home().between("", &rest.replace('\\', "/")),
        None if crate::paths::has_drive(text) => windows::path(m, &text.into()),
        None => text.into(),
    }
}

/// The Grep tool takes several globs, parted by spaces or, outside braces, by commas.
fn globs(text: &str) -> Vec<String> {
    let each = text.split_whitespace().flat_map(|glob| glob.split(move |c| c == ',' && !glob.contains('{')));
    each.filter(|glob| !glob.is_empty()).map(str::to_owned).collect()
}
