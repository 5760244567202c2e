// What the history stores. docs/undo.md says what it is for, and docs/architecture.md how the parts work together.
import type { Change, SkipReason, Version } from "../core/work.ts";
import type { ProjectContext } from "../project/context.ts";
import type { ProjectState } from "../state/project-state.ts";

export const HISTORY_FORMAT = 1;
export const ABSENT: Version = { kind: "absent" };

export interface HistoryContext extends ProjectContext {
  readonly state: ProjectState;
}

/** Some folders at one moment. It lists only what differs from the commits that are checked out in them. */
export interface Snapshot {
  /** By the file system's clock. */
  readonly time: number;
  readonly roots: readonly string[];
  readonly files: Record<string, Version>;
  /** Folders of whose untracked content nothing is known. */
  readonly skipped: Record<string, Skip>;
  /** By the top of the working tree. */
  readonly checkouts: Record<string, Checkout>;
  /** By the folder that a repository's worktrees share. */
  readonly repositories: Record<string, RepositoryState>;
}

/** The project's newest look. Entries after `seq` are of calls that looked only at their own files. */
export interface Latest {
  readonly version: number;
  readonly mainRoot: string;
  readonly seq: number;
  readonly look: Snapshot;
}

/** `loose-files` is for the files directly in a folder, where there are too many. Its subfolders are covered. */
export type Skip = "regenerable" | "own" | "loose-files" | SkipReason;

export interface Head {
  readonly commit: string | undefined;
  readonly branch: string | undefined;
}

export interface Checkout extends Head {
  readonly top: string;
  readonly gitFolder: string;
  readonly commonFolder: string;
  /** The paths whose commit, index and file are not known to agree. */
  readonly tracked: Readonly<Record<string, Tracked>>;
  readonly index: IndexFacts;
}

/** What only changes with the index or the repository's config, and so is asked for only then. */
export interface IndexFacts {
  readonly signature: string | undefined;
  /** The files that have a flag, which makes git overlook or misreport their changes. */
  readonly hidden: Readonly<Record<string, Staged>>;
  readonly submodules: readonly string[];
  /** The folders in which it tracks something, below the top. */
  readonly folders: readonly string[];
  readonly gitOptions: readonly string[];
}

export interface Staged {
  /** `<mode> <object> <stage>`, as `git ls-files --stage` prints it. A conflict has several, and a removed file none. */
  readonly entries: readonly string[];
  readonly flags?: readonly ("assume-unchanged" | "skip-worktree" | "intent-to-add")[] | undefined;
}

export interface Tracked extends Staged {
  /** `<mode> <object>` in the last commit, or empty. */
  readonly committed: string;
}

export interface Stash {
  readonly commit: string;
  readonly message: string;
}

export interface RepositoryState {
  readonly signature: string | undefined;
  /** Tells a repository from one that was made in its place. */
  readonly folderId: string | undefined;
  readonly refs: Readonly<Record<string, string>>;
  /** Those that stand for another ref, such as `origin/HEAD`. */
  readonly symbolicRefs: Readonly<Record<string, string>>;
  /** Newest first. */
  readonly stashes: readonly Stash[];
  readonly mirror: Mirror;
}

/** The history's hard links to a repository's objects. */
export interface Mirror {
  readonly name: string;
  /** Each folder of objects, with its stamp when it was last linked. */
  readonly linked: Readonly<Record<string, string>>;
  readonly gap?: SkipReason | undefined;
}

export interface FileChange {
  readonly path: string;
  readonly before: Version;
  readonly after: Version;
  /** When it happened, by the file system's clock. */
  readonly at: number;
  readonly movedFrom?: string | undefined;
  /** Why an undo leaves it: git's own move of HEAD brought it, or it was moved here from a place that we do not see. */
  readonly stays?: "git" | "arrived" | undefined;
  /** What a move of HEAD changed in this file besides. An undo keeps that. */
  readonly upstream?: { readonly before: Version; readonly after: Version } | undefined;
  /** Present if it is work on the project's own files, which features act on. */
  readonly work?: Pick<Change, "root" | "via"> | undefined;
}

/** A repository as the commands that restore it need it. */
export interface GitPlace {
  readonly top: string;
  readonly commonFolder: string;
  readonly mirror: string;
}

export type GitChange = GitPlace &
  (
    | { readonly kind: "index"; readonly path: string; readonly before: Staged; readonly after: Staged }
    | {
        readonly kind: "ref";
        readonly name: string;
        readonly before?: string | undefined;
        readonly after?: string | undefined;
      }
    | { readonly kind: "stashes"; readonly before: readonly Stash[]; readonly after: readonly Stash[] }
    | { readonly kind: "head"; readonly before: Head; readonly after: Head; readonly how: HeadMove }
    | { readonly kind: "new" }
    | { readonly kind: "lost"; readonly checkout: Checkout; readonly repository: RepositoryState }
  );

/** `back` is a reset to an earlier commit of the same branch. `other` is a pull, a merge, a rebase or a switch. */
export type HeadMove = "commit" | "back" | "other";

export interface Delta {
  readonly files: readonly FileChange[];
  readonly git: readonly GitChange[];
}

export interface Turn {
  readonly id: string;
  readonly prompt: string;
}

export interface Author {
  /**
   * `fix` is our own formatter or task. `job` is a task that nobody waited for, beside which the person may have worked.
   * `between` is anything that happened outside a call.
   */
  readonly kind: "call" | "fix" | "job" | "between" | "undo";
  readonly label: string;
  readonly session?: string | undefined;
  readonly turn?: Turn | undefined;
  /** The subagent. */
  readonly agent?: string | undefined;
  /** The id of the call that a fix followed. They are undone together. */
  readonly partOf?: string | undefined;
}

export interface Entry extends Author, Delta {
  readonly version: number;
  /** Its place in the journal. Order never depends on the clock. */
  readonly seq: number;
  readonly id: string;
  readonly time: string;
  /** Another call ran at the same time, so some of these changes may be that one's. */
  readonly overlapped?: true | undefined;
  readonly undid?: Undid | undefined;
}

/** What an undo took back. */
export interface Undid {
  readonly ids: readonly string[];
  /** Only their changes at and below these. If empty, all. */
  readonly paths: readonly string[];
}

/** What is known of a call before it runs. */
export interface CallPlan extends Author {
  /** Finds it again afterwards. */
  readonly key: string;
  /** The paths that it is known to change. */
  readonly named: readonly string[];
  /** The part of those that the agent itself writes, as opposed to what git would discard. Default: all. */
  readonly written?: readonly string[] | undefined;
  /** Paths outside the project that are given to a program of which we do not know what it does with them. */
  readonly mentioned?: readonly string[] | undefined;
  /** `file`: those alone, for certain. `named`: probably those alone. `anything`: it cannot be seen into. */
  readonly reach: "file" | "named" | "anything";
  /** The folders in which it runs. */
  readonly folders: readonly string[];
  /** `only`: git does all the writing that is not named. `also`: git may bring files in beside a script's. */
  readonly gitWrites?: "only" | "also" | undefined;
  readonly isAsked?: boolean | undefined;
}

/** A call whose end has not been heard of. */
export interface OpenCall extends CallPlan {
  readonly id: string;
  readonly time: number;
  /** The journal's last entry when it began. */
  readonly seq: number;
  /** What it names, looked at apart from the project. */
  readonly scope: Scope;
  readonly own: Snapshot;
}

export interface Scope {
  /** Looked into. */
  readonly roots: readonly string[];
  /** Looked at, but not into. */
  readonly paths: readonly string[];
}
