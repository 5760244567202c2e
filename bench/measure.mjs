import { spawnSync } from "node:child_process";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const ms = (value) => `${value.toFixed(1)} ms`;

/** Runs each contender once a round, in an order that turns, and gives each one's median. */
export async function interleaved(rounds, contenders, warmUps = 0) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = -warmUps; round < rounds; round++) {
    for (let index = 0; index < names.length; index++) {
      const name = names[(index + round + warmUps) % names.length];
      const sample = await contenders[name]();
      if (round >= 0) samples[name].push(...[sample].flat());
    }
  }
  return Object.fromEntries(names.map((name) => [name, median(samples[name])]));
}

export function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Runs a Node script, and gives its time and its peak memory in MB. */
export function measureNode(box, args, options = {}) {
  const probe = `${box.base}/peak.cjs`;
  box.write({
    [probe]: 'process.on("exit", () => require("fs").writeSync(3, String(process.resourceUsage().maxRSS)));',
  });
  const start = performance.now();
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.root };
  const { output } = spawnSync(process.execPath, ["--require", probe, ...args], {
    cwd: box.root,
    env,
    stdio: ["pipe", options.discard ? "ignore" : "pipe", "inherit", "pipe"],
    input: options.input ?? "",
  });
  return { time: performance.now() - start, megabytes: Number(output[3]) / 1024, stdout: String(output[1]) };
}

export let misses = 0;

/** Prints a figure, and whether it is within its target. */
export function show(label, figure, value, most) {
  const isMet = most === undefined || value <= most;
  if (!isMet) misses++;
  console.log(
    `  ${label.padEnd(58)} ${figure}${most === undefined ? "" : `  (${isMet ? "within" : "MISSES"} ${Number(most.toFixed(2))})`}`,
  );
}

export const ratio = (label, value, most) => show(label, value.toFixed(2), value, most);

/** The first calls of a session pay for the client's shell, and for loading whatever stays warm. */
const SKIPPED = 5;

/** For each later call, the time from the model's answer to its next request. */
export function betweenCalls(turns) {
  return turns.slice(SKIPPED + 1).map(({ arrived }, index) => arrived - turns[SKIPPED + index].answered);
}
