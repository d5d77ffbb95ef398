//! Events about files and folders.

use std::path::PathBuf;

event! {
    /// A settings file changed during the session. A block keeps the old settings.
    ConfigChange matches source can [Block] {
        /// `user_settings`, `project_settings`, `local_settings`, `policy_settings` or `skills`.
        source: String,
        /// The file.
        file_path: Option<PathBuf>,
    }
}

event! {
    /// A `CLAUDE.md` or rule file was loaded.
    InstructionsLoaded matches load_reason can [] {
        /// The file.
        file_path: PathBuf,
        /// `User`, `Project`, `Local` or `Managed`.
        memory_type: String,
        /// `session_start`, `nested_traversal`, `path_glob_match`, `include` or `compact`.
        load_reason: String,
        /// The paths that the file applies to.
        globs: Vec<String>,
        /// The file whose use caused the loading.
        trigger_file_path: Option<PathBuf>,
        /// The file that includes this one.
        parent_file_path: Option<PathBuf>,
    }
}

event! {
    /// The agent has changed its folder.
    CwdChanged can [Watch] {
        /// The folder before.
        old_cwd: PathBuf,
        /// The folder now.
        new_cwd: PathBuf,
    }
}

event! {
    /// A watched file has changed. The matcher names the files to watch.
    FileChanged matches file_path can [Watch] {
        /// The file.
        file_path: PathBuf,
        /// `change`, `add` or `unlink`.
        event: String,
    }
}

event! {
    /// A further folder was opened to the agent.
    DirectoryAdded matches source can [] {
        /// The folder.
        directory: PathBuf,
        /// `slash_command` or `register_repo_root`.
        source: String,
    }
}

event! {
    /// The client wants a worktree. A hook on this event must make it, in place of the client.
    WorktreeCreate can [Block, Worktree] {
        /// The worktree's name.
        name: String,
    }
}

event! {
    /// The client is done with a worktree.
    WorktreeRemove can [] {
        /// Its folder.
        worktree_path: PathBuf,
    }
}
