// Reads the types that Kotlin leaves unwritten: those of expressions, and of what a lambda is handed.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  CALL,
  LAMBDA_PARAMETER,
  LAMBDA_SELF,
  LIST,
  type Path,
  SELF,
  SUPER,
  type Traits,
  UNKNOWN,
} from "../facts.ts";
import { words } from "../language.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

export const TYPES = ["user_type", "nullable_type", "function_type", "parenthesized_type"];

/** The standard functions that give back their object. */
const GIVES_OBJECT = words("also apply takeIf takeUnless");
/** The functions of the standard library, of coroutines and of Compose that give their lambda's result. */
const GIVES_RESULT = words("remember run runBlocking synchronized withContext");
/** The standard functions that hand a lambda their object, and those that hand it each item. */
const HANDS_OBJECT = words("also let takeIf takeUnless use");
const HANDS_ITEMS = words(`any associate associateBy count filter filterNot find first firstOrNull
  flatMap forEach groupBy map mapNotNull none onEach sortedBy sumOf`);
/** The standard functions that make their object the receiver of a lambda. */
const RUNS_ON_OBJECT = words("apply run runCatching");
/** Further functions whose lambda has no receiver, or a coroutine's scope, which has no methods of its own. */
const RUNS_PLAINLY = words(`assertFailsWith assertThrows forEachIndexed getOrElse getOrPut lazy
  mapIndexed mapValues onFailure onSuccess repeat run runCatching synchronized
  async collect collectLatest coroutineScope launch LaunchedEffect remember runBlocking runTest withContext`);

/** The functions of containers and of mocking libraries that give an object of their type argument. */
const GIVES_TYPE = words("mock mockk spyk get");
const DELEGATES_TO_TYPE = words("inject injectLazy viewModel viewModels activityViewModels");
/** The functions that make a collection, with the type that they give. */
const MAKES_COLLECTION = new Map([
  ...[...words("ArrayList HashSet arrayListOf listOf mutableListOf mutableSetOf setOf")].map(
    (name) => [name, "List"] as const,
  ),
  ...[...words("HashMap LinkedHashMap hashMapOf mapOf mutableMapOf")].map(
    (name) => [name, "Map"] as const,
  ),
]);

export const stepsOf = (type: Node): Node[] =>
  childrenOf(type).filter((part) => part.type === "type_identifier");

/** Returns the path of a value of a type, which may be a list or a map. */
export function valueOfType(type: Node | undefined, out: PathReader): Path | undefined {
  const plain = type?.type === "nullable_type" ? childOf(type, -1) : type;
  const typeArguments = childOfType(plain, "type_arguments");
  const name = (typeArguments && childOf(plain, 0)?.text) ?? "";
  return out.collectionNamed(name, typeArguments) ?? out.instanceOf(type);
}

/** Returns the path of what the tables of the syntax cannot describe. */
export function specialPathOf(node: Node, out: PathReader): Path | undefined {
  switch (node.type) {
    case "user_type":
      return stepsOf(node).map(({ text }) => text);
    case "this_expression":
      return [node.text === "this" ? SELF : UNKNOWN];
    case "super_expression":
      return node.text === "super" ? [SUPER] : undefined;
    case "indexing_expression":
      return [...out.pathOf(childOf(node, 0)), "get", CALL];
    // The result may be of a supertype, but then the left side has all its members too.
    case "elvis_expression":
      return out.pathOf(childOf(node, 0));
    case "call_expression":
      return resultOfCall(node, out);
    default:
      return undefined;
  }
}

/** Returns what a call gives, if that is not its callee's result. */
function resultOfCall(call: Node, out: PathReader): Path | undefined {
  const part = standsFor(call);
  if (part) return out.pathOf(part);
  const { object, name } = partsOf(call);
  const types = typeArgumentsOf(call);
  if (types && GIVES_TYPE.has(name)) return soleTypeIn(types, out);
  if (object) return undefined;
  if (types) return out.collectionNamed(MAKES_COLLECTION.get(name) ?? "", types);
  if (name === "requireNotNull" || name === "checkNotNull")
    return out.pathOf(firstArgumentOf(call));
  const first = MAKES_COLLECTION.get(name) === "List" && firstArgumentOf(call);
  return first && first.type !== "spread_expression" ? [...out.pathOf(first), LIST] : undefined;
}

const typeArgumentsOf = (call: Node | undefined): Node | undefined =>
  childOfType(childOf(call, 1), "type_arguments");

const firstArgumentOf = (call: Node | undefined): Node | undefined =>
  childOf(childOf(childOfType(childOf(call, 1), "value_arguments"), 0), 0);

function soleTypeIn(types: Node | undefined, out: PathReader): Path | undefined {
  return types?.namedChildCount === 1
    ? valueOfType(childOf(childOf(types, 0), -1), out)
    : undefined;
}

/** Returns the part that a call with a trailing lambda stands for, if that is not its callee's result. */
function standsFor(call: Node): Node | undefined {
  if (!childOfType(childOf(call, 1), "annotated_lambda")) return undefined;
  const { callee, object, name } = partsOf(call);
  // The grammar reads `f(a) { … }` as two calls.
  const first = callee?.type === "call_expression" ? callee : call;
  if (GIVES_RESULT.has(partsOf(first).callee?.text ?? "")) return soleStatementOf(call);
  if (first !== call) return first;
  return GIVES_OBJECT.has(name) ? object : undefined;
}

/** Returns all that the lambda which trails a call does, if that is one thing. */
function soleStatementOf(call: Node | undefined): Node | undefined {
  const body = childOfType(childOf(childOf(childOf(call, 1), -1), -1), "statements");
  return body?.namedChildCount === 1 ? childOf(body, 0) : undefined;
}

