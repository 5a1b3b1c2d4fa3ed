import js from "@eslint/js";
import globals from "globals";

const readsHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...readsHtml.map((property) => ({ property, message: "User text stays text." })),
      ],
    },
  },
  { files: ["src/**", "playground/**"], languageOptions: { globals: globals.browser } },
  { files: ["playground/**"], languageOptions: { globals: { WORKER_SOURCE: "readonly" } } },
  { files: ["playground/bundle.js"], languageOptions: { globals: globals.node } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
