// As much of OpenCode's plugin interface as plugin.ts uses.

export interface Part {
  type: string;
  id?: string;
  sessionID?: string;
  messageID?: string;
  text?: string;
  /** Added by the client, and not shown to the person. */
  synthetic?: boolean;
  url?: string;
  resource?: { text?: string };
  time?: { end?: number };
  callID?: string;
  state?: { status: string; error?: string };
}

export interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; parentID?: string };
    part?: Part;
    patterns?: string[];
    error?: { name: string; data?: { message?: string } };
  };
}

export interface ToolCall {
  tool: string;
  sessionID: string;
  callID: string;
  args?: object;
}

export interface ToolResult {
  output?: string;
  /** An MCP tool has this in place of `output`. */
  content?: Part[];
  metadata?: { output?: string; exit?: number | null };
}

export interface PluginInput {
  directory: string;
  client: {
    session: { promptAsync(request: { path: { id: string }; body: { parts: Part[] } }): Promise<unknown> };
    tui: { showToast(request: { body: { message: string; variant: string; duration: number } }): Promise<unknown> };
  };
}

export interface Hooks {
  "chat.message"(input: { sessionID: string }, output: { message: { id: string }; parts: Part[] }): Promise<void>;
  "tool.execute.before"(call: ToolCall, output: { args: Record<string, unknown> }): Promise<void>;
  "tool.execute.after"(call: ToolCall, result: ToolResult): Promise<void>;
  "shell.env"(input: { sessionID?: string }, output: { env: Record<string, string> }): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  dispose(): Promise<void>;
}
