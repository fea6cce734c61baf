// Charts. The plain one gives its figures under the pointer, and is drawn again when the page is narrowed.
// Plotly's script is large, so it is loaded only when the reader asks for it.
const MOST_TICKS = 8;
const MOST_BARS_WITH_GAPS = 120;

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The chart of the daily figures that are in view. */
function narrowedChart(whole, daily) {
  const { days } = narrowing();
  const isByDay = whole.by === "day";
  const inView = (list) => (isByDay ? list.slice(days.first - PAGE_DAYS.first, days.last - PAGE_DAYS.first + 1) : list);
  const labels = inView(whole.labels);
  const { codes, shown } = daily.texts[whole.by] ?? {};
  const barOf = (row) => (isByDay ? daily.days.first[row] - days.first : labels.indexOf(shown[codes[row]]));
  const rows = dailyRows(daily).filter((row) => barOf(row) >= 0);
  const series = whole.series.map((each) => {
    const values = labels.map(() => 0);
    for (const row of rows) values[barOf(row)] += daily.sums[each.column][row];
    return { ...each, values };
  });
  return { ...whole, labels, ticks: inView(whole.ticks), series: series.filter(({ values }) => values.some(Boolean)) };
}

/** The same measures as ChartView in rendering/charts.py. */
function measuresOf({ labels, series }) {
  const tallest = Math.max(1, ...labels.map((_, at) => series.reduce((sum, { values }) => sum + values[at], 0)));
  const power = 10 ** Math.floor(Math.log10(Math.max(tallest / 4, 1)));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor * 4 >= tallest);
  const every = Math.ceil(labels.length / MOST_TICKS);
  return {
    step,
    top: Math.ceil(tallest / step) * step,
    gap: labels.length <= MOST_BARS_WITH_GAPS ? 0.24 : 0,
    tickPlaces: [...labels.keys()].filter((at) => at % every === Math.floor(every / 2)),
  };
}

/** The same markup as blocks/chart.html. */
function drawPlain(figure, chart) {
  const { labels, ticks, series, unknown } = chart;
  const { step, top, gap, tickPlaces } = measuresOf(chart);
  const bar = (at, floor, height) => `M${at + gap / 2} ${floor}h${1 - gap}v-${height}h-${1 - gap}z`;
  const runs = labels.map((label) => (unknown[label] ? "?" : " ")).join("").matchAll(/\?+/g);
  const marks = [...runs].map((run) => `M${run.index} 0H${run.index + run[0].length}V${top}H${run.index}z`);
  const floors = labels.map(() => top);
  const paths = series.map(({ tone, values }) => {
    const bars = values.map((value, at) => (value ? bar(at, floors[at], value) : ""));
    values.forEach((value, at) => (floors[at] -= value));
    return svgElement("path", { class: tone, d: bars.join("") });
  });
  const grid = Array.from({ length: top / step + 1 }, (_, line) => {
    const y = `${100 - (100 * line * step) / top}%`;
    const level = svgElement("text", { class: "level", x: -8, y }, count(line * step));
    return [svgElement("line", { x2: "100%", y1: y, y2: y }), level];
  });
  const tick = (at) =>
    svgElement("text", { class: "tick", x: `${(100 * (at + 0.5)) / labels.length}%`, y: "100%", dy: 18 }, ticks[at]);
  const frame = { viewBox: `0 0 ${labels.length} ${top}`, preserveAspectRatio: "none" };
  const bars = svgElement("svg", frame, svgElement("path", { class: "unknown", d: marks.join("") }), ...paths);
  const plot = figure.querySelector(".plot");
  plot.replaceChildren(...grid.flat(), bars, ...tickPlaces.map(tick));
  plot.setAttribute("aria-label", `${figure.querySelector("h2").textContent}: a bar chart, ${labels[0]} to ${labels.at(-1)}.`);
  const reasons = [...new Set(labels.map((label) => unknown[label]).filter(Boolean))].sort();
  const keys = reasons.length ? [...series, { tone: "unknown", label: reasons.join(" or ") }] : series;
  figure.querySelector(".legend").replaceChildren(...keys.map(({ tone, label }) => legendEntry(tone, label)));
}

function legendEntry(tone, label) {
  return element("li", {}, element("span", { className: `swatch ${tone}` }), ` ${label}`);
}

