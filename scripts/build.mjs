// Bundles the command line and the library into dist/. One bundle starts several times faster than the packages
// that it is made of, and a chunk is loaded only by the command or provider that needs it.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmod, cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { build } from "rolldown";

const GRAMMARS = [
  "typescript",
  "tsx",
  "python",
  "go",
  "rust",
  "java",
  "c-sharp",
  "cpp",
  "ruby",
  "php",
];
const WASM = [
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  ...GRAMMARS.map((name) => `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
  "node_modules/tree-sitter-wasm/out/kotlin/tree-sitter-kotlin.wasm",
];

// It finds its WebAssembly beside its own modules, so it is copied as it is.
const PGLITE = "node_modules/@electric-sql/pglite/dist";

/**
 * The stages in which a review loads its code. Each is one chunk: these files or folders, and all
 * that they import and no earlier stage holds. By itself the bundler would make 180, which load more slowly.
 */
const STAGES = {
  version: ["core/version.ts"],
  process: ["hosts/cli/process.ts", "hosts/cli/supervisor.ts"],
  "command-line": ["hosts/cli/thread.ts", "adapters/storage/temporary.ts"],
  session: ["hosts/shared/command.ts"],
  // The MCP server needs these two at its start, and no more of a review.
  tools: ["review/tools/", "review/delegated/skill.ts", "core/formats/fix.ts"],
  markdown: ["core/text/markdown.ts"],
  review: ["hosts/cli/review-commands.ts", "app/local-review.ts"],
  http: ["adapters/http.ts"],
  models: ["adapters/models/connect.ts", "adapters/models/remote-model.ts", "agent/agent.ts"],
  "model-review": ["review/with-model.ts"],
};

const TSC = "node_modules/typescript/bin/tsc";

/** Leaves the imports that match out of the bundle, and points them at `path`. */
const leaveOut = (id, path) => ({
  name: `leave-out-${path}`,
  resolveId: { filter: { id }, handler: () => ({ id: path, external: "absolute" }) },
});

// Providers' libraries import all of zod, and half of that is messages in other languages.
const ZOD_IN_ENGLISH = {
  name: "zod-in-english",
  load: {
    filter: { id: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ },
    handler: () => 'export { default as en } from "./en.js";',
  },
};

const PROMPTS_AS_TEXT = {
  name: "prompts-as-text",
  load: {
    filter: { id: /\.md\?raw$/ },
    handler: async (id) => ({
      code: await readFile(id.replace("?raw", ""), "utf8"),
      moduleType: "text",
    }),
  },
};

const [outdir = "dist"] = process.argv.slice(2);
await rm(outdir, { recursive: true, force: true });
// They shrink tenfold, and `assay init` copies them into repositories.
const compressedWasm = await Promise.all(
  WASM.map(async (path) => [basename(path), await promisify(gzip)(await readFile(path))]),
);
const constants = {
  GRAPH_DIGEST: await digestOf("src/graph", ...WASM),
  ACTION_MANIFEST: await readFile("action.yml", "utf8"),
};
const { output } = await bundle({
  input: {
    assay: "src/hosts/cli/main.ts",
    supervised: "src/hosts/cli/supervised.ts",
    index: "src/app/index.ts",
    action: "src/hosts/action/main.ts",
    // All that only the server needs lands in one folder.
    "server/serve": "src/hosts/server/serve.ts",
    "server/runner": "src/hosts/server/runner/main.ts",
  },
  plugin: leaveOut(/^@electric-sql\/pglite$/, "./pglite/index.js"),
  constants,
  codeSplitting: {
    groups: Object.entries(STAGES).map(([name, files]) => ({
      name,
      test: (id) => files.some((file) => id.startsWith(resolve("src", file))),
    })),
  },
});
// `assay init` copies this second bundle into repositories. It is one file with no server, and starts more slowly.
await bundle({
  input: "scripts/one-file.ts",
  plugin: leaveOut(/\/server\/serve\.ts$/, "./server/serve.js"),
  constants: {
    ...constants,
    IS_ONE_FILE: true,
    PACKED_WASM: Object.fromEntries(
      compressedWasm.map(([name, bytes]) => [name, bytes.toString("base64")]),
    ),
  },
  codeSplitting: false,
});
await mkdir(join(outdir, "grammars"));
for (const [name, bytes] of compressedWasm)
  await writeFile(join(outdir, "grammars", `${name}.gz`), bytes);
await cp(PGLITE, join(outdir, "server/pglite"), {
  recursive: true,
  filter: (path) => /^(dist|fs|.*\.(js|wasm|data))$/.test(basename(path)),
});
const types = ["--project", "tsconfig.types.json", "--outDir", join(outdir, "types")];
execFileSync(process.execPath, [TSC, ...types], { stdio: "inherit" });
await chmod(join(outdir, "assay.js"), 0o755);
const bundledFiles = output.flatMap(({ moduleIds }) => moduleIds).map((id) => relative(".", id));
await writeFile(
  join(outdir, "THIRD-PARTY-LICENSES.txt"),
  await licencesOf([...bundledFiles, ...WASM, PGLITE]),
);

function bundle({ input, plugin, constants, codeSplitting }) {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  return build({
    input,
    platform: "node",
    // web-tree-sitter has an `eval` for grammars that embed scripts, and the stages join some lazy imports on purpose.
    checks: { eval: false, ineffectiveDynamicImport: false },
    // jsonc-parser's `main` is a UMD file whose imports cannot be followed.
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20", define: Object.fromEntries(define) },
    plugins: [plugin, ZOD_IN_ENGLISH, PROMPTS_AS_TEXT],
    output: {
      dir: outdir,
      chunkFileNames: "chunks/[name]-[hash].js",
      codeSplitting,
      comments: false,
      // Names are kept for stack traces. V8 reads a file that is all ASCII faster.
      minify: { compress: true, mangle: false },
      charset: "ascii",
    },
  });
}

async function licencesOf(inputs) {
  const folders = new Set(
    inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const notices = [...folders].sort().map(async (folder) => {
    const { name, version, license } = JSON.parse(
      await readFile(join(folder, "package.json"), "utf8"),
    );
    const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(join(folder, file), "utf8")));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return (await Promise.all(notices)).join(`\n\n${"-".repeat(72)}\n\n`);
}

/** Cached facts are trusted only by a build that would have made the same ones. */
async function digestOf(folder, ...files) {
  const sources = (await readdir(folder, { recursive: true }))
    .filter((name) => name.endsWith(".ts"))
    .sort();
  const hash = createHash("sha1");
  for (const path of [...sources.map((name) => join(folder, name)), ...files])
    hash.update(await readFile(path));
  return hash.digest("hex");
}
