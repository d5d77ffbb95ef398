//! The things that a reply can do on some events only.

/// Hands the list to the macro `$declare`, since each is a value here and a trait in [`can`](crate::can).
macro_rules! with_abilities {
    ($declare:ident) => {
        $declare! {
            Block "stop what was about to happen",
            Feedback "object to what has happened",
            Ask "ask the user",
            Allow "skip the user's prompt",
            Postpone "pause a headless run",
            Context "add to the model's context",
            UpdateInput "replace the tool's input",
            UpdateOutput "replace the tool's output",
            Grant "answer in the user's place",
            Retry "let the model try again",
            HidePrompt "keep a blocked prompt off the screen",
            Title "name the session",
            Open "open the session",
            Watch "watch files",
            Elicit "answer an MCP server",
            Worktree "name the new worktree",
            Display "change what is shown",
        }
    };
}
pub(crate) use with_abilities;

macro_rules! values {
    ($($name:ident $what:literal,)*) => {
        /// Something that a reply can do on some events only. Each has a trait in [`can`](crate::can).
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Ability {
            $(#[doc = concat!("A reply can ", $what, ".")] $name,)*
        }

        impl Ability {
            pub(crate) fn what(self) -> &'static str {
                match self { $(Self::$name => $what,)* }
            }
        }
    };
}

with_abilities!(values);
