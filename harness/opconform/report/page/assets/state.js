// The address's fragment is the whole state of the page, so any view can be shared and Back works.

const currentState = () => new URLSearchParams(location.hash.slice(1));

/** The address with these keys changed. An empty value removes its key, and a list repeats it. */
function hrefWith(changes) {
  const state = currentState();
  for (const [key, value] of Object.entries(changes)) {
    state.delete(key);
    for (const item of [value].flat()) if (item) state.append(key, item);
  }
  return `#${state}`;
}

/** Small steps, such as a keystroke or opening a row, replace the history's entry. */
function go(changes, { replace = false, note = replace ? history.state : null } = {}) {
  if (replace) history.replaceState(note, "", hrefWith(changes));
  else visit(hrefWith(changes), note);
  render();
}

/** The same address twice in the history would make Back seem dead. */
function visit(address, note = null) {
  const plain = (fragment) => `${new URLSearchParams([...new URLSearchParams(fragment.slice(1))].sort())}`;
  if (plain(address) !== plain(location.hash)) history.pushState(note, "", address);
}

let drawnFor = null; // the address, less any open check, that the view shows

/** For a change that the caller has already made on the page. */
function noteInAddress(changes) {
  history.replaceState(null, "", hrefWith(changes));
  drawnFor = hrefWith({ check: "" });
  drawTabs();
}

const checkLink = (selector, check, ...children) =>
  element(`a${selector}`, { href: hrefWith({ check: check.id }), "data-check": "" }, ...children);

const PAGE_SIZE = 200;
const limits = new Map();

/** The first page of a long list, or as many as were asked for, and a button for the next. */
function paged(key, items) {
  const limit = limits.get(key) ?? PAGE_SIZE;
  const showMore = ({ target }) => {
    const controls = () => [...byId("view").querySelectorAll("a, button")];
    const place = controls().indexOf(target);
    limits.set(key, limit + 2 * PAGE_SIZE);
    drawView();
    controls()[place]?.focus(); // the first of those that are new
  };
  const more =
    items.length > limit &&
    element("button.more", { type: "button", onclick: showMore },
      `Show more (${number(items.length - limit)} left)`);
  return [items.slice(0, limit), more];
}
