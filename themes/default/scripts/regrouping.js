// A grouped table on a narrowed page: its rows, added up again from the daily figures. See Regrouping in Python.

/** A Total's value, or null if it is not known. `sum` gives the sum of a column. */
function valueOf({ column, of, needs }, sum) {
  if ((needs && !sum(needs)) || (of && !sum(of))) return null;
  return of ? (100 * sum(column)) / sum(of) : sum(column);
}

/** The table's columns for what is in view. A column that cannot be added up is blank, and marked as left out. */
function regroupedColumns({ columns, regrouping }, keys, daily) {
  const { codes, shown } = daily.texts[regrouping.by] ?? {};
  const rowsByKey = new Map();
  for (const row of dailyRows(daily)) {
    const key = regrouping.by === "day" ? daily.days.first[row] : codes[row] ? shown[codes[row]] : null;
    if (!rowsByKey.has(key)) rowsByKey.set(key, []);
    rowsByKey.get(key).push(row);
  }
  const sumOver = (rows = [], column) => rows.reduce((sum, row) => sum + daily.sums[column][row], 0);

  return columns.map((column, at) => {
    if (regrouping.names.includes(keys[at])) return column;
    const total = regrouping.totals[keys[at]];
    if (!total) return leftOutColumn(column);
    // Whether anything is known may be said by rows that belong to no group, such as those of a day's coverage.
    const knownOfAll = total.needs ? sumOver(rowsByKey.get(null), total.needs) : 0;
    const values = regrouping.keys.map((key) =>
      valueOf(total, (name) => sumOver(rowsByKey.get(key), name) + (name === total.needs ? knownOfAll : 0)),
    );
    return numberColumn(values, total);
  });
}

function leftOutColumn({ codes }) {
  return { codes: codes.map(() => 0), shown: [""], isLeftOut: true };
}

/** The same form that FormattedColumn gives a column of counts or of shares. */
function numberColumn(values, { of, tone }) {
  const distinct = [...new Set(values)].filter((value) => value !== null).sort((a, b) => a - b);
  const codeOf = new Map(distinct.map((value, at) => [value, at + 1]));
  return {
    codes: values.map((value) => codeOf.get(value) ?? 0),
    shown: ["", ...distinct.map(of ? shareText : count)],
    plain: ["", ...distinct.map((value) => String(of ? Number(roundedPercent(value, 2)) : value))],
    tones: of ? null : ["", ...distinct.map((value) => (value ? tone : "zero"))],
  };
}
