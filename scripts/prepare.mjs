// Builds the package for an install from a checkout or a git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// For a global install, npm runs this without having installed what the build needs.
if (!existsSync("node_modules/esbuild")) {
  execSync("npm ci --ignore-scripts --include=dev --global=false --location=project --prefix=.", {
    stdio: ["ignore", 2, 2],
  });
}
await import("./build.mjs");
