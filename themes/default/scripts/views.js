// The periods and systems of a site, and the addresses of their pages.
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
