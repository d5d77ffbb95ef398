//! The things that a reply can do on some events only: as values, and as traits for the compiler.

use crate::events::{AnyEvent, Event};

macro_rules! abilities {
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

        $(
            #[doc = concat!("Events on which a reply can ", $what, ".")]
            #[diagnostic::on_unimplemented(message = "the client would ignore this reply to `{Self}`")]
            pub trait $name: Event {}

            impl $name for AnyEvent {}
        )*
    };
}

abilities! {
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
