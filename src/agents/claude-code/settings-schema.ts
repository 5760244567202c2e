// What Claude Code 2.1.358 accepts in a settings file.
import { words } from "../../system/text.ts";

/** The fields that each type of hook must have. */
export const REQUIRED_FIELDS: Readonly<Record<string, readonly string[]>> = {
  command: ["command"],
  prompt: ["prompt"],
  agent: ["prompt"],
  http: ["url"],
  mcp_tool: ["server", "tool"],
};

/** `{ string: "a b" }` → the JSON type of each name. */
const byType = (types: Readonly<Record<string, string>>): Map<string, string> =>
  new Map(Object.entries(types).flatMap(([type, names]) => words(names).map((name): [string, string] => [name, type])));

export const ENTRY_FIELDS: ReadonlyMap<string, string> = byType({
  string: "type command prompt url server tool if shell onFailure statusMessage model rewakeMessage rewakeSummary",
  number: "timeout",
  boolean: "once async asyncRewake continueOnBlock",
  array: "args allowedEnvVars",
  object: "headers input",
});
export const ENTRY_CHOICES: Readonly<Record<string, readonly string[]>> = {
  shell: ["bash", "powershell"],
  onFailure: ["block", "continue"],
};
export const SETTING_TYPES: ReadonlyMap<string, string> = byType({
  string:
    "$schema model apiKeyHelper awsCredentialExport awsAuthRefresh otelHeadersHelper outputStyle language agent plansDirectory",
  number: "cleanupPeriodDays",
  boolean:
    "includeCoAuthoredBy includeGitInstructions respectGitignore enableAllProjectMcpServers disableAllHooks alwaysThinkingEnabled spinnerTipsEnabled autoMemoryEnabled",
  array: "enabledMcpjsonServers disabledMcpjsonServers companyAnnouncements availableModels",
  object: "permissions env statusLine sandbox enabledPlugins",
});
export const GROUP_FIELDS: ReadonlyMap<string, string> = byType({ string: "matcher" });
export const PERMISSION_TYPES: ReadonlyMap<string, string> = byType({
  array: "allow deny ask additionalDirectories",
  string: "defaultMode",
});
export const PERMISSION_MODES: readonly string[] = words(
  "acceptEdits auto bypassPermissions default dontAsk plan manual",
);

/** An invalid hook under one of these events makes the client ignore the whole file, and not only that hook. */
export const STRICT_EVENTS: readonly string[] = words("PreToolUse PermissionRequest");
