// Each format, in the shapes that real tools write.

import { expect, test } from "vitest";
import { readOutput } from "../../../src/review/analyzers/formats/read-output.ts";
import { said, sarif } from "../../support/other-tools.ts";

const json = JSON.stringify;
const brief = (outputs) =>
  outputs
    .flatMap(({ results }) => results)
    .map((r) => `${r.path}:${r.lines?.start ?? ""} ${r.severity} [${r.rule}] ${r.message}`);
const at = (uri, more = {}) => [
  { physicalLocation: { artifactLocation: { uri, ...more }, region: { startLine: 2 } } },
];
const RDJSON = {
  message: "Unused",
  code: { value: "F401" },
  location: { path: "/ci/a.py", range: { start: { line: 2, column: 1 } } },
};
const CARGO = {
  reason: "compiler-message",
  message: {
    message: "length comparison to zero",
    level: "warning",
    code: { code: "clippy::len_zero" },
    spans: [{ file_name: "src/lib.rs", line_start: 2, line_end: 2, is_primary: true, label: null }],
  },
};

test.each([
  [
    "ESLint's SARIF, with a suppressed result and a file that does not parse",
    sarif(
      [
        said("Undefined", { at: "file:///ci/a%20%C3%A9.js:2", suppressions: [] }),
        said("Silenced", { suppressions: [{ kind: "inSource" }] }),
      ],
      "ESLint",
      {
        invocations: [
          {
            executionSuccessful: false,
            toolConfigurationNotifications: [
              { level: "error", message: { text: "Parsing error" }, locations: at("b.js") },
            ],
          },
        ],
      },
    ),
    ["/ci/a é.js:2 major [bounds] Undefined", "b.js:2 major [] Parsing error"],
  ],
  [
    "Semgrep's SARIF, whose level is its rule's",
    sarif(
      [
        {
          ruleId: "r",
          message: { text: "eval" },
          locations: at("100%.py", { uriBaseId: "%SRCROOT%" }),
        },
      ],
      "",
      {
        tool: {
          driver: {
            name: "Semgrep OSS",
            rules: [{ id: "r", defaultConfiguration: { level: "error" } }],
          },
        },
      },
    ),
    ["100%.py:2 major [r] eval"],
  ],
  [
    "SARIF by reference",
    sarif(
      [
        {
          ruleIndex: 0,
          message: { id: "m", arguments: ["x"] },
          locations: at(undefined, { index: 0 }),
        },
        said("Fine", { kind: "pass" }),
        said("Gone", { baselineState: "absent" }),
      ],
      "",
      {
        tool: {
          driver: { name: "t", rules: [{ id: "r", messageStrings: { m: { text: "{0} leaks" } } }] },
        },
        artifacts: [{ location: { uri: "a.c", uriBaseId: "SRC" } }],
        originalUriBaseIds: { SRC: { uri: "src/", uriBaseId: "TOP" }, TOP: { uri: "file:///ci/" } },
      },
    ),
    ["/ci/src/a.c:2 minor [r] x leaks"],
  ],
  [
    "Ruff's rdjson",
    json({ diagnostics: [RDJSON], severity: "WARNING", source: { name: "ruff" } }, null, 2),
    ["/ci/a.py:2 minor [F401] Unused"],
  ],
  [
    "rdjsonl",
    `${json({ ...RDJSON, severity: "ERROR" })}\n${json({ ...RDJSON, code: { value: null } })}\n`,
    ["/ci/a.py:2 major [F401] Unused", "/ci/a.py:2 minor [] Unused"],
  ],
  [
    "Checkstyle",
    `<?xml version="1.0"?>\n\n<checkstyle><file name="b.js"></file><file name="&#233;.js"><error line="2" severity="warning" message="&apos;a&apos; (no-undef)" source="eslint.rules.no-undef"/><error line="0" severity="info" message="m" source=""/></file></checkstyle>`,
    ["é.js:2 minor [no-undef] 'a'", "é.js: nit [] m"],
  ],
  [
    "golangci-lint's Checkstyle, with the compiler's errors in one result and a count at the end",
    `<checkstyle><file name="b/b.go"><error line="1" message=": # shop/b&#xA;b/b.go:9:23: undefined: c&#xA;b/d.go:2:1: missing return" severity="error" source="typecheck"></error></file></checkstyle>\n1 issues:\n* typecheck: 1\n`,
    ["b/b.go:9 major [typecheck] undefined: c", "b/d.go:2 major [typecheck] missing return"],
  ],
  [
    "staticcheck's SARIF, with a compiler's error on no file",
    sarif([{ ruleId: "compile", message: { text: "# shop/b\nb/b.go:9:23: undefined: c" } }]),
    ["b/b.go:9 major [compile] undefined: c"],
  ],
  [
    "code quality, by lines and by positions",
    json([
      {
        check_name: "vet",
        description: "vet: Bad",
        severity: "critical",
        location: { path: "a.go", lines: { begin: 2 } },
      },
      {
        check_name: "E1",
        description: "Odd",
        severity: "minor",
        location: { path: "a.py", positions: { begin: { line: 4 } } },
      },
    ]),
    ["a.go:2 major [vet] Bad", "a.py:4 minor [E1] Odd"],
  ],
  [
    "ESLint's JSON, after the banner of npm",
    `\n> shop@1.0.0 lint\n> eslint\n\n${json([{ filePath: "a.js", messages: [{ ruleId: null, severity: 2, message: "m", line: 2 }] }])}`,
    ["a.js:2 major [] m"],
  ],
  [
    "Cargo's messages",
    `${json(CARGO)}\n${json({ reason: "build-finished", success: true })}\n`,
    ["src/lib.rs:2 minor [len_zero] length comparison to zero"],
  ],
  [
    "the lines of tsc, mypy, staticcheck and flake8",
    [
      "app/(shop)/a.ts(2,7): error TS2322: Wrong type.",
      "  Types of parameters differ.",
      'a.py:4: error: Name "b" is not defined  [name-defined]',
      "a.py:4: note: See the manual",
      "a.go:6:6: func u is unused (U1000)",
      "a.py:1:8: F401 'os' imported but unused",
      "Found 2 errors in 1 file",
    ].join("\r\n"),
    [
      "app/(shop)/a.ts:2 major [TS2322] Wrong type.",
      'a.py:4 major [name-defined] Name "b" is not defined',
      "a.go:6 minor [U1000] func u is unused",
      "a.py:1 minor [F401] 'os' imported but unused",
    ],
  ],
])("%s", (_, text, expected) => {
  const outputs = readOutput(text);
  expect([brief(outputs), outputs[0].failure]).toEqual([expected, undefined]);
});

