//! The plugin by which OpenCode starts hooks: a fixed program around a table of entries.

use hookset::Result;
use serde::{Deserialize, Serialize};

use crate::error::Code;

const TEMPLATE: &str = include_str!("hookset.js");
const TABLE: &str = "const entries = ";

/// When the plugin starts a program. It is an entry of `--manifest --client opencode`, made flat.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Entry {
    pub event: String,
    /// A JavaScript regular expression for the whole name of the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// A name or a path, which no shell reads.
    pub command: String,
    pub args: Vec<String>,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<u64>,
    /// The program's `protects`. It then also sees the old errors that a resumed session sends again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub protects: bool,
    /// Whether a program that is missing, crashes or times out refuses the call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fails_closed: bool,
}

/// The text of the plugin with these entries.
pub(crate) fn write(entries: &[Entry]) -> Result<String> {
    let rows = entries.iter().map(|entry| Ok(format!("\n  {}", serde_json::to_string(entry)?)));
    let rows = rows.collect::<Result<Vec<_>>>()?.join(",");
    Ok(TEMPLATE.replacen(&format!("{TABLE}[]"), &format!("{TABLE}[{rows}\n]"), 1))
}

/// The entries of a plugin that [`write()`] has made. `name` is the file, for an error.
pub(crate) fn read(name: &str, text: &str) -> Result<Vec<Entry>> {
    let refuse = |line: usize, cause: &str| {
        Code::SettingsParse.error(format!("{name}:{line}: {cause}; the file was left alone"))
    };
    let (before, table) = text.split_once(TABLE).ok_or_else(|| refuse(1, "this is not hookctl's plugin"))?;
    Deserialize::deserialize(&mut serde_json::Deserializer::from_str(table)).map_err(|error| {
        let line = before.matches('\n').count() + error.line();
        refuse(line, &format!("the entries must be a JSON list: {}", hookset::text::json_cause(&error)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_entries_are_read_back() {
        let mut random = fastrand::Rng::with_seed(16);
        let pieces = ["\"", "\\", "\n", "];", TABLE, "é", " ", "${a}", "\u{2028}"];
        for count in 0..40 {
            let mut text = || (0..4).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
            let entry = |_| Entry { command: text(), args: vec![text()], protects: true, ..Entry::default() };
            let entries: Vec<_> = (0..count % 4).map(entry).collect();
            let plugin = write(&entries).unwrap();
            for saved in [format!("\u{feff}{}", plugin.replace('\n', "\r\n")), plugin] {
                assert_eq!(read("hookset.js", &saved).unwrap(), entries);
            }
        }
    }

    #[test]
    fn another_file_is_refused() {
        let error = |text: &str| {
            read("hookset.js", text).unwrap_err().to_string().replace("ERR_SETTINGS_PARSE: ", "")
        };
        assert_eq!(error("export {}"), "hookset.js:1: this is not hookctl's plugin; the file was left alone");
        assert_eq!(
            error("\nconst entries = [\n{event: 1}];"),
            "hookset.js:3: the entries must be a JSON list: key must be a string; the file was left alone"
        );
    }
}
