// Says which nodes of the grammars of TypeScript and TSX mean what.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  type DefinitionKind,
  DYNAMIC,
  LIST,
  NOTHING,
  RESULT,
  SELF,
  SUPER,
  type Traits,
  UNSEEN,
} from "../facts.ts";
import type { Syntax } from "../language.ts";
import { childOf, childOfType, childrenOf, unquoted } from "../nodes.ts";
import { returnedAs } from "./javascript-literals.ts";
import { declareListedMethods } from "./javascript-members.ts";
import { declareObject } from "./javascript-objects.ts";
import { noteAssignment, noteSpread } from "./javascript-overwrites.ts";
import {
  typeFromArgument,
  typeFromContext,
  typeFromFallback,
  typeFromUtility,
} from "./typescript-context.ts";
import {
  declareAssignment,
  declareCopiedExports,
  declareExport,
  declareImport,
  isExportedObject,
  markDynamicExports,
  requiredModule,
  visibility,
} from "./typescript-exports.ts";
import { functionTraits } from "./typescript-parameters.ts";
import { resultOfHook } from "./typescript-react.ts";
import { aliasTraits, declareClass, declareMember } from "./typescript-types.ts";
import {
  declareParameter,
  declareReturnedObject,
  declareVariables,
  PATTERN_NAMES,
} from "./typescript-variables.ts";

