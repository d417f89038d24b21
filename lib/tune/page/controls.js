// A control for each field of the look, made from glowtool's table of them.
import { byId, element, update } from "./dom.js";

const steps = 200;

/** Amounts that start near 0 get more of the slider's length there. */
function scaleOf({ low, high, whole }, field) {
  if (whole || field.placeholder === "DEGREES") return { min: low, max: high, toValue: Number, toPlace: Number };
  const power = low < 0 || high === 1 ? 1 : 2;
  return {
    min: 0,
    max: steps,
    toValue: place => Number((low + (high - low) * (place / steps) ** power).toPrecision(3)),
    toPlace: value => steps * Math.max((value - low) / (high - low), 0) ** (1 / power),
  };
}

/** The colour picker's digits, for a tint in linear light. */
function hexOf(text) {
  const tint = text.split(",").map(Number);
  const encode = value => (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
  const digits = value => Math.round(255 * encode(value / Math.max(...tint, 1))).toString(16).padStart(2, "0");
  return "#" + tint.map(digits).join("");
}

function tintOf(hex) {
  const decode = code => (code <= 0.04045 ? code / 12.92 : ((code + 0.055) / 1.055) ** 2.4);
  return hex.match(/\w\w/g).map(digits => Number(decode(parseInt(digits, 16) / 255).toFixed(3))).join();
}

function entryFor(field) {
  if (field.kind === "flag") return element("input", { type: "checkbox" });
  if (field.choices) return element("select", {}, ...field.choices.split("|").map(name => new Option(name)));
  const hints = { placeholder: field.slider ? "auto" : field.placeholder, spellcheck: false, autocomplete: "off" };
  return field.kind === "terms" ? element("textarea", { rows: 1, ...hints }) : element("input", { type: "text", ...hints });
}

class Control {
  /** `set` gets the field's name, its new text and the gesture of which that is a part. */
  constructor(field, height, set) {
    Object.assign(this, { field, height });
    const id = "field-" + field.name;
    this.entry = Object.assign(entryFor(field), { id });
    this.entry.onchange = () => set(field.name, field.kind === "flag" ? String(this.entry.checked) : this.entry.value, {});
    this.entry.oninput = () => (this.isTyping = this.entry.matches("textarea, [type=text]"));
    this.entry.addEventListener("change", () => (this.isTyping = false));
    this.entry.onblur = () => (this.isTyping = false);
    this.entry.setAttribute("aria-describedby", id + "-problem");
    this.problem = element("p", { id: id + "-problem", className: "problem", role: "alert", hidden: true });

    const dragged = (properties, toText) => {
      const input = element("input", { id: "drag-" + field.name, ariaLabel: field.name, ...properties });
      let gesture = {};
      input.oninput = () => set(field.name, toText(input.value), gesture);
      input.onchange = () => (gesture = {});
      return input;
    };
    if (field.slider) {
      this.scale = scaleOf(field.slider, field);
      const { min, max, toValue } = this.scale;
      this.slider = dragged({ type: "range", min, max }, place => toValue(place) + field.slider.unit);
    } else if (field.placeholder.includes("#rrggbb")) {
      this.picker = dragged({ type: "color" }, tintOf);
    } else {
      this.entry.className = "wide";
    }

    const reset = element("button", { className: "reset", ariaLabel: "Reset " + field.name, title: "Reset" }, "↺");
    reset.onclick = () => {
      set(field.name, "", {});
      this.entry.focus();
    };
    const parts = [this.slider, this.entry, this.picker, reset, this.problem].filter(Boolean);
    this.row = element("div", { className: "control" }, element("label", { htmlFor: id }, field.name), ...parts);
  }

  show(text, idle, problem) {
    const { field, entry } = this;
    this.row.classList.toggle("changed", text !== field.usual);
    this.row.classList.toggle("idle", Boolean(idle));
    update(this.row, { title: field.help + (idle ? ` It has no effect ${idle}.` : "") });
    update(this.problem, { hidden: !problem, textContent: problem ?? "" });
    update(entry, { ariaInvalid: String(Boolean(problem)) });
    if (field.kind === "flag") update(entry, { checked: text === "true" });
    // A value that was refused stays, so that it can be corrected.
    else if (field.choices || !(problem || this.isTyping)) update(entry, { value: text });
  }

  /** Not while edits are on their way, when the slider is ahead of the look. */
  follow(text) {
    if (this.picker) update(this.picker, { value: hexOf(text) });
    if (!this.slider) return;
    const value = (parseFloat(text) || 0) * (text.endsWith("px") ? 100 / this.height : 1);
    if (this.scale.toValue(this.slider.value) !== value) update(this.slider, { value: String(Math.round(this.scale.toPlace(value))) });
    update(this.slider, { ariaValueText: text });
  }
}

/** Gives a function that shows one glow's values, and any problem beside its field. */
export function makeControls({ fields, height }, set) {
  const controls = fields.map(field => new Control(field, height, set));
  const common = "Common";
  const groups = new Map([[common, []]]);
  for (const { field, row } of controls) {
    const title = field.common ? common : field.group;
    groups.set(title, [...(groups.get(title) ?? []), row]);
  }
  for (const [title, rows] of groups)
    byId("controls").append(element("details", { open: title === common }, element("summary", {}, title), ...rows));

  return ({ values, idle }, problem, isSettled) => {
    for (const control of controls) {
      const { name } = control.field;
      control.show(values[name], idle[name], problem?.field === name ? problem.message : undefined);
      if (isSettled) control.follow(values[name]);
    }
  };
}

/** Opens a field's group, for a change that was made by a click on the picture. */
export function reveal(name) {
  const entry = byId("field-" + name);
  entry.closest("details").open = true;
  entry.parentElement.scrollIntoView({ block: "nearest" });
}
