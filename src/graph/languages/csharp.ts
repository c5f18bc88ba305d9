// Describes C# to the graph.

import { groupBy, unique } from "../../core/collections.ts";
import { type Arguments, CONSTRUCTOR, DYNAMIC, ITEM, SELF, SUPER, WILDCARD } from "../facts.ts";
import { type Language, type Module, words } from "../language.ts";
import { childOf, childOfType, childrenOf } from "../nodes.ts";
import type { Workspace } from "../workspace.ts";
import {
  ASYNC_AS_NAME,
  ASYNC_STAND_IN,
  declareMember,
  declareNamespace,
  declareType,
  declareVariables,
  noteType,
  writtenName,
} from "./csharp-declarations.ts";
import { withoutCuttingDirectives, withoutNewSyntax } from "./csharp-preprocessor.ts";
import { globalUsingsOf } from "./csharp-usings.ts";
import { handedTo, specialPathOf } from "./csharp-values.ts";
import { enclosingNamespaces, NAME_PATTERN, namespace } from "./namespaces.ts";
import { isCSharpGlobal } from "./standard-names.ts";

const filesDeclaring = (name: string, workspace: Workspace): Promise<readonly string[]> =>
  workspace.filesDeclaring(
    name,
    `(record +(class|struct)|class|interface|struct|enum|record) +${NAME_PATTERN}`,
    "csharp",
  );

/** The methods that every sequence has. */
const OF_SEQUENCES = words(`Add Aggregate All Any Append Average Cast Concat Contains Count Distinct
  ElementAt Except First FirstOrDefault GroupBy Intersect Last LastOrDefault Max Min OfType OrderBy
  OrderByDescending Prepend Reverse Select SelectMany SequenceEqual Single SingleOrDefault Skip Sum
  Take ToArray ToDictionary ToHashSet ToList Union Where Zip`);

/** One search finds the extension methods of all names. */
async function filesExtendingWith(name: string, workspace: Workspace): Promise<string[]> {
  const byName = await workspace.memo("extension methods", async () => {
    const heads = await workspace.matches(`${NAME_PATTERN}(<[^()]*>)?[(]this `, "csharp");
    return groupBy(heads, ([head]) => /\w+/.exec(head)?.[0]);
  });
  return unique(byName.get(name)?.flatMap(([, paths]) => paths) ?? []);
}

