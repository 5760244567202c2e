// What `init` and `uninstall` need to know of a client. Its adapter provides it.
import type { Install, KnownAgent, Needs } from "../core/agent.ts";
import type { Level } from "../core/project.ts";
import type { Machine } from "../system/machine.ts";

export interface SettingsJob {
  readonly machine: Machine;
  readonly root: string;
  readonly level: Level;
  /** The folder of the runtime that is being installed. */
  readonly runtime: string;
  readonly needs: Needs;
  /** `needs` may lack some events, so those that have an entry keep it. */
  readonly keepsEntries: boolean;
}

export interface EditedSettings {
  readonly text: string;
  /** The client that was found on this machine, with its version. */
  readonly client?: string | undefined;
  /** What the entries cannot guard, and why. */
  readonly unguarded?: string | undefined;
  /** What the person must do before the client runs them. */
  readonly next: string | undefined;
}

export interface Rejection {
  readonly offset: number;
  readonly cause: string;
  readonly fix: string;
}

export interface Installer {
  readonly agent: KnownAgent;
  readonly levels: readonly Level[];
  settingsFile(machine: Machine, root: string, level: Level): string;
  findInstall(machine: Machine, root: string, level: Level): Install | undefined;
  /** What would make the client ignore a whole settings file. */
  rejections(text: string): readonly Rejection[];
  /** The same by the client's own judgement, where it can be asked. That is slower, and knows more. */
  rejectionsByClient?(text: string, machine: Machine): Promise<readonly Rejection[]>;
  /** `text` is undefined where there is no file yet, or a blank one. */
  withEntries(text: string | undefined, job: SettingsJob): Promise<EditedSettings>;
  withoutEntries(text: string): string;
  /** Whether a file that has lost our entries says nothing any more. */
  isEmpty(text: string): boolean;
  /** Folders that hold only our files, such as a plugin. */
  readonly extras?: Extras;
}

export interface Extras {
  folders(machine: Machine, root: string, level: Level): string[];
  /** By their whole paths. */
  files(job: Pick<SettingsJob, "machine" | "root" | "level" | "runtime">): ReadonlyMap<string, string>;
  /** The project's formatter may have restyled an installed one. */
  isSame(path: string, installed: string, wanted: string): boolean;
}
