// Cuts a large file where its content says so, and not at fixed places. So an insertion changes only the chunks around it.

const LEAST_BYTES = 48 * 1024;
export const MOST_CHUNK_BYTES: number = 256 * 1024;
/** One place in 16,384 is a cut, so a chunk has 64 kB on average. The high bits depend on the last 32 bytes. */
const CUT_MASK = 0xfffc_0000 | 0;

/** A fixed, well-mixed number for each byte. Changing them costs room, and nothing else. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e37_79b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85eb_ca6b);
});

/** Takes a file's bytes piece by piece, and hands on its chunks. */
export class Chunker {
  private readonly onChunk: (chunk: Buffer) => void;
  private rest: Buffer = Buffer.alloc(0);

  constructor(onChunk: (chunk: Buffer) => void) {
    this.onChunk = onChunk;
  }

  add(bytes: Buffer): void {
    this.rest = Buffer.concat([this.rest, bytes]);
    while (this.rest.length >= MOST_CHUNK_BYTES) this.cut();
  }

  end(): void {
    while (this.rest.length > 0) this.cut();
  }

  private cut(): void {
    const length = firstChunkLength(this.rest);
    this.onChunk(this.rest.subarray(0, length));
    this.rest = this.rest.subarray(length);
  }
}

/** By the gear hash, as in FastCDC. */
function firstChunkLength(bytes: Buffer): number {
  const most = Math.min(bytes.length, MOST_CHUNK_BYTES);
  let hash = 0;
  for (let at = LEAST_BYTES; at < most; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] as number] as number)) | 0;
    if ((hash & CUT_MASK) === 0) return at + 1;
  }
  return most;
}
