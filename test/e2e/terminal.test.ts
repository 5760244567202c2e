// Claude Code with a person at it, on a pseudo-terminal.
import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { clientEnv, write } from "../support/claude.mjs";
import { startModel } from "../support/model.mjs";
import { eventually, Sandbox } from "../support/sandbox.mjs";
import { isResident, wasResident } from "../support/session.ts";

test("the person reads what still fails, and a terminal that the client does not know is notified", async () => {
  const tasks = [{ name: "check", run: "echo 'error: one'; echo 'error: two'; false" }];
  const box = new Sandbox().install({ tasks, notify: [{ via: "terminal" }] }).write({
    "~/.claude.json": { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ["scripted"] } },
  });
  box.trustFolder();
  if (!isResident) box.remove(".claude/skills");
  const model = await startModel({ "Go on.": [write(box.path("a.txt"), "a")] });
  const client = spawn(
    "python3",
    ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", "claude", "Go on.", "--permission-mode", "acceptEdits"],
    { cwd: box.root, env: { ...box.env, ...clientEnv(box, model.url), TERM: "xterm-256color" } },
  );
  onTestFinished(() => {
    model.close();
    client.kill();
  });
  let screen = "";
  client.stdin.on("error", () => {});
  client.stdout.setEncoding("utf8").on("data", (text) => (screen += text));

  await eventually(() => {
    expect(screen).toContain("\x1b]9;Claude Code, shop (main): Claude could not finish: Still failing: check.");
    expect(stripVTControlCharacters(screen)).toMatch(/let\s*Claude\s*stop[\s\S]*error:\s*two/);
  });
  client.stdin.write("/exit");
  await eventually(() => {
    client.stdin.write("\r");
    return client.exitCode !== null;
  });
  expect(screen).not.toContain("\ufffd");
  expect(wasResident(box, box.records()[0].session)).toBe(isResident);
});
