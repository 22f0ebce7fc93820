// The page as a whole.

import { agentPanel } from "./agent.js";
import { consolePanel, problemBanner } from "./console.js";
import { h, patch } from "./dom.js";
import { afterEditorRender, editorView } from "./editor/view.js";
import { sentence } from "./format.js";
import { header, worldName } from "./header.js";
import { iconButton } from "./icons.js";
import { helpDialog, listenForShortcuts } from "./keys.js";
import { sidebar } from "./sidebar.js";
import { events, set, state } from "./state.js";
import { keepInStep } from "./sync.js";
import { applyTheme } from "./theme.js";
import { timeline } from "./timeline.js";
import { paintWorld } from "./world/paint.js";
import { worldView } from "./world/view.js";

const WAITING = {
  connecting: ["Connecting…", "Waiting for the game's first frame."],
  live: ["Connecting…", "Waiting for the game's first frame."],
  lost: ["The game does not answer", "This page goes on trying."],
  refused: ["This address has no valid token", "Each run has its own. Open the address that the game printed."],
};

function page() {
  const { frame } = state;
  if (!frame || state.connection === "refused") {
    const [title, advice] = WAITING[state.connection];
    const logo = h("img", { src: "logo.svg", alt: "", width: 48 });
    return h("main.empty.whole", {}, logo, h("h1", {}, title), h("p", {}, advice));
  }
  const hasWorld = frame.hasGrid || frame.hasMesh || frame.bodies.bounds !== null;
  const edits = state.view === "Editor";
  return h(
    "div.app",
    {
      is: {
        editing: edits,
        worldless: !hasWorld && !edits,
        wide: state.isPanelWide,
        offline: state.connection !== "live",
      },
    },
    header(frame),
    problemBanner(frame),
    edits ? editorView(frame) : sidebar(frame),
    hasWorld && worldView(frame),
    !edits && agentPanel(frame),
    timeline(frame),
    state.showsConsole && consolePanel(),
  );
}

function toast() {
  const shown = state.toast;
  const close = iconButton("close", "Dismiss", () => set({ toast: null }));
  const message = shown && h("div.toast", { is: { error: shown.isError } }, h("p", {}, sentence(shown.text)), close);
  return h("div.toasts", { role: "status" }, message);
}

function render() {
  applyTheme();
  state.explained.clear();
  document.title = state.catalog.name ? `${worldName()} · Gumption` : "Gumption";
  patch(document.body, [page(), toast(), helpDialog()]);
  paintWorld();
  afterEditorRender();
}

let isScheduled = false;

function renderSoon() {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    render();
  });
}

events.addEventListener("change", renderSoon);
addEventListener("resize", renderSoon);
listenForShortcuts();
render();
keepInStep(render);
