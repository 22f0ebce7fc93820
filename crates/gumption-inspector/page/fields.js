// A text field for a value that the game holds.

import { h } from "./dom.js";
import { changed } from "./state.js";

/**
 * It shows the game's value until something is typed. Enter or leaving the field sends that, and Esc drops it.
 * @param {string | number} value
 * @param {(text: string) => unknown} commit What was typed stays in the field if this gives false.
 * @param {import("./dom.js").Props} [props] Its `oninput`, `onkeydown` and `onblur` run first.
 */
export function textField(value, commit, props = {}) {
  /** @param {HTMLInputElement} input */
  const send = async (input) => {
    if (input.dataset.edited !== "typed") return;
    input.dataset.edited = "sent";
    if ((await commit(input.value)) !== false && input.dataset.edited === "sent") delete input.dataset.edited;
    changed();
  };
  return h("input.value", {
    spellcheck: "false",
    autocomplete: "off",
    onfocus: (event) => "edited" in event.currentTarget.dataset || event.currentTarget.select(),
    ...props,
    value,
    oninput(event) {
      event.currentTarget.dataset.edited = "typed";
      props.oninput?.(event);
    },
    onchange: (event) => send(event.currentTarget),
    onblur(event) {
      props.onblur?.(event);
      send(event.currentTarget);
    },
    onkeydown(event) {
      props.onkeydown?.(event);
      if (event.defaultPrevented) return;
      if (event.key === "Enter") send(event.currentTarget);
      if (event.key !== "Escape") return;
      delete event.currentTarget.dataset.edited;
      event.currentTarget.value = String(value);
    },
  });
}
