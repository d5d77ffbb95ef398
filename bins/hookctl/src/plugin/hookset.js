// Starts hookset's hooks in OpenCode 1 and 2. `hookctl` writes this file, and keeps only the entries when it does.

import { execFile } from "node:child_process";
import { parse } from "node:path";

/** @type {Entry[]} */
const entries = [];

/**
 * @typedef {{event: string, matcher?: string, command: string, args: string[], timeout?: number,
 *   protects?: boolean, failsClosed?: boolean}} Entry
 * @typedef {{refusal?: string, context?: string, message?: string, input?: object, output?: string}} Reply
 * @typedef {{tool_name: string, tool_input: object, tool_use_id: string, is_replay?: boolean}} Call
 * @typedef {{tool_response: string, exit_code?: number, is_error?: boolean}} Ended
 * @typedef {{type: string, text?: string}} Block
 * @typedef {{directory: string, parent(session: string): Promise<string | undefined>, tell(text: string): void}} Host
 */

const USER_WIDE = "--user-wide";
const isUserWide = entries.some(({ args }) => args.includes(USER_WIDE));

/** What the project's copy of this file starts in each folder. The user's copy leaves that out. */
const shared = /** @type {{hooksetOfProjects?: Map<string, string[]>}} */ (globalThis);
shared.hooksetOfProjects ??= new Map();
const ofProjects = shared.hooksetOfProjects;

/** @param {Entry} entry */
const keyOf = ({ event, matcher, command, args }) =>
  JSON.stringify([event, matcher, parse(command).name, args.filter((arg) => arg !== USER_WIDE)]);

// These outlive the plugin's instance, which `opencode run` replaces when a stop is refused.
/** @type {Map<string, string | undefined>} What the hooks had for the model at the start of each session. */
const contexts = new Map();
/** @type {Map<string, boolean>} Whether each call that has not ended was let through. */
const begun = new Map();
/** @type {Map<string, string | undefined>} What takes the place of a text in the history, by call. */
const rewritten = new Map();
/** @type {Set<string>} The sessions whose last stop was refused. */
const sentBack = new Set();

/** @param {(string | undefined)[]} texts */
const joined = (...texts) => texts.filter(Boolean).join("\n\n");

/** @param {Block[]} blocks */
const textOf = (blocks) => joined(...blocks.map((block) => block.text));

/** @type {(entry: Entry, cwd: string, payload: string) => Promise<Reply>} */
function start({ command, args, timeout = 600, failsClosed }, cwd, payload) {
  return new Promise((resolve) => {
    const options = { cwd, timeout: timeout * 1000, maxBuffer: Infinity, windowsHide: true };
    const child = execFile(command, args, options, (error, stdout, stderr) => {
      try {
        if (error) throw error;
        resolve(JSON.parse(stdout || "{}"));
      } catch (cause) {
        const message = stderr.trim() || `${command} gave no answer: ${cause}`;
        resolve(error?.code === 2 || failsClosed ? { refusal: message } : { message });
      }
    });
    // A hook need not read its input.
    child.stdin?.on("error", () => {}).end(payload);
  });
}

/**
 * The hooks' side of each event, which is the same in both versions.
 * @param {Host} host
 */
