// The page's state, and the order in which its pictures are asked for. glowtool makes every edit to the draft,
// because only it knows the fields' rules.
import { makeControls, reveal } from "./controls.js";
import { byId, element, paint, update } from "./dom.js";
import { ask, worker } from "./server.js";
import { isSolo, showStack } from "./stack.js";
import { Stage } from "./stage.js";

const setup = await ask("setup");
const viewing = { show: "result", view: setup.view, exposure: setup.exposure, frame: 0 };
const history = { undo: [], redo: [], gesture: null };
/** The draft, and each glow's values. */
let look = { draft: setup.draft, glows: setup.glows };
let chosen = 0;
let shown = null;
let problem = null;
let savedFile = null;
/** What the user has done that glowtool has yet to hear of. */
const actions = [];
/** For each canvas, the request that it shows. */
const drawn = new Map();
let lastAction = -Infinity;

const stage = new Stage(refresh, (field, place) => edit({ kind: "click", field, ...place }));
const showControls = makeControls(setup, (field, text, gesture) => edit({ kind: "set", field, text }, gesture));
const work = worker(nextJob);

function refresh() {
  lastAction = performance.now();
  work();
  show();
}

/** Of the steps of one gesture, such as a drag, only the newest is kept. */
function enqueue(run, gesture = {}) {
  if (actions.at(-1)?.gesture === gesture) actions.pop();
  actions.push({ run, gesture });
  lastAction = performance.now();
  work();
}

function change(next, gesture) {
  if (JSON.stringify(next.draft) === JSON.stringify(look.draft)) return;
  if (history.gesture !== gesture) history.undo.push(look);
  Object.assign(history, { gesture, redo: [] });
  look = next;
}

const pictureRequest = () => ({ draft: look.draft, ...viewing, room: stage.room, centre: stage.centre });

async function render(edit, gesture) {
  const request = pictureRequest();
  try {
    shown = await ask("picture", { ...request, edit });
  } catch (error) {
    problem = { field: edit?.field, message: error.message };
    if (!edit) drawn.set(stage, JSON.stringify(request));
    return;
  }
  if (edit || !problem?.field) problem = null;
  if (edit) change({ draft: shown.draft, glows: shown.glows }, gesture);
  if (edit?.kind === "add") chosen = look.glows.length - 1;
  savedFile ??= shown.file;
  drawn.set(stage, JSON.stringify({ ...request, draft: shown.draft }));
  stage.show(shown);
}

function edit(what, gesture = {}) {
  const glow = what.glow ?? chosen;
  enqueue(async () => {
    await render({ ...what, glow }, gesture);
    if (!what.field || (what.kind !== "click" && !problem)) return;
    show();
    reveal(what.field);
  }, gesture);
}

function travel(from, to) {
  enqueue(() => {
    if (history[from].length === 0) return;
    history[to].push(look);
    look = history[from].pop();
    history.gesture = problem = null;
  });
}

function actOnGlow(action, index) {
  if (action === "remove") return edit({ kind: "remove", glow: index });
  enqueue(() => {
    const { muted } = look.draft;
    const alone = isSolo(muted, index);
    const isMuted = (was, other) => (action === "solo" ? !alone && other !== index : was !== (other === index));
    if (action !== "mute") chosen = index;
    if (action !== "choose") change({ ...look, draft: { ...look.draft, muted: muted.map(isMuted) } }, {});
    problem = null;
  });
}

function save() {
  enqueue(async () => {
    try {
      savedFile = (await ask("save", { draft: look.draft })).file;
      problem = null;
    } catch (error) {
      problem = { message: error.message };
    }
  });
}

/** A job that draws `request`, unless `target` shows what `key` stands for. */
function drawing(target, key, request, draw) {
  const text = JSON.stringify(key);
  if (drawn.get(target) === text) return null;
  return async () => {
    drawn.set(target, text);
    draw(await ask("picture", request).catch(error => ({ error })));
  };
}

function originalJob() {
  const { draft, ...rest } = { ...pictureRequest(), show: "beauty" };
  const draw = answer => answer.picture && stage.showOriginal(answer);
  return drawing(byId("original"), [rest, shown.whole, shown.plain], { draft, ...rest }, draw);
}

function thumbnailJob() {
  // They wait for a pause, so that they do not hold up a slider.
  const wait = lastAction + 400 - performance.now();
  clearTimeout(thumbnailJob.timer);
  if (wait > 0) return void (thumbnailJob.timer = setTimeout(work, wait));
  for (const button of byId("looks").children) {
    const canvas = button.firstChild;
    const request = { ...viewing, show: "result", room: [192, 108], edit: { kind: "look", name: button.value, glow: 0 } };
    const job = drawing(canvas, [request, shown.plain], { ...request, draft: look.draft }, ({ picture }) =>
      paint(canvas, picture ?? new ImageData(1, 1)));
    if (job) return job;
  }
}

function nextJob() {
  if (actions.length > 0) return async () => (await actions.shift().run(), show());
  if (drawn.get(stage) !== JSON.stringify(pictureRequest())) return async () => (await render(), show());
  return shown && ((stage.wipe !== null && originalJob()) || thumbnailJob());
}

