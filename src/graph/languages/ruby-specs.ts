// Reads what RSpec's helpers stand for.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { INSTANCE } from "../facts.ts";
import { childOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

const GIVES_SUBJECT =
  /\bsubject!?( *[({=]| do\b)|:subject\b|def subject|\|subject\b|include_(context|examples)|it_(behaves|should_behave)_like.* do$/m;

/** Declares what RSpec's `let(:name) { … }` or `subject { … }` gives, for the group around it. */
export function declareExampleHelper(
  call: Node,
  method: string,
  symbol: Node | undefined,
  out: Collector,
): void {
  const block = /^(let|subject)!?$/.test(method) ? childOf(call, "block") : undefined;
  if (!block) return;
  const result = out.pathOf(childOf(childOf(block, "body"), -1));
  const value = result.at(-1) === INSTANCE ? result : undefined;
  if (symbol?.type === "simple_symbol")
    out.define(call, symbol.text.slice(1), "variable", { value });
  if (method.startsWith("subject")) out.define(call, "subject", "variable", { value });
}

/** Whether a node is the `described_class` on which a method is called, in a file that leaves it to RSpec. */
export function isDescribedClass(node: Node, out: PathReader): boolean {
  return (
    out.code.startsWith("described_class.", node.startIndex) &&
    node.type === "identifier" &&
    !out.memo("gives class", () => /(:|def )described_class\b/.test(out.code))
  );
}

/** Whether a node is a `subject` on which a method is called, in a file that never says what that is. */
export function isImpliedSubject(node: Node, out: PathReader): boolean {
  return (
    out.code.startsWith("subject.", node.startIndex) &&
    node.type === "identifier" &&
    !out.memo("gives subject", () => GIVES_SUBJECT.test(out.code))
  );
}

/** Returns the class that RSpec's `described_class` stands for. Shared examples are run for others. */
export function describedClassAt(node: Node): Node | undefined {
  for (let call = node.parent; call; call = call.parent) {
    const method = call.type === "call" ? (childOf(call, "method")?.text ?? "") : "";
    if (method.startsWith("shared_")) return undefined;
    const described = /^(describe|context)$/.test(method) && childOf(childOf(call, "arguments"), 0);
    if (described && described.type !== "string")
      return /^(constant|scope_resolution)$/.test(described.type) ? described : undefined;
  }
  return undefined;
}
