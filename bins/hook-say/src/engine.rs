//! The programs that speak, and how each is given text that it cannot take for anything else.

use std::process::Command;
use std::time::Duration;

use hookset::{Context, Result, ensure, process, text};

use crate::IN_BACKGROUND;
use crate::custom::Custom;
use crate::options::{Engine, Options};

/// An engine that takes longer hangs, and would keep every later announcement from being heard.
const LONGEST_SPEECH: Duration = Duration::from_secs(60);

/// Text and voice come in variables, so PowerShell never parses them. `Speak` reads no markup in a string.
const WINDOWS_SCRIPT: &str = "$ErrorActionPreference = 'Stop'; Add-Type -AssemblyName System.Speech; \
    $speech = New-Object System.Speech.Synthesis.SpeechSynthesizer; \
    if ($env:SAY_VOICE) { $speech.SelectVoice($env:SAY_VOICE) }; \
    $speech.Rate = [int]$env:SAY_RATE; $speech.Speak([string]$env:SAY_TEXT)";

/// Best first. Outside macOS, `say` is usually another program.
const PREFERRED: &[Engine] = if cfg!(target_os = "macos") {
    &[Engine::Say]
} else if cfg!(windows) {
    &[Engine::Windows]
} else {
    &[Engine::EspeakNg, Engine::Espeak, Engine::SpdSay, Engine::Say, Engine::Windows]
};

pub(crate) enum Speaker {
    Engine(Engine),
    Custom(Custom),
}

impl Speaker {
    pub(crate) fn find(options: &Options) -> Result<Self> {
        let speaker = match (options.command.as_deref(), options.engine) {
            (Some(line), _) => Self::Custom(Custom::parse(line)?),
            (None, Some(engine)) => Self::Engine(engine),
            (None, None) => {
                let installed = PREFERRED.iter().find(|engine| which::which(engine.program()).is_ok());
                let missing = "no speech engine was found: install espeak-ng, or set `say.command`";
                return installed.map(|engine| Self::Engine(*engine)).context(missing);
            }
        };
        ensure!(which::which(speaker.name()).is_ok(), "cannot find `{}`", speaker.name());
        Ok(speaker)
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Engine(engine) => engine.program(),
            Self::Custom(custom) => custom.program(),
        }
    }

    /// Speaks one line, which has no control characters, and returns when it has been said.
    pub(crate) fn speak(&self, line: &str, options: &Options) -> Result<()> {
        // `[[` opens a command in `say`, and phonemes in espeak.
        let line = line.replace("[[", "[ [").replace("[[", "[ [");
        let (mut command, input) = match self {
            Self::Engine(engine) => engine.command(&line, options),
            Self::Custom(custom) => custom.command(&line),
        };
        command.env_remove(IN_BACKGROUND);
        let name = self.name();
        let spoken = process::run(command, input.as_bytes(), LONGEST_SPEECH);
        let spoken = spoken.with_context(|| format!("cannot start `{name}`"))?;
        let status = spoken.status.with_context(|| format!("`{name}` did not end within a minute"))?;
        let complaint = text::one_line(&text::decode(&spoken.stderr));
        ensure!(status.success(), "`{name}` failed ({status}) {}", text::clip(&complaint, 200));
        Ok(())
    }
}

impl Engine {
    fn program(self) -> &'static str {
        // With its extension, so that it is found from WSL too.
        if self == Self::Windows { "powershell.exe" } else { self.word() }
    }

    /// The command, and what goes on its stdin.
    fn command(self, line: &str, Options { voice, rate, .. }: &Options) -> (Command, String) {
        let mut command = Command::new(self.program());
        let mut settings = |voice_flag, rate_flag, rate: Option<i64>| {
            command.args(voice.iter().flat_map(|voice| [voice_flag, voice.as_str()]));
            command.args(rate.iter().flat_map(|rate| [String::from(rate_flag), rate.to_string()]));
        };
        let (rate, mut input) = (rate.map(i64::from), String::new());
        match self {
            Self::Say => {
                settings("-v", "-r", rate);
                command.args(["-f", "-"]);
                input = format!("{line}\n");
            }
            Self::EspeakNg | Self::Espeak => {
                settings("-v", "-s", rate);
                command.args(["-b", "1", "--stdin"]);
                input = format!("{line}\n");
            }
            // Its rate runs from -100 to 100. On stdin it would obey lines that start with `!-!`.
            Self::SpdSay => {
                settings("-y", "-r", rate.map(|rate| ((rate - 175) * 100 / 175).clamp(-100, 100)));
                command.args(["--wait", "--", line]);
            }
            Self::Windows => {
                let rate =
                    rate.map_or(0, |rate| ((rate - 150) as f64 / 15.0).round().clamp(-10.0, 10.0) as i64);
                command.args(["-NoProfile", "-NonInteractive", "-Command", WINDOWS_SCRIPT]);
                command.env("SAY_TEXT", line).env("SAY_RATE", rate.to_string());
                command.env("SAY_VOICE", voice.as_deref().unwrap_or_default());
                command.env("WSLENV", "SAY_TEXT:SAY_RATE:SAY_VOICE");
            }
        }
        (command, input)
    }
}
