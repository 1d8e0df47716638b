// Ties the launches, the timeline, the source and the findings together.

class Page {
  constructor(content) {
    this.content = content;
    this.timeline = new Timeline(content.colours, (row) => this.clickBar(row));
    this.source = new Source(content.texts, (line) => this.select([line], this.rowsOf([line])));
    document.title = `hwmodel: ${(byId("title").textContent = content.title)}`;
    byId("launches").append(...content.stretches.map((stretch) => this.launchButton(stretch)));
    byId("cores").addEventListener("change", () => this.chooseCores(byId("cores").selectedIndex));
    byId("whole").addEventListener("click", () => this.showWhole());
    byId("previous").addEventListener("click", () => this.step(-1));
    byId("next").addEventListener("click", () => this.step(1));
    addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
      if (!ctrlKey && !metaKey && target.tagName !== "SELECT" && "np".includes(key)) this.step(key === "n" ? 1 : -1);
    });
  }

  launchButton(stretch) {
    const { number: first, count, kernel, cycles, failed } = stretch;
    const button = element("button", count > 1 ? `${kernel} (${number(count)} times)` : kernel, failed ? "failed" : "");
    button.title = `launch ${first}${count > 1 ? ` to ${first + count - 1}` : ""}: ${kernel}, ${number(cycles)} cycles`;
    button.style.flexGrow = count * cycles;
    button.addEventListener("click", () => this.open(stretch));
    return (stretch.button = button);
  }

  async open(stretch) {
    const view = this.content.views[stretch.view];
    byId("left-out").textContent = view ? view.leftOut : this.content.leftOut;
    if (!view) return;
    const events = await Events.of(view);
    Object.assign(this, { view, events });
    press(byId("launches"), stretch.button);
    byId("headline").textContent = view.headline;
    byId("summary").textContent = view.summary;
    byId("findings").replaceChildren(...view.findings.map((finding) => this.findingButton(finding)));
    byId("details").replaceChildren(...view.details.map(([title, text]) => section(title, text)));
    this.choices = coreChoices(view);
    byId("cores").replaceChildren(...this.choices.map(([name]) => element("option", name)));
    this.timeline.open(events, view.span);
    this.timeline.showCores(this.choices[0][1]);
    this.source.open(view);
    await this.select([], []);
  }

  findingButton(finding) {
    const button = element("button", finding.text, finding.severity);
    button.addEventListener("click", () => {
      this.select(finding.lines, finding.rows.length ? finding.rows : this.rowsOf(finding.lines));
      press(byId("findings"), button);
    });
    return button;
  }

  rowsOf(lines) {
    return this.events.rowsOf(lines, lines.flatMap((line) => this.view.lines[line]?.functions ?? []));
  }

  clickBar(row) {
    const lines = this.events.isExecution[row] ? [this.events.name("line", row)] : [];
    this.select(lines, lines.length ? this.rowsOf(lines) : [row], row);
  }

  select(lines, rows, current = -1) {
    Object.assign(this, { lines, rows, current });
    press(byId("findings"), null);
    this.source.select(lines);
    if (rows.length && !rows.some((row) => this.timeline.shows(row))) {
      const core = this.events.name("core", rows[0]);
      byId("cores").selectedIndex = this.choices.findLastIndex(([, cores]) => cores.includes(core));
      this.timeline.showCores(this.choices[byId("cores").selectedIndex][1]);
    }
    return this.refresh();
  }

  chooseCores(index) {
    this.timeline.showCores(this.choices[index][1]);
    if (!this.timeline.shows(this.current)) this.current = -1;
    this.refresh();
  }

  // The marked rows of one core, in order of time.
  steps() {
    const { core, start } = this.events;
    const own = this.current >= 0 ? this.current : this.rows.find((row) => this.timeline.shows(row));
    return this.rows.filter((row) => core[row] === core[own]).sort((one, other) => start[one] - start[other]);
  }

  step(direction) {
    const steps = this.view ? this.steps() : [];
    if (!steps.length) return;
    const at = this.current >= 0 ? steps.indexOf(this.current) + direction : Math.min(direction, 0);
    this.current = steps.at(at % steps.length);
    this.timeline.goTo(this.current);
    this.refresh();
  }

  showWhole() {
    this.timeline.range = [0, this.timeline.span];
    this.refresh();
  }

  refresh() {
    const steps = this.steps();
    const core = steps.length && this.events.name("core", steps[0]);
    const which = this.current >= 0 ? `execution ${steps.indexOf(this.current)} of 0 to ${steps.length - 1}` : `${number(steps.length)} times`;
    const place = [...new Set(this.lines.map(withoutFolders))].join(", ");
    byId("selection").textContent = place ? `${place}: ${core ? `${which} on ${core}` : "no bars here"}` : "Click a line to mark its bars.";
    byId("previous").disabled = byId("next").disabled = !steps.length;
    this.timeline.mark(this.rows, this.current);
    return this.timeline.draw();
  }
}

function press(group, button) {
  for (const each of group.children) each.setAttribute("aria-pressed", each === button);
}

function section(title, text) {
  const details = element("details");
  details.append(element("summary", title), element("pre", text.replace(/^\n+/, "")));
  return details;
}

// Pairs of a name and the cores that it shows.
function coreChoices(view) {
  const all = [...new Set(view.lanes.map((lane) => lane.core))];
  const aiCore = (core) => core.split(".")[0];
  const names = (cores) => [...new Set(cores.map(aiCore))];
  return [
    ...(view.firstShown.length < all.length ? [[names(view.firstShown).join(" and "), view.firstShown]] : []),
    [`all ${all.length}`, all],
    ...names(all).map((name) => [name, all.filter((core) => aiCore(core) === name)]),
  ];
}

async function start() {
  document.head.append(element("script", await unpack(byId("library").textContent).text()));
  const content = JSON.parse(byId("content").textContent);
  const page = new Page(content);
  const drawn = content.stretches.filter((stretch) => stretch.view in content.views);
  const [first] = drawn.sort((one, other) => other.failed - one.failed || other.count * other.cycles - one.count * one.cycles);
  if (first) await page.open(first);
  else document.querySelector("main").replaceChildren(element("p", "The run launched no kernel."));
  document.body.dataset.ready = true;
}

start();
