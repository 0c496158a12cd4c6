import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The type check finds these, and knows the globals.
      "no-undef": "off",
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-extend-native": "error",
      "no-implied-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    // Page scripts are classic scripts, whose top-level names are used by their neighbours and from Rust.
    files: ["crates/injected/js/*/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }] },
  },
];
