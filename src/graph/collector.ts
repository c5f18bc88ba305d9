// Walks a syntax tree, and collects its definitions and references.

import { createHash } from "node:crypto";
import type { Node } from "web-tree-sitter";
import { getOrCreate } from "../core/collections.ts";
import {
  type Arguments,
  type Call,
  CLOSED,
  CONSTRUCTOR,
  type Definition,
  type DefinitionKind,
  type Facts,
  mostOpen,
  type Openness,
  type Path,
  type Reference,
  type Traits,
  UNKNOWN,
} from "./facts.ts";
import type { Child, Syntax } from "./language.ts";
import { nest } from "./nesting.ts";
import { childOf, childrenOf } from "./nodes.ts";
import { parseErrorsIn } from "./parse-errors.ts";
import { PathReader } from "./path-reader.ts";
import { type Role, rolesIn } from "./roles.ts";

const COMMENT = /\/\*[\s\S]*?\*\/|(?:\/\/|#(?![[\w])).*/g;

/** Gathers the facts of one syntax tree. A language's `declarations` tell it what they find. */
export class Collector extends PathReader {
  private readonly definitions: Definition[] = [];
  private readonly references: Reference[] = [];
  private readonly scopes: [number, number][] = [];
  /** The offsets of names that are accounted for, and so are no reference of their own. */
  private readonly taken = new Set<number>();
  private readonly calls = new Map<number, Call>();
  private readonly notScopes = new Set<number>();
  /** The ranges of offsets in which each type parameter's name is in force. */
  private readonly hidden = new Map<string, [number, number][]>();
  private readonly overwrites: Pick<Facts, "assignments" | "covers"> = {};
  private skipUntil = 0;
  private open: Openness = CLOSED;

  constructor(
    syntax: Syntax,
    code: string,
    private readonly firstLine: number,
  ) {
    super(syntax, code);
  }

  /**
   * Returns the facts of a tree. One search in the parser's own memory finds all nodes of interest,
   * parents first.
   */
  collect(root: Node): Facts {
    const { types, roles } = rolesIn(this.syntax);
    for (const node of root.descendantsOfType(types)) {
      if (node.startIndex < this.skipUntil || !node.isNamed) continue;
      const { type } = node;
      const { declare, isScope, call, isCreation, isName, isMember } = roles.get(type) as Role;
      if (type === this.syntax.typeParameters) this.hideTypeParameters(node);
      declare?.(node, this);
      if (node.startIndex < this.skipUntil) continue;
      if (isScope && !this.notScopes.has(node.id))
        this.scopes.push([node.startIndex, node.endIndex]);
      this.noteCall(node, call, isCreation);
      const name = isName ? node : isMember && this.nameNode(node);
      if (!name || this.taken.has(name.startIndex)) continue;
      if (type === this.syntax.bareCalls) this.calls.set(name.startIndex, this.callWith(undefined));
      this.refer(name, this.pathOf(node, true));
    }
    const { definitions, open } = this;
    const references = this.references.filter(
      ({ path: [first = ""], offset }) =>
        first !== this.syntax.blank && !this.isTypeParameter(first, offset),
    );
    // A value of a type parameter is of no class that has the same name.
    for (const definition of this.hidden.size > 0 ? definitions : [])
      if (this.isTypeParameter(definition.value?.[0] ?? "", definition.span[1] - 1))
        definition.value = [UNKNOWN];
    nest(definitions, this.scopes);
    return {
      ...this.overwrites,
      definitions,
      references,
      open,
      errors: root.hasError ? parseErrorsIn(root, this.firstLine) : [],
    };
  }

  /** Whether a type parameter of this name, among those met so far, is in force at an offset. */
  isTypeParameter(name: string, offset: number): boolean {
    return this.hidden.get(name)?.some(([start, end]) => offset >= start && offset < end) ?? false;
  }

  /** Records a definition that spans `node`. Without a name, it records nothing. */
  define(
    node: Node,
    name: Node | string | undefined,
    kind: DefinitionKind,
    traits: Traits = {},
  ): Definition | undefined {
    if (!name) return undefined;
    if (typeof name !== "string") this.take(name);
    const definition: Definition = {
      name: typeof name === "string" ? name : name.text,
      kind,
      container: [],
      isMember: false,
      nameLine: this.lineOf(typeof name === "string" ? node : name),
      lines: {
        start: this.lineOf(node),
        end: this.lastLineOf(node),
      },
      span: [node.startIndex, node.endIndex],
      ...traits,
    };
    if (kind === "function") definition.shape ??= this.shapeOf(node);
    this.definitions.push(definition);
    return definition;
  }

  /** Declares each of a pattern's names as a variable that nothing more is known of. */
  bind(pattern: Node | undefined, types: string[] = this.syntax.names): void {
    for (const name of pattern?.descendantsOfType(types) ?? []) {
      if (!this.taken.has(name.startIndex)) this.define(name, name, "variable");
    }
  }

  /** Declares `name` as another name for `path`, and counts each step of the path as a use. */
  import(node: Node, name: string | undefined, path: Path, traits: Traits = {}): void {
    this.define(node, name, "import", { value: path, ...traits });
    for (
      let length = this.syntax.importsLastName ? path.length : 1;
      length <= path.length;
      length++
    ) {
      const reference = {
        line: this.lineOf(node),
        offset: node.startIndex,
        role: "import" as const,
      };
      this.references.push({ path: path.slice(0, length), ...reference });
    }
  }

  /** Records that a node gives a value to a name which is declared elsewhere. */
  assign(node: Node, target: Path, value: Path, reachesOut?: boolean): void {
    this.overwrites.assignments ??= [];
    this.overwrites.assignments.push({ target, value, offset: node.startIndex, reachesOut });
  }

  /** Records that the names of `source` replace those that are defined between two offsets. */
  cover(over: [number, number], source: Path): void {
    this.overwrites.covers ??= [];
    this.overwrites.covers.push({ source, over });
  }

  /** Records a call of a constructor by a keyword, such as `super(…)`. */
  callConstructor(node: Node, of: string, list: Node | undefined): void {
    const place = { line: this.lineOf(node), offset: node.startIndex };
    this.references.push({ path: [of, CONSTRUCTOR], ...place, ...this.callWith(list) });
  }

  /** Records a use of the path that ends in `name`. */
  refer(name: Node, written: Path, given?: Call): void {
    this.take(name);
    if (/^[<(?]/.test(written.at(-1) ?? UNKNOWN)) return;
    const path =
      written.at(-1) === this.syntax.constructorName ? written.with(-1, CONSTRUCTOR) : written;
    const call = this.calls.get(name.startIndex);
    this.references.push({
      path,
      line: this.lineOf(name),
      offset: name.startIndex,
      ...given,
      ...call,
    });
  }

  /** Records a use that has no node of its own, at an index into a node's text. */
  referWithin(node: Node, index: number, name: string): void {
    const line = this.lineOf(node) + node.text.slice(0, index).split("\n").length - 1;
    this.references.push({ path: [name], line, offset: node.startIndex + index });
  }

  /** Marks a name as dealt with, so that it is not recorded as a use. */
  take(name: Node | undefined): void {
    if (name) this.taken.add(name.startIndex);
  }

  isTaken(node: Node): boolean {
    return this.taken.has(node.startIndex);
  }

  /** Passes over all that is inside the node. */
  skip(node: Node): void {
    this.skipUntil = node.endIndex;
  }

  /** Says that a block's names belong to the declaration around it. */
  notScope(node: Node | undefined): void {
    if (node) this.notScopes.add(node.id);
  }

  /** Notes that the file may hold names that its source does not show. */
  markOpen(level: Openness): void {
    this.open = mostOpen(this.open, level);
  }

  private hideTypeParameters(list: Node): void {
    const { parent } = list;
    // Type arguments are skipped: Python's grammar has the same node for those in `list[int]`.
    if (!parent || parent.type === "generic_type") return;
    for (const item of childrenOf(list)) {
      // Rust's `'lock` hides no `lock`.
      if (item.text.startsWith("'")) continue;
      const named = item.childrenForFieldName("name");
      // A value parameter, as in `template <Size n>`, begins with its type.
      const names =
        named.length > 0 || childOf(item, "type")
          ? named
          : item.descendantsOfType(this.syntax.names).slice(0, 1);
      for (const name of names)
        getOrCreate(this.hidden, name.text, () => []).push([parent.startIndex, parent.endIndex]);
    }
  }

  private noteCall(
    node: Node,
    parts: [Child | null, Child] | undefined,
    isCreation: boolean,
  ): void {
    const name = parts && this.nameNode(parts[0] === null ? node : childOf(node, parts[0]));
    if (!parts || !name) return;
    const list = childOf(node, parts[1]);
    this.calls.set(name.startIndex, {
      ...this.callWith(list),
      ...(isCreation && { role: "new" }),
    });
  }

  /** Describes a call that has this list of arguments. */
  callWith(list: Node | undefined): Call {
    return { arguments: this.argumentsOf(list), lastLine: list && this.lastLineOf(list) };
  }

  private argumentsOf(list: Node | undefined): Arguments {
    const read: Arguments = { count: 0, keywords: [], spread: list?.hasError ?? false };
    for (const argument of childrenOf(list)) {
      const kind = this.syntax.argument?.(argument);
      if (kind === undefined) read.count++;
      else if (kind === "spread") read.spread = true;
      else if (kind !== "ignored") read.keywords.push(kind.keyword);
    }
    return (list && this.syntax.adjustArguments?.(read, list, this.code, this)) ?? read;
  }

  /** Notes a call that the tables cannot see, before its name is reached. */
  noteCreation(type: Node | undefined, list: Node | undefined): void {
    const name = this.nameNode(type);
    if (name) this.calls.set(name.startIndex, { ...this.callWith(list), role: "new" });
  }

  /** Notes that a node can only name a type, before its name is reached. */
  noteType(type: Node | undefined): void {
    const name = this.nameNode(type);
    if (name && !this.calls.has(name.startIndex))
      this.calls.set(name.startIndex, { namesType: true });
  }

  lastLineOf({ endPosition: end }: Node): number {
    return this.firstLine + end.row - (end.column === 0 ? 1 : 0);
  }

  lineOf(node: Node): number {
    return this.firstLine + node.startPosition.row;
  }

  /** Returns a digest of a function's head. */
  shapeOf(node: Node): string {
    const body =
      this.syntax.bodyOf?.(node) ??
      childOf(childOf(node, "value") ?? childOf(node, "right") ?? node, "body");
    const head = this.code.slice(node.startIndex, body?.startIndex ?? node.endIndex);
    const bare = head.replace(COMMENT, "").replace(/\s+/g, "").replace(/,\)/g, ")");
    return createHash("sha1").update(bare).digest("base64url").slice(0, 8);
  }
}
