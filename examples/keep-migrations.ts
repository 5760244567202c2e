// A migration that exists may have run somewhere. New ones are welcome, whichever tool writes them.
import { existsSync } from "node:fs";
import { defineHook } from "hookwright";

export default defineHook({
  event: "PreToolUse",
  run({ files, root }) {
    const changed = files.find(
      ({ kind, realPath }) =>
        kind !== "read" && realPath.startsWith(`${root}/migrations/`) && (kind === "delete" || existsSync(realPath)),
    );
    return changed && { ask: `${changed.path} may already have run. Add a new migration instead.` };
  },
  examples: [
    { command: "rm migrations/001-users.sql", expect: "ask" },
    { event: { tool_name: "Write", tool_input: { file_path: "migrations/999-new.sql", content: "" } }, expect: "pass" },
  ],
});
