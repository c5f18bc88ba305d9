// The common tools, which a policy can name without a command, and whose own settings Assay knows.

import type { ToolResult } from "../../core/formats/tool-runs.ts";
import { readGoVet } from "./formats/go-vet.ts";
import type { ToolOutput } from "./formats/tool-output.ts";

export interface KnownTool {
  /** The shell command. Its first word is the program. */
  run: string;
  /** The exit codes with which it ends a whole run, whatever it has found. */
  exitCodes: number[];
  /** Whether it may leave code in the checkout, which another tool would then read. */
  writesCode?: boolean;
  /** The extensions of the source that it reads. Without them, it may read any file. */
  extensions?: string[];
  /** Patterns for the files that configure it. */
  settings: string[];
  /** The files that it shares with other tools, each with the key of its own part. */
  sections?: Record<string, string>;
  /** The names of the files in git's format whose patterns it passes over, even for files that git tracks. */
  ignoreFiles?: string[];
  /** Reads the output of `run`, if its content does not tell its format. */
  read?(text: string): ToolOutput[];
  /** Matches the rule and message of a result after which it looks no further. */
  stopsAt?: RegExp;
  /** Matches the rule and message of a result that only says that a dependency is not installed. */
  lacksDependency?: RegExp;
}

const SCRIPTS = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"];
const PYTHON = ["py", "pyi", "ipynb"];
const NO_GO_MODULE = /module lookup disabled|missing go\.sum entry/;

const TOOLS: Record<string, KnownTool> = {
  eslint: {
    run: "eslint --format json .",
    exitCodes: [0, 1],
    extensions: SCRIPTS,
    settings: ["eslint.config.*", ".eslintrc*", ".eslintignore", "eslint-suppressions.json"],
    sections: { "package.json": "eslintConfig" },
  },
  tsc: {
    // Only a build follows `references`. Without one, a file that only lists other projects checks nothing.
    run: `tsc $(grep -qs '^[^/]*"references"' tsconfig.json && echo --build --force || echo --project . --noEmit) --pretty false`,
    writesCode: true,
    exitCodes: [0, 1, 2],
    extensions: SCRIPTS,
    settings: ["tsconfig*.json"],
    // After an error in its settings or in syntax, it checks no types.
    stopsAt: /^TS(1(00[2-5]|1(09|1[02]|2[78]|3[4-6]|46|6[01])|434)|5\d{3}|6[03]\d\d) /,
    lacksDependency: /^TS(2307 Cannot find module '[^.]|2580 |2591 |2688 )/,
  },
  ruff: {
    run: "ruff check --no-fix --output-format rdjson",
    exitCodes: [0, 1],
    extensions: PYTHON,
    settings: ["ruff.toml", ".ruff.toml"],
    sections: { "pyproject.toml": "tool.ruff" },
    ignoreFiles: [".gitignore", ".ignore"],
  },
  mypy: {
    // With no files named, it takes those in its settings. If they name none, it refuses, and is given the folder.
    run: 'mypy --no-pretty --show-error-codes 2>"$TMPDIR/mypy" || { code=$?; grep -q "Missing target" "$TMPDIR/mypy" && exec mypy --no-pretty --show-error-codes .; cat "$TMPDIR/mypy" >&2; exit $code; }',
    exitCodes: [0, 1],
    extensions: PYTHON,
    settings: ["mypy.ini", ".mypy.ini"],
    sections: { "pyproject.toml": "tool.mypy", "setup.cfg": "mypy" },
    stopsAt: /^syntax /,
    lacksDependency: /^import-(not-found|untyped) /,
  },
  "go-vet": {
    run: "go vet -json ./... 2>&1",
    exitCodes: [0, 1],
    extensions: ["go"],
    settings: [],
    read: readGoVet,
    stopsAt: /^compile /,
    lacksDependency: NO_GO_MODULE,
  },
  staticcheck: {
    run: "staticcheck ./...",
    exitCodes: [0, 1],
    extensions: ["go"],
    settings: ["staticcheck.conf"],
    stopsAt: /^compile /,
    lacksDependency: NO_GO_MODULE,
  },
  "golangci-lint": {
    run: "golangci-lint run --output.sarif.path stdout --output.text.path stderr --show-stats=false --max-issues-per-linter 0 --max-same-issues 0 --uniq-by-line=false",
    exitCodes: [0, 1],
    extensions: ["go"],
    settings: [".golangci.{yml,yaml,toml,json}"],
    stopsAt: /^typecheck /,
    lacksDependency: NO_GO_MODULE,
  },
  clippy: {
    run: "cargo clippy --quiet --workspace --all-targets --keep-going --message-format=json",
    exitCodes: [0, 101],
    extensions: ["rs"],
    settings: ["clippy.toml", ".clippy.toml", "**/.cargo/config{,.toml}"],
    sections: { "Cargo.toml": "lints workspace.lints" },
    stopsAt: /^E\d{4} /,
  },
  semgrep: {
    // Only the repository's own rules are used, since those of a registry need the network.
    run: 'semgrep scan --config "$(ls -d .semgrep.y*ml .semgrep 2>/dev/null | head -n 1 | grep . || echo .semgrep.yml)" --metrics off --disable-version-check --quiet --sarif',
    exitCodes: [0, 1],
    settings: [".semgrep.{yml,yaml}", ".semgrep/", ".semgrepignore"],
  },
  zizmor: {
    run: "zizmor --offline --quiet --format sarif .",
    exitCodes: [0],
    extensions: ["yml", "yaml"],
    settings: ["zizmor.{yml,yaml}"],
    ignoreFiles: [".gitignore"],
  },
};

/** Whether a result's rule and message match one of a tool's patterns. */
export function says(pattern: RegExp | undefined, { rule, message }: ToolResult): boolean {
  return pattern?.test(`${rule} ${message}`) ?? false;
}

/** Says where a tool stopped, if one of its results shows that it looked no further. */
export function stopIn(tool: KnownTool | undefined, results: ToolResult[]): string | undefined {
  const stop = results.find((result) => says(tool?.stopsAt, result));
  return stop && `it stopped at an error in ${stop.path}`;
}

export const KNOWN_TOOLS: ReadonlyMap<string, KnownTool> = new Map(Object.entries(TOOLS));
