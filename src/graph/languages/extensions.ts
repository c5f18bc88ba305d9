// Describes the extension functions of C# and Kotlin.

import type { Node } from "web-tree-sitter";
import type { Traits } from "../facts.ts";
import type { PathReader } from "../path-reader.ts";
import { mentions } from "../source-file.ts";

/** The parts of an extension's head that are types. */
interface Head {
  extended?: Node;
  result?: Node;
  typeParameters?: Node;
}

export function extensionTraits(
  { extended, result, typeParameters }: Head,
  out: PathReader,
): Traits {
  const type = out.pathOf(extended);
  const unbounded = typeParameters?.text.replace(/:[^,]*/g, "") ?? "";
  return mentions(unbounded, type[0] ?? "")
    ? { isExtension: true, givesReceiver: result?.text === extended?.text }
    : { isExtension: true, extended: type };
}
