// Tells whether a name may hold something else than what its definition gives it.

import { getOrCreate, groupBy } from "../../core/collections.ts";
import { type Assignment, type Facts, NOTHING, UNSEEN } from "../facts.ts";
import type { Resolver } from "../resolver.ts";
import { escapePattern } from "../search/query.ts";
import { type CodeSymbol, definitionsIn } from "../source-file.ts";

const indexes = new WeakMap<Facts, Map<string | undefined, Assignment[]>>();

/** Whether its file assigns it another value, or covers it with the names of another object. */
export async function mayBeOverwritten(resolver: Resolver, symbol: CodeSymbol): Promise<boolean> {
  if (!symbol.file.language.dynamic && !symbol.facts.covers) return false;
  return (await isAssignedAgain(resolver, symbol)) || mayBeCovered(resolver, symbol);
}

async function isAssignedAgain({ workspace }: Resolver, symbol: CodeSymbol): Promise<boolean> {
  const { file, facts, definition } = symbol;
  const { name, scope } = definition;
  const chunks = scope
    ? [facts]
    : await workspace.memo(`assigning ${file.path} ${name}`, () => {
        // Only the chunks that seem to assign the name are parsed.
        const word = escapePattern(name);
        const assigns = new RegExp(
          `${word}\\s*([|&?+-]*=[^=>]|[\\]}]+ =[^=>]|,.{0,200}[\\]}] =[^=>])`,
        );
        const likely = file.chunks.filter(({ always, code }) => always || assigns.test(code));
        return Promise.all(likely.map((chunk) => file.factsOf(chunk)));
      });
  return chunks.some((chunk) =>
    assignmentsTo(chunk, name).some((assignment) => changes(assignment, chunk, symbol)),
  );
}

function assignmentsTo(facts: Facts, name: string): Assignment[] {
  const index = getOrCreate(indexes, facts, () =>
    groupBy(facts.assignments ?? [], ({ target }) => target.at(-1)),
  );
  return index.get(name) ?? [];
}

/** Whether an assignment, which is among these `facts`, gives the symbol a value of another kind. */
function changes(assignment: Assignment, facts: Facts, { definition }: CodeSymbol): boolean {
  const { target, value, offset, reachesOut } = assignment;
  const { name, kind, scope, isMember, container } = definition;
  if (value[0] === NOTHING) return false;
  if (kind !== "function" && String(value) === String(definition.value)) return false;
  if (isMember) return kind === "variable" && target.at(-2) === container.at(-1);
  const holds = (range: [number, number]): boolean => range[0] <= offset && offset < range[1];
  if (target.length > 1 || (scope && !holds(scope))) return false;
  const isHidden = definitionsIn(facts, name).some(
    (inner) => inner.scope && holds(inner.scope) && inner.scope[0] > (scope?.[0] ?? -1),
  );
  return reachesOut === true || !isHidden;
}

async function mayBeCovered(resolver: Resolver, symbol: CodeSymbol): Promise<boolean> {
  const { name, kind, seen, scope, span } = symbol.definition;
  if (scope || (kind === "import" && seen !== "outside")) return false;
  for (const { source, over } of symbol.facts.covers ?? []) {
    if (span[0] < over[0] || span[1] > over[1]) continue;
    const place = { ...symbol, offset: over[1] };
    const rival = await resolver.into(symbol.definition).evaluate([...source, name], place);
    if (rival.kind !== "missing" || rival.open > UNSEEN) return true;
  }
  return false;
}
