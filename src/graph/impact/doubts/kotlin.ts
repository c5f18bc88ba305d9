// Finds reasons why a use in Kotlin, or of Kotlin, may reach something that the graph does not follow.

import type { ChangeGraph } from "../../change-graph.ts";
import { referencedName, SELF, WILDCARD } from "../../facts.ts";
import { kotlin } from "../../languages/kotlin.ts";
import type { Callee } from "../../signature.ts";
import { type CodeSymbol, definitionsIn, mentions, type Use } from "../../source-file.ts";
import { findNamesakes } from "../../uses.ts";
import { linesOf, textOf } from "./lines.ts";

/** Returns why a member that is used in Kotlin may be a getter or an extension. */
export function doubtAboutKotlinUse({ file, facts, reference }: Use): string | undefined {
  if (file.language !== kotlin || reference.role === "import" || reference.path.length === 1)
    return undefined;
  const name = referencedName(reference);
  if (!reference.arguments)
    return /^[A-Z]/.test(name) ? undefined : "a Java getter or an extension may stand for it";
  if (kotlin.isGlobal(name)) return "the standard library has an extension of that name";
  return definitionsIn(facts, name).some(({ kind }) => kind === "import")
    ? "an imported extension may take it"
    : undefined;
}

/** Returns why the graph may have sought a use in Kotlin on the wrong object. */
export function doubtAboutKotlinObject({ file, facts, reference }: Use): string | undefined {
  if (file.language !== kotlin || reference.role === "import") return undefined;
  const { path, offset } = reference;
  const [first = ""] = path;
  if (facts.errors.length > 0) return `a part of ${file.path} does not parse`;
  if (path.length === 1) {
    const hasReceiver = definitionsIn(facts, SELF).some(
      ({ scope }) => scope && scope[0] <= offset && offset < scope[1],
    );
    return hasReceiver && !/^[A-Z]/.test(first)
      ? "it may belong to the receiver of a lambda or an extension"
      : undefined;
  }
  const receiver = path.at(-2) === SELF ? "this" : (path.at(-2) ?? first);
  const isCast = linesOf(file).some(
    (line) => /\b(is|as|when|assertIs)\b/.test(line) && mentions(line, receiver),
  );
  return isCast && !/^[A-Z]/.test(receiver) ? "the object's type may be narrowed there" : undefined;
}

/** Returns why a call in Kotlin, or of Kotlin, may work although it fits no overload in sight. */
export async function doubtAboutKotlinCall(
  { head }: ChangeGraph,
  { file, facts, reference }: Use,
  overloads: Callee["overloads"],
): Promise<string | undefined> {
  const name = referencedName(reference);
  const inKotlin = overloads.filter((overload) => overload.file.language === kotlin);
  const broken = inKotlin.find((overload) => overload.facts.errors.length > 0);
  if (broken) return `a part of ${broken.file.path} does not parse`;
  if (file.language !== kotlin)
    return inKotlin.some(looksOtherwiseFromJava) ? "Java sees other parameters" : undefined;

  if (kotlin.isGlobal(name)) return "the standard library has a function of that name";
  if (overloads.some(({ definition }) => definition.scope) && definitionsIn(facts, name).length > 1)
    return "another local function of that name may take it";
  const imports = [name, ...(/^[A-Z]/.test(name) ? [] : [WILDCARD])]
    .flatMap((imported) => definitionsIn(facts, imported))
    .filter(({ kind }) => kind === "import");
  // A call that fits no member goes on to the functions that are imported.
  const isOfObject = overloads.some(
    ({ definition }) => definition.isMember && definition.name === name,
  );
  if (isOfObject && imports.length > 0) return "an imported function may take it";
  const isRival = ({ definition, file: home }: CodeSymbol): boolean => {
    // A class and a factory function can share a name.
    if (definition.kind === "class") return overloads.some((o) => o.definition.name === name);
    return (
      home.language === kotlin &&
      definition.kind === "function" &&
      (!definition.isMember || !definition.parameters || home === file) &&
      !overloads.some((overload) => overload.definition === definition)
    );
  };
  const rival = (await findNamesakes(head, name, kotlin.family)).find(isRival);
  return rival && `${rival.file.path} defines something of that name which may take it`;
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
    kotlin.generates?.(name, symbol.file.text) === true
  );
}
