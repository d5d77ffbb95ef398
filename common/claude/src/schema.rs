//! The shapes of settings and replies. Keys whose wrong values the client forgives are left out.

use super::shape::Fields;
use super::shape::Shape::{
    self, Any, Choice, Either, Flag, List, Map, Number, Object, OrNull, Positive, Text, Url,
};

const TEXTS: Shape = List(&Text);
const OBJECT: Shape = Map(&Any);
const ON_FAILURE: Shape = Choice("block continue");
const TYPES: Shape = Choice("command prompt agent http mcp_tool");
const COMMAND: Shape =
    Object(&[("type", Choice("command")), ("command", Text), ("padding", Number)], "type command");

/// A wrong value for any of these makes the client drop the file.
pub(crate) const SETTINGS: Shape = Object(
    &[
        (
            "$schema apiKeyHelper customHeadersHelper proxyAuthHelper awsCredentialExport awsAuthRefresh \
             gcpAuthRefresh processWrapper attributionProject model prUrlTemplate otelHeadersHelper outputStyle \
             language advisorModel agent minimumVersion requiredMinimumVersion requiredMaximumVersion \
             downloadsMirrorUrl plansDirectory timeFormat timeZone autoMemoryDirectory claudeMd pluginTrustMessage",
            Text,
        ),
        (
            "respectGitignore wslInheritsWindowsSettings includeCoAuthoredBy includeGitInstructions disableAllHooks \
             disableReplyCheck workflowKeywordTriggerEnabled bashEditDiffEnabled respondToBashCommands \
             allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowNestedModelAccessUnderForceLogin \
             forceRemoteSettingsRefresh spinnerTipsEnabled syntaxHighlightingDisabled terminalTitleFromRename \
             alwaysThinkingEnabled fastMode promptSuggestionEnabled emojiCompletionEnabled \
             showClearContextOnPlanAccept prefersReducedMotion autoMemoryEnabled autoDreamEnabled \
             showThinkingSummaries verbose autoCompactEnabled precomputeCompactionEnabled idleCompaction \
             switchModelsOnFlag autoScrollEnabled wheelScrollAccelerationEnabled showTurnDuration \
             showMessageTimestamps terminalProgressBarEnabled todoFeatureEnabled inputNeededNotifEnabled \
             agentPushNotifEnabled voiceEnabled",
            Flag,
        ),
        (
            "syncClaudeAiSkills syncClaudeAiPlugins enforceAvailableModels enableAllProjectMcpServers \
             disableClaudeAiConnectors disableBundledSkills disableAgentView disableRemoteControl disableWorkflows \
             disableArtifact enableArtifact enableWorkflows disableSkillShellExecution \
             disableWindowsBashCommandSplit allowManagedHooksOnly allowManagedPermissionRulesOnly \
             allowManagedMcpServersOnly disableCommandPluginSources disableSideloadFlags skipWebFetchPreflight \
             fastModePerSessionOptIn channelsEnabled skipDangerousModePermissionPrompt autoContinueAtUsageLimit \
             fileCheckpointingEnabled remoteControlAtStartup isolatePeerMachines autoUploadSessions \
             skipAutoPermissionPrompt useAutoModeDuringPlan",
            OrNull(&Flag),
        ),
        ("cleanupPeriodDays skillListingMaxDescChars skillListingBudgetFraction", Positive),
        ("desktopSessionCleanupPeriodDays feedbackSurveyRate", Number),
        (
            "fallbackModel availableModels allowedHttpHookUrls httpHookAllowedEnvVars pluginSuggestionMarketplaces \
             companyAnnouncements claudeMdExcludes",
            TEXTS,
        ),
        ("enabledMcpjsonServers disabledMcpjsonServers forceLoginOrgUUID", Either(&TEXTS, &Text)),
        ("allowedChannelPlugins sshConfigs", List(&OBJECT)),
        ("strictKnownMarketplaces allowedMarketplaces blockedMarketplaces", OrNull(&List(&OBJECT))),
        ("env remote voice autoMode", OBJECT),
        ("modelOverrides skillOverrides", Map(&Text)),
        ("pluginConfigs", Map(&OBJECT)),
        ("enabledPlugins", Map(&Either(&Flag, &TEXTS))),
        ("attribution", Either(&OBJECT, &Flag)),
        ("statusLine fileSuggestion", COMMAND),
        ("spinnerVerbs", Object(&[("mode", Choice("append replace")), ("verbs", TEXTS)], "mode verbs")),
        ("defaultShell", Choice("bash powershell")),
        ("autoUpdatesChannel", Choice("latest stable rc")),
        ("tui", Choice("default fullscreen")),
        ("defaultView", Choice("chat transcript")),
        ("daemonColdStart", Choice("transient ask")),
        ("workflowSizeGuideline", Choice("unrestricted small medium large")),
        ("parentSettingsBehavior managedSourcesBehavior", Choice("first-wins merge")),
        ("feedbackDrafts", OrNull(&Choice("notify quiet off"))),
        ("disableAutoMode", OrNull(&Choice("disable"))),
        ("permissions", PERMISSIONS),
        ("sandbox", SANDBOX),
        (
            "worktree",
            Object(&[("symlinkDirectories sparsePaths", TEXTS), ("baseRef", Choice("fresh head"))], ""),
        ),
    ],
    "",
);

