// Follows a chain of calls through an extension of C# or Kotlin.

import { CALL } from "../facts.ts";
import type { Resolver } from "../resolver.ts";
import type { CodeSymbol } from "../source-file.ts";
import type { FilePosition, Missing, Value } from "../value.ts";
import { isInScope } from "./extension-scope.ts";
import { lookUpName } from "./scope.ts";

/**
 * Returns what a call on `object` gives, if its type lacks the member and the repository extends
 * that type with it. Otherwise the member stays `missing`.
 */
export async function throughExtension(
  resolver: Resolver,
  object: Value,
  name: string,
  missing: Missing,
  place: FilePosition,
): Promise<Value> {
  const types = missing.types?.map(({ definition }) => definition.name) ?? [];
  const symbols = (await functionsNamed(resolver, name, place)).filter(
    ({ definition: { isExtension, extended } }) =>
      isExtension && (!extended || types.includes(extended.at(-1) ?? "")),
  );
  if (symbols.length === 0) return missing;
  const gives = symbols.every(({ definition }) => definition.givesReceiver)
    ? object
    : await resolver.step({ kind: "symbols", symbols }, CALL, "any");
  return { kind: "method", gives };
}

async function functionsNamed(
  resolver: Resolver,
  name: string,
  place: FilePosition,
): Promise<CodeSymbol[]> {
  const { workspace } = resolver;
  const { impliesReceiver, filesExtendingWith } = place.file.language;
  if (impliesReceiver) {
    const value = await lookUpName(resolver, name, place, "call");
    return value.kind === "symbols" ? value.symbols : [];
  }
  const found: CodeSymbol[] = [];
  for (const path of (await filesExtendingWith?.(name, workspace)) ?? [])
    for (const symbol of (await (await workspace.file(path))?.declared(name)) ?? [])
      if (await isInScope(resolver, place, symbol)) found.push(symbol);
  return found;
}
