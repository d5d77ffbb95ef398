//! Where plugins keep their hooks.

use std::path::{Path, PathBuf};

use hookset::{Project, client, text};
use serde_json::Value;

pub struct Plugin {
    pub name: String,
    pub root: PathBuf,
}

const MANIFEST: &str = ".claude-plugin/plugin.json";

fn read(path: &Path) -> Value {
    text::read(path).ok().flatten().and_then(|text| text.parse().ok()).unwrap_or_default()
}

impl Plugin {
    pub fn at(root: &Path) -> Self {
        let root = Project::resolve(root);
        Self { name: root.file_name().unwrap_or_default().to_string_lossy().into(), root }
    }

    /// The plugin `NAME@MARKETPLACE`, if it is installed.
    pub(crate) fn installed(id: &str, project: &Project) -> Option<Self> {
        let folder = client::config_folder()?.join("plugins");
        let root = in_local_marketplace(id, &folder).or_else(|| {
            let installed = read(&folder.join("installed_plugins.json"));
            let copies = installed["plugins"][id].as_array()?;
            let own = copies
                .iter()
                .find(|copy| copy["projectPath"].as_str().is_some_and(|path| project.root() == path));
            own.or(copies.first())?["installPath"].as_str().map(PathBuf::from)
        });
        root.filter(|root| root.is_dir()).map(|root| Self { name: id.into(), root: Project::resolve(&root) })
    }

    /// The files that may hold its hooks.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let manifest = read(&self.root.join(MANIFEST));
        let named =
            manifest["hooks"].as_array().map_or(std::slice::from_ref(&manifest["hooks"]), Vec::as_slice);
        let inline = manifest["hooks"].is_object().then_some(MANIFEST);
        let files =
            ["hooks/hooks.json"].into_iter().chain(named.iter().filter_map(Value::as_str)).chain(inline);
        files.map(|file| Project::resolve(&self.root.join(file))).collect()
    }

    pub fn data_folder(&self) -> PathBuf {
        let name = self.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        client::config_folder().unwrap_or_default().join("plugins").join("data").join(name)
    }
}

/// A marketplace that is a folder is used in place, not from the cache.
fn in_local_marketplace(id: &str, folder: &Path) -> Option<PathBuf> {
    let (name, marketplace) = id.split_once('@')?;
    let source = &read(&folder.join("known_marketplaces.json"))[marketplace]["source"];
    let root = Path::new(source["path"].as_str().filter(|_| source["source"] == "directory")?);
    let listed = read(&root.join(".claude-plugin/marketplace.json"));
    Some(root.join(
        listed["plugins"].as_array()?.iter().find(|plugin| plugin["name"] == name)?["source"].as_str()?,
    ))
}
