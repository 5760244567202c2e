// A generated page of the manual.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./source.mjs";

export const cell = (text) => text.replaceAll("|", "\\|");

/** With --check, it only says whether the page is current. */
export function writePage(name, text) {
  if (!process.argv.includes("--check")) writeFileSync(join(root, name), text);
  else if (readFileSync(join(root, name), "utf8") !== text) {
    console.error(`${name} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}
