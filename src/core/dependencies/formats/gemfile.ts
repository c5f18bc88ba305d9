// Reads Bundler's manifest. It is a Ruby program, so only its plain `gem` lines are read.

import { splitLines } from "../../text/text.ts";
import { plainConditions } from "../conditions.ts";
import type { Contents, Dependency, Source } from "../dependency.ts";

const GEM = /^gem[ (]+["']([\w.-]+)["'](.*)/;
const SOURCE = /^source[ (]+["']([^"']+)["']/;
/** The blocks whose gems are always locked. */
const PLAIN_BLOCK = /^(group|source|git|github|path|install_if)\b/;
const OPENS_BLOCK = /^(if|unless|case|begin|def|while|=begin)\b|\bdo\b( \|[^|]*\|)?$/;
const HARMLESS = /^(end$|ruby\b|platforms?\b|git_source\b|$)/;

export function readGemfile(text: string): Contents {
  const dependencies: Dependency[] = [];
  const registries: string[] = [];
  const blocks: { isPlain: boolean; isElsewhere: boolean }[] = [];
  let isPartial = false;
  const lines = splitLines(text).map((line) => (line.split(/(?:^|\s)#/)[0] ?? "").trim());
  // Bundler joins a gem's conditions with those in a gemspec.
  const hasGemspec = lines.some((line) => /\bgemspec\b/.test(line));
  for (const line of splitLines(lines.join("\n").replaceAll(",\n", ", "))) {
    const [, name, rest = ""] = GEM.exec(line) ?? [];
    const block = blocks.at(-1) ?? { isPlain: true, isElsewhere: false };
    if (name) {
      // Bundler locks neither itself, nor a gem for a platform that the lock file does not list.
      const isPlain =
        block.isPlain && name !== "bundler" && !/\b(if|unless|platforms?)\b/.test(rest);
      dependencies.push({
        ecosystem: "rubygems",
        name,
        ...(!block.isElsewhere && versionOrRange(rest)),
        specifier: hasGemspec ? undefined : specifierOf(rest),
        source: sourceOf(rest),
        ...(!isPlain && { use: "conditional" }),
        direct: true,
      });
      continue;
    }
    registries.push(...(SOURCE.exec(line)?.slice(1) ?? []));
    if (/\bgem\b/.test(line) || !(PLAIN_BLOCK.test(line) || HARMLESS.test(line))) isPartial = true;
    if (/^=?end\b/.test(line)) blocks.pop();
    else if (OPENS_BLOCK.test(line)) {
      blocks.push({
        isPlain: block.isPlain && PLAIN_BLOCK.test(line),
        isElsewhere: block.isElsewhere || /^(git|github|path)\b/.test(line),
      });
    }
  }
  return { dependencies, registries, isPartial };
}

function versionOrRange(rest: string): Pick<Dependency, "version" | "range"> {
  const conditions = [...rest.matchAll(/[,[] ?["']([~><=! ]{0,4}\d[\w.-]*)["']/g)];
  const range = conditions.map(([, condition]) => condition).join(", ");
  const version = /^(?:= ?)?(\d[\w.]*)$/.exec(range)?.[1];
  return version ? { version } : { range };
}

/** It is undefined if anything but quoted conditions comes before the options, such as a variable. */
function specifierOf(rest: string): string | undefined {
  const [conditions = ""] = rest.split(/, ?(?:\w+: |:\w+ ?=>)/);
  return /^(, ?["'][^"']*["'])*\)?$/.test(conditions)
    ? plainConditions(conditions.replace(/["')]/g, ""))
    : undefined;
}

function sourceOf(rest: string): Source | undefined {
  const [, key, address = ""] = /\b(git|github|path)(?::| =>) ?["']([^"']*)/.exec(rest) ?? [];
  if (key === undefined) return undefined;
  if (key === "path") return { kind: "local", address };
  return { kind: "remote", address: key === "github" ? `github:${address}` : address };
}
