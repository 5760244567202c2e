// What Claude Code makes of a settings file: which hooks it finds there, and whether it loads the file at all.
import { type JsonDocument, parseDocument } from "../../system/json-document.ts";
import { type SettingsProblem, settingsProblems } from "./settings-problems.ts";

/** The problems for which the client ignores the whole file. */
export function rejectionsOf(document: JsonDocument): SettingsProblem[] {
  return settingsProblems(document).filter(({ fatal }) => fatal);
}

export function isRejected(text: string): boolean {
  return rejectionsOf(parseDocument(text)).length > 0;
}
