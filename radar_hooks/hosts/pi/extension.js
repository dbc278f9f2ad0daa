// Pi's part. Pi blocks a tool call whose handler throws, so all that may fail is inside `ask`.

async function ask(event, context, fields) {
  try {
    const answer = await callHook(event.type, {
      hook_event_name: event.type,
      session_id: context.sessionManager.getSessionId(),
      transcript_path: context.sessionManager.getSessionFile(),
      cwd: context.cwd,
      ...fields,
    });
    if (textOf(answer.systemMessage) && context.hasUI) {
      context.ui.notify(answer.systemMessage, "info");
    }
    return {
      text: textOf(answer.hookSpecificOutput?.additionalContext),
      denial: textOf(answer.hookSpecificOutput?.permissionDecisionReason),
    };
  } catch {
    return {}; // the session was replaced meanwhile
  }
}

function hiddenMessage(text) {
  return { customType: "radar-hooks", content: text, display: false };
}

function toolFields(event) {
  return { tool_name: event.toolName, tool_use_id: event.toolCallId, tool_input: event.input };
}

export default function (pi) {
  function tell(text) {
    if (text) pi.sendMessage(hiddenMessage(text), { triggerTurn: false });
  }

  pi.on("session_start", async (event, context) => {
    const { text } = await ask(event, context, { source: event.reason });
    tell(text);
  });

  pi.on("session_compact", async (event, context) => {
    const { text } = await ask(event, context, { source: "compact" });
    tell(text);
  });

  pi.on("before_agent_start", async (event, context) => {
    if (!event.prompt) return; // another extension started this run
    const { text } = await ask(event, context, { prompt: event.prompt });
    if (text) return { message: hiddenMessage(text) };
  });

  pi.on("input", async (event, context) => {
    if (!event.streamingBehavior) return; // only what is typed during a run starts none of its own
    const { text } = await ask(event, context, { prompt: event.text });
    tell(text);
  });

  pi.on("tool_call", async (event, context) => {
    if (!wantsTool(event.type, event.toolName)) return;
    const { denial } = await ask(event, context, toolFields(event));
    if (denial) return { block: true, reason: denial };
  });

  pi.on("tool_result", async (event, context) => {
    if (!wantsTool(event.type, event.toolName)) return;
    const response = { content: event.content, isError: event.isError };
    const { text } = await ask(event, context, { ...toolFields(event), tool_response: response });
    if (!text) return;
    if (event.parentToolCallId) {
      tell(text); // this result goes to a script, and not to the model
      return;
    }
    // Pi drops the structured content unless it is returned too.
    const content = [...event.content, { type: "text", text }];
    return { content, structuredContent: event.structuredContent };
  });

  for (const name of ["session_before_compact", "session_tree", "session_shutdown"]) {
    pi.on(name, async (event, context) => {
      await ask(event, context, { trigger: event.reason });
    });
  }
}