function hooks(host) {
  if (!isUserWide) ofProjects.set(host.directory, entries.map(keyOf));
  /** @type {Map<string, string>} The main session of each session. */
  const roots = new Map();

  /** @type {(session: string) => Promise<string>} */
  async function rootOf(session) {
    const known = roots.get(session);
    if (known) return known;
    const parent = await host.parent(session);
    const root = parent ? await rootOf(parent) : session;
    roots.set(session, root);
    return root;
  }

  /** @type {(event: string, session: string, fields: Record<string, unknown>) => Promise<Reply>} */
  async function fire(event, session, fields) {
    const root = await rootOf(session);
    const taken = (isUserWide && ofProjects.get(host.directory)) || [];
    const subject = fields.tool_name ?? fields.source ?? fields.notification_type;
    const due = entries.filter((entry) => {
      if (entry.event !== event || taken.includes(keyOf(entry)) || (fields.is_replay && !entry.protects)) return false;
      return !entry.matcher || !subject || new RegExp(`^(?:${entry.matcher})$`).test(`${subject}`);
    });
    const agent_id = root === session ? undefined : session;
    const payload = JSON.stringify({
      hook_event_name: event,
      session_id: root,
      agent_id,
      cwd: host.directory,
      ...fields,
    });
    const replies = await Promise.all(due.map((entry) => start(entry, host.directory, payload)));
    /** @param {"refusal" | "context" | "message"} key */
    const all = (key) => joined(...replies.map((reply) => reply[key]));
    if (all("message")) host.tell(all("message"));
    return Object.assign({}, ...replies, { refusal: all("refusal"), context: all("context") });
  }

  return {
    fire,

    /** @param {string} session */
    opening: (session) => contexts.get(session),

    /** Resolves to what the model is to read beside the prompt.
     * @type {(session: string, prompt: string) => Promise<string | undefined>} */
    async prompt(session, prompt) {
      if ((await rootOf(session)) !== session) return;
      if (!contexts.has(session)) {
        contexts.set(session, (await fire("SessionStart", session, { source: "startup" })).context);
      }
      sentBack.delete(session);
      const { refusal, context } = await fire("UserPromptSubmit", session, { prompt });
      if (!refusal) return context;
      host.tell(refusal);
      throw new Error(refusal);
    },

    /** @type {(session: string, call: Call) => Promise<void>} */
    async before(session, call) {
      const { refusal, input } = await fire("PreToolUse", session, call);
      if (refusal) throw new Error(refusal);
      if (!input) return;
      // OpenCode 1 runs the object that it has made, whatever takes its place.
      for (const key of Object.keys(call.tool_input)) Reflect.deleteProperty(call.tool_input, key);
      Object.assign(call.tool_input, input);
    },

    /** Resolves to the text that the model is to get, and whether that withholds any of the tool's own.
     * @type {(session: string, call: Call, ended: Ended)
     *   => Promise<{text: string, replaced: boolean}>} */
    async after(session, call, ended) {
      const { refusal, context, output } = await fire("PostToolUse", session, { ...call, ...ended });
      const text = joined(refusal || (output ?? ended.tool_response), context);
      return { text, replaced: Boolean(refusal) || output !== undefined };
    },

    /** For a text that OpenCode keeps as it was, and sends again with each request.
     * @type {(session: string, call: Call, ended: Ended) => Promise<string>} */
    async afterOnce(session, call, ended) {
      if (!rewritten.has(call.tool_use_id)) {
        const { text } = await this.after(session, call, ended);
        rewritten.set(call.tool_use_id, text === ended.tool_response ? undefined : text);
      }
      return rewritten.get(call.tool_use_id) ?? ended.tool_response;
    },

    /** Resolves to the reason why the agent must go on.
     * @type {(session: string, answer?: string) => Promise<string | undefined>} */
    async stop(session, answer) {
      if ((await rootOf(session)) !== session) return;
      const fields = { stop_hook_active: sentBack.has(session), last_assistant_message: answer };
      const { refusal } = await fire("Stop", session, fields);
      if (refusal) sentBack.add(session);
      return refusal;
    },

    async end() {
      const sessions = [...new Set(roots.values())];
      await Promise.all(sessions.map((session) => fire("SessionEnd", session, { reason: "other" })));
      if (!isUserWide) ofProjects.delete(host.directory);
    },
  };
}

/**
 * OpenCode 1.
 * @typedef {{tool: string, sessionID: string, callID: string}} Tool1
 * @typedef {Block & {metadata?: {hookset?: true}, [key: string]: unknown}} Part1
 * @typedef {{type: string, state?: {status: string, input: object, error: string}} & Tool1} ToolPart1
 * @typedef {{id: string, agent: string, model: object, answer?: string, isOver?: true}} Message1
 * @param {{directory: string, client: {
 *   session: {get(request: object): Promise<{data?: {parentID?: string}}>,
 *     prompt(request: object): Promise<{data?: {info: {error?: object}, parts: Block[]}}>},
 *   tui: {showToast(request: object): Promise<unknown>}}}} context
 */
