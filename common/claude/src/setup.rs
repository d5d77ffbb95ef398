//! Which hooks Claude Code loads, from all its settings files and plugins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hookset::{Project, client, text};

use crate::json::{Finding, Node, SourceFile, short_path};
use crate::{Layer, Plugin, SettingsEntry, SettingsFile, Version};

/// All the settings of a client that starts in the working folder.
pub struct Setup {
    pub project: Project,
    pub version: Version,
    /// Weakest first.
    pub files: Vec<SettingsFile>,
    /// Enabled plugins that are not installed.
    pub missing_plugins: Vec<String>,
    /// The files that cannot be opened, each with the cause.
    pub unreadable: Vec<String>,
}

impl Setup {
    /// The settings files of a client that starts in `project` with these `--settings`, and no plugins yet.
    pub fn load(project: Project, version: Version, settings: &[PathBuf]) -> Self {
        let (files, missing_plugins, unreadable) = Default::default();
        let mut setup = Self { project, version, files, missing_plugins, unreadable };
        for (layer, path) in client::settings_files(&setup.project) {
            setup.read(&path, layer.into(), None);
        }
        for path in settings.iter().map(|path| Project::resolve(path)) {
            let plugin = path.ancestors().nth(2).filter(|root| root.join(".claude-plugin").is_dir());
            setup.read(
                &path,
                Layer::Explicit,
                plugin.filter(|_| path.ends_with("hooks/hooks.json")).map(|root| Plugin::at(root).into()),
            );
        }
        setup.files.sort_by_key(|file| file.layer);
        setup.switch_off();
        setup
    }

    /// The plugins that the settings enable, as `NAME@MARKETPLACE`.
    pub fn enabled_plugins(&self) -> impl Iterator<Item = String> + use<> {
        self.merged("enabledPlugins").into_iter().filter(|(_, on)| on != "false").map(|(id, _)| id)
    }

    /// Loads the plugins in `folders`, as `--plugin-dir` does, and the installed ones with these `ids`.
    pub fn add_plugins(&mut self, folders: &[PathBuf], ids: impl IntoIterator<Item = String>) {
        let mut plugins: Vec<_> = folders.iter().map(|root| (Layer::Explicit, Plugin::at(root))).collect();
        for id in ids {
            match Plugin::installed(&id, &self.project) {
                Some(plugin) => plugins.push((Layer::Plugin, plugin)),
                None => self.missing_plugins.push(id),
            }
        }
        for (layer, plugin) in plugins {
            let plugin = Arc::new(plugin);
            plugin.files().iter().for_each(|path| self.read(path, layer, Some(plugin.clone())));
        }
        self.switch_off();
    }

    fn read(&mut self, path: &Path, layer: Layer, plugin: Option<Arc<Plugin>>) {
        match text::read(path) {
            Ok(Some(text)) if self.file(path).is_none() => {
                self.files.push(SettingsFile::new(
                    SourceFile::new(path.into(), text),
                    layer,
                    plugin,
                    self.version,
                ));
            }
            Ok(_) => {}
            Err(error) => self.unreadable.push(format!("{error:#}")),
        }
    }

    pub fn file(&self, path: &Path) -> Option<&SettingsFile> {
        let path = std::cell::LazyCell::new(|| Project::resolve(path));
        self.files.iter().find(|file| Project::resolve(&file.source.path) == *path)
    }

    pub fn entries(&self) -> impl Iterator<Item = &SettingsEntry> {
        self.files.iter().flat_map(|file| &file.entries)
    }

    /// Each file's value for a setting, weakest first.
    fn values<'a>(&'a self, path: &[&str]) -> Vec<(&'a SettingsFile, &'a Node)> {
        let settings = self.files.iter().filter(|file| file.plugin.is_none());
        settings.filter_map(|file| Some((file, file.loaded()?.at(path)?))).collect()
    }

    /// The members of a setting such as `env`, as text, with stronger layers overriding.
    pub fn merged(&self, key: &str) -> BTreeMap<String, String> {
        let members = self.values(&[key]).into_iter().flat_map(|(_, node)| node.members());
        members
            .map(|member| {
                (member.name().into(), member.as_str().map_or_else(|| member.to_string(), String::from))
            })
            .collect()
    }

    /// Where the variable gets its value.
    pub fn variable(&self, name: &str) -> Option<(&SettingsFile, &Node)> {
        self.values(&["env", name]).pop()
    }

    /// The setting that switches hooks off, if one does.
    pub fn kill_switch(&self) -> Option<(&SettingsFile, &Node)> {
        let is_on = |(_, node): &(&SettingsFile, &Node)| node.as_scalar().is_some_and(|value| value == true);
        // A project's `false` does not count, or a clone could undo the user's `true`.
        let strongest = self
            .values(&["disableAllHooks"])
            .into_iter()
            .rfind(|value| value.0.layer != Layer::Project || is_on(value));
        let managed_only =
            || self.values(&["allowManagedHooksOnly"]).pop().filter(|value| value.0.layer == Layer::Managed);
        strongest.filter(is_on).or_else(|| managed_only().filter(is_on))
    }

    fn switch_off(&mut self) {
        let Some((file, node)) = self.kill_switch() else { return };
        let reason = format!("`{}` is true in {}", node.name(), file.source.place(node.start));
        let spares_managed = file.layer != Layer::Managed || node.name() != "disableAllHooks";
        for entry in self.files.iter_mut().flat_map(|file| &mut file.entries) {
            if !(spares_managed && entry.layer == Layer::Managed) {
                entry.off.get_or_insert_with(|| reason.clone());
            }
        }
    }

    /// The nearest shared settings above the launch folder, if they have hooks that the client misses from here.
    pub fn missed_file(&self) -> Option<SettingsFile> {
        let shared = |folder: &Path| client::SettingsLayer::Project.file(folder).filter(|file| file.exists());
        let (root, home) = (self.project.root(), std::env::home_dir());
        let top = self.project.checkout().map(|checkout| checkout.top.as_path());
        let inside = |folder: &&Path| {
            Some(*folder) != home.as_deref() && top.is_none_or(|top| folder.starts_with(top))
        };
        let path =
            root.ancestors().take_while(inside).find_map(shared).filter(|path| self.file(path).is_none())?;
        let text = text::read(&path).ok()??;
        Some(SettingsFile::new(SourceFile::new(path, text), Layer::Project, None, self.version))
            .filter(|file| !file.entries.is_empty())
    }

    /// What a report's reader should know about the settings as a whole.
    pub fn notices(&self) -> Vec<String> {
        let dropped = self.files.iter().filter_map(|file| file.fatal.first()).map(Finding::brief);
        let missed = self.missed_file().map(|file| {
            format!("a client that starts in this folder does not load {}", short_path(&file.source.path))
        });
        let plugins =
            self.missing_plugins.iter().map(|id| format!("the plugin {id} is enabled but not installed"));
        dropped.chain(missed).chain(plugins).collect()
    }
}
