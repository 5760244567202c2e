import { createHash } from "node:crypto";
import { escapeMarkup } from "../system/text.ts";
import type { PageData } from "./data.ts";

/** The bundler fills these in from browser/. */
declare const __REPORT_SCRIPT__: string;
declare const __REPORT_STYLE__: string;

export function renderReport(data: PageData): string {
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const panel = (id: string, heading: string): string =>
    `<section id="${id}" aria-labelledby="${id}-heading"><h2 id="${id}-heading" tabindex="-1">${heading}</h2><div></div></section>`;
  // The policy lets only our own script run and nothing load, whatever the log holds.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hash(__REPORT_SCRIPT__)}; style-src ${hash(__REPORT_STYLE__)}">
<title>${escapeMarkup(data.title)}: hookwright report</title>
<style>${__REPORT_STYLE__}</style>
</head>
<body>
<header>
<div><h1>${escapeMarkup(data.title)}</h1><p id="span"></p></div>
<form role="search">
<label>Search <input id="search" type="search" placeholder="Press / to search" autocomplete="off"></label>
<label>Show <select id="show"><option value="">Everything</option><option value="stopped">Stopped</option><option value="ran">Asked and ran</option><option value="failed">Failed</option><option value="changes">File changes</option></select></label>
<label>Verdict <select id="verdict"><option value="">All</option><option>pass</option><option>ask</option><option>deny</option></select></label>
<label>Kind <select id="kind"><option value="">All</option></select></label>
<label>Project <select id="project"><option value="">All</option></select></label>
<label>Session <select id="session"><option value="">All</option></select></label>
<label>File <input id="file" autocomplete="off"></label>
<label>From <input id="from" type="datetime-local"></label>
<label>To <input id="to" type="datetime-local"></label>
<button id="clear" type="reset">Clear</button>
</form>
</header>
<main>
<div id="notices" role="status"></div>
<dl id="totals"></dl>
${panel("activity", "Activity")}
<div class="panels">
${panel("stopped", "Stopped, by rule")}
${panel("failing", "Failures")}
${panel("files", "Most-changed files")}
${panel("hooks", "Time that hooks took")}
</div>
${panel("sessions", "Sessions")}
${panel("timeline", "Timeline")}
</main>
<noscript>This report needs JavaScript.</noscript>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${__REPORT_SCRIPT__}</script>
</body>
</html>
`;
}