async function server({ directory, client }) {
  const on = hooks({
    directory,
    parent: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
    tell(message) {
      if (!process.stderr.isTTY) console.error(message);
      client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    },
  });
  /** @type {(call: Tool1, input: object) => Call} */
  const callOf = ({ tool, callID }, input) => ({ tool_name: tool, tool_input: input, tool_use_id: callID });
  /** @type {Map<string, Message1>} The user's latest prompt in each session. */
  const turns = new Map();
  /** @type {Set<Promise<void>>} */
  const stops = new Set();

  /** @type {(id: string, turn: Message1) => Promise<void>} */
  async function stop(id, turn) {
    const text = await on.stop(id, turn.answer);
    if (!text || turns.get(id) !== turn) return;
    const parts = [{ type: "text", text, metadata: { hookset: true } }];
    const { data } = await client.session.prompt({
      path: { id },
      body: { agent: turn.agent, model: turn.model, parts },
    });
    if (!data || data.info.error || turns.get(id) !== turn) return;
    turn.answer = textOf(data.parts.filter(({ type }) => type === "text"));
    await stop(id, turn);
  }

  return {
    /** @type {(input: {sessionID: string}, output: {message: Message1, parts: Part1[]}) => Promise<void>} */
    async "chat.message"({ sessionID }, output) {
      const { message, parts } = output;
      if (parts.some((part) => part.metadata?.hookset)) return;
      turns.set(sessionID, { ...message });
      const text = await on.prompt(sessionID, textOf(parts));
      const id = `${parts.at(-1)?.id}h`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    /** @type {(input: {sessionID?: string}, output: {system: string[]}) => Promise<void>} */
    async "experimental.chat.system.transform"({ sessionID = "" }, { system }) {
      const text = on.opening(sessionID);
      if (text) system.push(text);
    },

    /** @type {(input: {sessionID: string}, output: {text: string}) => Promise<void>} */
    async "experimental.text.complete"({ sessionID }, { text }) {
      Object.assign(turns.get(sessionID) ?? {}, { answer: text });
    },

    /** @type {(input: Tool1, output: {args: object}) => Promise<void>} */
    async "tool.execute.before"(input, output) {
      begun.set(input.callID, false);
      await on.before(input.sessionID, callOf(input, output.args));
      begun.set(input.callID, true);
    },

    /** An MCP tool has `content`, and any other `output`.
     * @type {(input: Tool1 & {args: object}, result: {output?: string, content?: (Block & {resource?: Block})[],
     *   metadata?: {exit?: number}}) => Promise<void>} */
    async "tool.execute.after"(input, result) {
      begun.delete(input.callID);
      const blocks = result.content?.map((block) => ({ ...block, ...block.resource })) ?? [];
      const ended = { tool_response: result.output ?? textOf(blocks), exit_code: result.metadata?.exit };
      const { text } = await on.after(input.sessionID, callOf(input, input.args), ended);
      if (text === ended.tool_response) return;
      if (!result.content) result.output = text;
      else result.content = [{ type: "text", text }, ...result.content.filter((_, at) => !blocks[at].text)];
    },

    /** A failed call shows only here, in the history that is read anew for each request.
     * @type {(input: object, output: {messages: {parts: ToolPart1[]}[]}) => Promise<void>} */
    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const part of messages.flatMap((message) => message.parts)) {
        const { state, callID } = part;
        if (state?.status !== "error" || begun.get(callID) === false) continue;
        const call = { ...callOf(part, state.input), is_replay: !begun.delete(callID) };
        state.error = await on.afterOnce(part.sessionID, call, { tool_response: state.error, is_error: true });
      }
    },

    /** @param {{event: {type: string, properties: {sessionID: string, permission?: string}}}} input */
    async event({ event: { type, properties } }) {
      const { sessionID, permission } = properties;
      if (type === "permission.asked") {
        const message = `OpenCode needs your permission: ${permission}`;
        await on.fire("Notification", sessionID, { notification_type: "permission_prompt", message });
      }
      if (type === "session.compacted") await on.fire("PostCompact", sessionID, {});
      // A turn that has failed, or that the user has interrupted, is not sent back.
      if (type === "session.error") turns.delete(sessionID);
      const turn = turns.get(sessionID);
      if (type !== "session.idle" || !turn || turn.isOver) return;
      turn.isOver = true;
      const stopping = stop(sessionID, turn).finally(() => stops.delete(stopping));
      stops.add(stopping);
    },

    /** `opencode run` exits at the first stop, unless this waits. */
    async dispose() {
      await Promise.allSettled(stops);
      await on.end();
    },
  };
}

