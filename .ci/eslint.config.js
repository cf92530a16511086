import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { console: "readonly", performance: "readonly" } },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    files: ["viewer/web/**", "server/src/site/web/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: use `h`.",
        })),
      ],
    },
  },
  // They run in Node, and pass functions to the page.
  {
    files: ["tests/web/**", "bench/viewer.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
