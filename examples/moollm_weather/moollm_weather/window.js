// A window on the sky, with a button for each wish. The stylesheet paints the weather.

export default function draw({ element, data, run }) {
  if (!element.firstChild) build(element, data.skies, run); // Once, so that buttons keep the focus.
  const pane = element.querySelector(".weather-pane");
  pane.dataset.sky = data.sky;
  pane.style.setProperty("--puddle", data.puddle);
  element.querySelector(".weather-caption").textContent = data.caption;
}

function build(element, skies, run) {
  element.className = "weather";
  element.innerHTML = `
    <div class="weather-pane" aria-hidden="true">
      <i class="weather-sun"></i><i class="weather-rainbow"></i><i class="weather-rain"></i>
      <i class="weather-cloud"></i><i class="weather-hill"></i><i class="weather-puddle"></i>
    </div>
    <div>
      <div class="weather-caption moollm-heading" aria-live="polite"></div>
      <div class="weather-wishes"></div>
    </div>`;
  for (const command of [...skies.map((sky) => `wish for ${sky}`), "tick"]) {
    const button = document.createElement("button");
    Object.assign(button, { className: "moollm-button", textContent: command });
    button.onclick = () => run(command);
    element.querySelector(".weather-wishes").append(button);
  }
}