export const csharp: Language = {
  family: "csharp",
  grammar: "c-sharp",
  extensions: ["cs"],
  importModule: async (_, { workspace }) =>
    namespace([], (name) => filesDeclaring(name, workspace)),
  async ambient(origin): Promise<Module[]> {
    const files: Module["files"] = (name) => filesDeclaring(name, origin.workspace);
    // A `using` brings a namespace's types, and not the namespaces below it.
    const imported = (await globalUsingsOf(origin)).map((names) => ({
      ...namespace(names, files),
      child: undefined,
    }));
    return [...enclosingNamespaces(origin.container, files), ...imported];
  },
  filesDeclaringType: filesDeclaring,
  filesExtendingWith,
  homeOf: () => "csharp",
  implicitSelf: true,
  overloads: true,
  wildcardsLast: true,
  nestsNamespaces: true,
  collectionMethods: {
    list: {
      item: [...words("ElementAt First FirstOrDefault Last LastOrDefault Single SingleOrDefault")],
      list: [...words("AsEnumerable OrderBy Skip Take ToArray ToList Where")],
    },
    map: { item: [ITEM], list: [] },
  },
  collectionProperties: new Map([
    ["Value", "item"],
    ["Object", "item"],
    ["Values", "list"],
  ]),
  // A `global using` in any file serves all of them.
  isSeenUnimported: () => true,
  // Entity Framework has the methods of sequences once more, as in `FirstAsync`.
  isGlobal: (name) => isCSharpGlobal(name) || OF_SEQUENCES.has(/^(.*)Async$/.exec(name)?.[1] ?? ""),
  supplyingLines: [
    { line: /^\W*global using |<Using |<ImplicitUsings>/, everywhere: true },
    // A source generator writes its part of a partial type for the attributes that it finds there.
    {
      line: /^\s*\[(?!Obsolete|Fact|Test|Theory)[A-Z]|\bpartial /,
      gives: "members",
      beside: /\bpartial /,
    },
  ],
  companions: words("razor cshtml xaml axaml resx fs vb"),
  // A namespace brings its extension methods.
  bringsMembers: ({ name }) => name === WILDCARD,
  doubtAboutCall({ file, reference }, { definition, file: home }): string | undefined {
    const count = reference.arguments?.count;
    // A record can copy itself.
    const mayCopy = count === 1 && file === home && /\brecord\b/.test(file.text);
    return definition.name === CONSTRUCTOR && (count === 0 || mayCopy)
      ? "the compiler may supply such a constructor"
      : undefined;
  },
  membersOfPointers: words(
    "Dispose Exception HasValue Id IsCanceled IsCompleted Result Start Status Value Wait",
  ),
  builtins: new Set([
    ...words("Equals GetHashCode ToString GetType ReferenceEquals MemberwiseClone Deconstruct"),
    ...words("PrintMembers GetValueOrDefault HasFlag nameof value"),
    ...OF_SEQUENCES,
  ]),
  extendsOwnTypes: (name) => OF_SEQUENCES.has(name),
  syntax: {
    preprocess: (code) =>
      withoutNewSyntax(withoutCuttingDirectives(code)).replace(ASYNC_AS_NAME, ASYNC_STAND_IN),
    names: ["identifier"],
    typeParameters: "type_parameter_list",
    members: {
      member_access_expression: ["expression", "name"],
      qualified_name: ["qualifier", "name"],
      conditional_access_expression: ["condition", -1],
    },
    calls: { invocation_expression: ["function", "arguments"] },
    creations: { object_creation_expression: ["type", "arguments"] },
    wrappers: {
      generic_name: 0,
      parenthesized_expression: 0,
      nullable_type: "type",
      member_binding_expression: "name",
      primary_constructor_base_type: 0,
    },
    pointers: /^(Task|ValueTask)$/,
    lists: [
      ...words("List IList IReadOnlyList IEnumerable ICollection IReadOnlyCollection HashSet"),
      ...words("Lazy IOptions Mock"),
    ],
    maps: ["Dictionary", "IDictionary", "IReadOnlyDictionary", "ConcurrentDictionary"],
    listTypes: { array_type: "type" },
    subscripts: { element_access_expression: "expression" },
    casts: { cast_expression: "type", as_expression: "right" },
    scopes: [
      "block",
      "lambda_expression",
      "for_statement",
      "foreach_statement",
      "catch_clause",
      "switch_section",
      "switch_expression_arm",
      "using_statement",
      "accessor_declaration",
      "arrow_expression_clause",
      "delegate_declaration",
      "indexer_declaration",
      "operator_declaration",
      "conversion_operator_declaration",
    ],
    argument: (node) =>
      node.type !== "argument"
        ? "spread"
        : childOf(node, "name") && { keyword: writtenName(childOf(node, "name")) },
    // A named argument before a plain one must stand in its own place, and so counts as plain.
    adjustArguments(read, list): Arguments {
      if (read.keywords.length === 0) return read;
      const count = childrenOf(list).findLastIndex((item) => !childOf(item, "name")) + 1;
      return { ...read, count, keywords: read.keywords.slice(Math.max(0, count - read.count)) };
    },
    pathOf: specialPathOf,
    declarations: {
      labeled_statement: (node, out) => out.take(childOf(node, 0)),
      goto_statement: (node, out) => {
        // `goto case A` names a constant, and not a label.
        if (!childOfType(node, "case")) out.skip(node);
      },
      using_directive: (node, out) => {
        const names = childOf(node, -1)?.text.replace("global::", "").split(".") ?? [];
        out.import(node, childOf(node, "name")?.text ?? WILDCARD, ["@", ...names], {
          seen: "inside",
          onlyTypes: !childOfType(node, "static"),
        });
        out.skip(node);
      },
      namespace_declaration: declareNamespace,
      file_scoped_namespace_declaration: declareNamespace,
      class_declaration: declareType,
      interface_declaration: declareType,
      struct_declaration: declareType,
      record_declaration: declareType,
      enum_declaration: declareType,
      delegate_declaration: (node, out) =>
        void out.define(node, childOf(node, "name"), "type", { open: DYNAMIC }),
      constructor_initializer: (node, out) =>
        out.callConstructor(
          node,
          childOfType(node, "this") ? SELF : SUPER,
          childOfType(node, "argument_list"),
        ),
      method_declaration: declareMember,
      constructor_declaration: declareMember,
      local_function_statement: declareMember,
      property_declaration: declareMember,
      event_declaration: declareMember,
      enum_member_declaration: declareVariables,
      variable_declaration: declareVariables,
      parameter: declareVariables,
      parameter_list: (node, out) => {
        const rest = childOf(node, "name");
        if (rest)
          out.define(rest, rest, "variable", { value: out.instanceOf(childOf(node, "type")) });
      },
      foreach_statement: declareVariables,
      declaration_expression: declareVariables,
      declaration_pattern: declareVariables,
      catch_declaration: declareVariables,
      array_type: noteType,
      cast_expression: noteType,
      typeof_expression: noteType,
      default_expression: noteType,
      tuple_element: noteType,
      as_expression: (node, out) => out.noteType(childOf(node, "right")),
      type_argument_list: (node, out) => {
        for (const type of childrenOf(node)) out.noteType(type);
      },
      implicit_parameter: (node, out) =>
        void out.define(node, node, "variable", { value: handedTo(node.parent, out) }),
      argument: (node, out) => out.take(childOf(node, "name")),
      initializer_expression: (node, out) => {
        for (const item of childrenOf(node)) {
          const key = item.type === "assignment_expression" ? childOf(item, "left") : undefined;
          if (key?.type === "identifier") out.refer(key, ["?", key.text]);
        }
      },
    },
  },
};
