// Describes the extension functions of C# and Kotlin.

import type { Node } from "web-tree-sitter";
import type { Path, Traits } from "../facts.ts";
import { mentions } from "../source-file.ts";

/** Returns the traits of a function with these type parameters, which extends the type at a path. */
export function extensionOfType(type: Path, typeParameters: Node | undefined): Traits {
  const unbounded = typeParameters?.text.replace(/:[^,]*/g, "") ?? "";
  return { isExtension: true, extended: mentions(unbounded, type[0] ?? "") ? undefined : type };
}
