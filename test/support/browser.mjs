import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { TOOLS } from "./sandbox.mjs";

/** Chromium from PATH, or the browser that CHROMIUM names. */
export const chromium =
  process.env.CHROMIUM ||
  spawnSync("sh", ["-c", "command -v chromium || command -v google-chrome || command -v chromium-browser"], {
    encoding: "utf8",
  }).stdout.trim();

export function openBrowser() {
  return createRequire(`${TOOLS}/`)("playwright-core").chromium.launch({ executablePath: chromium });
}
