// The projects in which things are measured.
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox, TOOLS } from "../test/support/sandbox.mjs";

export const peerFor = (flag) => [`${TOOLS}/.bin/cc-safety-net`, "hook", flag];
export const PEER = peerFor("--coding-cli");
const UNSAVED = 20;

export function ordinaryProject(config, files = {}, ...flags) {
  const secret = { ".gitignore": ".env\n", ".env": "API_KEY=k9Xv2mQ7pL4wZ8rT1nB6\n" };
  return new Sandbox({ ...secret, "src/a.ts": "export {};\n", "empty.cjs": "", ...files }).install(config, ...flags);
}

/** Packed as a clone is, with 25 files to a folder. Half of the unsaved files are changed, and half are new. */
export async function largeProject(size, config, ...flags) {
  const nameOf = (index) => `src/d${index % (size / 25)}/f${index}.txt`;
  const files = Object.fromEntries(Array.from({ length: size }, (_, index) => [nameOf(index), `${index}\n`]));
  const box = ordinaryProject(config, { ...files, "~/.config/git/config": "[gc]\nauto = 0\n" }, ...flags);
  box.git("gc", "--quiet");
  for (let index = 0; index < UNSAVED / 2; index++)
    box.write({ [nameOf(index)]: "changed\n", [`new${index}.txt`]: "new\n" });
  // Git reads a file again as long as it is no older than the index.
  await sleep(1100);
  box.git("status");
  return box;
}
