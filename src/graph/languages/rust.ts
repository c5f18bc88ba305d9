import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import {
  type Arguments,
  type DefinitionKind,
  DYNAMIC,
  INSTANCE,
  type Path,
  SELF,
  SELF_TYPE,
  UNKNOWN,
  UNSEEN,
  WILDCARD,
} from "../facts.ts";
import { fileModule, type Language, type Module, type Origin, words } from "../language.ts";
import { childOf, childrenOf } from "../nodes.ts";
import { NAME } from "./namespaces.ts";

const PLAIN_ATTRIBUTE =
  /^#\[(inline|must_use|allow|expect|warn|deny|doc|cfg|cfg_attr|cold|test|track_caller|deprecated|(tracing::)?instrument)\b/;
const ROOT_FILE = /(^|\/)(mod|lib|main|build)\.rs$|(^|\/)(bin|tests|examples|benches)\/[^/]+$/;

function attributesOf(node: Node): string[] {
  const texts: string[] = [];
  for (
    let item = node.previousNamedSibling;
    item && /attribute_item|comment/.test(item.type);
    item = item.previousNamedSibling
  ) {
    if (item.type === "attribute_item") texts.push(item.text);
  }
  return texts;
}

function declareFunction(node: Node, out: Collector): void {
  const items = childrenOf(childOf(node, "parameters"));
  const isSelf = (item: Node): boolean =>
    item.type === "self_parameter" || childOf(item, "pattern")?.type === "self";
  const isPlain =
    attributesOf(node).every((text) => PLAIN_ATTRIBUTE.test(text)) &&
    items.every(({ type }) => /^(self_)?parameter$/.test(type));
  const parameters = items
    .filter((item) => !isSelf(item))
    .map((item) => ({ name: childOf(item, "pattern")?.text ?? "_", takes: "position" as const }));
  out.define(node, childOf(node, "name"), "function", {
    parameters: isPlain ? parameters : undefined,
    value: out.instanceOf(childOf(node, "return_type")),
    takesSelf: items.some(isSelf),
    abstract:
      node.type === "function_signature_item" &&
      !attributesOf(node).some((text) => text.startsWith("#[cfg")),
  });
}

function declareUse(node: Node | undefined, prefix: Path, out: Collector): void {
  if (!node) return;
  const pathOf = (part: Node | undefined): Path =>
    !part || (part.type === "self" && prefix.length > 0)
      ? prefix
      : [...prefix, ...out.pathOf(part)];
  if (node.type === "use_list") for (const item of childrenOf(node)) declareUse(item, prefix, out);
  else if (node.type === "scoped_use_list")
    declareUse(childOf(node, "list"), pathOf(childOf(node, "path")), out);
  else if (node.type === "use_wildcard") out.import(node, WILDCARD, pathOf(childOf(node, 0)));
  else if (node.type === "use_as_clause")
    out.import(node, childOf(node, "alias")?.text, pathOf(childOf(node, "path")));
  else out.import(node, pathOf(node).at(-1), pathOf(node));
}

function declareBinding(node: Node, out: Collector): void {
  const pattern = childOf(node, "pattern");
  const value =
    out.instanceOf(childOf(node, "type")) ??
    (node.type === "let_declaration" ? out.pathOf(childOf(node, "value")) : undefined);
  if (pattern?.type === "identifier")
    out.define(
      /^(let_declaration|parameter)$/.test(node.type) ? node : pattern,
      pattern,
      "variable",
      { value },
    );
  else bindPattern(pattern, out);
}

/** In a pattern, a capital or a path names a variant or a constant, and binds nothing. */
function bindPattern(pattern: Node | undefined, out: Collector): void {
  const guard = childOf(pattern, "condition")?.startIndex ?? Infinity;
  for (const name of pattern?.descendantsOfType(["identifier", "shorthand_field_identifier"]) ??
    []) {
    const isPath =
      out.code.startsWith("::", name.endIndex) || out.code.startsWith("::", name.startIndex - 2);
    if (/^[a-z_]/.test(name.text) && !isPath && name.startIndex < guard)
      out.define(name, name, "variable");
  }
}

