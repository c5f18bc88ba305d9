// Checks that a member which a change adds to an interface or an abstract class is implemented.

import { groupBy } from "../../core/collections.ts";
import type { ChangeGraph } from "../change-graph.ts";
import { DYNAMIC, isType } from "../facts.ts";
import { findSupertypes, loadHierarchy } from "../lookup/hierarchy.ts";
import { findOwnMembers, memberOfType } from "../lookup/type.ts";
import { Resolver } from "../resolver.ts";
import type { CodeSymbol } from "../source-file.ts";
import { findDeclaredType } from "../subtypes.ts";
import { findNamesakes } from "../uses.ts";
import { displayName, symbolKey } from "../value.ts";
import type { Workspace } from "../workspace.ts";
import { type Breakage, causeAt } from "./breakage.ts";
import { type FileChange, lineBefore, loadFileChanges } from "./changed-symbols.ts";
import { linesOf } from "./doubts/lines.ts";
import { SearchCoverage } from "./search-coverage.ts";

const OF_EVERY_OBJECT = /^(equals|hashCode|toString|valueOf|Equals|GetHashCode|ToString)$/;

/** Finds the implementations that lack a member which their interface has just come to require. */
export async function findUnimplementedMembers(graph: ChangeGraph): Promise<Breakage[]> {
  const found: Breakage[] = [];
  for (const change of await loadFileChanges(graph)) {
    for (const { type, member } of await newRequirements(change)) {
      const cause = causeAt(change.file, "RIGHT", member.definition.nameLine);
      const subtypes = await SearchCoverage.of(graph).subtypesOf(type);
      for (const subtype of subtypes.filter(({ file }) => !graph.change.isExcused(file.path))) {
        const lack = await checkImplementation(graph, subtype, member, subtypes);
        if (!lack || !cause) continue;
        found.push({
          title: `\`${displayName(member)}\` is required, but not implemented everywhere`,
          message: `\`${type.definition.name}\` now requires \`${member.definition.name}\`, which an implementation lacks, so that one can no longer be compiled or created. Add it there, or give it a default.`,
          cause,
          broken: [{ path: subtype.file.path, line: subtype.definition.nameLine }],
          doubt: lack.doubt ?? (await doubtAboutGenericTwin(graph.head, type)),
        });
      }
    }
  }
  return found;
}

/** C# can have both `Source` and `Source<T>`, and the graph takes them for one type. */
async function doubtAboutGenericTwin(
  head: Workspace,
  type: CodeSymbol,
): Promise<string | undefined> {
  const { name } = type.definition;
  if (type.file.language.family !== "csharp") return undefined;
  const typeParameterCount = ({ file, definition }: CodeSymbol): number =>
    linesOf(file)
      [definition.nameLine - 1]?.split(` ${name}`)[1]
      ?.match(/^<[^>]*/)?.[0]
      .split(",").length ?? 0;
  const hasTwin = (await findNamesakes(head, name, "csharp")).some(
    (other) =>
      symbolKey(other) === symbolKey(type) &&
      typeParameterCount(other) !== typeParameterCount(type),
  );
  return hasTwin ? `the class may derive from another \`${name}\`` : undefined;
}

async function newRequirements({
  before,
  after,
}: FileChange): Promise<{ type: CodeSymbol; member: CodeSymbol }[]> {
  const [old = [], now = []] = await Promise.all(
    [before, after].map((side) => side?.source.symbols(side.chunks)),
  );
  const keyOf = (names: readonly string[]): string => names.join("\0");
  const byName = (symbols: CodeSymbol[]): Map<string, CodeSymbol[]> =>
    groupBy(symbols, ({ definition }) => keyOf([...definition.container, definition.name]));
  if (!now.some(({ definition }) => definition.abstract)) return [];
  const [oldByName, nowByName] = [byName(old), byName(now)];
  return now.flatMap((member) => {
    const { abstract, isMember, container, kind, name } = member.definition;
    if (!abstract || !isMember || (kind !== "function" && kind !== "variable")) return [];
    // The compiler gives each C++ class a destructor, so a pure virtual one asks nothing of it.
    if (name.startsWith("~")) return [];
    const type = nowByName.get(keyOf(container))?.find(({ definition }) => isType(definition));
    const wasRequired = oldByName
      .get(keyOf([...container, name]))
      ?.some((other) => other.definition.abstract && canStandFor(other, member));
    return type && !wasRequired && oldByName.has(keyOf(container)) ? { type, member } : [];
  });
}

