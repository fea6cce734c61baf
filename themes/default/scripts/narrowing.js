// A custom period, and the choice of a flow, integration or job. reports/daily.py describes the figures.
// A narrowed page hides every block that lacks the class "follows", so that none can show a wider value.
const choiceMenus = [...document.querySelectorAll(".controls select")];
const CHOICE_KEYS = choiceMenus.map(({ name }) => name);
const NARROWING_KEYS = [...RANGE_KEYS, ...CHOICE_KEYS];
/** The days of the page's period. A page that all periods share has none, and is never narrowed. */
const PAGE_DAYS = document.body.dataset.first ? daysIn(document.body.dataset) : null;
const narrowings = new WeakMap();

function daysIn({ first, last }) {
  return { first: dayNumber(first), last: dayNumber(last) };
}

function holds(outer, inner) {
  return outer.first <= inner.first && inner.first <= inner.last && inner.last <= outer.last;
}

/** What the address narrows the page to: `range` is null unless it leaves days out, and `days` are those in view. */
function narrowing() {
  if (!narrowings.has(addressState)) {
    const { first, last } = document.body.dataset;
    const days = PAGE_DAYS && daysIn({ first: addressState.get("from") ?? first, last: addressState.get("to") ?? last });
    const range = days && (days.first !== PAGE_DAYS.first || days.last !== PAGE_DAYS.last) ? days : null;
    const choices = CHOICE_KEYS.map((key) => [key, addressState.getAll(key)]).filter(([, values]) => values.length);
    narrowings.set(addressState, { range, days, choices, isNarrowed: Boolean(range || choices.length) });
  }
  return narrowings.get(addressState);
}

/** Whether a row counts in the days in view, by the rule of RowDays. */
function countsIn({ first, last, replaced }, row, inView) {
  if (!inView) return !replaced?.[row];
  const end = last ? (last[row] ?? Infinity) : first[row];
  return first[row] <= inView.last && end >= inView.first && !(replaced?.[row] && replaced[row] <= inView.last);
}

/** The rows of a section's daily figures that are in view. */
function dailyRows(daily, { days = narrowing().days, choices = narrowing().choices } = {}) {
  const { system } = document.body.dataset;
  let rows = [...daily.days.first.keys()].filter((row) => countsIn(daily.days, row, days));
  for (const [key, values] of system ? [["system", [system]], ...choices] : choices) {
    const { codes, shown } = daily.texts[key];
    rows = rows.filter((row) => !codes[row] || values.includes(shown[codes[row]]));
  }
  return rows;
}

function valuesText(values) {
  return values.map((value) => value || "(blank)").join(" or ");
}

/** Lists the texts after the first option. A link may ask for several at once, or for one that is not among them. */
function fillMenu(menu, texts, wanted) {
  const option = (values) => Object.assign(new Option(valuesText(values)), { values });
  const options = texts.filter(Boolean).sort(naturalOrder).map((text) => option([text]));
  options.unshift(Object.assign(menu.options[0], { values: [] }));
  const chosen = options.find(({ values }) => JSON.stringify(values) === JSON.stringify(wanted)) ?? option(wanted);
  menu.replaceChildren(...new Set([...options, chosen]));
  chosen.selected = true;
}

function quotedList(labels) {
  return labels.map((label) => `“${label}”`).join(", ").replace(/, (“[^“]*)$/, " and $1");
}

/** Says that figures cannot be narrowed, and where they can be had. */
function notAddedUp(subject) {
  const { range, choices } = narrowing();
  const statement = element("p", { className: "remark not-added-up" });
  if (choices.length) {
    const showAll = () => changeAddress(Object.fromEntries(CHOICE_KEYS.map((key) => [key, []])));
    const button = element("button", { type: "button", className: "link", onclick: showAll }, "Show all");
    statement.append(`${subject} cannot be worked out here for ${valuesText(choices.at(-1)[1])} alone. `, button);
  } else {
    const command = `tallybook build --from ${isoText(range.first)} --to ${isoText(range.last)}`;
    statement.append(`${subject} cannot be added up from single days. For these days, run `, element("code", {}, command));
  }
  return statement;
}

/** Puts that statement in the place of a table or chart, or takes it away again. */
function leaveOut(block, isLeftOut) {
  block.querySelector(".not-added-up")?.remove();
  block.classList.toggle("left-out", isLeftOut);
  if (isLeftOut) block.append(notAddedUp(block.matches(".table") ? "This table" : "This chart"));
}

/** Fills in the note of a Total. */
function noteText(pattern, sum) {
  return pattern
    .replace(/\[([^{]*\{(\w+)[^\]|]*)\|?([^\]]*)\]/g, (_, part, column, otherwise) => (sum(column) ? part : otherwise))
    .replace("{span}", spanText(narrowing().days))
    .replace(/\{(\w+)(?:\/(\w+)|:([^}]+))?\}/g, (_, column, of, noun) => {
      if (of) return shareText(valueOf({ column, of }, sum));
      return noun ? plural(sum(column), noun) : count(sum(column));
    });
}

