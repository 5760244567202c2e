// Writes files' sizes and times in the format of git's index (version 2, see gitformat-index), so that git can say which of
// them have changed. It does that on all cores, several times faster than Node can.
import type { BigIntStats } from "node:fs";
import { bytesOfName } from "../../system/raw-names.ts";
import type { Hasher } from "../store/hasher.ts";

export interface IndexedFile {
  /** Relative to the folder that git is given as its working tree. */
  readonly name: string;
  readonly stats: BigIntStats;
}

const NANOSECONDS = 1_000_000_000n;
const FIXED_BYTES = 62;
const LONGEST_COUNTED_NAME = 0xfff;
/** Git takes a size of zero at its word only for this object. No other entry's object is ever looked at. */
const EMPTY_OBJECT = Buffer.from("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391", "hex");

export function statIndexOf(files: readonly IndexedFile[], hasher: Hasher): Buffer {
  const named = files.map(({ name, stats }) => ({ name: bytesOfName(name), stats }));
  const entries = named.sort((one, other) => one.name.compare(other.name)).map(entryOf);
  const header = Buffer.from("DIRC\0\0\0\x02\0\0\0\0", "latin1");
  header.writeUInt32BE(entries.length, 8);
  const content = Buffer.concat([header, ...entries]);
  return Buffer.concat([content, hasher.checksum(content)]);
}

function entryOf({ name, stats }: { readonly name: Buffer; readonly stats: BigIntStats }): Buffer {
  const { ctimeNs, mtimeNs, dev, ino, uid, gid, size } = stats;
  const times = [ctimeNs, mtimeNs].flatMap((time) => [time / NANOSECONDS, time % NANOSECONDS]);
  const fields = [...times, dev, ino, gitMode(stats), uid, gid, size];
  // One to eight zero bytes follow the name, up to a multiple of eight.
  const entry = Buffer.alloc((FIXED_BYTES + name.length + 8) & ~7);
  for (const [at, field] of fields.entries()) entry.writeUInt32BE(Number(BigInt.asUintN(32, field)), at * 4);
  EMPTY_OBJECT.copy(entry, 40);
  entry.writeUInt16BE(Math.min(name.length, LONGEST_COUNTED_NAME), 60);
  name.copy(entry, FIXED_BYTES);
  return entry;
}

function gitMode(stats: BigIntStats): bigint {
  if (stats.isSymbolicLink()) return 0o120000n;
  return stats.mode & 0o100n ? 0o100755n : 0o100644n;
}
