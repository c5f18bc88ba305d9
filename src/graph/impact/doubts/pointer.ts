// Tells when a member may be that of the pointer, option or task around an object. The graph reads
// those as the object itself.

import {
  CALL,
  INSTANCE,
  ITEM,
  LIST,
  MAP,
  PAYLOAD,
  type Path,
  referencedName,
} from "../../facts.ts";
import { Resolver } from "../../resolver.ts";
import { type CodeSymbol, mentions, type Use } from "../../source-file.ts";
import { type FilePosition, positionOf } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { linesOf, textOf } from "./lines.ts";

/** Matches code that takes an object out of its option or task. */
const UNWRAPS = /\bawait |\?;|\.unwrap\(\);|\b(Some|Ok)\([\w ]+\) =/;

/** Returns why a use that seems broken on an object may be sound on what holds the object. */
export async function doubtAboutPointer(head: Workspace, use: Use): Promise<string | undefined> {
  const { file, facts, reference } = use;
  const { path, line, offset } = reference;
  const name = referencedName(reference);
  if (path.length < 2 || !file.language.membersOfPointers?.has(name)) return undefined;
  // After `->`, Rust's `?` or `unwrap()`, the pointer is passed.
  const isOnHolder = new RegExp(`(?<!\\?|unwrap\\(\\))\\.${name}\\b`).test(
    linesOf(file)[line - 1] ?? "",
  );
  const place = { file, facts, offset };
  return isOnHolder && (await mayBePointer(new Resolver(head), path.slice(0, -1), place))
    ? "it may belong to the pointer or the option that holds the object"
    : undefined;
}

/** Follows an object's declarations until one has its type, and says whether one names a pointer. */
async function mayBePointer(resolver: Resolver, path: Path, place: FilePosition): Promise<boolean> {
  const end = path.findLastIndex((step) => ![CALL, ITEM, PAYLOAD].includes(step)) + 1;
  const value = await resolver.evaluate(path.slice(0, end), place);
  const [declared] = value.kind === "symbols" ? value.symbols : [];
  if (!declared || resolver.isFollowing(declared.definition)) return true;
  const { definition } = declared;
  if (path[end] === PAYLOAD) return namesPointer(declared);
  if (!definition.value) return false;
  if (definition.kind === "variable" && UNWRAPS.test(textOf(declared))) return false;
  if (namesPointer(declared)) return true;
  const isWritten = [INSTANCE, LIST, MAP].includes(definition.value.at(-1) ?? "");
  return (
    !isWritten && mayBePointer(resolver.into(definition), definition.value, positionOf(declared))
  );
}

function namesPointer(declared: CodeSymbol): boolean {
  const { file, definition } = declared;
  const separator = definition.kind === "function" ? /[;{}]/ : /[;{}]|,(?![^<]{0,200}>)/;
  const own = textOf(declared)
    .split(separator)
    .find((part) => mentions(part, definition.name));
  const generics = own?.match(/\b\w+(?=<|::new\b)/g) ?? [];
  const isNullable = own?.includes(`? ${definition.name}`) ?? false;
  return isNullable || generics.some((name) => file.language.syntax.pointers?.test(name));
}
