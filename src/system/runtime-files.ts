// What the bundled runtime consists of.
import { readFileSync } from "node:fs";
import { VERSION } from "./build.ts";
import { exists, isFile, namesIn, readText, writeUserFile } from "./files.ts";
import type { Machine } from "./machine.ts";
import { LAUNCHER, personalRuntime, runtimeAt, VERSION_FILE } from "./own-paths.ts";
import { isOlder } from "./versions.ts";

export function runtimeFiles(runtime: string): Map<string, Buffer> {
  const names = [
    ...namesIn(runtime).filter((name) => name !== LAUNCHER && !name.endsWith(".tmp") && isFile(`${runtime}/${name}`)),
    LAUNCHER,
  ];
  return new Map(names.map((name) => [name, readFileSync(`${runtime}/${name}`)]));
}

function versionOfRuntime(runtime: string): string | undefined {
  return readText(`${runtime}/${VERSION_FILE}`)?.trim();
}

/** Where the runtime has gone, `init` would put this one. */
export function installedVersion(machine: Machine, root: string, level: string): string {
  return versionOfRuntime(runtimeAt(machine, root, level)) ?? VERSION;
}

/** The newest version that has run on this machine serves. */
export function keepSpareRuntime(machine: Machine, runtime: string): void {
  const spare = personalRuntime(machine);
  if (exists(`${spare}/${LAUNCHER}`) && !isOlder(versionOfRuntime(spare) ?? "0.0.0", VERSION)) return;
  for (const [name, content] of runtimeFiles(runtime)) writeUserFile(`${spare}/${name}`, content);
}
