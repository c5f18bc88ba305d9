// `assay graph callers` against the exact references of scip-typescript.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { temporaryFolder } from "../test/support/cleanup.ts";
import { Repo } from "../test/support/repo.ts";
import { randomFrom } from "./data.ts";
import { assay } from "./measure.ts";
import { packageSource } from "./reference-change.ts";
import { atLeast, show } from "./scoreboard.ts";

const FUNCTIONS_EACH = 100;
const EXPORTED_FUNCTION = /^export (function\*? \w+|const \w+(: \{$| = (dual|<|\()|: (<|\())) ?/;
const DEFINITION_ROLE = 1;

/** `scip` is a folder in which @sourcegraph/scip-typescript is installed. */
export async function callers({ scip, seed }) {
  const env = { XDG_CACHE_HOME: temporaryFolder() };
  for (const spec of ["effect@3.22.6", "rxjs@7.8.1"]) {
    const files = packageSource(spec);
    const options = {
      strict: true,
      module: "esnext",
      moduleResolution: "bundler",
      target: "es2022",
    };
    const repo = new Repo({
      ...files,
      "tsconfig.json": JSON.stringify({ compilerOptions: options }),
      "package.json": '{"name": "subject"}',
    });
    const random = randomFrom(`${seed} ${spec}`);
    const used = [...exactReferences(scip, repo.path, files)].filter(
      ([, places]) => places.size > 0,
    );
    const drawn = used
      .map((entry) => [random(), entry])
      .sort((a, b) => a[0] - b[0])
      .slice(0, FUNCTIONS_EACH)
      .map(([, entry]) => entry);

    const counts = { agreed: 0, found: 0, exact: 0 };
    await pLimit(availableParallelism()).map(drawn, async ([symbol, exact]) => {
      const { result } = await assay(repo.path, ["graph", "callers", symbol], { env });
      const found = new Set(
        result.results
          .filter(({ resolved }) => resolved)
          .map(({ path, line }) => `${path}:${line}`),
      );
      const [extra, missed] = [
        [...found].filter((place) => !exact.has(place)),
        [...exact].filter((place) => !found.has(place)),
      ];
      if (extra.length + missed.length > 0)
        console.log(`    ${symbol}: extra ${extra.slice(0, 2)}; missed ${missed.slice(0, 2)}`);
      counts.agreed += found.size - extra.length;
      counts.found += found.size;
      counts.exact += exact.size;
    });
    show(`${spec}: exact references to ${drawn.length} functions`, counts.exact);
    atLeast(`${spec}: precision of resolved references`, counts.agreed / counts.found, 0.97);
    atLeast(`${spec}: recall`, counts.agreed / counts.exact, 0.9);
  }
}

/** The lines that refer to each exported function, by its `path#name`. */
function exactReferences(scip, folder, files) {
  const home = join(scip, "node_modules/@sourcegraph/scip-typescript");
  const output = join(temporaryFolder(), "index.scip");
  execFileSync(
    process.execPath,
    ["--max-old-space-size=6000", join(home, "dist/src/main.js"), "index", "--output", output],
    { cwd: folder, stdio: "pipe" },
  );
  const { documents } = createRequire(import.meta.url)(
    join(home, "dist/src/scip.js"),
  ).scip.Index.deserializeBinary(readFileSync(output));
  const occurrences = documents.flatMap(({ relative_path: path, occurrences: own }) =>
    own.map(({ symbol, symbol_roles, range }) => ({
      symbol,
      path,
      row: range[0],
      defines: (symbol_roles & DEFINITION_ROLE) > 0,
    })),
  );
  const lines = new Map(Object.entries(files).map(([path, text]) => [path, text.split("\n")]));
  const names = new Map();
  for (const { symbol, path, row, defines } of occurrences) {
    const name = /`\/`?([\w$]+)`?(?:\(\))?\.$/.exec(symbol)?.[1];
    if (defines && name && EXPORTED_FUNCTION.test(lines.get(path)?.[row] ?? ""))
      names.set(symbol, `${path}#${name}`);
  }
  const references = new Map([...names.values()].map((name) => [name, new Set()]));
  for (const { symbol, path, row, defines } of occurrences) {
    if (!defines) references.get(names.get(symbol))?.add(`${path}:${row + 1}`);
  }
  return references;
}
