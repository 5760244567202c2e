// What can be worked out again. New values wait in memory until the engine applies an outcome, so deciding writes nothing.
import { debug } from "../system/debug.ts";
import { readJson, remove, writePrivate } from "../system/files.ts";
import type { Machine } from "../system/machine.ts";
import { type CacheName, cacheFile } from "./paths.ts";

export class Caches {
  private readonly machine: Machine;
  private readonly unsaved = new Map<string, object>();

  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** A damaged file may hold anything, so the caller checks what it gets. */
  read<T extends object>(cache: CacheName, key: string): Partial<T> | undefined {
    const file = cacheFile(this.machine, cache, key);
    return this.unsaved.get(file) ?? readJson<T>(file);
  }

  remember(cache: CacheName, key: string, value: object): void {
    this.unsaved.set(cacheFile(this.machine, cache, key), value);
  }

  forget(cache: CacheName, key: string): void {
    remove(cacheFile(this.machine, cache, key));
  }

  save(): void {
    for (const [file, value] of this.unsaved) {
      try {
        writePrivate(file, JSON.stringify(value));
      } catch (error) {
        // The next event is only slower. The audit log reports a state folder that cannot be written.
        debug("cache not saved", { error });
      }
    }
    this.unsaved.clear();
  }
}

/** The part that deciding may use. */
export type CacheReader = Pick<Caches, "read" | "remember">;
