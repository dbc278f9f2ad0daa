// Pi runs every tool unasked, so this asks before those that replace or move text in the vault.
// `radar-hooks install --allow-writes` removes this file.

const MOST_CHARACTERS_SHOWN = 2000;

export default function (pi) {
  pi.on("tool_call", async (event, context) => {
    if (!TOOLS.includes(event.toolName) || process.env[UNASKED_VARIABLE]) return;
    if (!context.hasUI) {
      const reason = "This needs the person's consent, and nobody is there to ask.";
      return { block: true, reason: `${reason} \`radar-hooks install --allow-writes\` gives it.` };
    }
    const given = JSON.stringify(event.input, null, 2).slice(0, MOST_CHARACTERS_SHOWN);
    if (await context.ui.confirm(`Allow ${event.toolName}?`, given)) return;
    return { block: true, reason: "The person declined this call." };
  });
}
