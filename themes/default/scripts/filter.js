// The text filter of a table. A row must have every term, each within one of its cells.
const DATE_TERM = String.raw`\d{1,2} (?:${MONTHS.join("|").toLowerCase()})(?: \d{4})?(?!\S)`;
const TERMS = new RegExp(String.raw`"([^"]+)"|(${DATE_TERM})|\S+`, "g");

/** The rows that have all that was typed. */
function rowsWith(typed, rows, columns) {
  let left = rows;
  for (const hits of hitsOfTerms(typed, columns)) {
    const found = new Uint8Array(columns[0].codes.length);
    for (const [codes, hit] of hits) for (const row of left) found[row] |= hit[codes[row]];
    left = left.filter((row) => found[row]);
  }
  return left;
}

/**
 * A term is a word, a date such as 20 Oct 2026, or text in quotes. A word and a number that some cell has side by
 * side, such as "Orders 8", are one term.
 */
function hitsOfTerms(typed, columns) {
  const terms = [];
  for (const [word, quoted, date] of typed.toLowerCase().replace(/\s+/g, " ").matchAll(TERMS)) {
    if (quoted || date) {
      terms.push({ hits: hitsOf(quoted ?? date.replace(/^0/, ""), columns, { wholeNumbers: true }) });
      continue;
    }
    const before = terms.at(-1)?.text;
    const joined = before && /\d \S|\S \d/.test(`${before.at(-1)} ${word[0]}`) && `${before} ${word}`;
    const together = joined ? bestHitsOf(joined, columns) : [];
    if (together.length) terms[terms.length - 1] = { text: joined, hits: together };
    else terms.push({ text: word, hits: bestHitsOf(word, columns) });
  }
  return terms.map(({ hits }) => hits);
}

/** "8" means 8 and not 80, unless no cell has 8: then it is part of an id that is still being typed. */
function bestHitsOf(text, columns) {
  const whole = /^\d|\d$/.test(text) ? hitsOf(text, columns, { wholeNumbers: true }) : [];
  return whole.length ? whole : hitsOf(text, columns, { wholeNumbers: false });
}

/** For each column that has the text: its rows' codes, and which of its values have it. */
function hitsOf(text, columns, { wholeNumbers }) {
  const [start, end] = [/^\d/.test(text) ? "(?:^|\\D)" : "", /\d$/.test(text) ? "(?!\\d)" : ""];
  const whole = new RegExp(start + text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + end);
  const hasText = (value) => value.includes(text) && (!wholeNumbers || whole.test(value));
  const found = [];
  for (const column of columns) {
    column.lowered ??= column.shown.map((value) => value.toLowerCase());
    // A date can also be typed as 2026-11-03, as the CSV file has it.
    const plain = /^\d{4}-/.test(text) ? column.plain : null;
    const hit = new Uint8Array(column.lowered.length);
    column.lowered.forEach((value, code) => (hit[code] = hasText(value) || (plain && hasText(plain[code]))));
    if (hit.includes(1)) found.push([column.codes, hit]);
  }
  return found;
}
