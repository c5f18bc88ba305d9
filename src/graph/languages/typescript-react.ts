// Reads what React's hooks and its type of a component give.

import type { Node } from "web-tree-sitter";
import { LIST, type Path } from "../facts.ts";
import { childOf } from "../nodes.ts";
import type { PathReader } from "../path-reader.ts";

const COMPONENT = /^(React\.)?(FC|FunctionComponent)</;
const HOOK = /^(?:React\.)?(createContext|use(?:Callback|Context|Memo|State))[(<]/;

function hookOf(node: Node | undefined, { code }: PathReader): string | undefined {
  const name = node && HOOK.exec(code.slice(node.startIndex, node.startIndex + 20))?.[1];
  // A longer expression, such as `useMemo(…).run()`, begins with the name too.
  return name && childOf(node, "function")?.text.endsWith(name) ? name : undefined;
}

function firstArgument(call: Node | undefined): Node | undefined {
  return childOf(childOf(call, "arguments"), 0);
}

function typeArgument(call: Node | undefined, out: PathReader): Path | undefined {
  return out.instanceOf(childOf(childOf(call, "type_arguments"), 0));
}

/** Returns the type of the properties in `FC<Props>`, or undefined for any other type. */
export function propertiesOf(type: Node | undefined): Node | undefined {
  return COMPONENT.test(type?.text ?? "") ? childOf(childOf(type, -1), 0) : undefined;
}

/** Returns the function in `useCallback(…)`, which keeps its parameters unless it is given a type. */
export function cachedFunction(call: Node | undefined, out: PathReader): Node | undefined {
  const isPlain = hookOf(call, out) === "useCallback" && !childOf(call, "type_arguments");
  return isPlain ? firstArgument(call) : undefined;
}

/** Returns what the first name in `const [cart] = useState<Cart>()` holds. */
export function typeOfState(call: Node | undefined, out: PathReader): Path | undefined {
  return hookOf(call, out) === "useState" ? typeArgument(call, out) : undefined;
}

/** Returns what a hook gives. A context is read as a list, whose item `useContext` takes. */
export function resultOfHook(call: Node, out: PathReader): Path | undefined {
  switch (hookOf(call, out)) {
    case "createContext": {
      const value = typeArgument(call, out);
      return value && [...value, LIST];
    }
    case "useContext":
      return out.itemOf(firstArgument(call));
    case "useMemo": {
      const made = childOf(firstArgument(call), "body");
      return (
        typeArgument(call, out) ?? (made?.type === "new_expression" ? out.pathOf(made) : undefined)
      );
    }
    default:
      return undefined;
  }
}
