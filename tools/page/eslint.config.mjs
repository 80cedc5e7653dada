// scripts/lint-page runs this from the folder in which the tools are installed.
import js from "@eslint/js";

const MARKUP = /^(innerHTML|outerHTML|insertAdjacentHTML|write|srcdoc)$/;

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc finds these, and knows the browser's names
      "eqeqeq": "error",
      "max-len": ["error", 130, { ignoreStrings: true, ignoreTemplateLiterals: true }],
      "max-lines-per-function": ["error", 50],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": ["error", {
        selector: `MemberExpression[property.name=${MARKUP}]`,
        message: "Text from a sandbox must stay text: make nodes with h().",
      }],
    },
  },
];
