import type { createHash, Hash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { rawPath } from "../../system/raw-names.ts";

const READ_BYTES = 2 ** 20;

/** Names bytes as git does, so that a file can be compared with a commit's without reading that. */
export class Hasher {
  private readonly create: typeof createHash;

  private constructor(create: typeof createHash) {
    this.create = create;
  }

  static async load(): Promise<Hasher> {
    return new Hasher((await import("node:crypto")).createHash);
  }

  ofBytes(bytes: Buffer): string {
    return this.start(bytes.length).update(bytes).digest("hex");
  }

  /** As git ends its index with. */
  checksum(bytes: Buffer): Buffer {
    return this.create("sha1").update(bytes).digest();
  }

  /** Of the first `size` bytes. Undefined if the file is shorter than that. */
  ofFile(path: string, size: number, onRead?: (bytes: Buffer) => void): string | undefined {
    // Without O_NONBLOCK, a pipe that has just taken the file's place would never open.
    const descriptor = openSync(rawPath(path), constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    try {
      const hash = this.start(size);
      for (let done = 0; done < size; ) {
        const buffer = Buffer.allocUnsafe(Math.min(size - done, READ_BYTES));
        const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, done));
        if (bytes.length === 0) return undefined;
        hash.update(bytes);
        onRead?.(bytes);
        done += bytes.length;
      }
      return hash.digest("hex");
    } finally {
      closeSync(descriptor);
    }
  }

  private start(size: number): Hash {
    return this.create("sha1").update(`blob ${size}\0`);
  }
}
