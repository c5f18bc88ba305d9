// Reads syntax nodes as paths (see `Path` in facts.ts).

import type { Node } from "web-tree-sitter";
import { CALL, INSTANCE, ITEM, LIST, MAP, NOTHING, type Path, UNKNOWN } from "./facts.ts";
import type { Child, Syntax } from "./language.ts";
import { childOf } from "./nodes.ts";

const MAX_PATH_LENGTH = 24;

/** Cuts expressions and types down to paths, by a language's tables. */
export class PathReader {
  private readonly known = new Map<string, unknown>();

  constructor(
    protected readonly syntax: Syntax,
    readonly code: string,
  ) {}

  /** Works something out once for this piece of code, however many nodes ask. */
  memo<T>(key: string, make: () => T): T {
    if (!this.known.has(key)) this.known.set(key, make());
    return this.known.get(key) as T;
  }

  /**
   * Returns the path of an expression or a type. With `callee`, a node that is both a member and a
   * call is read without its call.
   */
  pathOf(node: Node | undefined, callee = false, depth = 0): Path {
    if (!node || depth > MAX_PATH_LENGTH) return [UNKNOWN];
    const {
      names,
      keywords = {},
      members,
      calls,
      creations = {},
      wrappers,
      pointers,
    } = this.syntax;
    const { type } = node;
    const inner = (child: Child): Path => this.pathOf(childOf(node, child), false, depth + 1);
    // What a call gives says nothing of what it calls.
    const special = callee && calls[type] ? undefined : this.syntax.pathOf?.(node, this);
    if (special) return special;
    if (Object.hasOwn(keywords, type)) return [keywords[type] ?? UNKNOWN];
    if (names.includes(type)) return [node.text];
    const [list, cast] = [this.syntax.subscripts?.[type], this.syntax.casts?.[type]];
    if (list !== undefined) return [...inner(list), ITEM];
    if (cast !== undefined) return this.instanceOf(childOf(node, cast)) ?? [UNKNOWN];

    const [member, call, creation, wrapped] = [
      members[type],
      calls[type],
      creations[type],
      wrappers[type],
    ];
    if (member) {
      const object = childOf(node, member[0]) ? inner(member[0]) : [];
      return [...object, this.nameNode(node)?.text ?? UNKNOWN, ...(call && !callee ? [CALL] : [])];
    }
    if (call && call[0] !== null) return [...inner(call[0]), CALL];
    if (creation) return [...inner(creation[0]), INSTANCE];
    if (wrapped === undefined) return [UNKNOWN];
    const path = inner(wrapped);
    const target = pointers?.test(path.at(-1) ?? "") && childOf(childOf(node, -1), 0);
    return target ? this.pathOf(target, false, depth + 1) : path;
  }

  /** Returns the path of a value of the type that the node names. */
  instanceOf(type: Node | undefined): Path | undefined {
    return type && (this.collectionOf(type) ?? [...this.pathOf(type), INSTANCE]);
  }

  /**
   * Returns the path of what a function with no declared type gives, if all its `return`s agree.
   */
  returnedBy(body: Node | undefined): Path | undefined {
    return this.commonPathOf(this.resultsIn(body));
  }

  /** Returns what each `return` of a function's body gives, but for nulls. A bare one stands for itself. */
  resultsIn(body: Node | undefined): Node[] {
    if (!body || /\byield\b/.test(body.text)) return [];
    return body
      .descendantsOfType("return_statement")
      .filter((statement) => this.functionAround(statement)?.id === body.parent?.id)
      .map((statement) => childOf(statement, 0) ?? statement)
      .filter(({ type }) => this.syntax.keywords?.[type] !== NOTHING);
  }

  /** Returns the path that all the nodes have, if they agree. */
  commonPathOf(nodes: Node[]): Path | undefined {
    const [first, ...others] = nodes.map((node) => this.pathOf(node));
    return others.every((path) => String(path) === String(first)) ? first : undefined;
  }

  private functionAround(node: Node): Node | null {
    let outer = node.parent;
    while (outer && !/function|method|lambda/.test(outer.type)) outer = outer.parent;
    return outer;
  }

  /** Returns the path of one item of the list that the node stands for. */
  itemOf(list: Node | undefined): Path {
    return [...this.pathOf(list), ITEM];
  }

  /** Returns the path of a list or a map, by its type's name and the node that holds the type's arguments. */
  collectionNamed(name: string, typeArguments: Node | undefined): Path | undefined {
    if (this.syntax.lists?.includes(name)) return this.listOf(childOf(typeArguments, 0));
    const value = this.syntax.maps?.includes(name) && this.instanceOf(childOf(typeArguments, 1));
    return value ? [...value, MAP] : undefined;
  }

  private listOf(item: Node | undefined): Path | undefined {
    const value = this.instanceOf(item);
    return value && [...value, LIST];
  }

  private collectionOf(type: Node | undefined): Path | undefined {
    const { listTypes = {}, wrappers, members, pointers } = this.syntax;
    if (!type) return undefined;
    const item = listTypes[type.type];
    if (item !== undefined) return this.listOf(childOf(type, item));
    const wrapped = wrappers[type.type] ?? members[type.type]?.[1];
    const inner = wrapped === undefined ? undefined : childOf(type, wrapped);
    const name = (inner && type.namedChildCount > 1 && /\w+$/.exec(inner.text)?.[0]) || "";
    const typeArguments = name ? childOf(type, -1) : undefined;
    return (
      this.collectionNamed(name, typeArguments) ??
      this.collectionOf(pointers?.test(name) ? childOf(typeArguments, 0) : inner)
    );
  }

  /** Returns the node that holds the last name of a member, a generic or a plain name. */
  protected nameNode(node: Node | undefined): Node | undefined {
    const child = node && (this.syntax.members[node.type]?.[1] ?? this.syntax.wrappers[node.type]);
    if (child !== undefined) return this.nameNode(childOf(node, child));
    return node?.namedChildCount === 0 || this.syntax.names.includes(node?.type ?? "")
      ? node
      : undefined;
  }
}
