import js from '@eslint/js';
import {createNodeResolver, importX} from 'eslint-plugin-import-x';
import globals from 'globals';

/** Linking puts modules in one scope, where a top-level `name` or `top` would hide the browser's from the others. */
const noHiddenGlobal = {
  create: context => ({
    Program(program) {
      for (const {name, identifiers} of context.sourceCode.scopeManager.acquire(program, true).variables) {
        if (name in globals.browser) context.report({node: identifiers[0], message: `${name} hides a global.`});
      }
    },
  }),
};

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-eval': 'error',
      'no-extend-native': 'error',
      'no-implied-eval': 'error',
      'no-unused-vars': ['error', {argsIgnorePattern: '^_'}],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {files: ['**/*.mjs', 'crates/injected/js/node/*.js'], languageOptions: {globals: globals.node}},
  {
    files: ['crates/injected/js/**/*.js'],
    languageOptions: {globals: globals.browser},
    plugins: {'import-x': importX, linking: {rules: {'no-hidden-global': noHiddenGlobal}}},
    settings: {'import-x/resolver-next': [createNodeResolver()]},
    rules: {'import-x/no-cycle': 'error', 'linking/no-hidden-global': 'error'},
  },
];
