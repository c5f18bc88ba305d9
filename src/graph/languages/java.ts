// Describes Java to the graph.

import type { Node } from "web-tree-sitter";
import { LIST, type Path, SELF, SUPER, WILDCARD } from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childOfType } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";
import {
  declareLambda,
  declareMethod,
  declareType,
  declareVariables,
  GENERATES_MEMBERS,
} from "./java-declarations.ts";
import { packageAt } from "./jvm-packages.ts";
import { defineNamespace } from "./namespaces.ts";
import { isJavaGlobal, javaBaseLacks } from "./standard-names.ts";

const GENERATED_MEMBER = /^(get|set|is|with)[A-Z]|[bB]uild|^(of|canEqual)$/;

const GIVES_ARGUMENT = words("requireNonNull checkNotNull");
const ASKS_FOR_CLASS = words("getBean getConfig getService unwrap");
const OF_MOCKITO = words("mock spy verify");

/** Returns what a call gives, if it hands back its argument, or is asked for an object or a mock of a class. */
function resultOfCall(call: Node, out: PathReader): Path | undefined {
  const name = childOf(call, "name")?.text ?? "";
  const only = ASKS_FOR_CLASS.has(name) ? childOf(call, "arguments") : undefined;
  if (only?.namedChildCount === 1 && childOf(only, 0)?.type === "class_literal")
    return out.instanceOf(childOf(childOf(only, 0), 0));
  if (!GIVES_ARGUMENT.has(name) && !(OF_MOCKITO.has(name) && out.code.includes("org.mockito")))
    return undefined;
  const object = childOf(call, "object");
  if (object && !/^(Objects|Preconditions|Mockito)$/.test(object.text)) return undefined;
  const first = childOf(childOf(call, "arguments"), 0);
  if (first?.type === "class_literal") return out.instanceOf(childOf(first, 0));
  return name === "mock" ? undefined : out.pathOf(first);
}

