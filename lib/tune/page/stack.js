// The list of a look's glows.
import { byId, element, update } from "./dom.js";

function summary({ values }, index) {
  const isOn = name => !["", "0"].includes(values[name]);
  const effects = ["taps", "streaks", "kernel", "aperture", "rays", "ghosts"].filter(isOn);
  const objects = values.crypto || values["glow-layer"];
  const spread = isOn("strength") && !isOn("taps") && `${values.strength} at ${values.size}`;
  return `${index + 1}: ` + [objects.replaceAll("\n", " "), spread, ...effects].filter(Boolean).join(", ");
}

/** `act` gets "choose", "mute", "solo" or "remove", and the glow's index. */
export function showStack(glows, muted, chosen, act) {
  const list = byId("glows");
  while (list.children.length > glows.length) list.lastChild.remove();
  while (list.children.length < glows.length) {
    const index = list.children.length;
    const button = (name, text) =>
      element("button", { className: name, title: name, ariaLabel: `${name} glow ${index + 1}`, onclick: () => act(name, index) }, text);
    list.append(element("li", {}, button("choose", ""), button("mute", "Mute"), button("solo", "Solo"), button("remove", "×")));
  }
  glows.forEach((glow, index) => {
    const row = list.children[index];
    const [choose, mute, solo, remove] = row.children;
    row.classList.toggle("muted", muted[index]);
    update(choose, { textContent: summary(glow, index), ariaPressed: String(index === chosen) });
    update(mute, { ariaPressed: String(muted[index]) });
    update(solo, { ariaPressed: String(glows.length > 1 && isSolo(muted, index)), disabled: glows.length === 1 });
    update(remove, { disabled: glows.length === 1 });
  });
}

export const isSolo = (muted, index) => muted.every((isMuted, other) => isMuted === (other !== index));
