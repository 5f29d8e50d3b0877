// The report, as index.cpp and details.cpp pack it. A test is its position in the report.
async function unpack(id) {
  const text = atob(byId(`part-${id}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

class Report {
  #parts = new Map();

  static async open() {
    const [index, columns] = await Promise.all([unpack("index"), unpack("columns")]);
    return new Report(...await Promise.all([index.json(), columns.arrayBuffer()]));
  }

  constructor({ columns, ...index }, bytes) {
    Object.assign(this, index);
    const size = this.names.length;
    const arrays = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
    this.columns = new Map(columns.map(({ key, values, offset, width }) =>
      [key, { values, numbers: new arrays[width](bytes, offset, size) }]));
    this.noColumn = { values: [""], numbers: new Uint8Array(size) };
    this.axes = [...this.columns.keys()].filter((key) => key.startsWith("axis."));

    const { values, numbers } = this.column("state");
    const byState = values.map(() => []);
    numbers.forEach((state, test) => byState[state].push(test));
    this.byUrgency = Uint32Array.from([...STATES.keys()].flatMap((state) => byState[values.indexOf(state)] ?? []));
  }

  column(key) {
    return this.columns.get(key) ?? this.noColumn;
  }

  // Empty if the test has none.
  fact(key, test) {
    const { values, numbers } = this.column(key);
    return values[numbers[test]];
  }

  // How many of the tests have each value that any of them has.
  tally(key, tests = this.byUrgency) {
    const { values, numbers } = this.column(key);
    const counts = new Uint32Array(values.length);
    for (let i = 0; i < tests.length; i++) counts[numbers[tests[i]]]++;
    return new Map(values.map((value, at) => [value, counts[at]]).filter(([, count]) => count));
  }

  // What names it on a command line, and in the address: two files may hold tests of one name.
  handle(test) {
    return this.fact("file", test) || this.names[test];
  }

  // -1 if there is none.
  find(handle) {
    const found = this.names.findIndex((_, test) => this.handle(test) === handle);
    return found < 0 ? this.names.indexOf(handle) : found;
  }

  #part(id) {
    if (!this.#parts.has(id)) this.#parts.set(id, unpack(id).then((part) => part.json()));
    return this.#parts.get(id);
  }

  async details(test) {
    const [block, pieces] = await Promise.all([this.#part(`block${Math.floor(test / this.block)}`), this.#part("pieces")]);
    const own = Object.fromEntries(Object.entries(block).map(([key, values]) => [key, values[test % this.block]]));
    const text = (numbers) => (numbers ?? []).map((at) => (at ? pieces[at] : this.names[test])).join("");
    return {
      ...own,
      program: text(own.program),
      replay: text(own.replay),
      trace: text(own.trace),
      diff: text(own.diff),
      exhibits: (own.exhibits ?? []).map(([title, lines]) => ({ title, text: text(lines) })),
      outcomes: own.outcomes.map(([state, count, forbidden]) => ({ state: pieces[state], count, forbidden })),
      graph: own.events && { events: own.events, edges: own.edges, reasons: own.reasons },
      layout: own.events && (await this.#part("layouts"))[own.layout],
    };
  }
}
