//! The clients that can be run, and how each is pointed at the mock.

use serde_json::json;

use super::{API_KEY, MOCK};
use crate::{Run, Sandbox, binary, tool, tools_folder};

/// A client, with a model that decides which tools it offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Claude Code.
    Claude,
    /// Codex with its default model, which calls tools from JavaScript.
    Codex,
    /// Codex with a model that calls tools directly.
    CodexDirect,
    /// Gemini CLI.
    Gemini,
    /// Copilot CLI.
    Copilot,
    /// Copilot CLI with a model that edits by `apply_patch`.
    CopilotPatch,
    /// OpenCode 1.
    OpenCode,
    /// OpenCode 1 with a model that edits by `apply_patch`.
    OpenCodePatch,
    /// OpenCode 2.
    OpenCode2,
}

impl Kind {
    /// What `--client` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex | Self::CodexDirect => "codex",
            Self::Gemini => "gemini",
            Self::Copilot | Self::CopilotPatch => "copilot",
            Self::OpenCode | Self::OpenCodePatch | Self::OpenCode2 => "opencode",
        }
    }

    pub(super) fn program(self) -> std::path::PathBuf {
        tool(if self == Self::OpenCode2 { "opencode2" } else { self.name() })
    }

    /// Has any client but Claude Code answer `prompt` unattended, in a trusted folder and with the MCP server `demo`.
    pub(super) fn unattended<'a>(self, sandbox: &Sandbox, run: Run<'a>, prompt: &str) -> Run<'a> {
        let rig = binary("hookset-rig");
        let servers = json!({"mcpServers": {"demo": {"command": rig, "args": ["mcp"]}}});
        match self {
            Self::Claude => unreachable!("it has more options"),
            Self::Codex | Self::CodexDirect => {
                let trust = format!("[projects.{}]\ntrust_level = 'trusted'\n", json!(sandbox.project()));
                sandbox.write("~/.codex/config.toml", trust);
                let settings = [
                    "analytics.enabled=false".into(),
                    "model_provider=mock".into(),
                    // The temp folder is other tests' too.
                    "sandbox_workspace_write.exclude_slash_tmp=true".into(),
                    format!(
                        "model_providers.mock={{name='mock',base_url='{MOCK}/v1',wire_api='responses',env_key='MOCK_KEY'}}"
                    ),
                    format!(
                        "mcp_servers.demo={{command={},args=['mcp'],required=true,default_tools_approval_mode='approve'}}",
                        json!(rig)
                    ),
                ];
                run.args([
                    "exec",
                    "--skip-git-repo-check",
                    "--sandbox",
                    "workspace-write",
                    "--disable",
                    "plugins",
                ])
                // In place of the user's approval of each hook.
                .arg("--dangerously-bypass-hook-trust")
                .args(settings.iter().flat_map(|setting| ["-c", setting]))
                .args((self == Self::CodexDirect).then_some("--model=gpt-5.5"))
                .arg(prompt)
                .env("MOCK_KEY", API_KEY)
            }
            Self::Gemini => {
                let login = json!({
                    "security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false},
                });
                sandbox.add_json("~/.gemini/settings.json", login);
                sandbox.add_json("~/.gemini/settings.json", servers);
                run.args(["--prompt", prompt, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"])
                    .args(["--output-format", "stream-json"])
                    .env("GEMINI_API_KEY", API_KEY)
                    .env("GOOGLE_GEMINI_BASE_URL", MOCK)
                    .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
                    .env("GEMINI_CLI_NO_RELAUNCH", "true")
            }
            Self::Copilot | Self::CopilotPatch => run
                .args(["-p", prompt, "--output-format", "json", "--trust-folder", "--allow-all-tools"])
                .args(["--additional-mcp-config", &servers.to_string()])
                .env("COPILOT_OFFLINE", "true")
                .env("COPILOT_PROVIDER_BASE_URL", format!("{MOCK}/v1"))
                .env("COPILOT_MODEL", if self == Self::Copilot { "claude-sonnet-4.5" } else { "gpt-5.4" })
                // It unpacks itself there, which setup.sh has had it do.
                .env("XDG_CACHE_HOME", tools_folder().join("copilot-cache")),
            Self::OpenCode | Self::OpenCodePatch | Self::OpenCode2 => {
                let model = if self == Self::OpenCodePatch { "gpt-5" } else { "mock" };
                let provider = json!({
                    "npm": "@ai-sdk/openai-compatible", "models": {model: {}},
                    "options": {"baseURL": format!("{MOCK}/v1"), "apiKey": API_KEY},
                });
                let config = json!({
                    "model": format!("mock/{model}"), "provider": {"mock": provider}, "snapshot": false,
                    "mcp": {"demo": {"type": "local", "command": [rig, "mcp"]}},
                });
                run.args(["run", "--format", "json", "--auto"])
                    .args((self == Self::OpenCode2).then_some("--standalone"))
                    .args(["--", prompt])
                    .env("OPENCODE_CONFIG_CONTENT", config.to_string())
                    .env("OPENCODE_DISABLE_MODELS_FETCH", "1")
                    .env("OPENCODE_DISABLE_AUTOUPDATE", "1")
                    .env("npm_config_offline", "true")
            }
        }
    }
}