function narrowedCard({ label, help, link, total }, sum) {
  let [text, note, tone] = [NOTHING, "not added up", "plain"];
  if (total) {
    const value = valueOf(total, sum);
    if (value !== null) text = total.of ? shareText(value) : count(value);
    tone = total.tones.find(([column]) => sum(column))?.[1] ?? tone;
    note = noteText(total.note, sum);
  }
  const [tab, fragment] = link.split("#");
  const href = tabAddress({ tab }) + (fragment ? `#${fragment}` : "");
  return element(
    "li",
    { className: "card", title: help },
    link && total ? element("a", { className: "label", href }, label) : element("span", { className: "label" }, label),
    element("strong", { className: tone }, text),
    element("span", { className: "muted" }, note),
  );
}

/** A section's cards for what is in view, or the reason why it has none. */
function narrowedCards(daily) {
  const rows = dailyRows(daily);
  const sum = (column) => rows.reduce((total, row) => total + daily.sums[column][row], 0);
  if (!sum(daily.stored)) {
    const whose = narrowing().choices.map(([, values]) => ` of ${valuesText(values)}`).at(-1) ?? "";
    const absence = `No ${daily.noun}${whose} are stored for ${spanText(narrowing().days)}.`;
    return [element("p", { className: "remark warn" }, absence)];
  }
  const cards = element("ul", { className: "cards" }, ...daily.cards.map((card) => narrowedCard(card, sum)));
  const leftOut = daily.cards.filter(({ total }) => !total).map(({ label }) => label);
  return leftOut.length ? [cards, notAddedUp(quotedList(leftOut))] : [cards];
}

/** Resolves to the daily figures of the page's report, or to null if it has none. */
async function dailyOfPage() {
  const address = document.querySelector(".narrowed [data-daily]")?.dataset.daily;
  return address ? loadScript(address) : null;
}

/** Each menu offers what the menus before it leave: the flows of the chosen integration, say. */
async function fillChoiceMenus() {
  const daily = await dailyOfPage();
  choiceMenus.forEach((menu, at) => {
    const wider = narrowing().choices.filter(([key]) => CHOICE_KEYS.indexOf(key) < at);
    const { codes, shown } = daily.texts[menu.name];
    const texts = new Set(dailyRows(daily, { days: PAGE_DAYS, choices: wider }).map((row) => shown[codes[row]]));
    fillMenu(menu, [...texts], addressState.getAll(menu.name));
  });
}

async function showNarrowedCards(place) {
  const asked = narrowing();
  const { daily } = place.dataset;
  let blocks;
  try {
    blocks = daily ? narrowedCards(await loadScript(daily)) : [notAddedUp("These figures")];
  } catch (error) {
    blocks = [element("p", { className: "remark bad" }, error.message)];
  }
  if (asked === narrowing()) place.replaceChildren(...blocks);
}

if (PAGE_DAYS) {
  const daysInHeading = document.querySelector(".heading .days");
  const wholeDays = daysInHeading.textContent;
  const refusal = element("p", { className: "remark warn refusal" });
  let shown = null;

  choiceMenus.forEach((menu, at) => {
    menu.closest("label").hidden = menu.matches(".single-value");
    // A flow of the integration that was chosen before is not one of the new one's.
    const narrower = Object.fromEntries(CHOICE_KEYS.slice(at + 1).map((key) => [key, []]));
    menu.onchange = () => changeAddress({ [menu.name]: menu.selectedOptions[0].values, ...narrower });
  });

  followAddress(() => {
    const question = JSON.stringify(NARROWING_KEYS.map((key) => addressState.getAll(key)));
    if (question === shown) return;
    shown = question;
    const { range, choices, isNarrowed } = narrowing();
    const isHeld = !range || holds(PAGE_DAYS, range);
    // An address may outlive its period, whose days move with each build.
    const holder = isHeld ? null : periodThatHolds(range);
    if (holder) location.replace(holder.href.split("#")[0] + location.hash);
    document.body.classList.toggle("is-narrowed", isNarrowed);
    document.body.classList.toggle("is-refused", !isHeld);
    if (!isHeld) {
      daysInHeading.textContent = "";
      refusal.textContent = whyNotHeld(range);
      document.querySelector(".heading").after(refusal);
      return;
    }
    refusal.remove();
    const chosen = choices.map(([, values]) => valuesText(values));
    daysInHeading.textContent = isNarrowed ? [spanText(range ?? PAGE_DAYS), ...chosen].join(" · ") : wholeDays;
    if (isNarrowed) {
      document.querySelectorAll(".narrowed [data-daily]").forEach(showNarrowedCards);
      for (const place of document.querySelectorAll("[data-left-out]")) place.replaceChildren(notAddedUp(place.dataset.leftOut));
    }
    for (const menu of choiceMenus) if (addressState.has(menu.name)) menu.closest("label").hidden = false;
    // A failure to load is reported in the place of the cards, once they are needed.
    if (choiceMenus.length) (isNarrowed ? Promise.resolve() : painted).then(fillChoiceMenus).catch(() => {});
  });
}
