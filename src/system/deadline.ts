import { Script } from "node:vm";
import { codeOf, Fault } from "./errors.ts";
import { duration } from "./text.ts";

export class Timeout extends Fault {
  constructor(ms: number) {
    super(`it took longer than ${duration(ms)}`);
  }
}

export async function within<T>(ms: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Timeout(ms)), ms);
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

const SLOT = "hookwright.interruptible";

/** Interrupts synchronous work, such as a user's regular expression, which no timer could. */
export function interruptible<T>(ms: number, work: () => T): T {
  Reflect.set(globalThis, Symbol.for(SLOT), work);
  try {
    return new Script(`globalThis[Symbol.for("${SLOT}")]()`).runInThisContext({ timeout: ms, displayErrors: false });
  } catch (error) {
    throw codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? new Timeout(ms) : error;
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(SLOT));
  }
}