/** A macro's arguments are only tokens, but a path that is called there is most likely a use. */
function readTokens(node: Node, out: Collector): void {
  const isItem = /source_file|declaration_list/.test(
    (node.parent?.type === "expression_statement" ? node.parent : node).parent?.type ?? "",
  );
  if (isItem) out.markOpen(UNSEEN);
  for (const name of isItem ? [] : node.descendantsOfType("identifier")) {
    const before = out.code.slice(Math.max(0, name.startIndex - 200), name.startIndex);
    const [, unknown, lead = ""] = /([.>)\]?$]|\bfn )?\s*((?:\w+(?:::|\.))*)$/.exec(before) ?? [];
    const steps = lead
      .split(/::|\./)
      .filter(Boolean)
      .map((step) => FIRST_STEPS[step] ?? step);
    if (/^[(:]/.test(out.code.slice(name.endIndex)) && out.code[name.endIndex + 1] !== " ") {
      out.refer(
        name,
        [...(unknown || before.endsWith(">::") ? [UNKNOWN] : []), ...steps, name.text],
        argumentsIn(name.nextSibling),
      );
    }
  }
  out.skip(node);
}

/** Closures and generics hold commas of their own. */
function argumentsIn(tokens: Node | null): Arguments | undefined {
  if (!tokens?.text.startsWith("(")) return undefined;
  const inner = tokens.children
    .slice(1, -1)
    .map((token) =>
      token.type === "token_tree" || token.type.endsWith("literal") ? "x" : token.text,
    )
    .join("");
  return {
    count: inner.split(",").filter(Boolean).length,
    keywords: [],
    spread: /[|<$#]|\.\./.test(inner),
  };
}

const FIRST_STEPS: Record<string, string> = {
  self: SELF,
  Self: SELF_TYPE,
  crate: "@crate",
  super: "@super",
};

/** The folder in which a file's own modules are. */
function folderOf(path: string): string {
  return ROOT_FILE.test(path) ? posix.dirname(path) : path.replace(/\.rs$/, "");
}

function parentOf({ workspace, path }: Origin): string | undefined {
  if (ROOT_FILE.test(path) && !path.endsWith("mod.rs")) return undefined;
  const folder = posix.dirname(folderOf(path));
  const candidates = [
    `${folder}.rs`,
    ...["mod", "lib", "main"].map((name) => posix.join(folder, `${name}.rs`)),
  ];
  return candidates.find((candidate) => workspace.has(candidate));
}

/** The file that declares this one as a module. A library and a program can share a folder. */
async function declarerOf(origin: Origin): Promise<string | undefined> {
  const parent = parentOf(origin);
  const declares = new RegExp(
    `\\bmod\\s+(r#)?${posix.basename(folderOf(origin.path)).replace(/\W/g, "_")}\\s*;`,
  );
  for (const path of parent ? [parent, parent.replace(/lib\.rs$/, "main.rs")] : []) {
    if (declares.test((await origin.workspace.file(path))?.text ?? "")) return path;
  }
  return undefined;
}

async function importModule(
  specifier: string,
  origin: Origin,
): Promise<Module | "missing" | undefined> {
  const { workspace, path, container } = origin;
  if (specifier === "self") return fileModule(path, container);
  if (specifier === "super" && container.length > 0)
    return fileModule(path, container.slice(0, -1));
  if (specifier === "super" || specifier === "crate") {
    const parent = await declarerOf(origin);
    if (!parent)
      return specifier === "crate" && ROOT_FILE.test(path) && !path.endsWith("mod.rs")
        ? fileModule(path)
        : undefined;
    return specifier === "super"
      ? fileModule(parent)
      : importModule("crate", { ...origin, path: parent });
  }
  const stem = posix.join(folderOf(path), ...container, specifier);
  const found = [`${stem}.rs`, `${stem}/mod.rs`].find((candidate) => workspace.has(candidate));
  return found ? fileModule(found) : "missing";
}

async function crateNamed(name: string, { workspace }: Origin): Promise<Module | undefined> {
  for (const manifest of workspace.named("Cargo.toml")) {
    const declared = /^\[package\][^[]*?^name\s*=\s*"([^"]+)"/m.exec(
      (await workspace.text(manifest)) ?? "",
    )?.[1];
    const root = posix.join(posix.dirname(manifest), "src/lib.rs");
    if (declared?.replaceAll("-", "_") === name && workspace.has(root)) return fileModule(root);
  }
  return undefined;
}

