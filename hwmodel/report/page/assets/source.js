// The kernel's source, with each line's cycles.

class Source {
  constructor(texts, onClick) {
    Object.assign(this, { texts, onClick, rows: new Map() });
    byId("files").addEventListener("change", () => this.showFile(byId("files").selectedIndex));
  }

  open(view) {
    this.view = view;
    byId("files").replaceChildren(...view.files.map((file) => element("option", file.name)));
    byId("files").hidden = !view.files.length;
    const lines = Object.keys(view.lines).filter((line) => this.fileOf(line) >= 0);
    const [hottest] = lines.sort((one, other) => view.lines[other].critical - view.lines[one].critical);
    this.showFile(hottest ? this.fileOf(hottest) : 0);
    this.reveal(hottest, "center");
  }

  fileOf(line) {
    return this.view.files.findIndex((file) => file.path === line.slice(0, line.lastIndexOf(":")));
  }

  showFile(index) {
    const file = this.view.files[index];
    byId("files").selectedIndex = index;
    this.rows.clear();
    const texts = file ? this.texts[file.text].replace(/\n$/, "").split("\n") : ["The source was not saved with this run."];
    const rows = new DocumentFragment();
    texts.forEach((text, at) => rows.append(this.row(`${file?.path}:${at + 1}`, at + 1, text)));
    byId("source").replaceChildren(rows);
  }

  row(line, lineNumber, text) {
    const { critical, busy, stalled, cause } = this.view.lines[line] ?? {};
    const cells = [critical, busy, stalled].map((cycles) => element("td", cycles ? number(cycles) : ""));
    cells[0].className = "critical";
    cells[0].style.setProperty("--share", `${(100 * (critical ?? 0)) / Math.max(this.view.span, 1)}%`);
    const code = element("td", text, "text");
    if (cause && stalled >= busy / 10) code.append(element("span", cause));
    const row = element("tr");
    row.append(...cells, element("td", lineNumber, "number"), code);
    row.addEventListener("click", () => this.onClick(line));
    this.rows.set(line, row);
    return row;
  }

  select(lines) {
    if (lines.length && !this.rows.has(lines[0]) && this.fileOf(lines[0]) >= 0) this.showFile(this.fileOf(lines[0]));
    for (const [line, row] of this.rows) row.classList.toggle("selected", lines.includes(line));
    this.reveal(lines[0], "nearest");
  }

  // scrollIntoView would also scroll a notebook that holds the page.
  reveal(line, where) {
    const [row, listing] = [this.rows.get(line), byId("listing")];
    const top = row && row.offsetTop - listing.scrollTop;
    if (row && (where === "center" || top < 2 * row.offsetHeight || top > listing.clientHeight - row.offsetHeight)) {
      listing.scrollTop = row.offsetTop - listing.clientHeight / 2;
    }
  }
}
