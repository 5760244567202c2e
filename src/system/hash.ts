import { hash as portableSha256 } from "fast-sha256";

/** For short text. Loading `node:crypto` would cost a tool call 4 ms, far more than hashing in JavaScript. */
export function sha256(text: string): string {
  return Buffer.from(portableSha256(Buffer.from(text))).toString("hex");
}

/** For bulk data, where the native code repays its load time. */
export async function bulkHasher(): Promise<(data: string | Uint8Array) => string> {
  const { createHash } = await import("node:crypto");
  return (data) => createHash("sha256").update(data).digest("hex");
}