function showStatus() {
  const warnings = shown?.warnings ?? [];
  const error = problem && !problem.field ? [problem.message] : [];
  const lines = error.length > 0 ? error : [...warnings, shown?.source ?? "", ...(shown?.notes ?? [])];
  update(byId("status"), { textContent: lines.join("\n"), className: (error.length && "error") || (warnings.length && "warning") || "" });
}

function show() {
  const press = (button, isPressed) => update(button, { ariaPressed: String(isPressed) });
  chosen = Math.min(chosen, look.glows.length - 1);
  showControls(look.glows[chosen], problem, actions.length === 0);
  showStack(look.glows, look.draft.muted, chosen, actOnGlow);
  showStatus();
  stage.redraw();
  for (const button of document.querySelectorAll("[data-show]")) press(button, button.dataset.show === viewing.show);
  for (const button of document.querySelectorAll("[data-tool]")) press(button, button.dataset.tool === stage.tool);
  press(byId("wipe"), stage.wipe !== null);
  press(byId("zoom"), stage.centre !== null);
  update(byId("stops"), { value: (viewing.exposure > 0 ? "+" : "") + viewing.exposure });
  update(byId("number"), { value: String(setup.frames[viewing.frame]) });
  for (const way of ["undo", "redo"]) update(byId(way), { disabled: history[way].length === 0 });
  for (const id of ["command", "file"]) update(byId(id), { textContent: shown?.[id] ?? "" });
  byId("save").classList.toggle("unsaved", isUnsaved());
}

const isUnsaved = () => Boolean(setup.save && shown && shown.file !== savedFile);

function onClick(selector, action) {
  for (const button of document.querySelectorAll(selector)) button.onclick = () => (action(button), refresh());
}

onClick("[data-show]", button => (viewing.show = button.dataset.show));
onClick("#wipe", () => ((stage.wipe = stage.wipe === null ? 0.5 : null), stage.element.focus()));
onClick("#zoom", () => ((stage.centre = stage.centre ? null : [0.5, 0.5]), stage.element.focus()));
onClick("[data-tool]", ({ dataset }) => ((stage.tool = stage.tool === dataset.tool ? null : dataset.tool), stage.element.focus()));
onClick("#undo", () => travel("undo", "redo"));
onClick("#redo", () => travel("redo", "undo"));
onClick("#save", save);
onClick("[data-copy]", button => {
  const text = byId(button.dataset.copy);
  getSelection().selectAllChildren(text);
  navigator.clipboard.writeText(text.textContent);
});

document.title = `${setup.title} – glowtool tune`;
update(byId("title"), { textContent: setup.title.split("/").at(-1), title: setup.title });
update(byId("save"), { textContent: setup.save ? `Save ${setup.save}` : "Save needs --save FILE", disabled: !setup.save });
update(document.querySelector("[data-tool=crypto]"), setup.has_objects ? {} : { disabled: true, title: "The inputs have no Cryptomatte" });
update(byId("timeline"), { hidden: setup.frames.length < 2 });
byId("frame").max = Math.max(setup.frames.length - 1, 0);
byId("view").append(...setup.views.map(name => new Option(name || "none", name)));
for (const [id, parse] of Object.entries({ exposure: Number, frame: Number, view: String })) {
  byId(id).value = viewing[id];
  byId(id).oninput = byId(id).onchange = () => ((viewing[id] = parse(byId(id).value)), refresh());
}
for (const { name, description } of setup.looks) {
  const onclick = () => edit({ kind: "look", name });
  byId("looks").append(element("button", { value: name, title: description, onclick }, element("canvas", { width: 1, height: 1 }), name));
  byId("add").append(element("option", { title: description }, name));
}
byId("add").onchange = ({ target }) => {
  edit({ kind: "add", name: target.value });
  target.value = "";
};

const click = selector => () => document.querySelector(selector).click();
const step = (id, by) => () => (byId(id).stepUp(by), byId(id).oninput());
const plainKeys = {
  1: click("[data-show=result]"), 2: click("[data-show=glow]"), 3: click("[data-show=source]"),
  w: click("#wipe"), z: click("#zoom"), o: click("[data-tool=crypto]"), r: click("[data-tool=rays]"),
  "[": step("exposure", -2), "]": step("exposure", 2), ",": step("frame", -1), ".": step("frame", 1),
  escape: () => ((stage.tool = null), refresh()),
};
const controlKeys = { z: event => click(event.shiftKey ? "#redo" : "#undo")(), y: click("#redo"), s: click("#save") };

document.onkeydown = event => {
  const key = event.key.toLowerCase();
  const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
  const action = (hasControl ? controlKeys : plainKeys)[key];
  const isTyping = event.target.matches("textarea, [type=text]") || (!hasControl && event.target.matches("select"));
  if (!action || (isTyping && action !== controlKeys.s)) return;
  event.preventDefault();
  // What has been typed belongs in the file.
  if (isTyping) event.target.blur();
  action(event);
};
onbeforeunload = event => void (isUnsaved() && event.preventDefault());
refresh();