function partsOf(call: Node | null | undefined): { callee?: Node; object?: Node; name: string } {
  const callee = call?.type === "call_expression" ? childOf(call, 0) : undefined;
  if (callee?.type === "navigation_expression")
    return {
      callee,
      object: childOf(callee, 0),
      name: childOf(childOf(callee, 1), -1)?.text ?? "",
    };
  return { callee, name: callee?.type === "simple_identifier" ? callee.text : "" };
}

/** Returns the call that a lambda trails. */
function callOf(lambda: Node | null | undefined): Node | null | undefined {
  const holder = lambda?.parent;
  return holder?.type === "annotated_lambda" ? holder.parent?.parent : undefined;
}

/**
 * Marks a scope in which `this`, and any bare name, may belong to another object. Without a
 * `value`, that object is not in sight.
 */
export function declareReceiver(node: Node, out: Collector, value?: Path): void {
  out.define(node.firstChild ?? node, SELF, "variable", { value });
}

/** Declares a lambda's receiver and its `it`. They are known if a standard function runs it, or one of the repository's. */
export function declareLambda(node: Node, out: Collector): void {
  const call = callOf(node);
  const { callee, object, name } = partsOf(call);
  const argument = partsOf(callee).callee?.text === "with" ? firstArgumentOf(callee) : undefined;
  const receiver = RUNS_ON_OBJECT.has(name) ? object : argument;
  if (receiver) {
    declareReceiver(node, out, out.pathOf(receiver));
    return;
  }
  const handed = handedTo(object, name, out);
  if (!handed && !RUNS_PLAINLY.has(name || partsOf(callee).name))
    declareReceiver(node, out, fromCallee(call, LAMBDA_SELF, out));
  if (!childOfType(node, "lambda_parameters") && /\bit\b/.test(node.text)) {
    const value = handed ?? fromCallee(call, LAMBDA_PARAMETER, out);
    out.define(node.firstChild ?? node, "it", "variable", { value });
  }
}

function handedTo(object: Node | undefined, name: string, out: PathReader): Path | undefined {
  if (object && HANDS_OBJECT.has(name)) return out.pathOf(object);
  return object && HANDS_ITEMS.has(name) ? out.itemOf(object) : undefined;
}

/** Returns the path of what a function's declaration says of the lambda that trails its call. */
function fromCallee(
  call: Node | null | undefined,
  step: string,
  out: PathReader,
): Path | undefined {
  const { callee } = partsOf(call);
  const named = callee?.type === "call_expression" ? partsOf(callee).callee : callee;
  return named && [...out.pathOf(named), step];
}

/** Returns what a function hands the lambda that it takes as its `last` parameter. */
export function lambdaSteps(last: Node | undefined, out: PathReader): Traits["steps"] {
  const type = childOfType(last, "function_type");
  if (!type) return undefined;
  const receiver = childOfType(type, ".")?.previousNamedSibling ?? undefined;
  const [only, ...others] = childrenOf(childOfType(type, "function_type_parameters"));
  const parameter = only?.type === "parameter" ? childOfType(only, ...TYPES) : only;
  return {
    [LAMBDA_SELF]: valueOfType(receiver, out),
    [LAMBDA_PARAMETER]: others.length === 0 ? valueOfType(parameter, out) : undefined,
  };
}

/** Returns what a variable holds by its place: in a property, a loop or a lambda. */
export function valueFromContext(holder: Node | null, out: PathReader): Path | undefined {
  if (holder?.type === "for_statement")
    return out.itemOf(childOfType(holder, "in")?.nextNamedSibling ?? undefined);
  if (holder?.type === "lambda_parameters" && holder.namedChildCount === 1) {
    const call = callOf(holder.parent);
    const { object, name } = partsOf(call);
    return handedTo(object, name, out) ?? fromCallee(call, LAMBDA_PARAMETER, out);
  }
  if (holder?.type !== "property_declaration") return undefined;
  const getter = childOfType(holder, "getter") ?? holder.nextNamedSibling;
  const result = getter?.type === "getter" ? childOfType(getter, "function_body") : undefined;
  if (result?.firstChild?.type === "=" && !childOfType(holder, "=", "."))
    return out.pathOf(childOf(result, 0));
  const delegate = childOf(childOfType(holder, "property_delegate"), 0);
  if (DELEGATES_TO_TYPE.has(partsOf(delegate).name))
    return soleTypeIn(typeArgumentsOf(delegate), out);
  if (partsOf(delegate).name !== "lazy")
    return out.pathOf(childOfType(holder, "=")?.nextNamedSibling ?? undefined);
  const made = soleStatementOf(delegate);
  return made && out.pathOf(made);
}

/** Declares an object anew with the type that it is tested for, in the branch that an `if` or a `when` then takes. */
export function declareSmartCast(body: Node, out: Collector): void {
  const [object, type] = testBefore(body);
  const value = valueOfType(type, out);
  if (object?.type !== "simple_identifier" || !value) return;
  const narrowed = out.define(body, object.text, "variable", { value });
  if (narrowed) narrowed.span[1] = narrowed.span[0];
}

/** Returns the object and the type of the one test that leads to a branch. */
function testBefore(body: Node): [object?: Node, type?: Node] {
  const [test, branch] = childrenOf(body.parent);
  if (branch?.id !== body.id) return [];
  if (test?.type === "check_expression" && body.parent?.type === "if_expression")
    return childOfType(test, "is") ? [childOf(test, 0), childOf(test, 1)] : [];
  const subject = childOfType(body.parent?.parent, "when_subject");
  const isTypeTest = test?.type === "when_condition" && test.text.startsWith("is ");
  return isTypeTest ? [childOf(subject, 0), childOf(childOf(test, 0), 0)] : [];
}
