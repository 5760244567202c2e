// Why an undo cannot be done whole. It then changes nothing.
import type { SkipReason } from "../../core/work.ts";
import type { Holder } from "../../system/open-files.ts";
import type { HeadStep } from "../timeline/types.ts";

/** How the call moved a branch. */
export interface Move {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly steps: readonly HeadStep[];
}

export type Obstacle =
  | { readonly kind: "edited" | "deleted" | "in-the-way" | "staged" | "checkout-changed"; readonly path: string }
  | { readonly kind: "no-copy"; readonly path: string; readonly why: SkipReason | "evicted" }
  | { readonly kind: "no-commit"; readonly name: string }
  | { readonly kind: "other-branch"; readonly top: string; readonly was: string; readonly is: string }
  | { readonly kind: "worktree-gone" | "in-progress" | "git-busy"; readonly top: string }
  | { readonly kind: "checked-out"; readonly name: string; readonly top: string }
  | { readonly kind: "moved"; readonly name: string }
  /** `name` is the ref that has the commits. */
  | { readonly kind: "built-on" | "pushed"; readonly name: string; readonly move?: Move | undefined }
  | { readonly kind: "held-open"; readonly path: string; readonly holder: Holder }
  | { readonly kind: "unwritable"; readonly path: string };

/** What `--force` does about each: it replaces what is there, which is saved, or leaves that part out, or stops all the same. */
export const UNDER_FORCE: Readonly<Record<Obstacle["kind"], "replaces" | "leaves" | "stops">> = {
  edited: "replaces",
  deleted: "replaces",
  "in-the-way": "replaces",
  staged: "replaces",
  "other-branch": "replaces",
  "worktree-gone": "leaves",
  "checkout-changed": "leaves",
  "no-copy": "leaves",
  "no-commit": "leaves",
  "in-progress": "leaves",
  "checked-out": "leaves",
  moved: "leaves",
  "built-on": "leaves",
  pushed: "leaves",
  "held-open": "stops",
  "git-busy": "stops",
  unwritable: "stops",
};
