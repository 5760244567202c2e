// Time added to a tool call, all its events together, through real Claude Code.
import { bash, runClaude, write } from "../test/support/claude.mjs";
import { Sandbox } from "../test/support/sandbox.mjs";
import { ordinaryProject, PEER } from "./cold.mjs";
import { interleaved, ms, ratio, show } from "./measure.mjs";

const ROUNDS = 7;
const CALLS = 30;
/** The first calls of a session pay for the client's shell, and for loading whatever stays warm. */
const SKIPPED = 5;

const withHooks = (hooks, files = {}) =>
  new Sandbox({
    ...files,
    ".claude/settings.json": {
      hooks: Object.fromEntries(
        Object.entries(hooks).map(([event, commands]) => [
          event,
          [{ hooks: commands.map((command) => ({ type: "command", command })) }],
        ]),
      ),
    },
  }).trustFolder();

/** From the model's answer to its next request. */
const perCall = (box, step, count) => async () => {
  const { turns, results } = await runClaude(
    box,
    Array.from({ length: count }, () => step(box)),
  );
  if (results.length < count || results.some(({ failed }) => failed))
    throw new Error(`A call failed: ${results.find(({ failed }) => failed)?.text}`);
  return turns.slice(SKIPPED + 1).map(({ arrived }, index) => arrived - turns[SKIPPED + index].answered);
};

const STACK = {
  "guard.sh":
    "#!/bin/bash\ncommand=$(jq -r '.tool_input.command // empty')\nif echo \"$command\" | grep -qE 'rm -rf|push --force'; then exit 2; fi\n",
  "protect.sh":
    "#!/bin/bash\nfile=$(jq -r '.tool_input.file_path // empty')\nif [[ $file == *.env ]]; then exit 2; fi\n",
  "log.sh": "#!/bin/bash\njq -c '{tool_name, tool_input}' >> ~/audit.jsonl\n",
};

export async function client() {
  const boxes = {
    none: withHooks({}),
    resident: ordinaryProject().trustFolder(),
    cold: ordinaryProject(),
    peer: withHooks({ PreToolUse: [`node ${PEER.join(" ")}`] }),
    stack: withHooks({ PreToolUse: ["./guard.sh", "./protect.sh"], PostToolUse: ["./log.sh"] }, STACK),
  };
  for (const [title, command, most] of [
    ["a command that only reads", "git status --short | head -5", 0.25],
    ["a program that may write, so that a scan follows", "perl -e 1", undefined],
  ]) {
    const times = await interleaved(
      ROUNDS,
      Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, perCall(box, () => bash(command), CALLS)])),
    );
    console.log(`  ${title}: ${command} (${ms(times.none)} with no hook)`);
    const labels = {
      resident: "hookwright, resident",
      cold: "hookwright, cold",
      peer: "cc-safety-net",
      stack: "three bash and jq scripts",
    };
    for (const [name, label] of Object.entries(labels)) show(`added by ${label}`, ms(times[name] - times.none));
    ratio("resident / cc-safety-net", (times.resident - times.none) / (times.peer - times.none), most);
  }
}

export async function prettier() {
  const formatted = (box) => box.write({ ".prettierrc": {} }).use("prettier");
  const boxes = {
    none: withHooks({}),
    resident: formatted(ordinaryProject()).trustFolder(),
    cold: formatted(ordinaryProject()),
    plain: formatted(
      withHooks({ PostToolUse: ["jq -r .tool_input.file_path | xargs node_modules/.bin/prettier --write"] }),
    ),
  };
  const source = Array.from(
    { length: 40 },
    (_, index) => `export function f${index}(a:number,b:string){return {a,b,c:[a,${index}]}}`,
  ).join("\n");
  let count = 0;
  const step = (box) => write(box.path(`src/f${++count}.ts`), source);
  const times = await interleaved(
    5,
    Object.fromEntries(Object.entries(boxes).map(([name, box]) => [name, perCall(box, step, 13)])),
  );
  const labels = { resident: "hookwright, resident", cold: "hookwright, cold", plain: "a plain prettier --write hook" };
  for (const [name, label] of Object.entries(labels)) show(`added by ${label}`, ms(times[name] - times.none));
  ratio("resident / plain hook", (times.resident - times.none) / (times.plain - times.none), 1 / 3);
}
