// Checks the imports and calls that a change adds.

import { posix } from "node:path";
import { changedLines } from "../../core/change/diff.ts";
import { groupBy } from "../../core/collections.ts";
import type { ChangeGraph } from "../change-graph.ts";
import { CLOSED, referencedName, SELF, spellingOf, UNSEEN, WILDCARD } from "../facts.ts";
import { Resolver } from "../resolver.ts";
import { findMismatch, resolveCallee, wrappersOf } from "../signature.ts";
import type { SourceFile, Use } from "../source-file.ts";
import type { Missing } from "../value.ts";
import { type Breakage, causeAt } from "./breakage.ts";
import { loadFileChanges } from "./changed-symbols.ts";
import { describeCall } from "./describe-call.ts";
import { doubtAboutAbsence, doubtAboutOwnNamespace } from "./doubts/absence.ts";
import { doubtAboutCallee } from "./doubts/callee.ts";
import { hasUnexplainedMention } from "./doubts/mention.ts";
import { mayGiveSeveral } from "./doubts/sole-argument.ts";
import { doubtAboutUse } from "./doubts/use.ts";
import { missingFile } from "./missing-file.ts";
import { withPositions } from "./search-progress.ts";

/** Finds added imports of files and names that do not exist, and added calls that do not fit. */
export async function findBrokenNewUses(graph: ChangeGraph): Promise<Breakage[]> {
  const found: Breakage[] = [];
  const changes = await loadFileChanges(graph);
  for (const { file, before, after } of withPositions(graph, "new uses", changes)) {
    if (!after || file.setAside) continue;
    const added = new Set(changedLines(file, "RIGHT").map((row) => row.newLine));
    const old = groupBy((await before?.source.uses(before.chunks)) ?? [], ({ reference }) =>
      spellingOf(reference),
    );
    for (const use of await after.source.uses(after.chunks)) {
      const { line, arguments: given } = use.reference;
      // A call is new too if only its arguments are, on later lines.
      const isNew = added.has(line) || (given && !old.has(spellingOf(use.reference)));
      const problem = isNew && mayBeFaulty(use) ? await checkNewUse(graph, use) : undefined;
      if (!problem) continue;
      // A line that is only moved or reformatted brings no fault of its own.
      const twin = old.get(spellingOf(use.reference))?.[0];
      if (twin && (await checkNewUse({ ...graph, head: graph.base }, twin))) continue;
      const cause = added.has(line)
        ? { path: file.path, line, side: "RIGHT" as const }
        : causeAt(file, "RIGHT", line);
      if (cause) found.push({ ...problem, cause, doubt: doubtAboutUse(use) ?? problem.doubt });
    }
  }
  return found;
}

/** Whether a use is an import, a call, or what may be a module's member. No other is ever reported. */
function mayBeFaulty({ file, reference: { path, role, arguments: given } }: Use): boolean {
  if (given || role === "import") return true;
  return path.length === 2 && path[0] !== SELF && !file.language.dynamic;
}

async function checkNewUse(
  graph: ChangeGraph,
  use: Use,
): Promise<Omit<Breakage, "cause"> | undefined> {
  const { reference, file } = use;
  const value = await Resolver.resolve(graph.head, use);
  if (value.kind === "missing") return missingName(graph, use, value);

  const callee = reference.arguments && (await resolveCallee(new Resolver(graph.head), value));
  const mismatch =
    callee && reference.arguments && findMismatch(callee, reference.arguments, file.language);
  const [target] = callee?.overloads ?? [];
  if (!callee || !mismatch || !target || wrappersOf(callee).length > 0) return undefined;
  if (mismatch.kind === "shortfall" && mayGiveSeveral(use)) return undefined;
  // No compiler checks a call from JavaScript, even of a function in TypeScript.
  const isAllowed = ({ language }: SourceFile): boolean | undefined =>
    language.allowsMissingArguments ||
    (mismatch.kind === "surplus" && language.allowsExtraArguments);
  if (isAllowed(file) || isAllowed(target.file)) return undefined;
  const { name, fault } = describeCall(graph.change, use, [callee], mismatch);
  return {
    title: `This call does not fit \`${name}\``,
    message: `The call of \`${name}\` ${fault}, so it will fail. Match the arguments to the definition.`,
    broken: [{ path: target.file.path, line: target.definition.nameLine }],
    doubt:
      callee.open === CLOSED
        ? await doubtAboutCallee(graph, use, callee)
        : "an inherited overload may take it",
  };
}

async function missingName(
  graph: ChangeGraph,
  use: Use,
  missing: Missing,
): Promise<Omit<Breakage, "cause"> | undefined> {
  const { reference, file } = use;
  const { path, role } = reference;
  if (missing.within === "namespace" && role === "import") return missingClass(graph, use);
  if (missing.within === "repository" && role === "import") return missingFile(graph, use);
  // Outside an import, a dynamic language may be setting the name, or asking whether it exists.
  const isUse =
    role === "import" ||
    (path.length > 1 && (reference.arguments !== undefined || !file.language.dynamic));
  const [module] = missing.searched;
  // A script can add to a class anywhere, so `require("./a").A.b` is not checked.
  const importsMember = role === "import" && file.language.family !== "script";
  const isOfModule = missing.within === "module" || (missing.within === "type" && importsMember);
  if (!isUse || path.length < 2 || !isOfModule || !module) return undefined;
  const name = referencedName(reference);
  // A name that stands inside a macro of the module is declared there, and is not worth a doubt.
  for (const searched of missing.open === UNSEEN ? missing.searched : [])
    if (await hasUnexplainedMention(searched, name)) return undefined;
  const home = file.language.importsFolders ? posix.dirname(module.path) : module.path;
  return {
    title: `\`${name}\` is not in \`${home}\``,
    message: `\`${home}\` does not ${name === "default" ? "have a default export" : `provide \`${name}\``}, so this line will fail. Correct the name or the module, or add it there.`,
    broken: [],
    doubt: await doubtAboutAbsence(graph, use, missing),
  };
}

/**
 * Reports an import of a missing class from a package or namespace that this repository declares.
 */
async function missingClass(
  graph: ChangeGraph,
  use: Use,
): Promise<Omit<Breakage, "cause"> | undefined> {
  const { facts, file, reference } = use;
  const name = referencedName(reference);
  const names = reference.path.slice(1, -1);
  const isWhole = facts.definitions.some(
    (other) => other.name !== WILDCARD && String(other.value) === String(reference.path),
  );
  if (!isWhole || reference.path[0] !== "@" || names.length === 0 || !/^[A-Z]/.test(name))
    return undefined;
  const { family } = file.language;
  const declarations = await graph.head.matches(`^(package|namespace) +[^ ;{]+`, family);
  const separator = /[.\\]/g;
  const declaration = [...declarations.keys()].find(
    (text) => text.replace(/^\w+ +/, "").replace(separator, ".") === names.join("."),
  );
  // What looks like a class may be a namespace below it.
  const isNamespace = [...declarations.keys()].some((text) =>
    `${text.replace(separator, ".")}.`.includes(` ${[...names, name].join(".")}.`),
  );
  const home = declaration?.replace(/^\w+ +/, "");
  if (!home || isNamespace) return undefined;
  return {
    title: `\`${name}\` is not in \`${home}\``,
    message: `\`${home}\` does not provide \`${name}\`, so this import will fail. Correct the name or the package, or add it there.`,
    broken: [],
    doubt: await doubtAboutOwnNamespace(graph, use),
  };
}
