// The little that the launcher must know of the client. It runs before the bundle is loaded, so this imports nothing.

export function nameIn(event: string): string {
  return event.match(/"hook_event_name":\s*"(\w{1,30})"/)?.[1] ?? "other";
}

/** Events that run the same code share a code cache. */
export function codeCacheKey(event: string): string {
  return nameIn(event) + (/"tool_name":\s*"Bash"/.test(event) ? "-Bash" : "");
}

/** When nothing can be run, a call is put to the person, and the start of a session tells them. Other events stay silent. */
export function replyWithoutRuntime(name: string, reason: string): object | undefined {
  if (name === "SessionStart") return { systemMessage: reason };
  if (!/^([Pp]reToolUse|PreSkillShellCommand)$/.test(name)) return undefined;
  const hookSpecificOutput = { hookEventName: name, permissionDecision: "ask", permissionDecisionReason: reason };
  // Cursor runs the same entry, and would not ask. Only it reads `permission`.
  return { hookSpecificOutput, permission: "deny" };
}
