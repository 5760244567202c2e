// Cursor cannot be installed from npm. These events have the shapes in its documentation, and go through the installed lines.
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.mjs";
import { API_KEY, ENV_FILE } from "../support/secrets.ts";

const CLAUDES_NAMES = { beforeSubmitPrompt: "UserPromptSubmit" };

function cursorIn(agents, config = {}) {
  const files = { ".gitignore": ".env\n", ".env": ENV_FILE, "src/a.txt": "1\n" };
  const box = new Sandbox(files).install(config, "--agent", agents);
  const hooksIn = (file) => (box.has(file) ? JSON.parse(box.read(file)).hooks : {});
  let turn = 0;
  /** The replies of all the entries that Cursor would run, as one. */
  const send = (name, fields, generation_id = `turn-${++turn}`) => {
    const common = { conversation_id: "c1", generation_id, cursor_version: "3.7.21", workspace_roots: [box.root] };
    const input = JSON.stringify({ hook_event_name: name, ...common, ...fields });
    const claudes =
      hooksIn(".claude/settings.json")[CLAUDES_NAMES[name] ?? name[0].toUpperCase() + name.slice(1)] ?? [];
    const entries = [...(hooksIn(".cursor/hooks.json")[name] ?? []), ...claudes.flatMap(({ hooks }) => hooks)];
    const env = { CURSOR_PROJECT_DIR: box.root, CLAUDE_PROJECT_DIR: box.root };
    return Object.assign(
      {},
      ...entries.map(({ command }) => JSON.parse(box.run(["sh", "-c", command], { input, env }).stdout)),
    );
  };
  return { box, send };
}
const shell = (command, working_directory) => ({
  tool_name: "Shell",
  tool_input: { command, working_directory },
  tool_use_id: command,
});

describe.each(["cursor", "claude", "claude,cursor"])("with an install for %s", (agents) => {
  test("an ask is a refusal with the way through, a pass approves nothing, and each is logged once", () => {
    const { box, send } = cursorIn(agents);
    expect(send("preToolUse", shell("ls"))).toEqual({});
    const { permission, agent_message } = send("preToolUse", shell("terraform destroy"));
    expect(permission).toBe("deny");
    box.cli("allow", agent_message.match(/ allow (\w{7})/)[1]);
    expect(send("preToolUse", shell("terraform destroy"))).toEqual({});
    const calls = box.records().filter(({ type }) => type === "call");
    expect(calls.map(({ client, verdict }) => `${client} ${verdict}`)).toEqual([
      "cursor pass",
      "cursor deny",
      "cursor pass",
    ]);
  });

  test("files are protected from its tools", () => {
    const { box, send } = cursorIn(agents);
    const verdictsOn = (file_path) =>
      ["Read", "Write", "Delete", "Grep"].map(
        (tool_name) => send("preToolUse", { tool_name, tool_input: { file_path } }).permission,
      );
    expect(verdictsOn(box.path(".env"))).toEqual(["deny", "deny", "deny", "deny"]);
    expect(verdictsOn(box.path("src/a.txt"))).toEqual([undefined, undefined, undefined, undefined]);
    expect(send("preToolUse", shell("cat ../.env", box.path("src"))).permission).toBe("deny");
  });

  test("an edit of unknown shape is recorded, holds the stop, and can be undone", () => {
    const { box, send } = cursorIn(agents, { tasks: [{ name: "check", run: "grep -q 1 src/a.txt" }] });
    const call = { tool_name: "Write", tool_input: { target: "src/a.txt" }, tool_use_id: "w1" };
    send("preToolUse", call);
    box.write({ "src/a.txt": "2\n" });
    send("postToolUse", { ...call, tool_output: "{}" });
    expect(send("stop", { status: "aborted", loop_count: 0 })).toEqual({});
    expect(send("stop", { status: "completed", loop_count: 0 }).followup_message).toContain("check");
    box.cli("undo");
    expect(box.read("src/a.txt")).toBe("1\n");
  });

  test("an MCP tool's output is masked, and a secret in a command's is told", () => {
    const { box, send } = cursorIn(agents);
    const tool_output = JSON.stringify({ exitCode: 0, stdout: `key ${API_KEY}` });
    const mcp = send("postToolUse", { tool_name: "MCP:lookup", tool_input: {}, tool_use_id: "m1", tool_output });
    expect(mcp.updated_mcp_tool_output.stdout).toBe("key [hookwright masked API_KEY]");
    expect(send("postToolUse", { ...shell("./x"), tool_output }).additional_context).toContain(
      "Tell the person this: hookwright: API_KEY reached",
    );
    expect(box.records().map(({ type }) => type)).toEqual(["result", "mask", "result", "leak"]);
  });

  test("a prompt with a secret file attached is refused", () => {
    const { box, send } = cursorIn(agents);
    const attachments = [{ type: "file", file_path: box.path(".env") }];
    expect(send("beforeSubmitPrompt", { prompt: "Look", attachments }).continue).toBe(false);
  });

  test("a call is refused when the runtime is damaged", () => {
    const { box, send } = cursorIn(agents);
    box.write({ ".claude/hookwright/hook.bundle": "(", "~/.claude/hookwright/current/hook.bundle": "(" });
    expect(send("preToolUse", shell("ls")).permission).toBe("deny");
  });
});

test("a read is judged by its documented event too, and counts once", () => {
  const { box, send } = cursorIn("cursor");
  const file_path = box.path(".env");
  send("preToolUse", { tool_name: "Read", tool_input: { file_path }, tool_use_id: "r1" }, "same");
  expect(send("beforeReadFile", { file_path, content: ENV_FILE }, "same").permission).toBe("deny");
  expect(box.records()).toHaveLength(1);
});
