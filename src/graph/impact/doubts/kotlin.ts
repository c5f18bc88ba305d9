// Finds reasons why a use in Kotlin, or of Kotlin, may reach something that the graph does not follow.

import type { ChangeGraph } from "../../change-graph.ts";
import {
  CONSTRUCTOR,
  qualifiedName,
  referencedName,
  SELF,
  UNKNOWN,
  WILDCARD,
} from "../../facts.ts";
import { java } from "../../languages/java.ts";
import { kotlin } from "../../languages/kotlin.ts";
import { receiversAt } from "../../lookup/scope.ts";
import { Resolver } from "../../resolver.ts";
import { type Callee, mayTake } from "../../signature.ts";
import { type CodeSymbol, definitionsIn, mentions, type Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { enclosingDefinitions, positionOf } from "../../value.ts";
import type { Workspace } from "../../workspace.ts";
import { extendedType, typeAt } from "../object-type.ts";
import { linesOf, textOf } from "./lines.ts";

const TESTS_TYPE = /\b(is|as|when|assertIs|shouldBeInstanceOf)\b/;

/** Returns why a member that is used in Kotlin may be a getter, or an extension other than the one `meant`. */
export function doubtAboutKotlinUse(
  { file, facts, reference }: Use,
  meant?: CodeSymbol,
): string | undefined {
  if (file.language !== kotlin || reference.role === "import" || reference.path.length === 1)
    return undefined;
  const name = referencedName(reference);
  // A function that is named without a call is a reference to it, as in `Cart::total`.
  if (!reference.arguments && meant?.definition.kind !== "function")
    return /^[A-Z]/.test(name) ? undefined : "a Java getter or an extension may stand for it";
  const isHeld = definitionsIn(facts, name).some(({ kind, scope }) => kind === "variable" && scope);
  if (isHeld && meant?.definition.isExtension) return "a variable of that name may hold a function";
  const plain = (qualified = ""): string => qualified.replace(".Companion.", ".");
  const own = meant && plain(qualifiedName(meant.definition));
  return definitionsIn(facts, name).some(
    ({ kind, value }) => kind === "import" && plain(value?.slice(1).join(".")) !== own,
  )
    ? "an imported extension may take it"
    : undefined;
}

/** Returns why the graph may have sought a use in Kotlin on the wrong object. */
export function doubtAboutKotlinObject(use: Use): string | undefined {
  const { file, facts, reference } = use;
  if (file.language !== kotlin || reference.role === "import") return undefined;
  const { path, offset } = reference;
  const [first = ""] = path;
  if (facts.errors.length > 0) return `a part of ${file.path} does not parse`;
  if (path.length === 1) {
    return receiversAt({ file, facts, offset }, first).length > 0
      ? "it may belong to the receiver of a lambda or an extension"
      : undefined;
  }
  const receiver = path.at(-2) === SELF ? "this" : (path.at(-2) ?? first);
  return isCast(use, receiver) ? "the object's type may be narrowed there" : undefined;
}

/** Whether the type of an object is tested before a use, in the function around it. */
function isCast({ file, facts, reference: { offset, line } }: Use, object: string): boolean {
  const around = enclosingDefinitions({ file, facts, offset });
  const start = around.findLast(({ kind }) => kind === "function")?.lines.start ?? 1;
  // In `val cart = item as Cart`, it is `item` that is tested.
  const isTest = (text: string): boolean =>
    TESTS_TYPE.test(text) && mentions(text.replace(/^\s*val \w+ =/, ""), object);
  return (
    !/^[A-Z]/.test(object) &&
    linesOf(file)
      .slice(start - 1, line)
      .some(isTest)
  );
}

/**
 * Whether a bare name surely means what was `was`. It does if each receiver on the way there is of
 * the repository's own types, or if the nearest has the type that `was` belongs to.
 */
export async function isOnKnownReceiver(
  head: Workspace,
  use: Use,
  was: CodeSymbol,
): Promise<boolean> {
  const { file, facts, reference } = use;
  if (file.language !== kotlin || reference.path.length > 1) return false;
  if (facts.errors.length > 0 || isCast(use, "this")) return false;
  const { isExtension, container } = was.definition;
  const owner = isExtension ? (await extendedType(head, was))?.name : container.at(-1);
  const place = { file, facts, offset: reference.offset };
  for (const receiver of receiversAt(place, referencedName(reference))) {
    const { value = [UNKNOWN] } = receiver.definition;
    const type = await typeAt(new Resolver(head), value, positionOf(receiver));
    if (type?.names.has(owner ?? "")) return true;
    if (!type?.isOwn) return false;
  }
  return true;
}

/** Returns why a call in Kotlin, or of Kotlin, may work although it fits no overload in sight. */
export async function doubtAboutKotlinCall(
  { head }: ChangeGraph,
  use: Use,
  overloads: Callee["overloads"],
  age: "old" | "new",
): Promise<string | undefined> {
  const { file, facts, reference } = use;
  const name = referencedName(reference);
  const inKotlin = overloads.filter((overload) => overload.file.language === kotlin);
  const broken = inKotlin.find(mayBeMisparsed);
  if (broken) return `a part of ${broken.file.path} does not parse`;
  if (file.language !== kotlin)
    return inKotlin.some(looksOtherwiseFromJava) ? "Java sees other parameters" : undefined;

  if (inKotlin[0]?.definition.name === CONSTRUCTOR && (await extendsCompanion(head, name)))
    return "an extension lets its companion be called";
  if (reference.path.length === 1 && kotlin.isGlobal(name))
    return "the standard library has a function of that name";
  if (overloads.some(({ definition }) => definition.scope) && definitionsIn(facts, name).length > 1)
    return "another local function of that name may take it";
  // Whoever alters a member does not count on a library's function to take its old calls.
  const imports = [name, ...(/^[A-Z]/.test(name) || age === "old" ? [] : [WILDCARD])]
    .flatMap((imported) => definitionsIn(facts, imported))
    .filter(({ kind }) => kind === "import");
  // A call that fits no member goes on to the functions that are imported.
  const isOfObject = overloads.some(
    ({ definition }) => definition.isMember && definition.name === name,
  );
  if (isOfObject && imports.length > 0) return "an imported function may take it";
  // A call that one receiver does not take goes on to those around it.
  const mayGoOn =
    reference.path.length === 1 &&
    receiversAt({ file, facts, offset: reference.offset }, name).length > 1;
  const isRival = (symbol: CodeSymbol): boolean => {
    const { definition, file: home } = symbol;
    // A class and a factory function can share a name.
    if (definition.kind === "class") return overloads.some((o) => o.definition.name === name);
    return (
      home.language === kotlin &&
      definition.kind === "function" &&
      (!definition.isMember ||
        definition.isExtension ||
        !definition.parameters ||
        home === file ||
        mayGoOn) &&
      mayTake(symbol, use) &&
      !overloads.some((overload) => overload.definition === definition)
    );
  };
  const rival = (await findNamesakes(head, name, kotlin.family)).find(isRival);
  return rival && `${rival.file.path} defines something of that name which may take it`;
}

async function extendsCompanion(head: Workspace, type: string): Promise<boolean> {
  const heads = await head.matches("[A-Za-z0-9_]+[.]Companion[.]invoke", kotlin.family);
  return heads.has(`${type}.Companion.invoke`);
}

/** Whether an error in a function's file is in its head, or may hide an overload. */
function mayBeMisparsed({ file, facts, definition }: CodeSymbol): boolean {
  const { name, nameLine, parameters = [] } = definition;
  if (facts.errors.length === 0) return false;
  const heads = linesOf(file).filter((line) => /\bfun\b/.test(line) && line.includes(`${name}(`));
  const lastLine = nameLine + parameters.length + 1;
  return (
    name === CONSTRUCTOR ||
    heads.length > definitionsIn(facts, name).length ||
    facts.errors.some(({ start, end }) => start <= lastLine && end >= nameLine)
  );
}

/** Whether Java's form of a Kotlin function has other parameters, or shares its name with another. */
function looksOtherwiseFromJava(symbol: CodeSymbol): boolean {
  const { name, parameters = [] } = symbol.definition;
  // `@JvmOverloads` drops the parameters with defaults, wherever they stand.
  const isReordered = parameters.some(
    ({ optional, takes }, index) =>
      takes === "keyword" || (!optional && parameters[index - 1]?.optional),
  );
  return (
    isReordered ||
    /\bsuspend fun\b/.test(textOf(symbol)) ||
    kotlin.generates?.(name, symbol.file.text, java) === true
  );
}
