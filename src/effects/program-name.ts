import { display } from "./marks.ts";

/** `/usr/bin/git`, `git.exe` and zsh's `=git` are all `git`. */
export function programName(word: string): string {
  const name = display(word).split(/[\\/]/).at(-1) ?? "";
  return name.replace(/^=(?=\w)|\.(exe|cmd|bat)$/gi, "").toLowerCase();
}
