// Tells which of Python's modules and classes may have names that their source does not spell out.

import type { Node } from "web-tree-sitter";
import { childOf, childrenOf } from "../nodes.ts";

const HAS_CATCH_ALL = /^(def )?__getattr__\b|^from .* import .*\b__getattr__\b/m;
/** Matches code that writes to its module's names, or keeps them to do so, from wherever it stands. */
const WRITES_TO_MODULE =
  /\bglobals\(\)(\.update|\.setdefault|\[.*\] =)| = globals\(\)(?![.[])|\bexec\(.*\bglobals\(\)|(setattr\(|= )sys\.modules\[__name__\](?!\.)|sys\.modules\[__name__\](\.\w+)?( =|\.update|\[)/;
/** Matches code that runs text, or that writes to the names of the block around it or hands them on. */
const WRITES_IN_BLOCK =
  /\bexec\(|\b(locals|vars)\(\)(\.update|\[.*\] =)|(\(|,\s+|=\s*)(globals|locals|vars)\(\)(?![.[])/;
const WRITES_TO_OBJECT =
  /setattr\((self|cls)\b|\.__setattr__\((self, )?(?!self\b)\w+,|(__dict__|\bvars\(self\))(\.update|\.setdefault|(\[.*\])? \|?= )| = \w+\.__dict__(?![.[])/;

export function isDynamicModule(module: Node, code: string): boolean {
  return HAS_CATCH_ALL.test(code) || WRITES_TO_MODULE.test(code) || writesOwnNames(module, code);
}

export function isDynamicClass(node: Node): boolean {
  const { text } = node;
  return (
    /metaclass=(?!(abc\.)?ABCMeta)/.test(childOf(node, "superclasses")?.text ?? "") ||
    text.includes("def __new__") ||
    WRITES_TO_OBJECT.test(text) ||
    writesOwnNames(childOf(node, "body"), text)
  );
}

/** Whether a block makes up names outside its functions and classes, which have their own. */
function writesOwnNames(block: Node | undefined, code: string): boolean {
  return (
    WRITES_IN_BLOCK.test(code) &&
    childrenOf(block).some(
      ({ type, text }) => !type.endsWith("_definition") && WRITES_IN_BLOCK.test(text),
    )
  );
}
