//! What a handler can add to a reply.

use std::path::Path;

use serde_json::json;

use super::Reply;
use crate::Tool;
use crate::can;
use crate::events::{Event, PostToolUse, PreToolUse};
use crate::parts::{Ability, Extra};

/// What can go with any decision.
impl<E: Event> Reply<E> {
    /// Adds `text` to what the model reads. It grants nothing.
    pub fn context(mut self, text: impl AsRef<str>) -> Self
    where
        E: can::Context,
    {
        self.parts.used.push(Ability::Context);
        self.parts.add_context(text.as_ref());
        self
    }

    /// Shows `message` to the user. The model does not see it.
    pub fn tell_user(mut self, message: impl AsRef<str>) -> Self {
        self.parts.add_message(message.as_ref());
        self
    }

    /// Ends the turn, and shows the user why. On `PreToolUse` the tool still runs unless it is blocked.
    pub fn end_turn(mut self, reason: impl Into<String>) -> Self {
        self.parts.turn_end = Some(reason.into());
        self
    }

    /// Has the client write an escape sequence to its terminal: BEL, or OSC 0, 1, 2, 9, 99 or 777.
    pub fn terminal_sequence(mut self, sequence: impl Into<String>) -> Self {
        self.parts.terminal_sequence = Some(sequence.into());
        self
    }

    /// Keeps the hook's output out of the transcript view.
    pub fn suppress_output(mut self) -> Self {
        self.parts.suppresses_output = true;
        self
    }

    /// Keeps a blocked prompt from being shown again with the reason.
    pub fn hide_prompt(self) -> Self
    where
        E: can::HidePrompt,
    {
        self.with(Ability::HidePrompt, Extra::HidePrompt)
    }

    /// Names the session.
    pub fn session_title(self, title: impl Into<String>) -> Self
    where
        E: can::Title,
    {
        self.with(Ability::Title, Extra::Title(title.into()))
    }

    /// Sends `prompt` as the first message of a headless session.
    pub fn first_prompt(self, prompt: impl Into<String>) -> Self
    where
        E: can::Open,
    {
        self.with(Ability::Open, Extra::FirstPrompt(prompt.into()))
    }

    /// Has the client look for skills again, so that it finds those that the hook installed.
    pub fn reload_skills(self) -> Self
    where
        E: can::Open,
    {
        self.with(Ability::Open, Extra::ReloadSkills)
    }

    /// Has the client fire `FileChanged` for these absolute paths.
    pub fn watch(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self
    where
        E: can::Watch,
    {
        let paths = paths.into_iter().map(|path| path.as_ref().to_string_lossy().into_owned()).collect();
        self.with(Ability::Watch, Extra::Watch(paths))
    }
}

impl<T: Tool> Reply<PreToolUse<T>> {
    /// Runs the tool with `input` in place of the whole of its own. The model is not told.
    pub fn update_input(self, input: &T) -> Self {
        self.with(Ability::UpdateInput, Extra::Input(json!(input)))
    }
}

impl<T: Tool> Reply<PostToolUse<T>> {
    /// Shows the model `response` in place of the tool's own. Change the one that came: if its shape
    /// is not the tool's, the client sends the original.
    pub fn update_output(self, response: &T::Response) -> Self {
        self.with(Ability::UpdateOutput, Extra::Output(json!(response)))
    }

    /// Tells the client's auto mode, and not the model, something about this result.
    pub fn classifier_context(self, text: impl Into<String>) -> Self {
        self.with(Ability::UpdateOutput, Extra::ClassifierContext(text.into()))
    }
}