/**
 * OpenCode 2.
 * @typedef {{tool: string, sessionID: string, id: string, input: object}} Tool2
 * @typedef {{output?: unknown, content?: string | Block[], metadata?: {exit?: number}}} Result2
 * @typedef {{sessionID: string, system: Block[], messages: {id: string, role: string, content: Block[]}[]}} Request2
 * @typedef {{prompt: {sessionID: string, prompt: {text: string}}, context: Request2, compaction: Request2,
 *   generate: Request2,
 *   "experimental.idle": {sessionID: string}, "execute.before": Tool2,
 *   "execute.after": Tool2 & {result?: Result2, error?: {message: string}}}} Events2
 * @typedef {<Name extends keyof Events2>(name: Name, handler: (event: Events2[Name]) => unknown) => Promise<unknown>} Hook2
 * @param {{location: {directory: string}, tool: {hook: Hook2}, session: {hook: Hook2,
 *   context(request: object): Promise<{type: string, content?: Block[]}[]>,
 *   get(request: object): Promise<{parentID?: string}>, synthetic(request: object): Promise<unknown>}}} context
 */
async function setup({ location, session, tool }) {
  const on = hooks({
    directory: location.directory,
    parent: async (sessionID) => (await session.get({ sessionID })).parentID,
    tell: console.error,
  });
  /** @type {(event: Tool2) => Call} */
  const callOf = ({ tool, input, id }) => ({ tool_name: tool, tool_input: input, tool_use_id: id });

  await session.hook("prompt", async (event) => {
    event.prompt.text = joined(event.prompt.text, await on.prompt(event.sessionID, event.prompt.text));
  });
  /** The output of a background command shows only here, in the history that is read anew for each request.
   * @param {Request2} request */
  async function beforeRequest({ sessionID, system, messages }) {
    const text = on.opening(sessionID);
    if (text) system.push({ type: "text", text });
    for (const { id, role, content } of messages) {
      const [block] = content;
      if (role !== "user" || !block?.text?.startsWith("<shell ")) continue;
      const call = { tool_name: "shell", tool_input: {}, tool_use_id: id, is_replay: true };
      block.text = await on.afterOnce(sessionID, call, { tool_response: block.text });
    }
  }
  await session.hook("context", beforeRequest);
  await session.hook("compaction", beforeRequest);
  await session.hook("generate", beforeRequest);
  await tool.hook("execute.before", (event) => on.before(event.sessionID, callOf(event)));
  await tool.hook("execute.after", async (event) => {
    const { result = {}, error } = event;
    const { content = JSON.stringify(result.output) ?? "" } = result;
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const output = error?.message ?? textOf(blocks);
    const ended = { tool_response: output, exit_code: result.metadata?.exit, is_error: Boolean(error) };
    const { text, replaced } = await on.after(event.sessionID, callOf(event), ended);
    if (text === output) return;
    if (error) error.message = text;
    result.content = [{ type: "text", text }, ...blocks.filter((block) => !block.text)];
    // What a script gets that has called the tool.
    if (replaced) result.output = text;
  });
  await session.hook("experimental.idle", async (event) => {
    const { sessionID } = event;
    const last = (await session.context({ sessionID })).findLast((message) => message.type === "assistant");
    const text = await on.stop(sessionID, textOf(last?.content?.filter(({ type }) => type === "text") ?? []));
    if (text) await session.synthetic({ sessionID, text });
  });
  return on.end;
}

export default { id: isUserWide ? "hookset-user" : "hookset", server, setup };
