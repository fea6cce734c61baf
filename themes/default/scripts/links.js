// Links take the reader's choices with them. What `data-keeps` names decides which.
{
  const KEEPS = {
    all: () => true,
    none: () => false,
    filters: (key) => !RANGE_KEYS.includes(key),
    range: (key) => RANGE_KEYS.includes(key),
    narrowing: (key) => NARROWING_KEYS.includes(key),
  };
  const periodFolder = new URL(`${ROOT}${PAGE_PERIOD}/`, location.href).href;

  function carryChoices({ target }) {
    const link = target.closest?.("a[href]:not([download])");
    if (!link) return;
    const keeps = link.closest("[data-keeps]")?.dataset.keeps;
    const [page, fragment = ""] = (link.ownAddress ?? link.href).split("#");
    const isAnchor = fragment && !fragment.includes("=");
    const isControl = keeps === "all" || keeps === "filters";
    if (isAnchor || !(isControl || page.startsWith(periodFolder))) return;
    link.ownAddress ??= link.href;
    const own = stateIn(`#${fragment}`);
    // A key with a dot belongs to one table or cell of this page alone.
    const isKept = ([key]) => KEEPS[keeps ?? "narrowing"](key) && !own.has(key) && !key.includes(".");
    const state = String(new URLSearchParams([...[...addressState].filter(isKept), ...own]));
    link.href = state ? `${page}#${state}` : page;
  }

  // Just before a link is followed, copied or opened in a new tab.
  for (const type of ["pointerover", "pointerdown", "focusin", "click"]) addEventListener(type, carryChoices, true);
}
