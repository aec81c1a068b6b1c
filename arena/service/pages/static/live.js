// Keeps the parts of a page that are marked data-live up to date. The page works without it.

const seconds = () => Math.min(...parts().map((part) => Number(part.dataset.live)));
const parts = (page = document) => [...page.querySelectorAll("[data-live]")];

async function refresh() {
  const response = await fetch(document.body.dataset.address, { cache: "no-cache", redirect: "error" });
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of parts()) {
    const fresh = page.getElementById(part.id);
    if (fresh && !fresh.isEqualNode(part) && !holdsSelection(part)) replace(part, fresh);
  }
}

function holdsSelection(part) {
  const selection = getSelection();
  return !selection.isCollapsed && part.contains(selection.anchorNode);
}

// Someone who uses the keyboard stays where they were.
function replace(part, fresh) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  const twin = focused && [...fresh.querySelectorAll(focused.tagName)].find((each) => same(each, focused));
  const scrolled = [...part.querySelectorAll(".scroll")].map((each) => each.scrollLeft);
  part.replaceWith(fresh);
  fresh.querySelectorAll(".scroll").forEach((each, place) => (each.scrollLeft = scrolled[place] ?? 0));
  if (twin) twin.focus({ preventScroll: true });
}

const same = (a, b) => ["href", "aria-label"].every((name) => a.getAttribute(name) === b.getAttribute(name));

while (parts().length) {
  await new Promise((wake) => setTimeout(wake, seconds() * 1000));
  // The server may be restarting, so a failure only means trying again.
  if (!document.hidden) await refresh().catch(() => {});
}
