// Tiny real projects. Each has `files`, and two sets of edits to `source`: one `builds`, and one
// `breaks` with `error` in its output. Give Assay TOOLCHAIN_ENV, and the operator's `sandbox: SANDBOX`.

import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const NODE_MODULES = realpathSync(new URL("../../../node_modules", import.meta.url));

/** It names the toolchains, but not the home folder, so no setting of the machine is read. */
export const TOOLCHAIN_ENV = {
  PATH: `${process.env.PATH}:${NODE_MODULES}/.bin`,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), ".pyenv"),
};

/** Assay's own `tsc` and `vitest` serve the projects, which so need no download. */
export const SANDBOX = { readable: [NODE_MODULES] };

function project(manifest, others, source, text, [old, sound, unsound], error) {
  return {
    manifest,
    source,
    files: { ...others, [source]: text },
    builds: { [source]: text.replace(old, sound) },
    breaks: { [source]: text.replace(old, unsound) },
    error,
  };
}

export const PROJECTS = {
  typescript: project(
    "web/package.json",
    {
      "web/package.json": '{ "name": "web", "type": "module", "scripts": { "build": "tsc" } }\n',
      "web/tsconfig.json": '{ "compilerOptions": { "strict": true, "lib": ["es2022"] } }\n',
    },
    "web/src/price.ts",
    "export function double(price: number): number {\n  return price + price;\n}\n",
    ["price + price", "price * 2", "String(price)"],
    "error TS2322",
  ),
  python: project(
    "tools/pyproject.toml",
    { "tools/pyproject.toml": '[project]\nname = "tools"\nversion = "1.0"\n' },
    "tools/price.py",
    "def double(price):\n    return price + price\n",
    ["price + price", "price * 2", "(price * 2"],
    "SyntaxError",
  ),
  go: project(
    "api/go.mod",
    { "api/go.mod": "module example.com/api\n\ngo 1.19\n" },
    "api/price.go",
    "package api\n\nfunc Double(price int) int {\n\treturn price + price\n}\n",
    ["price + price", "price * 2", "cost * 2"],
    "undefined: cost",
  ),
  rust: project(
    "engine/Cargo.toml",
    { "engine/Cargo.toml": '[package]\nname = "engine"\nversion = "0.1.0"\nedition = "2021"\n' },
    "engine/src/lib.rs",
    "pub fn double(price: u32) -> u32 {\n    price + price\n}\n",
    ["price + price", "price * 2", "cost * 2"],
    "error[E0425]",
  ),
};
