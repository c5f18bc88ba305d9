// Reads the functions that Python declares: their decorators, their parameters and their results.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { CONSTRUCTOR, type Parameter, type Path, SELF, SELF_TYPE } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { isFixture, takesFixtures, valueFromFixture, valueOfFixture } from "./python-fixtures.ts";

/** Decorators that are known to leave a signature, or a class's members, as written. */
export const PLAIN_DECORATOR =
  /^@(\w+\.)?(staticmethod|classmethod|abstractmethod|override|final|lru_cache|cache|(async)?contextmanager|overload|runtime_checkable)\b/;

export function decoratorsOf(node: Node): string[] {
  const wrapper = node.parent?.type === "decorated_definition" ? node.parent : undefined;
  return childrenOf(wrapper).flatMap((child) => (child.type === "decorator" ? child.text : []));
}

/**
 * Returns the class that a function is a method of. It may stand under an `if` or a `try` in the
 * class's body.
 */
function classAround(node: Node): Node | undefined {
  let outer = node.parent;
  while (outer && !/^(class|function)_definition$/.test(outer.type)) outer = outer.parent;
  return outer?.type === "class_definition" ? outer : undefined;
}

export function declareFunction(node: Node, out: Collector): void {
  const decorators = decoratorsOf(node);
  const has = (name: string): boolean => decorators.some((text) => text.includes(name));
  const owner = classAround(node);
  const name = childOf(node, "name");
  // `__new__` is static without saying so.
  const isBound = owner !== undefined && !has("staticmethod") && name?.text !== "__new__";
  const isFilled = takesFixtures(name?.text ?? "", [
    ...decorators,
    ...(owner ? out.memo(`decorators of ${owner.id}`, () => decoratorsOf(owner)) : []),
  ]);
  const parameters = declareParameters(
    childOf(node, "parameters"),
    out,
    isBound ? [has("classmethod") ? SELF_TYPE : SELF] : undefined,
    isFilled ? (parameter) => valueFromFixture(parameter, owner, out) : undefined,
  );
  const isProtocol = /\bProtocol\b/.test(childOf(owner, "superclasses")?.text ?? "");
  const isStub = childrenOf(childOf(node, "body")).every(({ text }) =>
    /^(\.\.\.$|pass$|["'])/.test(text),
  );
  out.take(name);
  out.define(
    node,
    owner && name?.text === "__init__" ? CONSTRUCTOR : name,
    has("property") ? "variable" : "function",
    {
      parameters,
      wrappers: decorators.filter((text) => !PLAIN_DECORATOR.test(text)),
      value: resultOf(node, decorators, out),
      abstract: has("abstract") || (isProtocol && isStub),
      takesSelf: isBound && !has("classmethod"),
    },
  );
}

function resultOf(func: Node, decorators: string[], out: Collector): Path | undefined {
  if (isFixture(decorators)) return valueOfFixture(func, out);
  const isAsWritten =
    decorators.every((text) => PLAIN_DECORATOR.test(text)) ||
    decorators.some((text) => text.includes("property"));
  return (
    out.instanceOf(childOf(func, "return_type")) ??
    (isAsWritten ? out.returnedBy(childOf(func, "body")) : undefined)
  );
}

/** Declares a list of parameters. `implied` tells what one holds that is only a name. */
export function declareParameters(
  list: Node | undefined,
  out: Collector,
  receiver?: Path,
  implied?: (name: string) => Path | undefined,
): Parameter[] {
  const parameters: Parameter[] = [];
  let takes: Parameter["takes"];
  for (const [index, item] of childrenOf(list).entries()) {
    const name = item.descendantsOfType("identifier")[0];
    const stars = /^\**/.exec(item.text)?.[0].length;
    const isReceiver = index === 0 && receiver !== undefined && !stars;
    const given =
      item.type === "identifier" ? implied?.(item.text) : out.instanceOf(childOf(item, "type"));
    out.define(item, name, "variable", {
      value: isReceiver ? receiver : stars ? undefined : given,
    });
    if (item.type === "positional_separator")
      for (const earlier of parameters) earlier.takes = "position";
    if (name && !isReceiver) {
      const optional = childOf(item, "value") !== undefined;
      parameters.push({
        name: name.text,
        optional,
        takes: stars === 2 ? "keywords" : stars ? "rest" : takes,
      });
    }
    if (stars === 1) takes = "keyword";
  }
  return parameters;
}
