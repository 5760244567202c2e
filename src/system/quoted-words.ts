// Words with quotes, where no shell is meant: in a pattern, an alias or a slash command. Nothing is expanded or escaped.

export function quotedWords(text: string): string[] {
  return Array.from(text.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g), ([word]) => withoutQuotes(word));
}

export function withoutQuotes(word: string): string {
  return word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");
}
