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

export function link(text: string, onclick: () => void): HTMLButtonElement {
  return element("button", { type: "button", className: "link", title: text, onclick }, text);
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
  const headCells = headings.map((heading) => element("th", { scope: "col" }, heading));
  const bodyRows = rows.map((cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell))));
  return element("table", {}, element("thead", {}, element("tr", {}, ...headCells)), element("tbody", {}, ...bodyRows));
}

/** Shows a long list a page at a time. */
export function paged<T>(panel: string, items: readonly T[], size: number, draw: (page: readonly T[]) => Node): void {
  const showPage = (start: number): HTMLButtonElement[] => {
    const end = Math.min(start + size, items.length);
    const buttons = [pageButton("Previous", start - size), pageButton("Next", start + size)];
    const position = element("span", {}, `${count(start + 1)} to ${count(end)} of ${count(items.length)}`);
    fill(
      panel,
      items.length === 0 ? empty("Nothing matches.") : draw(items.slice(start, end)),
      items.length > size && element("nav", { ariaLabel: `Pages of ${panel}` }, ...buttons, position),
    );
    return buttons;
  };
  const pageButton = (label: string, start: number): HTMLButtonElement => {
    const onclick = (): void => {
      // Drawing replaces the button that had the focus. Its successor gets it, or the other one if that is disabled.
      const enabled = showPage(start).filter(({ disabled }) => !disabled);
      const successor = enabled.find(({ name }) => name === label) ?? enabled[0];
      successor?.focus();
    };
    const disabled = start < 0 || start >= items.length;
    return element("button", { type: "button", name: label, disabled, onclick }, label);
  };
  showPage(0);
}
