// The Period, System and Environment controls, and the choices that links carry from page to page.
const PAGE_PERIOD = document.body.dataset.period;

/** The address of a tab; by default, in the period and system in view. */
function tabAddress({ tab, period = PAGE_PERIOD, system = document.body.dataset.systemFile }) {
  return `${ROOT}${period}/${tab}${system ? `.${system}` : ""}.html`;
}

/** The link of the shortest period that has all of these days, if one has. */
function periodThatHolds(days) {
  const length = (link) => daysIn(link.dataset).last - daysIn(link.dataset).first;
  const links = [...document.querySelectorAll('[data-control="period"] a')];
  return links.filter((link) => holds(daysIn(link.dataset), days)).sort((a, b) => length(a) - length(b))[0];
}

function whyNotHeld({ first, last }) {
  if (!first || !last) return "Give a first and a last day.";
  if (last < first) return "The last day is before the first.";
  const command = `tallybook build --from ${isoText(first)} --to ${isoText(last)}`;
  return `No period of this site has all of ${spanText({ first, last })}. For these days, run: ${command}`;
}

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

// On a phone the menu and the tabs scroll sideways, and the current one must be in view.
requestAnimationFrame(() => {
  for (const link of document.querySelectorAll(":is(.masthead nav, .tabs) > [aria-current]")) {
    link.parentElement.scrollLeft = link.offsetLeft + (link.offsetWidth - link.parentElement.clientWidth) / 2;
  }
});

// Menus close as a reader expects.
{
  const controls = [...document.querySelectorAll("details.control")];
  for (const control of controls) {
    control.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") {
        control.open = false;
        control.querySelector("summary").focus();
      }
    });
    control.addEventListener("click", ({ target }) => (control.open &&= !target.closest("a")));
  }
  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      for (const control of controls) control.open &&= control.contains(target);
    });
  }
}

// The period and system that were chosen last. They never replace the front page, whose verdict covers all systems.
{
  const { periods, systems } = document.body.dataset;
  const storageKey = `tallybook:${new URL(ROOT || ".", location.href).pathname}`;

  /** Only a choice that this site has: an earlier build may have had other periods or systems. */
  function remembered() {
    let stored = {};
    try {
      stored = JSON.parse(localStorage.getItem(storageKey)) ?? {};
    } catch {
      // Storage is refused, so nothing is remembered.
    }
    return {
      period: periods.split(" ").includes(stored.period?.key) ? stored.period : null,
      system: stored.systems === systems && stored.system?.key ? stored.system : null,
    };
  }

  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-choice]");
    if (!link) return;
    const choice = { key: link.dataset.choice, text: link.firstChild.textContent.trim() };
    const stored = { ...remembered(), systems, [link.closest("[data-control]").dataset.control]: choice };
    try {
      localStorage.setItem(storageKey, JSON.stringify(stored));
    } catch {
      // As above.
    }
  });

  const { period, system } = remembered();
  const isFrontPage = !ROOT && PAGE_PERIOD;
  if (isFrontPage) {
    const other = [system, period?.key === PAGE_PERIOD ? null : period].filter(Boolean);
    const href = tabAddress({ tab: "index", period: period?.key, system: system?.key });
    const link = element("a", { href }, `Your last view: ${other.map(({ text }) => text).join(", ")}`);
    if (other.length) document.querySelector(".heading p").append(" · ", link);
  } else {
    // The menu of a page that belongs to no system, and perhaps to no period, leads back to the chosen ones.
    for (const link of document.querySelectorAll("[data-tab]")) {
      link.href = tabAddress({
        tab: link.dataset.tab,
        period: PAGE_PERIOD || period?.key || link.pathname.split("/").at(-2),
        system: "hasSystems" in link.dataset ? system?.key : "",
      });
    }
  }
}

// Custom, in the Period control.
for (const control of document.querySelectorAll('[data-control="period"]')) {
  const [label, current] = [control.querySelector(".chosen"), control.querySelector("[aria-current]")];
  const periodTitle = label.textContent;
  const held = [...control.querySelectorAll("a")].flatMap(({ dataset }) => [dataset.first, dataset.last]).sort();
  const fields = RANGE_KEYS.map(() => element("input", { type: "date", min: held[0], max: held.at(-1) }));
  const problem = element("p", { role: "alert" });
  // Not a form, since a sandboxed page may not submit one.
  control.querySelector(".menu").append(
    element(
      "fieldset",
      { className: "custom-period" },
      element("legend", {}, "Custom"),
      element("label", {}, "First day", fields[0]),
      element("label", {}, "Last day", fields[1]),
      element("button", { type: "button", className: "button", onclick: apply }, "Show"),
      problem,
    ),
  );

  followAddress(() => {
    const { range, days } = narrowing();
    label.textContent = range ? "Custom" : periodTitle;
    current.setAttribute("aria-current", String(!range));
    [days.first, days.last].forEach((day, at) => (fields[at].value = day ? isoText(day) : ""));
    problem.textContent = "";
  });

  function apply() {
    const [from, to] = fields.map(({ value }) => value);
    const days = daysIn({ first: from, last: to });
    const holder = periodThatHolds(days);
    problem.textContent = holder ? "" : whyNotHeld(days);
    if (!holder) return;
    control.open = false;
    control.querySelector("summary").focus();
    // A period with exactly these days has every figure, so it is better than a part of a longer one.
    if (holds(days, daysIn(holder.dataset))) holder.click();
    else if (holds(PAGE_DAYS, days)) changeAddress({ from: [from], to: [to] });
    else {
      const state = new URLSearchParams([...addressState].filter(([key]) => !RANGE_KEYS.includes(key)));
      location.assign(`${holder.href.split("#")[0]}#${new URLSearchParams([["from", from], ["to", to], ...state])}`);
    }
  }

  for (const field of fields) {
    field.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      apply();
    };
  }
}

// The page that lists the systems, where there are too many for a menu.
for (const list of document.querySelectorAll(".system-list")) {
  const field = document.querySelector(".heading input");
  field.hidden = false;
  field.oninput = () => {
    const typed = field.value.trim().toLowerCase();
    for (const item of list.querySelectorAll("li")) item.hidden = !item.textContent.toLowerCase().includes(typed);
  };
}
