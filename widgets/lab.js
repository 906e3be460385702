// The lab: buttons that run a fork of the world, sliders, a stage, plots and the latest events.

import { html, liveView } from "./base.js";
import { Driver, SPEEDS } from "./lab_driver.js";
import { figure, plotPanel } from "./lab_plots.js";
import { stagePanel } from "./lab_stage.js";

function drawLab({ model, body, watch }) {
  const driver = new Driver(model, () => showState());
  const button = (text, key, onclick) =>
    html(
      "button",
      { class: "moollm-button", title: `${text} (${key})`, "aria-keyshortcuts": key, onclick },
      text,
    );
  const play = button("Play", "P", () => driver.toggle());
  const step = button("Step", "S", () => driver.step());
  const reset = button("Reset", "R", () => driver.reset());
  play.classList.add("moollm-lab-play");
  const speed = html("input", { type: "range", max: SPEEDS.length - 1, "aria-label": "Speed" });
  speed.value = SPEEDS.indexOf(driver.speed);
  speed.oninput = () => driver.setSpeed(SPEEDS[speed.value]);
  const [pace, tick, about] = [html("span"), html("strong"), html("div", { role: "status" })];

  const sliders = sliderPanel(driver);
  const follow = html("select", { "aria-label": "Follow" });
  follow.onchange = () => driver.ask("follow", { follow: follow.value });
  const stage = stagePanel((name) => {
    follow.value = follow.value === name ? "" : name;
    follow.onchange();
  });
  const plots = plotPanel();
  const status = html("span", { class: "moollm-quiet" });
  const events = html("ol", { tabindex: 0, "aria-label": "Latest events" });
  const notes = html("div", { class: "moollm-notice", role: "status" });
  const part = (name, ...children) => html("div", { class: `moollm-lab-${name}` }, ...children);
  body.append(
    part("bar", play, step, reset, html("label", {}, "Speed", speed, pace), tick),
    about,
    sliders.element,
    notes,
    part(
      "panes",
      stage.element,
      plots.element,
      part("events", part("follow", html("label", {}, "Events of", follow), status), events),
    ),
  );
  body.tabIndex = -1; // So that the keys work after a click anywhere in the view.
  body.onkeydown = (event) => {
    const isTyping = event.target.matches("select, input[type=number]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    ({ p: play, s: step, r: reset })[event.key.toLowerCase()]?.click();
  };

  function showState() {
    const words = driver.speed === Infinity ? "flat out" : `${driver.speed} a second`;
    play.textContent = driver.playing ? "Pause" : "Play";
    play.title = `${play.textContent} (P)`;
    const isLagging = driver.playing && driver.achieved < 0.8 * driver.speed;
    pace.textContent = isLagging ? `${words} (getting ${figure(driver.achieved, 2)})` : words;
    speed.setAttribute("aria-valuetext", words);
    tick.setAttribute("aria-live", driver.playing ? "off" : "polite");
    body.style.setProperty("--glide", `${Math.min(0.45, 0.8 / driver.speed)}s`);
    const problem = model.get("error");
    const world = model.get("setup").world;
    const fork = `This is a fork of ${world}. Nothing done here changes the world that your cells see.`;
    about.className = problem ? "moollm-lab-problem" : "moollm-quiet";
    say(about, problem || fork);
    say(notes, model.get("frame").notes.join("\n"));
  }

  watch("error", showState);
  watch("setup", (setup) => sliders.build(setup.parameters));
  watch("stage", stage.showRooms);
  watch("tokens", (tokens) => {
    stage.showTokens(tokens);
    const names = [...new Set(tokens.map(([name]) => name))];
    if (follow.dataset.names === names.join("\n")) return;
    follow.dataset.names = names.join("\n");
    follow.replaceChildren(new Option("everybody", ""), ...names.map((name) => new Option(name)));
  });
  watch("frame", (frame) => {
    tick.textContent = `Tick ${frame.tick.toLocaleString("en")}`;
    sliders.show(frame.values);
    stage.seat(frame.seats, frame.followed?.name);
    plots.show(frame, model.get("setup"));
    if (!driver.isAsking("follow")) follow.value = frame.followed?.name ?? "";
    const levels = Object.entries(frame.followed?.needs ?? {});
    const where = frame.followed ? [`in ${frame.followed.room}`] : [];
    status.textContent = [...where, ...levels.map(([need, n]) => `${need} ${figure(n)}`)].join(" · ");
    events.replaceChildren(...frame.events.toReversed().map(eventLine));
    showState();
  });
  watch("answered", (answer) => {
    driver.hear(answer);
    sliders.show(model.get("frame").values); // A value that was refused goes back.
  });
  return () => {
    driver.stop();
    stage.stop();
    plots.stop();
  };
}

/** Change a live region only when there is news, or a screen reader would repeat it. */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function eventLine([tick, who, what]) {
  const parts = [html("span", { class: "moollm-quiet" }, `${tick}`), who && html("b", {}, who, " ")];
  return html("li", { title: what }, ...parts, what);
}

/** A slider and a box for each parameter. The box takes values that lie between the steps. */
function sliderPanel(driver) {
  const element = html("div", { class: "moollm-lab-sliders" });
  const controls = new Map();

  function control({ name, min, max, step, description }) {
    const slider = html("input", { type: "range", min, max, step, "aria-label": name });
    const box = html("input", { type: "number", step, "aria-label": `Value of ${name}` });
    const choose = (value) => {
      slider.value = box.value = value;
      driver.ask(`param ${name}`, { param: name, value });
    };
    slider.oninput = () => choose(slider.valueAsNumber);
    box.oninput = () => (box.isBeingTyped = true);
    box.onchange = box.onblur = () => {
      if (!box.isBeingTyped) return;
      box.isBeingTyped = false;
      choose(Number.isFinite(box.valueAsNumber) ? box.valueAsNumber : slider.valueAsNumber);
    };
    box.onkeydown = (event) => {
      if (event.key === "Enter") box.onchange();
    };
    controls.set(name, [slider, box]);
    return html("div", { title: description || name }, html("span", {}, name), slider, box);
  }

  function build(parameters) {
    controls.clear();
    element.replaceChildren(...parameters.map(control));
  }

  function show(values) {
    for (const [name, [slider, box]] of controls) {
      if (driver.isAsking(`param ${name}`) || box.isBeingTyped) continue;
      if (box.valueAsNumber !== values[name]) slider.value = box.value = values[name];
    }
  }

  return { element, build, show };
}

export default liveView("lab", drawLab);