const named =
  (kind: DefinitionKind) =>
  (node: Node, out: Collector): void => {
    out.define(node, childOf(node, "name"), kind, {
      value: kind === "variable" ? out.instanceOf(childOf(node, "type")) : undefined,
    });
  };

export const rust: Language = {
  family: "rust",
  grammar: "rust",
  extensions: ["rs"],
  importModule,
  ambient: async (origin) => [
    { files: () => [], container: [], child: (name) => crateNamed(name, origin) },
  ],
  extensionFiles: async ({ name }, { workspace }) => [
    ...(await workspace.filesDeclaring(name, `impl(<[^{]*>)? +${NAME}`, "rust")),
    ...(await workspace.filesDeclaring(name, `(^|>|impl.*) +for +${NAME}`, "rust")),
  ],
  separateFunctions: true,
  builtins:
    words(`Box Option Result Some None Ok Err String Vec Default Clone drop std core alloc as_mut as_ref borrow clone
    cmp collect count default eq filter fmt from from_str hash into into_iter map max min next parse read to_owned
    to_string try_from try_into write flush serialize deserialize and_then expect get insert iter ok or replace take unwrap zip`),
  syntax: {
    names: ["identifier", "type_identifier"],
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
        parenthesized_expression: 0,
        dynamic_type: "trait",
        abstract_type: "trait",
      },
    },
    pointers: ["Box", "Arc", "Rc", "Option", "Result"],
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
      const method = node.type === "call_expression" ? childOf(node, "function") : undefined;
      if (/^(clone|unwrap|expect)$/.test(childOf(method, "field")?.text ?? ""))
        return out.pathOf(childOf(method, "value"));
      if (node.type === "struct_expression")
        return [...out.pathOf(childOf(node, "name")), INSTANCE];
      return /identifier$/.test(node.type) && node.text === "Self" ? [SELF_TYPE] : undefined;
    },
    declarations: {
      use_declaration: (node, out) => {
        declareUse(childOf(node, "argument"), [], out);
        out.skip(node);
      },
      mod_item: (node, out) => {
        const name = childOf(node, "name");
        const isPlain = attributesOf(node).every((text) => !/\bpath\s*=/.test(text));
        out.take(name);
        if (childOf(node, "body")) out.define(node, name, "module");
        else
          out.import(node, name?.text, [isPlain ? `@./${name?.text.replace("r#", "")}` : UNKNOWN]);
      },
      function_item: declareFunction,
      function_signature_item: declareFunction,
      impl_item: (node, out) => {
        const [type, trait] = [out.pathOf(childOf(node, "type")), childOf(node, "trait")];
        const isDynamic =
          /Deref\b/.test(trait?.text ?? "") ||
          childrenOf(childOf(node, "body")).some(({ type }) => /macro|expression/.test(type));
        out.define(node, type.at(-1), "extension", {
          value: [...type, INSTANCE],
          supertypes: trait && [{ path: out.pathOf(trait), contract: true }],
          open: isDynamic ? DYNAMIC : UNSEEN,
        });
      },
      trait_item: (node, out) => {
        const supertypes = childrenOf(childOf(node, "bounds")).map((bound) => ({
          path: out.pathOf(bound),
          contract: true,
        }));
        out.define(node, childOf(node, "name"), "interface", { supertypes, open: UNSEEN });
      },
      struct_item: named("class"),
      enum_item: named("class"),
      union_item: named("class"),
      type_item: (node, out) =>
        void out.define(node, childOf(node, "name"), "type", {
          value: out.pathOf(childOf(node, "type")),
        }),
      associated_type: named("type"),
      enum_variant: named("variable"),
      field_declaration: named("variable"),
      const_item: named("variable"),
      static_item: named("variable"),
      macro_definition: (node, out) => {
        out.define(node, childOf(node, "name"), "variable");
        out.skip(node);
      },
      macro_invocation: readTokens,
      attribute_item: (node, out) => out.skip(node),
      parameter: declareBinding,
      let_declaration: declareBinding,
      let_condition: declareBinding,
      for_expression: declareBinding,
      match_arm: declareBinding,
      closure_parameters: (node, out) => {
        for (const item of childrenOf(node)) if (item.type !== "parameter") bindPattern(item, out);
      },
    },
  },
};
