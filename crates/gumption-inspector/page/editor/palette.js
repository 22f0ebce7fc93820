// A list to choose from by typing.

import { h } from "../dom.js";
import { sentence } from "../format.js";
import { icon } from "../icons.js";
import { changed } from "../state.js";
import { select } from "./actions.js";
import { editor } from "./model.js";

/** @param {NonNullable<typeof editor.palette>} palette */
function matching({ entries, search }) {
  const words = search.trim().toLowerCase();
  const wanted = words.replaceAll(" ", "_");
  /** @param {import("./model.js").PaletteEntry} entry */
  const rank = ({ name, about }) =>
    [name === wanted, name.startsWith(wanted), name.includes(wanted), about.toLowerCase().includes(words)].indexOf(
      true,
    );
  return entries.filter((entry) => rank(entry) >= 0).sort((a, b) => rank(a) - rank(b));
}

export function paletteView() {
  const { palette } = editor;
  if (!palette) return null;
  const entries = matching(palette);
  /** @param {import("./model.js").PaletteEntry} [chosen] */
  const close = (chosen) => {
    editor.palette = null;
    select(editor.selected);
    chosen?.choose();
  };
  const search = h("input", {
    id: "palette",
    role: "combobox",
    placeholder: `${palette.title}…`,
    autocomplete: "off",
    "aria-label": palette.title,
    "aria-expanded": true,
    "aria-controls": "palette-entries",
    "aria-activedescendant": `palette-${palette.active}`,
    oninput: (event) => (Object.assign(palette, { search: event.currentTarget.value, active: 0 }), changed()),
    onkeydown(event) {
      const move = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
      if (move) palette.active = (palette.active + move) % entries.length || 0;
      else if (event.key === "Enter") close(matching(palette)[palette.active]);
      else if (event.key === "Escape" || event.key === "Tab") close();
      else return;
      event.preventDefault();
      document.getElementById(`palette-${palette.active}`)?.scrollIntoView({ block: "nearest" });
      changed();
    },
  });
  const rows = entries.map((entry, index) =>
    h(
      "li",
      {
        id: `palette-${index}`,
        role: "option",
        "aria-selected": index === palette.active,
        onclick: () => close(entry),
      },
      h("span.glyph", {}, icon(entry.icon)),
      h("b", {}, entry.name),
      h("span.hint", {}, sentence(entry.about)),
    ),
  );
  return h(
    "div.backdrop",
    { onclick: (event) => event.target === event.currentTarget && close() },
    h(
      "div.palette",
      { role: "dialog", "aria-label": "Palette" },
      search,
      h("ul", { id: "palette-entries", role: "listbox" }, rows),
      rows.length === 0 && h("p.hint", {}, "Nothing has that name."),
    ),
  );
}
