//! One declaration gives an event its type, its facts and the replies that compile for it.

macro_rules! event {
    (
        $(#[$doc:meta])*
        $name:ident $(matches $matches_on:ident)? can [$($ability:ident),*] {
            $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            call: $crate::Call,
        }

        impl $crate::Event for $name {
            const FACTS: Option<&'static $crate::events::facts::EventFacts> = Some(&$crate::events::facts::EventFacts {
                name: stringify!($name),
                matches_on: event!(@text $($matches_on)?),
                abilities: &[$($crate::Ability::$ability),*],
                fields: concat!($(stringify!($field), " "),*),
            });

            fn from_call(call: &$crate::Call) -> $crate::Result<Self> {
                Ok(Self { $($field: event!(@read call, $field),)* call: call.clone() })
            }
        }

        impl std::ops::Deref for $name {
            type Target = $crate::Call;

            fn deref(&self) -> &$crate::Call {
                &self.call
            }
        }

        $(impl $crate::events::abilities::$ability for $name {})*
    };
    (@text) => { None };
    (@text $word:ident) => { Some(stringify!($word)) };
    (@read $call:ident, $field:ident) => {
        $call.field(stringify!($field).trim_start_matches("r#"))?.unwrap_or_default()
    };
}

macro_rules! tool_event {
    (
        $(#[$doc:meta])*
        $name:ident can [$($ability:ident),*] {
            $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
        } $(and $(#[$response_doc:meta])* $response:ident)?
    ) => {
        $(#[$doc])*
        ///
        /// `T` is one of the [`tools`](crate::tools), and the handler then sees no other. Without it,
        /// the handler takes every tool and the input is plain JSON.
        #[derive(Clone, Debug)]
        pub struct $name<T: $crate::Tool = $crate::Value> {
            /// The tool's name, such as `Bash` or `mcp__server__tool`.
            pub tool_name: String,
            /// The payload's `tool_input`.
            pub input: T,
            $($(#[$response_doc])* pub $response: T::Response,)?
            $($(#[$field_doc])* pub $field: $type,)*
            call: $crate::Call,
        }

        impl<T: $crate::Tool> $crate::Event for $name<T> {
            const FACTS: Option<&'static $crate::events::facts::EventFacts> = Some(&$crate::events::facts::EventFacts {
                name: stringify!($name),
                matches_on: Some("tool_name"),
                abilities: &[$($crate::Ability::$ability),*],
                fields: concat!("tool_name tool_input " $(, "tool_", stringify!($response))? $(, " ", stringify!($field))*),
            });
            const TOOL: Option<&'static str> = if T::NAME.is_empty() { None } else { Some(T::NAME) };

            fn from_call(call: &$crate::Call) -> $crate::Result<Self> {
                let tool_name = name(call, Self::TOOL)?;
                Ok(Self {
                    input: input(call, &tool_name)?,
                    tool_name,
                    $($response: object(call, "tool_response")?,)?
                    $($field: event!(@read call, $field),)*
                    call: call.clone(),
                })
            }
        }

        impl<T: $crate::Tool> $name<T> {
            /// The tool's class, if it has one.
            pub fn tool_class(&self) -> Option<$crate::ToolClass> {
                $crate::ToolClass::of(&self.tool_name)
            }

            /// What the call does, whatever the tool or spelling: what it runs, reads, writes and deletes.
            pub fn effects(&self) -> $crate::effects::Effects {
                effects(&self.call, &self.tool_name, &self.input)
            }
        }

        impl $name {
            /// What the tool itself does, if it touches files or runs a command.
            pub fn action(&self) -> Option<$crate::effects::Action<'_>> {
                $crate::dialects::action(&self.tool_name, &self.input)
            }
        }

        impl<T: $crate::Tool> std::ops::Deref for $name<T> {
            type Target = $crate::Call;

            fn deref(&self) -> &$crate::Call {
                &self.call
            }
        }

        $(impl<T: $crate::Tool> $crate::events::abilities::$ability for $name<T> {})*
    };
}
