// Turns the events in view into a few outlines. Their size depends on the screen and not on the number of events.

const WORK_HEIGHT = 0.76; // of a lane
const WAIT_HEIGHT = 0.18;
const PATH_HEIGHT = 0.1;
const MOST_SHAPES = 5000; // in all lanes together
const MOST_IN_A_LANE = 450;
const LETTER_WIDTH = 6.2; // pixels

class Outline {
  x = [];
  y = [];

  box(left, right, middle, height) {
    const [top, bottom] = [middle - height / 2, middle + height / 2];
    this.x.push(left, right, right, left, left, null);
    this.y.push(top, top, bottom, bottom, top, null);
  }

  // Columns side by side, each as high as its share.
  skyline(left, width, shares, middle) {
    const bottom = middle + WORK_HEIGHT / 2;
    this.x.push(left);
    this.y.push(bottom);
    shares.forEach((share, column) => {
      this.x.push(left + column * width, left + (column + 1) * width);
      this.y.push(bottom - share * WORK_HEIGHT, bottom - share * WORK_HEIGHT);
    });
    this.x.push(left + shares.length * width, null);
    this.y.push(bottom, null);
  }

  trace(fillcolor, line = { width: 0 }) {
    const [x, y] = [this.x, this.y];
    return { x, y, mode: "lines", fill: "toself", fillcolor, line: { ...line, simplify: false }, hoverinfo: "skip" };
  }
}

class Shapes {
  constructor(events, colours, [left, right], pixels, laneCount) {
    Object.assign(this, { events, colours, left, right });
    this.pixel = (right - left) / pixels;
    this.most = Math.min(MOST_IN_A_LANE, Math.ceil(MOST_SHAPES / laneCount));
    const forEachPipe = () => new Map(Object.keys(colours.pipes).map((pipe) => [pipe, new Outline()]));
    [this.wide, this.narrow] = [forEachPipe(), forEachPipe()];
    for (const name of ["lanes", "waits", "path", "marks", "current"]) this[name] = new Outline();
    this.labels = { x: [], y: [], text: [] };
    this.isDense = false;
  }

  addLane(lane, y, isMarked, current, isLabelled) {
    const { start, end, waited, isCritical } = this.events;
    const rows = [];
    for (let row = lane.first; row < lane.stop; row++) {
      if (end[row] >= this.left && start[row] - waited[row] <= this.right) rows.push(row);
    }
    const work = rows.filter((row) => end[row] > start[row]);
    const stalls = rows.filter((row) => waited[row] > 0);
    this.lanes.box(this.left, this.right, y, WORK_HEIGHT);
    if (work.length > this.most) this.addShares(work, this.narrow.get(lane.pipe), y);
    else this.addBars(work, lane.pipe, y, isLabelled);
    this.addJoined(this.waits, stalls, y, WAIT_HEIGHT, (row) => [start[row] - waited[row], start[row]]);
    this.addJoined(this.path, work.filter((row) => isCritical[row]), y + WORK_HEIGHT / 2 + PATH_HEIGHT / 2, PATH_HEIGHT);
    this.addJoined(this.marks, rows.filter((row) => isMarked[row]), y, WORK_HEIGHT);
    this.addJoined(this.current, rows.filter((row) => row === current), y, 1);
  }

  // A bar ends where the next starts, since several instructions can be in flight.
  addBars(work, pipe, y, isLabelled) {
    const { start, end } = this.events;
    work.forEach((row, at) => {
      const left = Math.max(start[row], this.left);
      const right = Math.min(end[row], start[work[at + 1]] ?? Infinity, this.right);
      const pixels = (right - left) / this.pixel;
      if (pixels <= 0) return;
      (pixels > 3 ? this.wide : this.narrow).get(pipe).box(left, right, y, WORK_HEIGHT);
      if (isLabelled) this.addLabel(row, (left + right) / 2, y, pixels / LETTER_WIDTH - 1);
    });
  }

  addLabel(row, x, y, room) {
    const [op, tensor, line] = ["op", "tensor", "line"].map((column) => this.events.name(column, row));
    const place = this.events.isExecution[row] ? line.slice(line.lastIndexOf(":")) : "";
    const choices = [[op, tensor, place], [tensor || op, place], [op]].map((words) => words.filter(Boolean).join(" "));
    const label = choices.find((text) => text.length <= room);
    if (!label) return;
    this.labels.x.push(x);
    this.labels.y.push(y);
    this.labels.text.push(plain(label));
  }

  addShares(work, outline, y) {
    const { start, end } = this.events;
    const shares = new Float64Array(Math.ceil(this.most / 2));
    const width = (this.right - this.left) / shares.length;
    let reached = 0;
    for (const row of work) {
      const from = Math.max((start[row] - this.left) / width, reached);
      reached = Math.max(reached, Math.min((end[row] - this.left) / width, shares.length));
      for (let column = Math.floor(from); column < reached; column++) {
        shares[column] += Math.max(Math.min(reached, column + 1) - Math.max(from, column), 0);
      }
    }
    outline.skyline(this.left, width, shares, y);
    this.isDense = true;
  }

  // Where there are too many, those that lie close together become one.
  addJoined(outline, rows, y, height, extent = (row) => [this.events.start[row], this.events.end[row]]) {
    const gap = rows.length > this.most ? (this.right - this.left) / this.most : -Infinity;
    const spans = [];
    for (const [left, right] of rows.map(extent)) {
      const last = spans.at(-1);
      if (last && left - last[1] <= gap) last[1] = Math.max(last[1], right);
      else spans.push([left, right]);
    }
    const margin = 10 * this.pixel;
    for (const [left, right] of spans) {
      outline.box(Math.max(left, this.left - margin), Math.min(right, this.right + margin), y, height);
    }
  }

  traces() {
    const { pipes, wait, lane } = this.colours;
    const inColour = (outlines, line) => [...outlines].map(([pipe, outline]) => outline.trace(pipes[pipe], line));
    return [
      this.lanes.trace(lane),
      this.waits.trace(wait),
      ...inColour(this.narrow),
      ...inColour(this.wide, { color: "white", width: 0.6 }),
      this.path.trace("black"),
      { ...this.marks.trace("rgba(178,24,43,0.25)", { color: "#b2182b", width: 1.5 }), name: "marked" },
      { ...this.current.trace("rgba(0,0,0,0)", { color: "#b2182b", width: 3.5 }), name: "current" },
      { ...this.labels, mode: "text", textfont: { color: "white", size: 10 }, hoverinfo: "skip" },
    ].filter((trace) => trace.x.length || trace.name);
  }
}

// Plotly reads some tags in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
