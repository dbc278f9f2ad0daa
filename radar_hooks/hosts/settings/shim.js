// This part is the same for every host. It exports nothing, since a host may run every export.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";

const MAX_ANSWER_BYTES = 1_000_000;
// A process that the hook left behind may hold its output open.
const MS_FROM_EXIT_TO_LAST_OUTPUT = 250;

/** Say whether the event's hook wants to hear of this tool. Other tools then cost no process. */
function wantsTool(event, tool) {
  const tools = HOOKS[event]?.tools;
  return Boolean(tools) && new RegExp(`^(?:${tools})$`).test(tool);
}

/** Run the event's hook and return its JSON object, or {} if anything fails. It never rejects. */
async function callHook(event, payload) {
  try {
    const answer = JSON.parse(await outputOf(HOOKS[event], JSON.stringify(payload)));
    if (answer !== null && typeof answer === "object" && !Array.isArray(answer)) {
      return answer;
    }
  } catch {
    // The host must go on. `radar-hooks doctor` names the cause.
  }
  return {};
}

/** Return a text field of an answer, or "" if it holds anything else. */
function textOf(value) {
  return typeof value === "string" ? value : "";
}

function outputOf(hook, input) {
  return new Promise((resolve) => {
    // Machines that share this file each have a command in it.
    const shared = hook.alternatives?.find(([program]) => existsSync(program));
    const [program, ...args] = shared ?? hook.command;
    const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const chunks = [];
    let size = 0;
    let isOver = false;
    let timer = setTimeout(giveUp, hook.timeoutMs);

    // A process that is stuck on a drive cannot die, so nothing of it may hold the host.
    function end(output) {
      if (isOver) return;
      isOver = true;
      clearTimeout(timer);
      resolve(output);
      try {
        child.unref();
        child.stdin?.destroy();
        child.stdout?.destroy();
        // Without a pid it never started, and the signal would go to the host's process group.
        if (child.pid && child.exitCode === null) child.kill("SIGKILL");
      } catch {
        // It has gone already.
      }
    }

    function giveUp() {
      end("");
    }

    function deliver() {
      end(Buffer.concat(chunks).toString("utf8"));
    }

    child.on("error", giveUp);
    child.on("close", deliver);
    child.on("exit", () => {
      if (isOver) return;
      clearTimeout(timer);
      timer = setTimeout(deliver, MS_FROM_EXIT_TO_LAST_OUTPUT);
    });
    child.stdout.on("error", giveUp);
    child.stdout.on("data", (chunk) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_ANSWER_BYTES) giveUp();
    });
    child.stdin.on("error", () => {}); // the hook may end without reading
    child.stdin.end(input);
  });
}
