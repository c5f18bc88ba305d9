// Reads the type of a parameter, a variable or an expression from the code around it.

import type { Node } from "web-tree-sitter";
import { groupBy } from "../../core/collections.ts";
import type { Collector } from "../collector.ts";
import { CALL, INSTANCE, LIST, NOTHING, type Path } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";
import { propertiesOf } from "./typescript-react.ts";

const HANDS_OVER_ITEMS = /^(forEach|map|flatMap|filter|find|findIndex|findLast|some|every)$/;
const LOADS_MODULE = /^import\(\s*["']([^"']+)["']\s*\)$/;
/** Matches a call that asks a container for a class. A map or a registry may give anything for one. */
const ASKS_FOR_CLASS =
  /(?:\binject|(?:\bapp|[cC]ontainer|[iI]njector|[mM]odule(?:Ref|Fixture)?|TestBed)\.(?:get|resolve))(?:<\w+>)?\(([A-Z][a-z]\w*)\)$/;

/** The name under which a function type holds the type of one of its parameters. */
const parameterName = (index: number): string => `<parameter ${index}>`;

/** Declares the parameters of `type Name = (a: A) => …` as members of that type. */
export function declareParameterTypes(name: Node, functionType: Node, out: Collector): void {
  for (const [index, item] of positionalParameters(functionType).entries()) {
    const value = item.text.startsWith("...") ? undefined : out.instanceOf(childOf(item, "type"));
    if (value) out.define(name, parameterName(index), "variable", { value });
  }
}

/** Returns what a parameter holds, if its function is given to a typed variable or to a list's method. */
export function typeFromContext(parameter: Node, out: Collector): Path | undefined {
  const { parent } = parameter;
  const func = parent?.type === "formal_parameters" ? parent.parent : parent;
  if (!func || parameter.text.startsWith("...")) return undefined;
  const indexOf = (): number =>
    func === parent ? 0 : positionalParameters(func).findIndex(({ id }) => id === parameter.id);
  const holder = func.parent;
  if (holder?.type === "variable_declarator") {
    const declared = childOf(childOf(holder, "type"), 0);
    const properties = propertiesOf(declared);
    if (properties) return indexOf() === 0 ? out.instanceOf(properties) : undefined;
    const type = out.instanceOf(declared);
    return type && [...type, parameterName(indexOf())];
  }
  const callee = holder?.type === "arguments" ? childOf(holder.parent, "function") : undefined;
  const [method, object] = [childOf(callee, "property")?.text ?? "", childOf(callee, "object")];
  if (HANDS_OVER_ITEMS.test(method) && indexOf() === 0) return out.itemOf(object);
  const specifier = method === "then" && LOADS_MODULE.exec(object?.text ?? "")?.[1];
  const isFirst = specifier && childOf(holder, 0)?.id === func.id && indexOf() === 0;
  return isFirst ? [`@${specifier}`] : undefined;
}

/** Returns what a container gives when it is asked for a class, as in `inject(Cart)` or `app.get(Cart)`. */
export function typeFromArgument(call: Node, out: PathReader): Path | undefined {
  const end = out.code.slice(Math.max(call.startIndex, call.endIndex - 120), call.endIndex);
  const type = ASKS_FOR_CLASS.exec(end)?.[1];
  return type ? [type, INSTANCE] : undefined;
}

/** Returns the type of `given ?? new Cart()`. Whatever is given, the code must work on the new object. */
export function typeFromFallback(node: Node, out: PathReader): Path | undefined {
  const right = childOf(node, "right");
  const isFallback =
    right?.type === "new_expression" && /^(\?\?|\|\|)$/.test(childOf(node, "operator")?.type ?? "");
  return isFallback ? out.pathOf(right) : undefined;
}

/** Returns what `ReturnType<typeof name>` stands for, or a `Record`, whose values are reached as a list's are. */
export function typeFromUtility(type: Node, out: PathReader): Path | undefined {
  const name = /^ReturnType<typeof ([\w$]+)>$/.exec(type.text)?.[1];
  if (name) return [name, CALL];
  const value = type.text.startsWith("Record<") && out.instanceOf(childOf(childOf(type, -1), 1));
  return value ? [...value, LIST] : undefined;
}

/** Returns what a parameter of type `T` holds, if its function declares `<T extends Cart>`. */
export function typeFromConstraint(parameter: Node, out: Collector): Path | undefined {
  const name = childOf(childOf(parameter, "type"), 0)?.text ?? "";
  if (!out.isTypeParameter(name, parameter.startIndex)) return undefined;
  const declaration = childrenOf(childOf(parameter.parent?.parent, "type_parameters")).find(
    (item) => childOf(item, "name")?.text === name,
  );
  return out.instanceOf(childOf(childOf(declaration, "constraint"), 0));
}

/** Returns what a local `let name;` holds, if all that is ever assigned to it is a new object of one class. */
export function typeFromAssignments(name: Node, out: Collector): Path | undefined {
  const block = name.parent?.parent?.parent;
  if (block?.type !== "statement_block" || name.parent?.parent?.type !== "lexical_declaration")
    return undefined;
  const [first, ...others] = (assignmentsIn(block, out).get(name.text) ?? [])
    .map((assignment) => out.pathOf(childOf(assignment, "right")))
    .filter(([step]) => step !== NOTHING);
  const agree = others.every((path) => String(path) === String(first));
  return agree && first?.at(-1) === INSTANCE ? first : undefined;
}

/** Groups a block's assignments by their left side. A block is searched once, however many variables it has. */
function assignmentsIn(block: Node, out: Collector): Map<string | undefined, Node[]> {
  return out.memo(`assignments ${block.id}`, () =>
    groupBy(
      block.descendantsOfType(["assignment_expression", "augmented_assignment_expression"]),
      (assignment) => childOf(assignment, "left")?.text,
    ),
  );
}

function positionalParameters(func: Node): Node[] {
  return childrenOf(childOf(func, "parameters")).filter(
    (item) => childOf(item, "pattern")?.type !== "this",
  );
}
