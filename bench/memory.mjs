// The resident child's memory over a long session in a large repository.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { ms, ratio, show } from "./measure.mjs";
import { largeProject } from "./projects.mjs";

const EVENTS = 20_000;

export async function memory() {
  const box = await largeProject(50_000, { protect: { readOnly: ["deploy/"] } });
  const flag = box.read(".claude/skills/hookwright/hooks/register.jsx").match(/--max-semi-space-size=\d+/)[0];
  const child = spawn(process.execPath, [flag, box.path(".claude/hookwright/run"), "serve", "project"], {
    cwd: box.root,
    env: { ...box.env, CLAUDE_PROJECT_DIR: box.root },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const samples = [];
  const start = performance.now();
  for (let id = 0; id < EVENTS; id++) {
    const step = id >> 1;
    const calls = [
      ["Bash", { command: `grep -n "name${step}" src/f${step}.ts | head` }],
      ["Read", { file_path: box.path(`src/f${step}.ts`) }],
      ["Bash", { command: `rm -f out/${step}.txt; git log -${step}` }],
    ];
    const call = box.call(...calls[step % calls.length], { tool_use_id: `call-${step}` });
    const event =
      id % 2 === 0
        ? call
        : {
            ...call,
            hook_event_name: "PostToolUse",
            tool_response: { stdout: `line ${step}\n`.repeat(50), stderr: "" },
          };
    if (id % 100 === 0) box.write({ [`src/d${id / 100}/new.txt`]: `${id}\n` });
    child.stdin.write(`${JSON.stringify({ id, event })}\n`);
    while ((await lines.next()).value === "");
    if (id % 1000 === 999) samples.push(Number(box.run(["ps", "-o", "rss=", "-p", String(child.pid)]).stdout) / 1024);
  }
  child.stdin.end();
  await once(child, "exit");
  const [early, late] = [Math.max(...samples.slice(0, 5)), Math.max(...samples.slice(-5))];
  show("the engine's own time for an event", ms((performance.now() - start) / EVENTS));
  show(`peak over ${EVENTS} events`, `${Math.max(...samples).toFixed(0)} MB`, Math.max(...samples), 120);
  ratio("peak in the last quarter / peak in the first", late / early, 1.1);
}
