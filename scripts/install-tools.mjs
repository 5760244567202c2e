// Installs a folder of programs for the tests, unless it already matches its lock file. test/tools holds Claude Code itself.
import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const tools = fileURLToPath(new URL(`../${process.argv[2] ?? "test/tools"}/`, import.meta.url));
const [lock, installed] = [`${tools}package-lock.json`, `${tools}node_modules/.installed-lock`];

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  execSync("npm ci --ignore-scripts", { cwd: tools, stdio: "inherit" });
  copyFileSync(lock, installed);
}
