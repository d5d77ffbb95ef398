use hookset::options::Trusted;

hookset::choice! {
    pub(crate) enum Engine {
        Say = "say",
        EspeakNg = "espeak-ng",
        Espeak = "espeak",
        SpdSay = "spd-say",
        Windows = "windows",
    }
}

hookset::options! {
    pub(crate) struct Options {
        /// What to say on any event, in place of the texts below
        message: Option<String>,
        /// What to say when the turn is over
        on_stop: String = "Task completed".into(),
        /// What to say when it has failed
        on_failure: String = "Task failed: {message}".into(),
        /// What to say when a subagent is done
        on_subagent_stop: String = "Subagent task completed".into(),
        /// What to say when the client wants attention
        on_notification: String = "{message}".into(),
        /// What to say before a tool call
        before_tool: String = "Using {toolName}".into(),
        /// What to say after one
        after_tool: String = "{toolName} completed".into(),
        /// The matcher of the tools to announce, for --manifest; without it, none
        tools: Option<String>,
        /// A voice that the engine knows
        voice: Option<String>,
        /// Words a minute
        rate: Option<u32>,
        /// The engine, instead of the first that is installed
        engine: Option<Engine>,
        /// A command to speak through, with {message} for the text; no shell runs it
        command: Trusted<Option<String>>,
        /// Seconds after which a tool's announcement is dropped unspoken; others get twice as long
        stale_after: u64 = 10,
        /// Show the text in the client too
        show: bool,
    }
}
