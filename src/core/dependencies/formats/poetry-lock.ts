// Reads Poetry's lock file. It does not say what is direct.

import { parse } from "smol-toml";
import { oldestPythonIn } from "../conditions.ts";
import type { Contents, Dependency, Source } from "../dependency.ts";
import { listOf, lockTableOf, tableOf, textOf } from "../fields.ts";

export function readPoetryLock(text: string): Contents {
  const lock = lockTableOf(parse(text), "package", "metadata");
  // Before Poetry 1.3, the files of all packages were listed at the end.
  const filesByName = tableOf(tableOf(lock.metadata).files);
  const dependencies = listOf(lock.package)
    .map(tableOf)
    .map((entry): Dependency => {
      const name = textOf(entry.name) ?? "";
      const files = listOf(entry.files ?? filesByName[name]).map(tableOf);
      return {
        ecosystem: "pypi",
        name,
        version: textOf(entry.version),
        digests: files.flatMap(({ hash }) => textOf(hash) ?? []),
        checksums: files.flatMap(({ file, hash }) =>
          textOf(hash) ? `${textOf(file)} ${hash}` : [],
        ),
        source: sourceOf(tableOf(entry.source)),
        direct: false,
      };
    });
  return {
    dependencies,
    manifestDigest: textOf(tableOf(lock.metadata)["content-hash"]),
    oldestPythons: [oldestPythonIn(textOf(tableOf(lock.metadata)["python-versions"]))],
  };
}

function sourceOf({ type, url }: Record<string, unknown>): Source | undefined {
  const address = textOf(url);
  if (address === undefined) return undefined;
  if (type === "legacy") return { kind: "registry", address };
  return { kind: type === "git" || type === "url" ? "remote" : "local", address };
}
