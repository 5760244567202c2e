const MOST_IN_RANGE = 256;

/** The alternatives of `{a,b}` or `{1..3}`, still as shell text. A long range becomes a wildcard. */
export function alternativesOf(braces: string): string[] {
  const inner = braces.slice(1, -1);
  const parts = [""];
  let depth = 0;
  for (const [token] of inner.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === "{" || token === "(") depth++;
    if (token === "}" || token === ")") depth--;
    if (token === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.length > 1 ? parts : (rangeOf(inner) ?? [`\\{${inner}\\}`]);
}

function rangeOf(text: string): string[] | undefined {
  const [, from, to, step = "1"] = text.match(/^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?(\d+))?$/i) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const isLetters = Number.isNaN(Number(from));
  const [start, end] = isLetters ? [from.charCodeAt(0), to.charCodeAt(0)] : [Number(from), Number(to)];
  const stride = (Number(step) || 1) * (end < start ? -1 : 1);
  const length = Math.floor((end - start) / stride) + 1;
  if (!(length <= MOST_IN_RANGE)) return ["[0-9]*"];
  return Array.from({ length }, (_, index) => {
    const value = start + index * stride;
    return isLetters
      ? `\\${String.fromCharCode(value)}`
      : String(value).padStart(from.startsWith("0") ? from.length : 0, "0");
  });
}
