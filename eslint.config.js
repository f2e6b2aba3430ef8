import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const webgpu = Object.fromEntries(
  ["GPUBufferUsage", "GPUMapMode", "GPUShaderStage", "GPUTextureUsage"].map((name) => [name, "readonly"]),
);
const unusedNames = ["error", { argsIgnorePattern: "^_", varsIgnorePattern: "^_" }];

export default defineConfig(
  globalIgnores(["build/", "**/dist/", "**/target/"]),
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...webgpu } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-new-func": "error",
      "no-unused-vars": unusedNames,
      "prefer-const": "error",
    },
  },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
    rules: { "@typescript-eslint/no-unused-vars": unusedNames },
  },
  {
    files: ["**/*.config.js", "scripts/**", "tests/**", "bench/*.js", "examples/**"],
    ignores: ["tests/browser/**", "tests/foreign/**"],
    languageOptions: { globals: globals.node },
  },
  {
    files: ["www/src/playground/examples/*.js"],
    languageOptions: { globals: { gpu: "readonly", wgsl: "readonly", plot: "readonly", image: "readonly" } },
  },
  { files: ["tests/browser/**", "tests/foreign/**"], languageOptions: { globals: globals.mocha } },
);