/**
 * Returns an object, with any doubt in it, if the subtype lacks the member. Returns undefined if it
 * has the member, or need not have it.
 */
async function checkImplementation(
  graph: ChangeGraph,
  subtype: CodeSymbol,
  member: CodeSymbol,
  family: CodeSymbol[],
): Promise<{ doubt?: string } | undefined> {
  const { definition, file, facts } = subtype;
  const { name } = member.definition;
  const resolver = new Resolver(graph.head);
  const type = await findDeclaredType(resolver, subtype);
  if (definition.kind === "extension" && !definition.abstract) {
    // Rust wants the member in the very block that names the trait.
    const [from, to] = definition.span;
    const isInside = facts.definitions.some(
      (other) => other.name === name && other.span[0] > from && other.span[1] <= to,
    );
    const isDirect = (await findSupertypes(resolver, subtype)).supertypes
      .flat()
      .some((trait) => trait.definition.name === member.definition.container.at(-1));
    return isInside || !isDirect
      ? undefined
      : { doubt: definition.open === DYNAMIC ? "a macro may add it" : undefined };
  }
  if (
    type.length === 0 ||
    type.some((part) => part.definition.abstract || part.definition.kind !== "class")
  )
    return undefined;

  if (file.language.embeds) {
    const embedded = await Promise.all(type.map((part) => findSupertypes(resolver, part)));
    const members = await Promise.all(
      embedded.flatMap(({ supertypes }) =>
        supertypes.map((base) => memberOfType(resolver, base, name, "call")),
      ),
    );
    if (members.some(({ kind }) => kind === "symbols")) return undefined;
  }
  const { levels, open } = await loadHierarchy(resolver, type);
  const providers = (await Promise.all(levels.map((level) => findOwnMembers(level, name))))
    .flat()
    .filter((provider) => canStandFor(provider, member));
  if (
    providers.some(
      (provider) =>
        !provider.definition.abstract || provider.definition.container.at(-1) === definition.name,
    )
  )
    return undefined;
  if (file.language.builtins.has(name) && OF_EVERY_OBJECT.test(name)) return undefined;
  if (open > 0) return { doubt: "it may be inherited from a library, or generated" };
  if (facts.errors.length > 0) return { doubt: `a part of ${file.path} does not parse` };
  const isEnforced =
    file.language.family !== "python" ||
    levels.some(({ parts }) =>
      parts.some(({ definition: { abstract, kind } }) => abstract || kind === "interface"),
    );
  if (!isEnforced) return { doubt: "Python lets the class be created, since it is no `ABC`" };
  // Where nothing marks a class as abstract, one that requires members or is inherited from may be meant so.
  const isMarked = !file.language.impliesAbstract;
  const requiresMembers = facts.definitions.some(
    (other) => other.abstract && other.isMember && other.container.at(-1) === definition.name,
  );
  if (!isMarked && requiresMembers) return undefined;
  if (!isMarked && (await hasSubtype(graph.head, subtype, family))) return undefined;
  const isNew = lineBefore(graph.change.file(file.path), definition.nameLine) === undefined;
  return isMarked || !isNew ? {} : { doubt: "the class may be meant as abstract" };
}

async function hasSubtype(
  workspace: Workspace,
  type: CodeSymbol,
  family: CodeSymbol[],
): Promise<boolean> {
  const heads = await Promise.all(
    family.map((other) => findSupertypes(new Resolver(workspace), other)),
  );
  return heads.some(({ supertypes }) =>
    supertypes.flat().some((supertype) => symbolKey(supertype) === symbolKey(type)),
  );
}

/**
 * Whether a definition can implement the member. Where a method is known by its parameters too, one
 * with another number of them is another method.
 */
function canStandFor({ definition, file }: CodeSymbol, member: CodeSymbol): boolean {
  const [own, wanted] = [definition.parameters, member.definition.parameters];
  return (
    !(file.language.overloads || file.language.embeds) ||
    !own ||
    !wanted ||
    own.length === wanted.length
  );
}
