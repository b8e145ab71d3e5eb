// For the web page's scripts. They are joined into one, and tsc checks the names that they use.
const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: "script" }, rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
];