export const java: Language = {
  family: "java",
  grammar: "java",
  extensions: ["java"],
  importModule: async (_, origin) => packageAt([], origin),
  ambient: async (origin) => [packageAt(origin.container, origin), packageAt([], origin)],
  homeOf: () => "java",
  implicitSelf: true,
  separateFunctions: true,
  overloads: true,
  wildcardsLast: true,
  generates: (name, text) =>
    GENERATES_MEMBERS.test(text) &&
    (GENERATED_MEMBER.test(name) ||
      text.includes(`"${name}"`) ||
      /@(\w+\.)*(Delegate|Accessors|\w*Builder)\b/.test(text)),
  isGlobal: isJavaGlobal,
  standardBaseLacks: javaBaseLacks,
  supplyingLines: [
    { line: /@(\w+\.)*(ExtensionMethod|FieldNameConstants)\b/, gives: "members" },
    { line: /^lombok\.accessors\./, gives: "members", everywhere: true },
  ],
  companions: words("kt scala groovy clj aj"),
  // An interface's methods are public without saying so.
  mayOverrideUnmarked: (text, fileText) =>
    !fileText.includes("@Override") && /^[^{]*(\b(public|protected|default) |$)/.test(text),
  contractsBringCode: true,
  collectionMethods: {
    list: {
      item: [...words("get getFirst getLast next orElse orElseThrow poll pop")],
      list: [...words("filter findFirst iterator sorted stream")],
    },
    map: { item: ["get", "getOrDefault", "computeIfAbsent"], list: ["values"] },
  },
  builtins:
    words(`equals hashCode toString getClass clone finalize wait notify notifyAll values valueOf name ordinal compareTo getDeclaringClass
    String Object Integer Long Boolean Exception Error Record Override Thread Class Process System Math Module Package`),
  syntax: {
    names: ["identifier", "type_identifier"],
    typeParameters: "type_parameters",
    keywords: { this: SELF, super: SUPER },
    members: {
      method_invocation: ["object", "name"],
      field_access: ["object", "field"],
      scoped_type_identifier: [0, -1],
      scoped_identifier: ["scope", "name"],
      method_reference: [0, -1],
    },
    calls: { method_invocation: [null, "arguments"] },
    creations: { object_creation_expression: ["type", "arguments"] },
    wrappers: { generic_type: 0, parenthesized_expression: 0 },
    pathOf(node, out): readonly string[] | undefined {
      if (node.type === "wildcard")
        return childOfType(node, "extends") && out.pathOf(childOf(node, -1));
      if (node.type === "method_invocation") return resultOfCall(node, out);
      const isConstructor = node.type === "method_reference" && node.text.endsWith("::new");
      return isConstructor ? out.pathOf(childOf(node, 0)) : undefined;
    },
    lists: [
      ...words("List Set Collection Iterable Iterator ArrayList LinkedList HashSet Deque Optional"),
      ...words("Queue ArrayDeque TreeSet Supplier Provider AtomicReference ThreadLocal"),
    ],
    maps: ["Map", "HashMap", "LinkedHashMap", "TreeMap", "ConcurrentMap", "ConcurrentHashMap"],
    listTypes: { array_type: "element" },
    subscripts: { array_access: "array" },
    casts: { cast_expression: "type" },
    scopes: [
      "block",
      "lambda_expression",
      "for_statement",
      "enhanced_for_statement",
      "catch_clause",
      "switch_rule",
      "if_statement",
      "try_with_resources_statement",
    ],
    declarations: {
      labeled_statement: (node, out) => out.take(childOf(node, 0)),
      break_statement: (node, out) => out.skip(node),
      continue_statement: (node, out) => out.skip(node),
      package_declaration: (node, out) => {
        defineNamespace(out, node, childOf(node, -1)?.text.split(".") ?? [], false);
        out.skip(node);
      },
      import_declaration: (node, out) => {
        const names = childOf(node, 0)?.text.split(".") ?? [];
        out.import(node, childOfType(node, "asterisk") ? WILDCARD : names.at(-1), ["@", ...names], {
          seen: "inside",
          onlyTypes: !childOfType(node, "static"),
        });
        out.skip(node);
      },
      class_declaration: declareType,
      interface_declaration: declareType,
      enum_declaration: declareType,
      record_declaration: declareType,
      annotation_type_declaration: declareType,
      class_body: (node, out) => {
        const parent = node.parent;
        if (parent?.type !== "object_creation_expression" && parent?.type !== "enum_constant")
          return;
        const type = childOf(parent, "type");
        out.define(node, `<class at ${node.startIndex}>`, "class", {
          supertypes: type && [{ path: out.pathOf(type) }],
        });
      },
      explicit_constructor_invocation: (node, out) =>
        out.callConstructor(
          node,
          childOf(node, "constructor")?.type === "this" ? SELF : SUPER,
          childOf(node, "arguments"),
        ),
      method_declaration: declareMethod,
      constructor_declaration: declareMethod,
      field_declaration: declareVariables,
      constant_declaration: declareVariables,
      local_variable_declaration: declareVariables,
      formal_parameter: declareVariables,
      spread_parameter: (node, out) => {
        const declarator = childOfType(node, "variable_declarator");
        const item = out.instanceOf(declarator?.previousNamedSibling ?? undefined);
        const name = childOf(declarator, "name");
        if (name) out.define(name, name, "variable", { value: item && [...item, LIST] });
      },
      catch_formal_parameter: declareVariables,
      enhanced_for_statement: declareVariables,
      resource: declareVariables,
      enum_constant: (node, out) => {
        const name = childOf(node, "name");
        if (name) out.define(name, name, "variable", { value: [SELF] });
      },
      instanceof_expression: (node, out) => {
        const name = childOf(node, "name");
        if (name)
          out.define(name, name, "variable", { value: out.instanceOf(childOf(node, "right")) });
      },
      // The variable of a pattern outlives its `if` only where the test is negated.
      if_statement: (node, out) => {
        if (childOf(node, "condition")?.text.includes("!(")) out.notScope(node);
      },
      type_pattern: (node, out) => {
        const name = childOf(node, -1);
        // Only a case with an arrow is a scope of its own.
        const isScoped = node.parent?.parent?.parent?.type === "switch_rule";
        const value = isScoped ? out.instanceOf(childOf(node, 0)) : undefined;
        if (name) out.define(name, name, "variable", { value });
      },
      lambda_expression: declareLambda,
      element_value_pair: (node, out) => out.take(childOf(node, "key")),
    },
  },
};
