// Streams a log, in constant memory.
import { closeSync, openSync, readSync } from "node:fs";
import { codeOf } from "../../system/errors.ts";
import { logFiles } from "./chain.ts";
import type { Cursor } from "./export-state.ts";

/** `offset` is where the next line starts. */
export interface LogLine extends Cursor {
  readonly text: string;
  readonly number: number;
}

const CHUNK_BYTES = 2 ** 18;

/** Whole lines only: one that is still being written is left for the next reader. */
export function* readLines(folder: string, from: Cursor = { file: "", offset: 0 }): Generator<LogLine> {
  for (const file of logFiles(folder).filter((name) => name >= from.file)) {
    let descriptor: number;
    try {
      descriptor = openSync(`${folder}/${file}`, "r");
    } catch (error) {
      if (codeOf(error) === "ENOENT") continue;
      throw error;
    }
    try {
      let [offset, number] = [file === from.file ? from.offset : 0, 0];
      let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      for (;;) {
        const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
        let start = 0;
        for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
          yield { file, offset: offset + end + 1, number: ++number, text: chunk.toString("utf8", start, end) };
          start = end + 1;
        }
        offset += start;
        if (chunk.length < buffer.length) break;
        if (start === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
      }
    } finally {
      closeSync(descriptor);
    }
  }
}
