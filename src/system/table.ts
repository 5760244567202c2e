/** A table whose keys each hold one or more names, separated by white space. */
export type Table<T> = Readonly<Record<string, T>>;

export function isAmong(names: string, name: string): boolean {
  for (let at = name ? names.indexOf(name) : -1; at !== -1; at = names.indexOf(name, at + 1)) {
    if (names.charAt(at - 1) <= " " && names.charAt(at + name.length) <= " " && !name.includes(" ")) return true;
  }
  return false;
}

export function lookUp<T>(table: Table<T>, name: string): T | undefined {
  const key = Object.keys(table).find((names) => isAmong(names, name));
  return key === undefined ? undefined : table[key];
}
