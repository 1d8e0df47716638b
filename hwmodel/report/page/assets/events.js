// A launch's events, as a typed array for each column. The rows of a lane lie together, in order of their starts.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const withoutFolders = (line) => line.split(/[\\/]/).pop();

// All text enters the page this way, so none of it is ever read as markup.
function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

class Events {
  static async of(view) {
    const events = new Events(view);
    for (const [name, [type, text]] of Object.entries(view.columns)) {
      events[name] = new globalThis[type](await unpack(text).arrayBuffer());
    }
    return events;
  }

  constructor(view) {
    this.names = view.names;
    this.count = 0;
    this.lanes = view.lanes.map((lane) => ({ ...lane, first: this.count, stop: (this.count += lane.count) }));
  }

  name(column, row) {
    return this.names[this[column][row]];
  }

  // The executions of these lines, and the calls of these vector functions.
  rowsOf(lines, functions = []) {
    const isLine = this.names.map((name) => lines.includes(name));
    const isCall = this.names.map((name) => functions.includes(name));
    const rows = [];
    for (let row = 0; row < this.count; row++) {
      if (this.isExecution[row] && (isLine[this.line[row]] || isCall[this.op[row]])) rows.push(row);
    }
    return rows;
  }

  // The latest to have started among those under way. Failing that, one that is near, or one that is waiting.
  rowAt(lane, cycle, slack) {
    let [working, near, waiting] = [-1, -1, -1];
    for (let row = lane.first; row < lane.stop; row++) {
      const [start, end] = [this.start[row], this.end[row]];
      if (start <= cycle && cycle < end) working = row;
      else if (start - slack <= cycle && cycle <= end + slack) near = row;
      else if (start - this.waited[row] <= cycle && cycle < start) waiting = row;
    }
    return [working, near, waiting].find((row) => row >= 0) ?? -1;
  }

  describe(row) {
    const [start, end, waited, signal] = [this.start[row], this.end[row], this.waited[row], this.signal[row]];
    const name = (column, of = row) => this.name(column, of);
    const amounts = [
      this.bytes[row] && `${number(this.bytes[row])} B`,
      this.ops[row] && `${number(this.ops[row])} ${name("pipe") === "CUBE" ? "MACs" : "instructions"}`,
      name("detail"),
    ];
    const releaser = signal < 0 ? "" : `, from ${name("op", signal)} at ${withoutFolders(name("line", signal))}`;
    return [
      `${name("op")} ${name("tensor")}`,
      this.isExecution[row] && withoutFolders(name("line")),
      `${name("pipe")} of ${name("core")}${this.isCritical[row] ? ", on the critical path" : ""}`,
      end > start ? `${number(end - start)} cycles, from ${number(start)} to ${number(end)}` : `at cycle ${number(start)}`,
      amounts.filter(Boolean).join(", "),
      waited && `waited ${number(waited)} cycles for ${name("waited_for")}${releaser}`,
    ].filter(Boolean).join("\n");
  }
}
