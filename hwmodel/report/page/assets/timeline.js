// The lanes of the chosen cores. Plotly pans and zooms, and whatever is then in view is drawn anew.

const MARGIN = { l: 168, r: 14, t: 44, b: 6 };
const MOST_LABELLED = 60; // lanes
const CORE_GAP = 0.6; // lanes
const LEAST_WINDOW = 600; // cycles around an execution
const CLICK_SLACK = 3; // pixels

class Timeline {
  constructor(colours, onClick) {
    this.colours = colours;
    this.plot = byId("timeline");
    let pressed = null;
    this.plot.addEventListener("pointermove", (event) => this.hover(event));
    this.plot.addEventListener("pointerleave", () => (byId("tooltip").hidden = true));
    this.plot.addEventListener("pointerdown", (event) => (pressed = event));
    addEventListener("pointerup", (event) => {
      const moved = pressed ? Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) : Infinity;
      if (moved <= CLICK_SLACK && this.rowUnder(event) >= 0) onClick(this.rowUnder(event));
      pressed = null;
    });
    addEventListener("resize", () => this.events && this.draw());
  }

  open(events, span) {
    Object.assign(this, { events, span: Math.max(span, 1), current: -1, isMarked: new Uint8Array(events.count) });
    this.range = [0, this.span];
  }

  showCores(cores) {
    const lanes = this.events.lanes.filter((lane) => cores.includes(lane.core));
    this.lanes = lanes.map((lane, at) => ({ ...lane, y: at + CORE_GAP * cores.indexOf(lane.core) }));
    this.bottom = (this.lanes.at(-1)?.y ?? 0) + 0.6;
  }

  shows(row) {
    return this.lanes.some((lane) => lane.first <= row && row < lane.stop);
  }

  mark(rows, current) {
    this.isMarked.fill(0);
    for (const row of rows) this.isMarked[row] = 1;
    this.current = current;
  }

  // It zooms in only if the bar would be too thin to see, and moves only if it is out of view.
  goTo(row) {
    const [start, end] = [this.events.start[row], this.events.end[row]];
    const [left, right] = this.range;
    const fitting = Math.max(5 * (end - start), LEAST_WINDOW);
    const width = right - left > 4 * fitting ? fitting : right - left;
    if (width === right - left && left <= start && end <= right) return;
    const from = Math.max(Math.min((start + end - width) / 2, start), 0);
    this.range = [from, from + width];
  }

  async draw() {
    const isLabelled = this.lanes.length <= MOST_LABELLED;
    const width = this.plot.clientWidth;
    const shapes = new Shapes(this.events, this.colours, this.range, width - MARGIN.l - MARGIN.r, this.lanes.length);
    for (const lane of this.lanes) shapes.addLane(lane, lane.y, this.isMarked, this.current, isLabelled);
    const isFirst = (lane) => lane.pipe === "SCALAR";
    const ticks = this.lanes.filter((lane) => isLabelled || isFirst(lane));
    const label = (lane) => (isLabelled && isFirst(lane) ? `${lane.core}  ${lane.pipe}` : isLabelled ? lane.pipe : lane.core);
    const title = `cycles${shapes.isDense ? " (in lanes too dense for bars, height is the share of time)" : ""}`;
    const layout = {
      width,
      height: MARGIN.t + MARGIN.b + (this.bottom + 0.6) * (isLabelled ? 20 : 4),
      margin: { ...MARGIN, autoexpand: false },
      font: { family: "system-ui, sans-serif", size: 11 },
      showlegend: false,
      dragmode: "pan",
      hovermode: false,
      xaxis: { range: [...this.range], title: { text: title, font: { size: 11 } }, side: "top", tickformat: ",~f", zeroline: false },
      yaxis: {
        range: [this.bottom, -0.6],
        tickvals: ticks.map((lane) => lane.y),
        ticktext: ticks.map((lane) => plain(label(lane))),
        fixedrange: true,
        showgrid: false,
        zeroline: false,
      },
    };
    await Plotly.react(this.plot, shapes.traces(), layout, { scrollZoom: true, displayModeBar: false, doubleClick: false });
    this.listening ??= this.plot.on("plotly_relayout", () => this.follow()) ?? true;
  }

  follow() {
    this.range = [...this.plot.layout.xaxis.range];
    this.draw();
  }

  rowUnder({ clientX, clientY }) {
    if (!this.plot.layout) return -1;
    const { left, top } = this.plot.getBoundingClientRect();
    const { width, height, xaxis: { range: [first, last] } } = this.plot.layout;
    const pixel = (last - first) / (width - MARGIN.l - MARGIN.r);
    const cycle = first + (clientX - left - MARGIN.l) * pixel;
    const y = ((clientY - top - MARGIN.t) / (height - MARGIN.t - MARGIN.b)) * (this.bottom + 0.6) - 0.6;
    const lane = this.lanes.find((each) => Math.abs(each.y - y) <= 0.5);
    return lane && first <= cycle && cycle <= last ? this.events.rowAt(lane, cycle, CLICK_SLACK * pixel) : -1;
  }

  hover(event) {
    const tooltip = byId("tooltip");
    const row = event.buttons ? -1 : this.rowUnder(event);
    tooltip.hidden = row < 0;
    if (row < 0) return;
    tooltip.textContent = this.events.describe(row);
    tooltip.style.left = `${Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth)}px`;
    tooltip.style.top = `${Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight)}px`;
  }
}
