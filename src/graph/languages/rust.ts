// Describes Rust to the graph.

import { unique } from "../../core/collections.ts";
import { INSTANCE, type Path, SELF, SELF_TYPE, UNKNOWN, UNSEEN } from "../facts.ts";
import { type Language, words } from "../language.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { NAME_PATTERN } from "./namespaces.ts";
import { declareBinding, declareClosureParameters } from "./rust-bindings.ts";
import {
  declareFunction,
  declareImpl,
  declareType,
  declareUse,
  declareVariant,
  moduleFileOf,
  named,
} from "./rust-declarations.ts";
import { readTokens, withMacrosAsCalls, withoutItemMacros } from "./rust-macros.ts";
import {
  importModule,
  joinSupers,
  moduleKnownAs,
  placeOfModule,
  rootImportedFrom,
} from "./rust-modules.ts";
import { signsOfUse } from "./rust-uses.ts";
import { isRustGlobal, rustBaseLacks } from "./standard-names.ts";

/** Matches an attribute that is not known to write no methods. Derives are read as supertypes. */
const GENERATING_ATTRIBUTE =
  /^\s*#\[(?!(inline|must_use|allow|expect|warn|deny|doc|cfg(_attr)?|cold|(\w+::)?(test|instrument)|should_panic|ignore|track_caller|deprecated|repr|non_exhaustive|path|serde|derive|default|error|from|source|async_trait)\b)/;
/** Matches a type's name. Before a dot, it is that type's one value. */
const UNIT_STRUCT = /(^|::)[A-Z][A-Z\d]*[a-z]\w*$/;
const STANDARD_TRAIT = /^([_*]|Any|Borrow(Mut)?|BufRead|Error|Hasher|Read|Seek|Write|\w+Ext)$/;
/**
 * Matches the calls that give their receiver, or what it guards. A lock's `read()` and `write()`
 * are told from I/O by the `.await` or `.unwrap` after them.
 */
const KEEPS_RECEIVER =
  /^((clone|cloned|copied|unwrap|unwrap_or_default|lock|borrow|borrow_mut)\(\)|(expect|ok_or|ok_or_else|unwrap_or|unwrap_or_else|map_err|context|with_context)\((?!\))|(read|write)\(\)\s*\.(await\b(?!\?)|unwrap)|as_(ref|mut)\(\)\s*(\.(unwrap|expect|ok_or)|\?))/;
