// Correcting a record in place. Only the fields that were touched are sent.

import { attempt } from "./actions.js";
import { byId, fill, html } from "./dom.js";
import { button, note } from "./parts.js";

// Each makes a control for a value. Its `read` gives the value back.
const control = (element, read = () => element.value) => Object.assign(element, { read });
const line = (value) => control(html("input", { value, dir: "auto" }));
const text = (rows) => (value) => control(html("textarea", { rows, dir: "auto" }, value));

function lines(values) {
  const element = text(2)(values.join("\n"));
  return control(element, () => element.value.split("\n").filter((entry) => entry.trim()));
}

const choice = (options) => (value) => {
  const all = [...new Set([...options, value ?? ""])];
  const option = (name) => html("option", { selected: name === (value ?? "") }, name);
  return control(html("select", {}, all.map(option)));
};

function fraction(value) {
  const element = html("input", {
    type: "number",
    min: 0,
    max: 1,
    step: "any",
    value,
    required: true,
  });
  return control(element, () => element.valueAsNumber);
}

const FIELDS = [
  ["topic", "Topic", line],
  ["decision", "Decision", text(2)],
  ["reasoning", "Why", text(3)],
  ["rejected", "Turned down (one a line)", lines],
  ["status", "Status", choice(["accepted", "proposed", "rejected", "deprecated"]), "third"],
  ["outcome", "Outcome", choice(["", "success", "partial", "failed"]), "third"],
  ["importance", "Importance", fraction, "third"],
  ["outcome_reason", "Reason for the outcome", text(1)],
  ["applies_when", "Applies when (one a line)", lines],
  ["tags", "Tags (one a line)", lines, "half"],
  ["files", "Files (one a line)", lines, "half"],
];

export function openEditor(record) {
  const dialog = byId("editor");
  const problem = html("p", { class: "error", role: "alert" });
  const fields = FIELDS.map(([name, label, makeControl, width]) => {
    const input = makeControl(record[name]);
    Object.assign(input, { name, id: `field-${name}` });
    // These two are left through their own buttons, or by deleting the successor.
    input.disabled = name === "status" && ["superseded", "unconfirmed"].includes(record.status);
    const element = html("div", { class: width }, html("label", { for: input.id }, label), input);
    return { name, input, initial: input.value, element };
  });

  async function save(event) {
    event.preventDefault();
    const touched = fields.filter(({ input, initial }) => input.value !== initial);
    const valuesOf = (pick) =>
      Object.fromEntries(touched.map((field) => [field.name, pick(field)]));
    const changes = valuesOf(({ input }) => input.read());
    const seen = valuesOf(({ name }) => record[name]);
    try {
      if (touched.length > 0) await attempt({ do: "edit", id: record.id, changes, seen });
      dialog.close();
    } catch (error) {
      fill(problem, error.message);
    }
  }

  const form = html(
    "form",
    { onsubmit: save },
    html(
      "header",
      {},
      html("h1", {}, "Edit record"),
      note("To reverse a decision, save a new one: that keeps the history."),
    ),
    fields.map(({ element }) => element),
    problem,
    html(
      "div",
      { class: "buttons" },
      button("Cancel", () => dialog.close(), "end"),
      html("button", { class: "primary" }, "Save"),
    ),
  );
  fill(dialog, form);
  dialog.showModal();
}
