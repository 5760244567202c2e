type Child = Node | string | false | undefined;

/** Strings only ever become text nodes, so nothing in the log can become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function fill(panel: string, ...children: Child[]): void {
  byId(panel).lastElementChild?.replaceWith(element("div", {}, ...children));
}

export function empty(text: string): HTMLElement {
  return element("p", { className: "empty" }, text);
}

const numbers = new Intl.NumberFormat();
const moments = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});

export const count = (value: number): string => numbers.format(value);
export const moment = (time: number): string => moments.format(time);

export function table(headings: readonly string[], rows: readonly (readonly Child[])[]): HTMLTableElement {
  const head = element(
    "thead",
    {},
    element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading))),
  );
  return element(
    "table",
    {},
    head,
    element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))))),
  );
}

/** Shows a long list a page at a time. */
export function paged<T>(
  panel: string,
  items: readonly T[],
  size: number,
  draw: (page: readonly T[]) => Node,
  start = 0,
  focus?: string,
): void {
  const turn = (label: string, to: number): HTMLButtonElement =>
    element(
      "button",
      {
        type: "button",
        name: label,
        disabled: to < 0 || to >= items.length,
        onclick: () => paged(panel, items, size, draw, to, label),
      },
      label,
    );
  const position = element(
    "span",
    {},
    `${count(start + 1)} to ${count(Math.min(start + size, items.length))} of ${count(items.length)}`,
  );
  const buttons = [turn("Previous", start - size), turn("Next", start + size)];
  fill(
    panel,
    items.length === 0 ? empty("Nothing matches.") : draw(items.slice(start, start + size)),
    items.length > size && element("nav", { ariaLabel: `Pages of ${panel}` }, ...buttons, position),
  );
  if (focus)
    (
      buttons.find(({ name, disabled }) => name === focus && !disabled) ?? buttons.find(({ disabled }) => !disabled)
    )?.focus();
}
