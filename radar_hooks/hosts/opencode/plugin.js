// OpenCode's part. An exception in a handler would kill the prompt, so only a denial throws.

// `run` ends right after its only turn, and then one checkpoint is enough.
const MS_FROM_IDLE_TO_CHECKPOINT = 2000;

function harmless(handler) {
  return async (...given) => {
    try {
      return await handler(...given);
    } catch {
      return undefined;
    }
  };
}

function contextOf(answer) {
  return textOf(answer.hookSpecificOutput?.additionalContext);
}

export const RadarHooks = async ({ client, directory }) => {
  const subagents = new Set();
  // Why each session is due a briefing, or "" once it has one. An unknown one is being resumed.
  const sources = new Map();
  const idleTimers = new Map();
  let latestSession = "";

  async function call(event, session, fields = {}) {
    const agent = subagents.has(session) ? session : "";
    const payload = { session_id: session, agent_id: agent, cwd: directory, ...fields };
    const answer = await callHook(event, payload);
    const message = textOf(answer.systemMessage);
    if (message) {
      harmless(() => client.tui.showToast({ body: { message, variant: "info" } }))();
    }
    return answer;
  }

  async function dueBriefing(session) {
    const source = sources.get(session) ?? "resume";
    if (!source) return "";
    sources.set(session, "");
    const event = subagents.has(session) ? "subagent.start" : "session.start";
    return contextOf(await call(event, session, { source }));
  }

  function toolFields(input, args) {
    return { tool_name: input.tool, tool_use_id: input.callID, tool_input: args };
  }

  async function onEvent({ event }) {
    const info = event.properties?.info;
    const session = event.properties?.sessionID ?? info?.id;
    if (event.type === "session.created" || event.type === "session.updated") {
      if (info.parentID) subagents.add(session);
    }
    if (event.type === "session.created" && !sources.has(session)) {
      sources.set(session, "startup");
    } else if (event.type === "session.compacted") {
      sources.set(session, "compact");
      await call("session.compacted", session);
    } else if (event.type === "session.idle" && !subagents.has(session)) {
      clearTimeout(idleTimers.get(session));
      const checkpoint = () => call("session.idle", session, { trigger: "idle" });
      idleTimers.set(session, setTimeout(checkpoint, MS_FROM_IDLE_TO_CHECKPOINT));
    }
  }

  async function onPrompt(input, output) {
    const session = input.sessionID;
    const last = output.parts.at(-1);
    if (!last?.id || !output.message?.id) return; // a part without its ids kills the prompt
    const texts = [await dueBriefing(session)];
    if (!subagents.has(session)) latestSession = session;
    const parts = output.parts.filter((part) => part.type === "text" && !part.synthetic);
    texts.push(contextOf(await call("chat.message", session, { parts })));
    const text = texts.filter(Boolean).join("\n\n");
    if (!text) return;
    // Parts are sorted by their ids.
    const ids = { id: `${last.id}radar`, sessionID: session, messageID: output.message.id };
    output.parts.push({ ...ids, type: "text", text, synthetic: true });
  }

  async function denialOf(input, output) {
    if (!wantsTool("tool.execute.before", input.tool)) return "";
    const fields = toolFields(input, output.args);
    const answer = await call("tool.execute.before", input.sessionID, fields);
    return textOf(answer.hookSpecificOutput?.permissionDecisionReason);
  }

  async function afterTool(input, output) {
    // After a compaction the agent may go on without another prompt.
    const texts = [await dueBriefing(input.sessionID)];
    if (wantsTool("tool.execute.after", input.tool)) {
      const response = { output: output.output, metadata: { exit: output.metadata?.exit } };
      const fields = { ...toolFields(input, input.args), tool_response: response };
      texts.push(contextOf(await call("tool.execute.after", input.sessionID, fields)));
    }
    const context = texts.filter(Boolean).join("\n\n");
    if (!context) return;
    const text = `<hook_context>\n${context}\n</hook_context>`;
    if (Array.isArray(output.content)) {
      output.content.push({ type: "text", text }); // the result of an MCP tool
    } else {
      output.output += `\n\n${text}`;
    }
  }

  async function onEnd() {
    idleTimers.forEach((timer) => clearTimeout(timer));
    if (latestSession) await call("dispose", latestSession);
  }

  return {
    event: harmless(onEvent),
    "chat.message": harmless(onPrompt),
    "tool.execute.before": async (input, output) => {
      const reason = await harmless(denialOf)(input, output);
      if (reason) throw new Error(reason);
    },
    "tool.execute.after": harmless(afterTool),
    dispose: harmless(onEnd),
  };
};
