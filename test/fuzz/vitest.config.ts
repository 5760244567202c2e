import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  define: base.define,
  test: { include: ["test/fuzz/*.fuzz.ts"], setupFiles: base.test.setupFiles, testTimeout: 0 },
});
