// A bundle of its own, loaded only when a user's module is not in the cache.
import { transform } from "sucrase";

export function transpile(source: string, filePath: string): string {
  return transform(source, { filePath, transforms: ["typescript", "imports"], disableESTransforms: true }).code;
}
