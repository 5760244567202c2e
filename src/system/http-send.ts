// One HTTP request, through the proxy that the environment names. Node's own fetch would ignore that.
import { type IncomingMessage, request as overHttp } from "node:http";
import { request as overHttps } from "node:https";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";

/** No proxy could reach a collector on this machine. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** It follows no redirect, which could take the body and its headers to another host. */
export function send(
  url: URL,
  headers: Readonly<Record<string, string>>,
  body: string | Uint8Array,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const isSecure = url.protocol === "https:";
  const proxy = LOOPBACK.test(url.hostname) ? "" : getProxyForUrl(url.href);
  const agent = proxy ? new (isSecure ? HttpsProxyAgent : HttpProxyAgent)(proxy, { signal }) : undefined;
  return new Promise((resolve, reject) => {
    (isSecure ? overHttps : overHttp)(url, { method: "POST", headers, agent, signal }, resolve)
      .on("error", reject)
      .end(body);
  });
}