/** Describes the grammar. Only TypeScript is `typed`. */
export function syntaxOf(typed: boolean): Syntax {
  const named =
    (kind: DefinitionKind, traits?: (node: Node, out: Collector) => Traits) =>
    (node: Node, out: Collector): void => {
      out.define(node, childOf(node, "name"), kind, {
        ...visibility(node, out),
        ...traits?.(node, out),
      });
    };
  const rebindSelf = (node: Node, out: Collector): void => {
    out.define(childOf(node, "parameters") ?? node, SELF, "variable");
  };
  const declareFunction = (node: Node, out: Collector): void => {
    named("function", () => functionTraits(node, out, typed))(node, out);
    rebindSelf(node, out);
  };
  const member = (node: Node, out: Collector): void => declareMember(node, out, typed);
  const declareNamespace = (node: Node, out: Collector): void => {
    out.notScope(childOf(node, "body"));
    named("module")(node, out);
  };

  return {
    names: ["identifier", "type_identifier", "shorthand_property_identifier"],
    typeParameters: "type_parameters",
    keywords: { null: NOTHING, undefined: NOTHING, this: SELF, this_type: SELF, super: SUPER },
    members: {
      member_expression: ["object", "property"],
      nested_type_identifier: ["module", "name"],
      nested_identifier: [0, -1],
    },
    calls: { call_expression: ["function", "arguments"] },
    creations: { new_expression: ["constructor", "arguments"] },
    wrappers: {
      parenthesized_expression: 0,
      await_expression: 0,
      non_null_expression: 0,
      satisfies_expression: 0,
      type_annotation: 0,
      readonly_type: 0,
      generic_type: "name",
    },
    pointers: /^(Awaited|NonNullable|Promise|Readonly|Required)$/,
    lists: ["Array", "ReadonlyArray", "Set", "Iterable"],
    maps: ["Map", "ReadonlyMap", "WeakMap"],
    listTypes: { array_type: 0 },
    subscripts: { subscript_expression: "object" },
    casts: { as_expression: 1 },
    scopes: [
      ...[
        "statement_block",
        "arrow_function",
        "function_expression",
        "generator_function",
        "catch_clause",
      ],
      ...["for_statement", "for_in_statement", "function_type", "constructor_type", "object_type"],
      ...[
        "call_signature",
        "construct_signature",
        "method_signature",
        "method_definition",
        "switch_body",
      ],
    ],
    argument: (node) => (node.type === "spread_element" ? "spread" : undefined),
    adjustArguments: (read, list) => ({
      ...read,
      spread: read.spread || list.type === "template_string",
    }),
    pathOf(node, out): readonly string[] | undefined {
      // Each reading of a node's type is a call into the parser.
      const { type } = node;
      const copied = type === "array" && node.namedChildCount === 1 && childOf(node, 0);
      if (copied && copied.type === "spread_element")
        return [...out.itemOf(childOf(copied, 0)), LIST];
      if (type === "new_expression")
        return out.collectionNamed(
          childOf(node, "constructor")?.text ?? "",
          childOf(node, "type_arguments"),
        );
      if (type === "call_expression")
        return requiredModule(node) ?? typeFromArgument(node, out) ?? resultOfHook(node, out);
      if (type === "await_expression") return requiredModule(node);
      if (type === "binary_expression") return typeFromFallback(node, out);
      if (type === "generic_type") return typeFromUtility(node, out);
      if (type !== "union_type") return undefined;
      const [only, ...rest] = childrenOf(node).filter(
        ({ text }) => !/^(null|undefined)$/.test(text),
      );
      return rest.length === 0 ? out.pathOf(only) : undefined;
    },
    declarations: {
      program: (_, out) => markDynamicExports(out),
      call_expression: (node, out) => {
        declareCopiedExports(node, out);
        if (out.code.startsWith("super(", node.startIndex))
          out.callConstructor(node, SUPER, childOf(node, "arguments"));
      },
      import_statement: declareImport,
      // As in `export import Options = Proxy.Options`.
      import_alias: (node, out) => {
        const [name, target] = childrenOf(node);
        out.define(node, name, "import", { value: out.pathOf(target) });
      },
      export_statement: (node, out) => declareExport(node, out, typed),
      assignment_expression: (node, out) => {
        declareAssignment(node, out);
        if (typed) return;
        declareReturnedObject(node, out);
        noteAssignment(node, out);
      },
      ...(!typed && { augmented_assignment_expression: noteAssignment }),
      spread_element: noteSpread,
      function_declaration: declareFunction,
      generator_function_declaration: declareFunction,
      function_signature: declareFunction,
      function_expression: (node, out) => {
        out.bind(childOf(node, "name"));
        rebindSelf(node, out);
      },
      class: declareClass,
      class_declaration: declareClass,
      abstract_class_declaration: declareClass,
      interface_declaration: named("interface", (node, out) => ({
        supertypes: childrenOf(childOfType(node, "extends_type_clause")).map((type) => ({
          path: out.pathOf(type),
        })),
        open: childOfType(childOf(node, "body"), "index_signature") ? DYNAMIC : undefined,
      })),
      type_alias_declaration: named("type", aliasTraits),
      enum_declaration: named("type", () => ({ open: UNSEEN })),
      enum_body: (node, out) => {
        for (const item of childrenOf(node)) {
          const name = childOf(item, "name") ?? item;
          out.define(item, name.type === "string" ? unquoted(name) : name, "variable");
        }
      },
      internal_module: declareNamespace,
      module: declareNamespace,
      // In an object with methods, `this` is that object.
      object: (node, out) => {
        if (out.isTaken(node) || isExportedObject(node)) return;
        if (declareListedMethods(node, out, typed)) return;
        const traits = returnedAs(node, out);
        if (traits) declareObject(node, RESULT, node, traits, out, typed);
        else if (childOfType(node, "method_definition"))
          out.define(node, `<object at ${node.startIndex}>`, "class", {
            open: DYNAMIC,
            seen: "inside",
          });
      },
      method_definition: member,
      method_signature: member,
      abstract_method_signature: member,
      public_field_definition: member,
      property_signature: member,
      lexical_declaration: (node, out) => declareVariables(node, out, typed),
      variable_declaration: (node, out) => declareVariables(node, out, typed),
      required_parameter: declareParameter,
      optional_parameter: declareParameter,
      arrow_function: (node, out) => {
        const single = childOf(node, "parameter");
        if (single) out.define(single, single, "variable", { value: typeFromContext(single, out) });
      },
      catch_clause: (node, out) => out.bind(childOf(node, "parameter"), PATTERN_NAMES),
      for_in_statement: (node, out) => {
        const left = childOf(node, "left");
        if (left?.type === "identifier" && childOfType(node, "of"))
          out.define(left, left, "variable", { value: out.itemOf(childOf(node, "right")) });
        else out.bind(left, PATTERN_NAMES);
      },
    },
  };
}
