// Finds the project. The hook and the commands both start here, so they always agree on it.
import type { Disk } from "../core/disk.ts";
import type { Project } from "../core/project.ts";
import { exists } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { LAUNCHER, LOCAL_CONFIG, PROJECT_CONFIG, PROJECT_RUNTIME } from "../system/own-paths.ts";
import { below, isWindowsPath, joinPath, realPath, resolvePath, upwards } from "../system/paths.ts";
import { unique } from "../system/text.ts";
import { findRepository, linkedWorktrees, mainWorktreeOf } from "./repository.ts";

/** A path inside the project, or inside another worktree of its repository. */
export interface Located {
  readonly root: string;
  readonly relative: string;
}

const OWN_MARKERS = [PROJECT_CONFIG, LOCAL_CONFIG, `${PROJECT_RUNTIME}/${LAUNCHER}`];

/**
 * The nearest folder that has hookwright's config or runtime, or that is the top of a repository. Failing that, the nearest
 * with an agent's settings, or else `start` itself. What the home folder holds is the user's, and marks no project.
 */
export function findProject(machine: Machine, start: string, settingsMarkers: readonly string[] = []): Project {
  const folder = realPath(resolvePath("/", start));
  const candidates = [...upwards(folder)].filter((each) => each !== machine.home);
  const nearestWith = (markers: readonly string[]): string | undefined =>
    candidates.find((each) => markers.some((marker) => exists(joinPath(each, marker))));
  return projectAt(nearestWith([".git", ...OWN_MARKERS]) ?? nearestWith(settingsMarkers) ?? folder);
}

/** `root` has its symlinks followed. */
export function projectAt(root: string): Project {
  const repository = findRepository(root);
  const mainTop = repository && mainWorktreeOf(repository);
  const mainRoot = mainTop ? resolvePath(mainTop, below(repository.top, root) ?? "") : root;
  return { root, mainRoot, repository };
}

/** The project's root in each of its repository's worktrees. */
export function worktreeRoots({ root, mainRoot, repository }: Project): string[] {
  if (!repository) return [root];
  const relative = below(repository.top, root) ?? "";
  return unique([root, mainRoot, ...linkedWorktrees(repository).map(({ top }) => resolvePath(top, relative))]);
}

/** `path` has its symlinks followed. */
export function locate(
  { project, disk }: { readonly project: Project; readonly disk: Disk },
  path: string,
): Located | undefined {
  const own = project.repository;
  const holder = own && disk.repository(path);
  const isOtherWorktree = own && holder && holder.top !== own.top && holder.commonFolder === own.commonFolder;
  const root = isOtherWorktree ? resolvePath(holder.top, below(own.top, project.root) ?? "") : project.root;
  const relative = below(root, path);
  return relative === undefined ? undefined : { root, relative };
}

/** A path as a person in the project would write it. */
export function shortPath(project: Project, home: string, path: string): string {
  const inHome = isWindowsPath(path) ? undefined : below(home, path);
  return below(project.root, path) || (inHome ? `~/${inHome}` : path);
}
