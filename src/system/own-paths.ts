// Where hookwright's own files lie, for every agent alike. The docs promise these paths.

export const OWN_FOLDER = ".claude";
export const CONFIG_NAME = "hookwright.json";
export const PROJECT_CONFIG: string = `${OWN_FOLDER}/${CONFIG_NAME}`;
export const LOCAL_CONFIG: string = `${OWN_FOLDER}/hookwright.local.json`;
export const PROJECT_RUNTIME: string = `${OWN_FOLDER}/hookwright`;
/** The file that a settings entry starts. It is written last, so a runtime that has it is whole. */
export const LAUNCHER = "run";

/** Below the home folder. It has no version in its name, so that no settings entry changes with one. */
export const PERSONAL_RUNTIME: string = `${PROJECT_RUNTIME}/current`;
export const VERSION_FILE = "VERSION";

/** Serves `--user` and `--local` installs, sessions that start in a package, and any project whose own copy has gone. */
export function personalRuntime({ home }: { readonly home: string }): string {
  return `${home}/${PERSONAL_RUNTIME}`;
}

/** The runtime that an install of this level starts first. */
export function runtimeAt(machine: { readonly home: string }, root: string, level: string): string {
  return level === "project" ? `${root}/${PROJECT_RUNTIME}` : personalRuntime(machine);
}
