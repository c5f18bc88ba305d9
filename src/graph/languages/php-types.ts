// Tells the type of PHP's parameters, properties and results. Nothing checks a comment, so the code
// outweighs it wherever the code names a class.

import type { Node } from "web-tree-sitter";
import { groupBy } from "../../core/collections.ts";
import type { Collector } from "../collector.ts";
import { INSTANCE, type Path } from "../facts.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { documented } from "./php-doc.ts";

export function typeOfParameter(parameter: Node, out: Collector): Path | undefined {
  const func = parameter.type === "variadic_parameter" ? undefined : parameter.parent?.parent;
  if (!func) return undefined;
  const name = childOf(parameter, "name")?.text;
  return declared(childOf(parameter, "type"), out) ?? documented(func, "param", out, name);
}

/** Returns a property's type. Without one, the graph goes by what is assigned to the property. */
export function typeOfProperty(property: Node, name: string, out: Collector): Path | undefined {
  const type = declared(childOf(property, "type"), out);
  const said = type ? undefined : documented(property, "var", out);
  if (!said || !property.parent) return type;
  const assignments = assignmentsIn(property.parent, out).get(`$this->${name}`) ?? [];
  const values = assignments.flatMap((assignment) => childOf(assignment, "right") ?? []);
  return contradicts(values, said, out) ? undefined : said;
}

export function typeOfResult(func: Node, out: Collector): Path | undefined {
  const type = declared(childOf(func, "return_type"), out);
  if (type) return type;
  const results = out.resultsIn(childOf(func, "body"));
  const said = documented(func, "return", out);
  return said && !contradicts(results, said, out) ? said : out.commonPathOf(results);
}

/** Returns a value of the declared type. Only a comment can tell what an `array` holds. */
function declared(type: Node | undefined, out: Collector): Path | undefined {
  return /^\??(array|iterable)$/.test(type?.text ?? "") ? undefined : out.instanceOf(type);
}

/** Whether the code gives the values a class, and never the one that a comment `said`. */
function contradicts(values: readonly Node[], said: Path, out: Collector): boolean {
  const classes = values.flatMap((value) => classOf(value, out) ?? []);
  return said.at(-1) === INSTANCE && classes.length > 0 && !classes.includes(said.at(-2) ?? "");
}

/** Returns the name of a value's class, if it is a new object, or a parameter or a property that declares one. */
function classOf(value: Node, out: Collector): string | undefined {
  const path = /^(variable_name|member_access_expression)$/.test(value.type)
    ? declared(childOf(declarationOf(value, out), "type"), out)
    : out.pathOf(value);
  const name = path?.at(-1) === INSTANCE ? path.at(-2) : undefined;
  return name && /^[A-Z]/.test(name) ? name : undefined;
}

function declarationOf(value: Node, out: Collector): Node | undefined {
  let func = value.parent;
  while (func && !/^(method_declaration|\w+_function|function_definition)$/.test(func.type))
    func = func.parent;
  const field = /^\$this->(\w+)$/.exec(value.text)?.[1];
  if (!field)
    return childrenOf(childOf(func, "parameters")).find(
      (parameter) => childOf(parameter, "name")?.text === value.text,
    );
  const properties = out.memo(`properties ${func?.parent?.id}`, () =>
    groupBy(
      childrenOf(func?.parent).filter(({ type }) => type === "property_declaration"),
      (property) => childOf(childOf(property, -1), 0)?.text,
    ),
  );
  return properties.get(`$${field}`)?.[0];
}

/** Groups the assignments in a class's body by their left side. */
function assignmentsIn(body: Node, out: Collector): Map<string | undefined, Node[]> {
  return out.memo(`assignments ${body.id}`, () =>
    groupBy(body.descendantsOfType("assignment_expression"), (node) => childOf(node, "left")?.text),
  );
}