const PERMISSIONS: Shape = Object(
    &[
        ("allow deny ask", List(&Any)),
        ("additionalDirectories", TEXTS),
        ("defaultMode", Choice("default manual acceptEdits auto bypassPermissions dontAsk plan")),
        ("disableBypassPermissionsMode disableAutoMode", Choice("disable")),
        (
            "blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories denyInsteadOfPrompting \
             webFetchAllowRulesSkipAsk",
            Flag,
        ),
    ],
    "",
);

const SANDBOX: Shape = Object(
    &[
        (
            "enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands enableWeakerNestedSandbox \
             allowNestedUserNamespaces allowNewRepositories enableWeakerNetworkIsolation allowAppleEvents \
             allowManagedExcludedCommandsOnly",
            Flag,
        ),
        ("network filesystem credentials ignoreViolations ripgrep", OBJECT),
        ("excludedCommands", TEXTS),
    ],
    "",
);

/// Settings that hold the user's own names, in which the client looks for no misplaced hooks.
pub(crate) const FREE_FORM: &str = "mcpServers managedMcpServers lspServers pluginConfigs enabledPlugins \
                                    extraKnownMarketplaces env skillOverrides modelSettings";

pub(crate) const GROUP: &Fields = &[("matcher", Text), ("hooks", List(&Any))];

pub(crate) const EVERY_ENTRY: &Fields =
    &[("type", TYPES), ("if statusMessage", Text), ("timeout", Positive), ("once", Flag)];

/// The further fields of an entry of that type, and those that it needs.
pub(crate) fn entry(kind: &str) -> (&'static Fields, &'static str) {
    match kind {
        "command" => (
            &[
                ("command", Text),
                ("args", TEXTS),
                ("shell", Choice("bash powershell")),
                ("onFailure", ON_FAILURE),
                ("async asyncRewake", Flag),
            ],
            "command",
        ),
        "prompt" | "agent" => (&[("prompt model", Text), ("continueOnBlock", Flag)], "prompt"),
        "http" => (
            &[("url", Url), ("headers", Map(&Text)), ("allowedEnvVars", TEXTS), ("onFailure", ON_FAILURE)],
            "url",
        ),
        "mcp_tool" => (&[("server tool", Text), ("input", OBJECT), ("onFailure", ON_FAILURE)], "server tool"),
        _ => (&[], ""),
    }
}

pub(crate) const REPLY: &Fields = &[
    ("continue suppressOutput", Flag),
    ("stopReason systemMessage terminalSequence reason", Text),
    ("decision", Choice("block approve")),
    ("hookSpecificOutput", OBJECT),
];

/// The fields of `hookSpecificOutput`, whatever the event.
pub(crate) const SPECIFIC_REPLY: &Fields = &[
    ("permissionDecision", Choice("deny ask allow defer")),
    (
        "permissionDecisionReason additionalContext classifierContext sessionTitle initialUserMessage worktreePath \
         displayContent",
        Text,
    ),
    ("updatedInput content", OBJECT),
    ("updatedToolOutput updatedMCPToolOutput", Any),
    ("retry suppressOriginalPrompt reloadSkills", Flag),
    ("watchPaths", TEXTS),
    ("action", Choice("accept decline cancel")),
    (
        "decision",
        Object(
            &[
                ("behavior", Choice("allow deny")),
                ("message", Text),
                ("interrupt", Flag),
                ("updatedInput", OBJECT),
            ],
            "behavior",
        ),
    ),
];
