// Builds the package, first installing what the build needs if that is missing.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// That is so in a fresh clone, and when npm runs this for a global install.
if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --ignore-scripts --include=dev --global=false --location=project --prefix=.", {
    stdio: ["ignore", 2, 2],
  });
}
await import("./build.mjs");
