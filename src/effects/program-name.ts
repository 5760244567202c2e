import { display } from "./marks.ts";

/** `/usr/bin/git`, `git.exe` and zsh's `=git` are all `git`, and `mkfs.ext4` is `mkfs`. */
export function programName(word: string): string {
  const name = display(word).split(/[\\/]/).at(-1) ?? "";
  return name
    .replace(/^=(?=\w)|\.(exe|cmd|bat)$/gi, "")
    .toLowerCase()
    .replace(/^(mkfs|newfs)[._].*/, "$1");
}
