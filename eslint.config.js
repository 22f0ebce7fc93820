import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "bindings/python/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-shadow": "error" } },
  {
    files: ["crates/gumption-inspector/page/**", "bindings/js/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "What scripts say must stay text: use h()." })),
      ],
    },
  },
  { files: ["tests/hosts/**", "crates/gumption-bench/js/**", "bindings/js/pack-scenes.js", "bindings/js/src/inspector/server.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/browser/**", "tests/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
