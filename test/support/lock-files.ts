// Writes a small project's manifest and lock file in each format, and reads what a review makes of them.

import { review } from "./cli.ts";
import { changed } from "./repo.ts";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const each = (packages, write) => packages.map(write).join("");
const table = (packages, write) => Object.fromEntries(packages.map(write));
const integrity = (sum) => `sha512-${Buffer.from(sum, "hex").toString("base64")}`;
const tarball = ({ name, version, host = "registry.npmjs.org" }) =>
  `https://${host}/${name}/-/${name}-${version}.tgz`;

/** A package, as the writers below take it. */
export const pkg = (name, version, more = {}) => ({ name, version, sum: "aa11", ...more });

export const packageJson = (packages, more = {}) =>
  json({ dependencies: table(packages, (p) => [p.name, p.range ?? `^${p.version}`]), ...more });

export const packageLock = (packages, more = {}) =>
  json({
    lockfileVersion: 3,
    packages: {
      "": JSON.parse(packageJson(packages.filter((p) => !p.isIndirect))),
      ...table(packages, (p) => [
        `node_modules/${p.name}`,
        {
          version: p.version,
          resolved: p.resolved ?? tarball(p),
          integrity: integrity(p.sum),
          hasInstallScript: p.script,
        },
      ]),
      ...more,
    },
  });

const pyproject = (ps) =>
  `[project]\nname = "app"\ndependencies = [\n${each(ps, (p) => `  "${p.name}>=${p.version}",\n`)}]\n`;

