// Custom, in the Period control.
for (const control of document.querySelectorAll('[data-control="period"]')) {
  const [label, current] = [control.querySelector(".chosen"), control.querySelector("[aria-current]")];
  const periodTitle = label.textContent;
  followAddress(() => {
    const { range } = narrowing();
    label.textContent = range ? "Custom" : periodTitle;
    current.setAttribute("aria-current", String(!range));
  });
  // A page's first date field is slow to make, so none is made until the menu is about to open.
  control.querySelector("summary").addEventListener("click", () => addCustomPeriod(control), { once: true });
}

function addCustomPeriod(control) {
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
    const { days } = narrowing();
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
