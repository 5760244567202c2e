import { afterAll } from "vitest";
import { removeSandboxes } from "./sandbox.mjs";

afterAll(removeSandboxes);