test("go vet's maps, among a compiler's errors", () => {
  const found = json({ x: { printf: [{ posn: "a.go:3:23", message: "wrong type" }] } }, null, "\t");
  expect(brief(readOutput(`{}\n${found}\n# x/b\nvet: b/b.go:2:11: undefined: c\n`))).toEqual([
    "a.go:3 minor [printf] wrong type",
    "b/b.go:2 major [compile] undefined: c",
  ]);
  expect(readOutput("# x\n{}\n# x/b\n{}\n")).toEqual([{ results: [] }]);
});

test.each([
  sarif(undefined),
  sarif([], "lint", { invocations: [{ executionSuccessful: false }] }),
  sarif([], "Semgrep OSS", {
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: [{ level: "error", message: { text: "no config" } }],
      },
    ],
  }),
  "<checkstyle><exception>Trace</exception></checkstyle>",
  json({ reason: "build-finished", success: false }),
])("a tool's account of its own failure is kept: %s", (text) => {
  expect(readOutput(text)[0].failure).toEqual(expect.any(String));
});

test.each([sarif([]), "  []", "<checkstyle/>", json({ source: { name: "ruff" } })])(
  "%s is a run that found nothing",
  (text) => expect(readOutput(text)).toMatchObject([{ results: [] }]),
);
