// The card that asks for consent: every call that a yes would cover, and which of them can't be undone.

import { argumentsView, toolName } from "./calls.js";
import { button, capitalised, chip, counted, element, icon, scrolling, withAttributes } from "./elements.js";
import { guarded } from "./misclicks.js";

const WARNINGS = {
  wiring: "It can change which programs run.",
  critical: "It is marked critical: it may affect the whole machine.",
};

// A warning on every test run would stop being seen.
const isLasting = (effect) => effect.irreversible && !effect.routine;
export const whoAsks = ({ agent }) => `${capitalised(agent ?? "another session")} asks`;

// Neighbouring calls that differ only in their arguments share a heading.
function groupsOf(calls, effects) {
  const groups = [];
  calls.forEach((call, at) => {
    const { files, readBack, ...effect } = effects[at];
    const likeness = JSON.stringify([call.server, call.tool, effect]);
    if (groups.at(-1)?.likeness !== likeness) groups.push({ likeness, call, effect, rows: [] });
    const held = files > 0 && element("strong", "", `holds ${counted(files, "file")}`);
    groups.at(-1).rows.push(element("li", "", argumentsView(call.arguments), held, readBack && element("strong", "", readBack)));
  });
  return groups.map(({ call, effect, rows }) => {
    const heading = [
      toolName(call),
      rows.length > 1 && element("span", "aside", counted(rows.length, "call")),
      effect.conditional && element("span", "aside", "if the condition holds"),
      effect.secret && chip("May reveal a secret", "warn"),
      isLasting(effect) && chip("Can't be undone", "bad"),
      !effect.irreversible && !effect.secret && chip("Can be undone", "good"),
    ];
    return element("div", "effect", element("p", "row", heading), element("ul", "targets", rows));
  });
}

// `answer` gets the words that a button stands for, or null to decline.
export function confirmationCard({ transcript, confirmation, agent }, own, answer) {
  const { phrase, mode, calls, laterCalls, effects, riskFactors } = confirmation;
  const later = groupsOf(laterCalls, effects.slice(calls.length));
  const lasting = effects.slice(0, calls.length).some(isLasting);
  const warnings = [...riskFactors, mode].map((flag) => WARNINGS[flag]).filter(Boolean);
  const understood = mode === "critical" && Object.assign(element("input"), { type: "checkbox", required: true });

  const approving = (className, label, words) => {
    const approve = () => (understood && !understood.checked ? understood.reportValidity() : answer(words));
    // A screen reader that said a bare "Confirm" could be heard by the microphone as an approval.
    const attributes = { "data-approves": "", "aria-label": `${label}: ${transcript}` };
    return guarded(withAttributes(button(className, approve, label), attributes), { watched: true });
  };

  const label = confirmation.requiresElevatedConfirmation ? "Confirm dangerous operation" : capitalised(phrase);
  const buttons = [
    button("", () => answer(null), "Cancel"),
    confirmation.canAlwaysAllow && approving("", "Always allow", "always allow that"),
    later.length > 0 && approving("", "Confirm all", "confirm all"),
    approving(lasting ? "danger" : "primary", label, phrase),
  ];
  const body = [
    element("p", "asked", transcript),
    warnings.length > 0 && element("p", "fault", warnings.join(" ")),
    ...groupsOf(calls, effects),
    later.length > 0 && element("p", "aside", "“Confirm all” also covers:"),
    ...later,
  ];
  const way = own ? `Say “${phrase}” or “cancel”.` : "";
  return element(
    "section",
    `confirmation${lasting ? " lasting" : ""}`,
    element("div", "row", icon("warning"), element("h2", "", own ? "Go ahead with this?" : whoAsks({ agent })), element("span", "aside countdown")),
    scrolling(element("div", "body", body), "What it would do"),
    understood && element("label", "row", understood, "I understand the risks"),
    element("div", "row answers", element("p", "aside", way), buttons),
  );
}
