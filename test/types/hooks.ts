// A hook's types permit only what its event honours.
import { defineHook } from "hookwright";

defineHook({
  event: "PreToolUse",
  tool: "Bash",
  run: ({ event }) => ({ rewrite: { command: event.tool_input.command.trim() } }),
});
defineHook({
  event: "PostToolUse",
  tool: ["Edit", "Write"],
  run: ({ event }) => ({ context: event.tool_input.file_path }),
});
defineHook({ event: "Stop", run: async ({ event }) => !event.stop_hook_active && { deny: "Go on." } });
defineHook({ event: "SessionEnd", run() {} });

// @ts-expect-error: a Read has no command
defineHook({ event: "PreToolUse", tool: "Read", run: ({ event }) => ({ deny: event.tool_input.command }) });
// @ts-expect-error: a Bash call has no file_path
defineHook({ event: "PreToolUse", tool: "Bash", run: () => ({ rewrite: { file_path: "a" } }) });
// @ts-expect-error: nobody can be asked at a stop
defineHook({ event: "Stop", run: () => ({ ask: "?" }) });
// @ts-expect-error: a call that has run cannot be rewritten
defineHook({ event: "PostToolUse", run: () => ({ rewrite: {} }) });
// @ts-expect-error: a session's end cannot be refused
defineHook({ event: "SessionEnd", run: () => ({ deny: "No." }) });
// @ts-expect-error: a prompt has no tool
defineHook({ event: "UserPromptSubmit", tool: "Bash", run() {} });