/** For each tool: its ecosystem, and the name and the writer of its manifest and of its lock file. */
export const TOOLS = {
  npm: ["npm", "package.json", packageJson, "package-lock.json", packageLock],
  pnpm: [
    "npm",
    "package.json",
    packageJson,
    "pnpm-lock.yaml",
    (ps) =>
      `lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n${each(ps, (p) => `      ${p.name}:\n        specifier: ^${p.version}\n        version: ${p.version}\n`)}packages:\n${each(ps, (p) => `  ${p.name}@${p.version}:\n    resolution: {integrity: ${integrity(p.sum)}${p.host ? `, tarball: ${tarball(p)}` : ""}}\n`)}`,
  ],
  "Yarn 1": [
    "npm",
    "package.json",
    packageJson,
    "yarn.lock",
    (ps) =>
      `# yarn lockfile v1\n\n${each(ps, (p) => `\n${p.name}@^${p.version}:\n  version "${p.version}"\n  resolved "${tarball(p)}"\n  integrity ${integrity(p.sum)}\n`)}`,
  ],
  "Yarn 4": [
    "npm",
    "package.json",
    packageJson,
    "yarn.lock",
    (ps) =>
      `__metadata:\n  version: 8\n"app@workspace:.":\n  resolution: "app@workspace:."\n  dependencies:\n${each(ps, (p) => `    ${p.name}: "npm:^${p.version}"\n`)}${each(ps, (p) => `"${p.name}@npm:^${p.version}":\n  version: ${p.version}\n  resolution: "${p.name}@npm:${p.version}${p.host ? `::__archiveUrl=${encodeURIComponent(tarball(p))}` : ""}"\n  checksum: 10c0/${p.sum}\n`)}`,
  ],
  Bun: [
    "npm",
    "package.json",
    packageJson,
    "bun.lock",
    (ps) =>
      json({
        workspaces: { "": JSON.parse(packageJson(ps)) },
        packages: table(ps, (p) => [
          p.name,
          [`${p.name}@${p.version}`, p.host ? tarball(p) : "", {}, integrity(p.sum)],
        ]),
      }),
  ],
  uv: [
    "pypi",
    "pyproject.toml",
    pyproject,
    "uv.lock",
    (ps) =>
      `version = 1\n[[package]]\nname = "app"\nsource = { editable = "." }\ndependencies = [${each(ps, (p) => `{ name = "${p.name}" },`)}]\n[package.metadata]\nrequires-dist = [${each(ps, (p) => `{ name = "${p.name}", specifier = ">=${p.version}" },`)}]\n${each(ps, (p) => `[[package]]\nname = "${p.name}"\nversion = "${p.version}"\nsource = { registry = "https://pypi.org/simple" }\nsdist = { url = "https://${p.host ?? "files.pythonhosted.org"}/${p.name}.tar.gz", hash = "sha256:${p.sum}" }\n`)}`,
  ],
  Poetry: [
    "pypi",
    "pyproject.toml",
    (ps) => `[tool.poetry.dependencies]\n${each(ps, (p) => `${p.name} = "^${p.version}"\n`)}`,
    "poetry.lock",
    (ps) =>
      `${each(ps, (p) => `[[package]]\nname = "${p.name}"\nversion = "${p.version}"\nfiles = [{ file = "a.whl", hash = "sha256:${p.sum}" }]\n${p.host ? `[package.source]\ntype = "legacy"\nurl = "https://${p.host}/simple"\n` : ""}`)}[metadata]\ncontent-hash = "${each(ps, (p) => p.version)}"\n`,
  ],
  Cargo: [
    "cargo",
    "Cargo.toml",
    (ps) =>
      `[package]\nname = "app"\n[dependencies]\n${each(ps, (p) => `${p.name} = "${p.version}"\n`)}`,
    "Cargo.lock",
    (ps) =>
      `[[package]]\nname = "app"\ndependencies = [${each(ps, (p) => `"${p.name}",`)}]\n${each(ps, (p) => `[[package]]\nname = "${p.name}"\nversion = "${p.version}"\nsource = "${p.host ? `sparse+https://${p.host}/` : "registry+https://github.com/rust-lang/crates.io-index"}"\nchecksum = "${p.sum}"\n`)}`,
  ],
  Go: [
    "go",
    "go.mod",
    (ps) => `module app\n${each(ps, (p) => `require ${p.name} v${p.version}\n`)}`,
    "go.sum",
    (ps) =>
      each(
        ps,
        (p) => `${p.name} v${p.version} h1:${p.sum}\n${p.name} v${p.version}/go.mod h1:cc\n`,
      ),
  ],
  Composer: [
    "composer",
    "composer.json",
    (ps) => json({ require: { php: "^8", ...table(ps, (p) => [`v/${p.name}`, `^${p.version}`]) } }),
    "composer.lock",
    (ps) =>
      json({
        "content-hash": each(ps, (p) => p.version),
        packages: ps.map((p) => ({
          name: `v/${p.name}`,
          version: p.version,
          dist: {
            url: `https://${p.host ?? "api.github.com"}/repos/v/${p.name}/zipball/${p.sum}`,
            reference: p.sum,
          },
          type: p.script ? "composer-plugin" : "library",
          "notification-url": "https://packagist.org/downloads/",
        })),
      }),
  ],
  Bundler: [
    "rubygems",
    "Gemfile",
    (ps) =>
      `source "https://rubygems.org"\n${each(ps, (p) => `gem "${p.name}", "~> ${p.version}"\n`)}`,
    "Gemfile.lock",
    (ps) =>
      `${each(ps, (p) => `GEM\n  remote: https://${p.host ?? "rubygems.org"}/\n  specs:\n    ${p.name} (${p.version})\n      other (>= 1)\n\n`)}DEPENDENCIES\n${each(ps, (p) => `  ${p.name} (~> ${p.version})\n`)}\nCHECKSUMS\n${each(ps, (p) => `  ${p.name} (${p.version}) sha256=${p.sum}\n`)}`,
  ],
};

/** A tool's two files. The lock file has the manifest's packages, unless it is given others. */
export function project(tool, declared, locked = declared) {
  const [, manifest, writeManifest, lock, writeLock] = TOOLS[tool];
  return {
    [manifest]: writeManifest(declared.filter((p) => !p.isIndirect)),
    [lock]: writeLock(locked),
  };
}

export const reviewOf = (before, after, options = {}) =>
  review(changed(before, after), [], options);

/** Each finding as `check severity path`. */
export const alarms = ({ result }) =>
  result.findings.map(({ check, severity, path }) => `${check} ${severity} ${path}`);

/** Each row of the table as `name from to`. */
export const rows = ({ result }) =>
  result.dependencies.map(({ name, from, to }) => `${name} ${from} ${to}`);
