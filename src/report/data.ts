// What the page's script is given.

export interface Row {
  readonly time: number;
  /** An index into `sessions`. */
  readonly session: number;
  /** A tool's name, or the type of any other record. */
  readonly kind: string;
  readonly isCall: boolean;
  readonly subject: string;
  readonly verdict?: "ask" | "deny" | undefined;
  readonly rule?: string | undefined;
  readonly failed?: boolean | undefined;
  readonly outcome?: string | undefined;
  /** A refusal's reason, or a piece of output. */
  readonly detail?: string | undefined;
  readonly files?: readonly string[] | undefined;
  /** How long hookwright took, for all events of the call together. */
  readonly hookMs?: number | undefined;
}

export interface PageData {
  readonly title: string;
  readonly sessions: readonly string[];
  readonly rows: readonly Row[];
  /** How many older rows did not fit. */
  readonly leftOut: number;
}