/** The chart as Plotly's `data` and `layout`, in the colours that `figure` has now. */
function plotlyFigure(figure, chart) {
  const style = getComputedStyle(figure);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  // Plotly reads tags in labels.
  const plainText = (label) => label.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const x = chart.labels.map(plainText);
  const { top, gap, tickPlaces } = measuresOf(chart);
  const traces = chart.series.map(({ label, tone, values }) => {
    return { type: "bar", name: plainText(label), x, y: values.map((value) => value || null), marker: { color: colour(tone) } };
  });
  for (const reason of new Set(chart.labels.map((label) => chart.unknown[label]).filter(Boolean))) {
    const y = chart.labels.map((label) => (chart.unknown[label] === reason ? top : null));
    const marker = { color: colour("hover"), pattern: { shape: "/", fgcolor: colour("faint"), bgcolor: colour("hover") } };
    const name = plainText(reason);
    traces.unshift({ type: "bar", name, x, y, base: 0, width: 1, marker, hovertemplate: `${name}<extra></extra>` });
  }
  const layout = {
    barmode: "stack",
    bargap: gap,
    showlegend: true,
    hovermode: "x unified",
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom" },
    margin: { l: 56, r: 8, t: 30, b: 28 },
    font: { family: style.fontFamily, size: 12, color: colour("text-muted") },
    paper_bgcolor: colour("surface"),
    plot_bgcolor: colour("surface"),
    hoverlabel: {
      namelength: -1, // Otherwise Plotly cuts a name to 15 characters.
      bgcolor: colour("surface"),
      bordercolor: colour("line"),
      font: { color: colour("text") },
    },
    xaxis: {
      type: "category",
      automargin: true,
      ticklabelstandoff: 4,
      tickvals: tickPlaces.map((at) => x[at]),
      ticktext: tickPlaces.map((at) => plainText(chart.ticks[at])),
    },
    yaxis: { tickformat: ",d", ticklabelstandoff: 6, fixedrange: true, gridcolor: colour("line"), zerolinecolor: colour("line") },
  };
  return { data: traces, layout };
}

for (const source of document.querySelectorAll('.chart script[type="application/json"]')) {
  const figure = source.closest(".chart");
  const whole = JSON.parse(source.textContent);
  const [plot, button] = [figure.querySelector(".plot"), figure.querySelector(".explore")];
  const holder = element("div", { className: "live-chart" });
  const tooltip = element("div", { className: "tooltip", hidden: true });
  let chart = whole;
  let drawWithPlotly = null;
  figure.append(holder, tooltip);
  button.hidden = false;

  function describe({ clientX }) {
    const [box, frame] = [plot.getBoundingClientRect(), figure.getBoundingClientRect()];
    const at = Math.floor(((clientX - box.left) / box.width) * chart.labels.length);
    const label = chart.labels[at];
    tooltip.hidden = !label;
    if (!label) return;
    const lines = chart.series.filter(({ values }) => values[at]).map((each) => `${each.label}: ${count(each.values[at])}`);
    if (chart.unknown[label] || !lines.length) lines.push(chart.unknown[label] ?? "None");
    tooltip.replaceChildren(element("strong", {}, label), ...lines.map((line) => element("div", {}, line)));
    const left = clientX - frame.left;
    tooltip.style.left = `${left > frame.width / 2 ? left - tooltip.offsetWidth - 16 : left + 16}px`;
    tooltip.style.top = `${box.top - frame.top}px`;
  }

  function redrawPlotly() {
    if (figure.matches(".drawn:not(.left-out)")) drawWithPlotly(plotlyFigure(figure, chart));
  }

  /** The plain chart stays until Plotly has drawn, and the reader may narrow the page meanwhile. */
  async function drawLatest() {
    drawWithPlotly ??= await startPlotly(holder, `${figure.querySelector("h2").textContent}: a chart to zoom and compare`);
    const drawn = chart;
    await drawWithPlotly(plotlyFigure(figure, drawn));
    if (drawn !== chart) await drawLatest();
  }

  plot.addEventListener("pointermove", describe);
  plot.addEventListener("pointerdown", describe);
  plot.addEventListener("mouseleave", () => (tooltip.hidden = true));
  addEventListener("keydown", ({ key }) => (tooltip.hidden ||= key === "Escape"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawPlotly);

  button.onclick = async () => {
    if (figure.ariaBusy) return;
    if (!figure.matches(".drawn")) {
      button.textContent = "Loading";
      figure.ariaBusy = "true";
      try {
        await drawLatest();
      } catch {
        button.textContent = "It could not be loaded. Try again";
        return;
      } finally {
        figure.ariaBusy = null;
      }
    }
    button.textContent = figure.classList.toggle("drawn") ? "Plain chart" : "Zoom and compare";
  };

  followAddress(async () => {
    const asked = narrowing();
    const wasShown = chart;
    let daily = null;
    if (asked.isNarrowed && whole.by) {
      figure.classList.toggle("loading", wasShown === whole);
      daily = await dailyOfPage().catch(() => null);
      if (asked !== narrowing()) return;
    }
    figure.classList.remove("loading");
    if (asked.range && !holds(PAGE_DAYS, asked.range)) return;
    leaveOut(figure, asked.isNarrowed && !daily);
    chart = daily ? narrowedChart(whole, daily) : whole;
    if (chart === wasShown) return;
    drawPlain(figure, chart);
    redrawPlotly();
  });
}
