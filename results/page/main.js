// Draws whatever the address names, and keeps the reader's place as it changes.
class Page {
  #shown = null;  // the address that is drawn
  #wantsList = false;
  #wantsSearch = false;
  #hasListed = false;
  #isTyping = false;

  constructor(report) {
    this.report = report;
    history.scrollRestoration = "manual";
    addEventListener("hashchange", () => {
      this.#isTyping = false;
      this.draw().catch(apologise);
    });
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("click", (event) => this.#onClick(event));
    byId("search").addEventListener("input", ({ target }) => this.#onSearch(target.value));
  }

  async draw() {
    const hash = location.hash;
    const view = currentView();
    const isTest = view.has("test");
    const content = await (isTest ? testView(this.report, view) : groupList(this.report, view));
    if (hash !== location.hash) return;  // overtaken while its part was unpacked

    const before = this.#shown;
    const focused = document.activeElement;
    byId("loading").hidden = true;
    byId("keys").hidden = false;
    byId("overview").hidden = isTest;
    byId("test").hidden = !isTest;
    fill(byId("test"), isTest && content);
    if (!isTest) {
      drawSummary(this.report);
      fill(byId("groups"), content);
      fill(byId("map"), heatMap(this.report, view));
      drawList(this.report, view);
    }
    document.title = `${isTest ? view.get("test") : this.report.title} · litmus`;
    this.#shown = hash;
    this.#place(view, before, focused);
    document.body.dataset.shown = hash;
  }

  // Where the window and the focus go.
  #place(view, before, focused) {
    const left = new URLSearchParams(before?.slice(1)).get("test");
    const row = left === null ? null : byId(`row-${this.report.find(left)}`);
    const isNarrowed = filtersOf(view).length > 0;
    const wantsList = this.#wantsList || (before === null && (isNarrowed || view.has("page")));
    const wantsSearch = this.#wantsSearch;
    this.#wantsList = this.#wantsSearch = false;
    if (view.has("test")) {
      byId("test-title").focus({ preventScroll: true });
      scrollTo(0, 0);
    } else if (wantsSearch) {
      this.#showSearch();
    } else if (history.state) {
      row?.focus({ preventScroll: true });
      scrollTo(0, history.state.scroll);
    } else if (wantsList) {
      this.#showList();
    } else if (left !== null) {
      scrollTo(0, 0);
      if (this.#hasListed || isNarrowed) row?.focus();
    } else if (!focused.isConnected) {
      (byId(focused.id) ?? byId("list-title")).focus({ preventScroll: true });
    }
    this.#hasListed ||= !view.has("test");
  }

  // For when Back or Forward returns here.
  #keepScroll() {
    history.replaceState({ scroll: scrollY }, "");
  }

  #showList() {
    byId("list-title").focus({ preventScroll: true });
    byId("list").scrollIntoView();
    this.#keepScroll();
  }

  #showSearch() {
    byId("search").focus();
    byId("search").select();
  }

  #onClick(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (!currentView().has("test")) this.#keepScroll();
    if (!link.hasAttribute("data-lists")) return;
    if (link.hash !== location.hash) {
      this.#wantsList = true;
    } else {
      event.preventDefault();
      this.#showList();
    }
  }

  // One search is one step of the history, however many keys it takes.
  #onSearch(text) {
    history[this.#isTyping ? "replaceState" : "pushState"](null, "", address({ q: text || null, page: null }));
    this.#isTyping = true;
    this.draw();
  }

  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...byId("tests").querySelectorAll("a")];
    if (event.target.matches("input, select")) {
      if (event.target === byId("search") && event.key === "Enter") {
        event.preventDefault();
        rows[0]?.focus();
      }
      return;
    }
    const step = { j: 1, k: -1 }[event.key];
    if (event.key === "/") event.preventDefault();
    if (currentView().has("test")) {
      const rel = { j: "next", k: "prev", Escape: "up", "/": "up" }[event.key];
      this.#wantsSearch ||= event.key === "/";
      if (rel) byId("test").querySelector(`a[rel=${rel}]`)?.click();
    } else if (step) {
      rows[rows.indexOf(document.activeElement) + step]?.focus();
    } else if (event.key === "/") {
      this.#showSearch();
    }
  }
}

function apologise(error) {
  byId("loading").hidden = false;
  byId("loading").textContent =
    `This report cannot be unpacked (${error.message}). The file may be cut short, or the browser may lack DecompressionStream.`;
  scrollTo(0, 0);
}

document.addEventListener("DOMContentLoaded", () => Report.open().then((report) => new Page(report).draw()).catch(apologise));
