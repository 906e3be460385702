// The exits, things and topics of a reply become links when a live view shows it.

/** Run the `data-command` of whatever is clicked in `frame`, or is given Enter. */
export function followLinks(frame, run) {
  function follow(event) {
    const link = event.target.closest("[data-command][role=link]");
    if (link && (event.type === "click" || (event.key === "Enter" && !event.shiftKey))) {
      event.preventDefault();
      if (!event.repeat) run(link.dataset.command);
    }
  }
  frame.addEventListener("click", follow);
  frame.addEventListener("keydown", follow);
  function mark() {
    for (const link of frame.querySelectorAll(".moollm-link[data-command]:not([role])")) {
      Object.assign(link, { role: "link", tabIndex: 0, title: link.dataset.command });
    }
  }
  new MutationObserver(mark).observe(frame, { childList: true, subtree: true });
  mark();
}
