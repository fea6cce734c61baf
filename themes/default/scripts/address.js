// The address holds all that a reader has chosen, so that it can be sent to someone and Back undoes a step.
// Its fragment is either an anchor or a query, such as #from=2026-10-05&to=2026-10-09&status=failed&sort=-time.
const RANGE_KEYS = ["from", "to"];
const addressFollowers = [];
let addressState = stateIn(location.hash);
let fieldBeingTyped = null;

function stateIn(fragment) {
  return new URLSearchParams(fragment.includes("=") ? fragment.slice(1) : "");
}

/** Calls `follow` now, and again whenever the address changes. */
function followAddress(follow) {
  addressFollowers.push(follow);
  follow();
}

/** Sets each key to its list of values. What is typed into one `field` without leaving it is one step for Back. */
function changeAddress(changes, field = null) {
  const state = new URLSearchParams(addressState);
  for (const [key, values] of Object.entries(changes)) {
    state.delete(key);
    for (const value of values) state.append(key, value);
  }
  if (String(state) === String(addressState)) return;
  showInAddress(String(state), { isNewStep: !field || field !== fieldBeingTyped });
  fieldBeingTyped = field;
  addressState = state;
  for (const follow of addressFollowers) follow();
}

function showInAddress(fragment, { isNewStep = true } = {}) {
  const address = fragment ? `#${fragment}` : location.pathname + location.search;
  try {
    if (isNewStep) history.pushState(null, "", address);
    else history.replaceState(null, "", address);
  } catch {
    // A sandboxed page may not, and works as well without.
  }
}

addEventListener("hashchange", () => {
  addressState = stateIn(location.hash);
  fieldBeingTyped = null;
  for (const follow of addressFollowers) follow();
});
addEventListener("focusout", () => (fieldBeingTyped = null));

// Following the skip link would replace the reader's choices with its anchor.
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  const main = document.querySelector("main");
  main.tabIndex = -1;
  main.focus();
  main.addEventListener("blur", () => main.removeAttribute("tabindex"), { once: true });
});
