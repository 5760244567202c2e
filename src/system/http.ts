// A POST with bounded retries. No message from here ever holds the URL, which may be a secret.
import { codeOf, Fault } from "./errors.ts";
import { pause } from "./lock.ts";
import type { Env } from "./machine.ts";

export interface Post {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | Uint8Array<ArrayBuffer>;
}

export interface Retry {
  readonly attempts: number;
  readonly statuses: (status: number) => boolean;
}

export interface Answer {
  /** Undefined if the server was not reached. */
  readonly status: number | undefined;
  readonly body: Uint8Array;
  readonly problem: string | undefined;
}

const TIMEOUT_MS = 10_000;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 120_000;

/** Fills in `$NAME` and `${NAME}`. */
export function fromEnvironment(text: string, env: Env): string {
  return text.replace(/\$(?:\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? "";
    const value = env[name]?.trim();
    if (!value) throw new Fault(`the environment variable ${name} is not set`);
    return value;
  });
}

export function headersFrom(headers: Post["headers"] | undefined, env: Env): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), fromEnvironment(value, env)]),
  );
}

export function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Fault("its URL is not an http or https address");
  return url;
}

export async function post(request: Post, retry: Retry): Promise<Answer> {
  for (let attempt = 1; ; attempt++) {
    const { retryAfter, ...answer } = await postOnce(request);
    const wait = retryAfter ?? backoffMs(attempt);
    const mayRetry = answer.status === undefined || retry.statuses(answer.status);
    if (!mayRetry || attempt >= retry.attempts || wait > LONGEST_WAIT_MS) return answer;
    await pause(wait);
  }
}

async function postOnce({ url: address, headers, body }: Post): Promise<Answer & { retryAfter?: number | undefined }> {
  const url = parseUrl(address);
  // Node makes a header of a login in the URL, and would stumble over a bare % in it.
  url.password = url.password.replace(/%(?![\da-f]{2})/gi, "%25");
  try {
    const { send } = await import("./http-send.ts");
    const response = await send(url, { "user-agent": "hookwright", ...headers }, body, AbortSignal.timeout(TIMEOUT_MS));
    const { statusCode: status = 0 } = response;
    return {
      status,
      body: await (await import("node:stream/consumers")).buffer(response).catch(() => new Uint8Array()),
      problem: status >= 200 && status < 300 ? undefined : `the server answered ${status}`,
      retryAfter: retryAfterMs(response.headers["retry-after"] ?? ""),
    };
  } catch (error) {
    const cause = codeOf(error) === "ABORT_ERR" ? "timed out" : (codeOf(error) ?? "unknown");
    return { status: undefined, body: new Uint8Array(), problem: `the server could not be reached (${cause})` };
  }
}

/** Doubles each time, give or take a quarter, so that senders that failed together do not retry together. */
function backoffMs(attempt: number): number {
  const jitter = 0.75 + Math.random() / 2;
  return FIRST_WAIT_MS * 2 ** (attempt - 1) * jitter;
}

/** The header holds either seconds or a date. */
function retryAfterMs(header: string): number | undefined {
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