/** Matches the calls that give a pointer to their argument, or a lock around it. */
const WRAPS_ARGUMENT = /^(\w+::)*(Box|Arc|Rc|Mutex|RwLock|RefCell)::(new|clone)\(/;

/** Searches for a type's name, which may follow its modules, as in `super::Window`. */
const TYPE_PATTERN = `([a-z_0-9]+::)*${NAME_PATTERN}`;

export const rust: Language = {
  family: "rust",
  grammar: "rust",
  extensions: ["rs"],
  importModule,
  placeOfImport: placeOfModule,
  ambient: async (origin) => [
    {
      files: (name) => rootImportedFrom(name, origin),
      container: [],
      child: (name) => moduleKnownAs(name, origin),
    },
  ],
  extensionFiles: ({ name }, { workspace }) =>
    workspace.memo(`rust impls ${name}`, async () =>
      unique([
        ...(await workspace.filesDeclaring(name, `impl(<[^{]*>)? +${TYPE_PATTERN}`, "rust")),
        ...(await workspace.filesDeclaring(name, `(^|>|impl.*) +for +${TYPE_PATTERN}`, "rust")),
      ]),
    ),
  signsOfUse,
  separateFunctions: true,
  sealsModules: true,
  isGlobal: isRustGlobal,
  standardBaseLacks: rustBaseLacks,
  supplyingLines: [
    { line: GENERATING_ATTRIBUTE, gives: "members" },
    { line: /^(\w+::)*(?!macro_rules)\w+! ?[({[]/ },
    { line: /^#\[macro_use\]/, gives: "names", everywhere: true },
  ],
  // A trait's methods can be called only where it is imported.
  bringsMembers: ({ name, value = [] }) =>
    /^(std|core|alloc)$/.test(value[0] ?? "") ? STANDARD_TRAIT.test(name) : /^[A-Z_*]/.test(name),
  contractsBringCode: true,
  collectionMethods: {
    list: { item: ["get", "get_mut", "first", "first_mut", "last", "last_mut", "pop"], list: [] },
    map: { item: ["get", "get_mut"], list: ["values", "values_mut", "into_values"] },
  },
  membersOfPointers:
    words(`and_then as_deref as_mut as_ref borrow borrow_mut context err expect filter
    get_mut insert into_inner is_err is_none is_ok is_some iter lock map map_err ok or read replace
    take try_lock unwrap unwrap_or write`),
  builtins:
    words(`Box Option Result Some None Ok Err String Vec Default Clone drop std core alloc as_mut as_ref borrow clone
    cmp collect count default eq filter fmt from from_str hash into into_iter map max min next parse read to_owned
    to_string try_from try_into write flush serialize deserialize and_then expect get insert iter ok or replace take unwrap zip
    clamp clone_from ge gt le lt ne partial_cmp type_id`),
  syntax: {
    preprocess: (code) => withMacrosAsCalls(withoutItemMacros(code)),
    names: ["identifier", "type_identifier"],
    typeParameters: "type_parameters",
    blank: "_",
    keywords: { crate: "@crate", super: "@super" },
    members: {
      field_expression: ["value", "field"],
      scoped_identifier: ["path", "name"],
      scoped_type_identifier: ["path", "name"],
    },
    calls: { call_expression: ["function", "arguments"] },
    wrappers: {
      ...{
        generic_function: "function",
        generic_type: "type",
        reference_type: "type",
        reference_expression: "value",
      },
      ...{
        try_expression: 0,
        await_expression: 0,
        dynamic_type: "trait",
        abstract_type: "trait",
        bounded_type: 0,
      },
    },
    pointers: /^(Box|Arc|Rc|Option|Result|Mutex|RwLock|RefCell|Cow|Pin)$/,
    lists: ["Vec", "VecDeque", "HashSet", "BTreeSet"],
    maps: ["HashMap", "BTreeMap", "IndexMap", "FxHashMap"],
    listTypes: { array_type: "element" },
    scopes: [
      "block",
      "closure_expression",
      "match_arm",
      "for_expression",
      "if_expression",
      "while_expression",
      "enum_variant",
    ],
    argument: (node) => (node.type === "attribute_item" ? "spread" : undefined),
    pathOf(node, out): Path | undefined {
      if (node.type === "self") return [out.code.startsWith("::", node.endIndex) ? "@self" : SELF];
      // It is not among the wrappers, since `(self.name)(…)` calls a field and no method.
      if (node.type === "parenthesized_expression") return out.pathOf(childOf(node, 0));
      const object = node.type === "field_expression" ? childOf(node, "value") : undefined;
      if (object?.type.endsWith("identifier") && UNIT_STRUCT.test(object.text))
        return [...out.pathOf(object), INSTANCE, childOf(node, "field")?.text ?? UNKNOWN];
      // `::http` is the crate, even beside a module of that name.
      const isScoped = node.type === "scoped_identifier";
      if (isScoped && !childOf(node, "path")) return [`@::${childOf(node, "name")?.text}`];
      if (isScoped && childOf(node, "name")?.type === "super")
        return joinSupers([...out.pathOf(childOf(node, "path")), "@super"]);
      const method = node.type === "call_expression" ? childOf(node, "function") : undefined;
      const field = childOf(method, "field");
      if (field && KEEPS_RECEIVER.test(out.code.slice(field.startIndex, field.endIndex + 30)))
        return out.pathOf(childOf(method, "value"));
      if (
        method &&
        WRAPS_ARGUMENT.test(out.code.slice(method.startIndex, method.startIndex + 40)) &&
        method.type === "scoped_identifier"
      )
        return out.pathOf(childOf(childOf(node, "arguments"), 0));
      // A derived `default` is not written, but gives the type all the same.
      if (method?.type === "scoped_identifier" && childOf(method, "name")?.text === "default")
        return out.instanceOf(childOf(method, "path"));
      if (node.type === "index_expression" && childOf(node, 1)?.type !== "range_expression")
        return out.itemOf(childOf(node, 0));
      if (node.type === "struct_expression")
        return [...out.pathOf(childOf(node, "name")), INSTANCE];
      return /identifier$/.test(node.type) && node.text === "Self" ? [SELF_TYPE] : undefined;
    },
    declarations: {
      use_declaration: (node, out) => {
        const argument = childOf(node, "argument");
        // In `use a::{a, b}`, the first `a` is not the one that is imported.
        const [, own] = /^([a-z]\w*)::\{(?:[^{}]*,)?\s*\1\s*[,}]/.exec(argument?.text ?? "") ?? [];
        if (own && own !== "self") declareUse(childOf(argument, "list"), [`@^${own}`], out);
        else declareUse(argument, [], out);
        out.skip(node);
      },
      mod_item: (node, out) => {
        const name = childOf(node, "name");
        out.take(name);
        if (childOf(node, "body")) out.define(node, name, "module");
        else out.import(node, name?.text, [moduleFileOf(node, name?.text ?? "")]);
      },
      extern_crate_declaration: (node, out) => {
        const [name, alias] = [childOf(node, "name")?.text, childOf(node, "alias")?.text];
        out.define(node, alias ?? name, "import", { value: [`@::${name}`] });
        out.skip(node);
      },
      function_item: declareFunction,
      function_signature_item: declareFunction,
      impl_item: declareImpl,
      trait_item: (node, out) => {
        const supertypes = childrenOf(childOf(node, "bounds")).map((bound) => ({
          path: out.pathOf(bound),
          contract: true,
        }));
        out.define(node, childOf(node, "name"), "interface", { supertypes, open: UNSEEN });
      },
      struct_item: declareType,
      enum_item: declareType,
      union_item: named("class"),
      type_item: (node, out) =>
        void out.define(node, childOf(node, "name"), "type", {
          value: out.pathOf(childOf(node, "type")),
        }),
      associated_type: named("type"),
      enum_variant: declareVariant,
      field_declaration: named("variable"),
      ordered_field_declaration_list: (node, out) => {
        if (node.parent?.type !== "struct_item") return;
        for (const [index, type] of node.childrenForFieldName("type").entries())
          out.define(type, String(index), "variable", { value: out.instanceOf(type) });
      },
      const_item: named("variable"),
      static_item: named("variable"),
      macro_definition: (node, out) => {
        out.define(node, childOf(node, "name"), "variable");
        out.skip(node);
      },
      macro_invocation: readTokens,
      attribute_item: (node, out) => out.skip(node),
      lifetime: (node, out) => out.skip(node),
      label: (node, out) => out.skip(node),
      parameter: declareBinding,
      let_declaration: declareBinding,
      let_condition: declareBinding,
      for_expression: declareBinding,
      match_arm: declareBinding,
      closure_parameters: declareClosureParameters,
    },
  },
};
