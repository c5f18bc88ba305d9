// Reads the lines above a call for what they say of its object's type: a comment, a test or a constructor.

import { countLeading, getOrCreate } from "../../../core/collections.ts";
import type { Definition, Facts } from "../../facts.ts";
import { definitionsIn, type Use } from "../../source-file.ts";
import { linesOf, linesWith } from "../doubts/lines.ts";

/** Matches the start of an expression that makes an object, with the last name of its type. */
const MAKES_OBJECT = /^(?:[\w.:\\]*[.:\\])?([A-Z]\w*)(?:[(;<]|(?:\.|::)(?:new|create|build)\b)/;
/** Matches how PHP asks a container or a test for an object of a class, and not for its repository or the like. */
const ASKS_FOR_OBJECT =
  /^[\w$>:-]*\b(?:app|get|make|resolve|mock|create(?:Mock|Stub)?)\((?:[\w\\]*\\)?([A-Z]\w*)::class\);/;
/** Matches a call on what has been made, which may give anything. */
const CALLS_ON = /(?:\)|\.(?:new|create|build))(?:\.|->)(?!unwrap\b|expect\b|tap\b)\w/;
/** Matches the end of what stands before a test that is negated. */
const NEGATES = /(\bnot|\bunless|!|\bfalse ===)[ ($@]*(this\.|this->)?$/;
const NEARBY_LINES = 60;

/** Whether the code says that the `object` of a call has one of the `types`. All of these are plain names. */
export function isDeclaredAs(use: Use, object: string, types: readonly string[]): boolean {
  const { file, reference } = use;
  if (types.every((name) => linesWith(file, name).length === 0)) return false;
  const lines = linesOf(file);
  const start = startOfVariable(use, object);
  const nearby = lines.slice(Math.max(start ?? 0, reference.line - NEARBY_LINES), reference.line);
  const type = `(?:${types.join("|")})\\b`;
  if (isDocumented(nearby, object, type) || isTested(nearby, object, type)) return true;
  // It is set as in `cart = new Cart(`, `cart ||= Shop::Cart.new` or `let(:cart) { Cart.new`.
  const setting = new RegExp(`^.*\\b${object}(?:\\) \\{| +(?:\\|\\|)?=) (?:await )?(?:new )?(.*)`);
  const sets = (line: number): boolean => setting.test(lines[line - 1] ?? "");
  const all = linesWith(file, object);
  const nearest =
    all.findLast((line) => line > (start ?? 0) && line <= reference.line && sets(line)) ??
    (start === undefined ? all.find(sets) : undefined);
  const value = setting.exec(lines[(nearest ?? 0) - 1] ?? "")?.[1] ?? "";
  const isResultOfCall = CALLS_ON.test(value.replace(/\([^()]*\)/g, "()"));
  return (
    types.includes((MAKES_OBJECT.exec(value) ?? ASKS_FOR_OBJECT.exec(value))?.[1] ?? "") &&
    !isResultOfCall
  );
}

const functionsByEnd = new WeakMap<Facts, Definition[]>();

/**
 * If the object is a local, returns the line on which the last function before it ends. What stands
 * above that is about other variables of its name.
 */
function startOfVariable(
  { facts, reference: { path, offset } }: Use,
  object: string,
): number | undefined {
  const [first = ""] = path;
  if (path.length !== 2 || first.replace(/^\$/, "") !== object) return undefined;
  const local = definitionsIn(facts, first).findLast(
    ({ kind, scope, span }) =>
      kind === "variable" && scope && span[0] <= offset && scope[0] <= offset && offset < scope[1],
  );
  if (!local) return undefined;
  const opening = local.scope?.[0] ?? 0;
  const functions = getOrCreate(functionsByEnd, facts, () =>
    facts.definitions
      .filter(({ kind }) => kind === "function")
      .sort((a, b) => a.span[1] - b.span[1]),
  );
  return functions[countLeading(functions, ({ span }) => span[1] <= opening) - 1]?.lines.end ?? 0;
}

/** Whether JSDoc, PHPDoc, YARD or Sphinx gives the object the type itself, and not a list of it. */
function isDocumented(lines: readonly string[], object: string, type: string): boolean {
  const alone = `[{[]?(?:[\\w.:\\\\/'"()~?!-]*[.:\\\\~?!])?(?:\\w+\\|)?${type}(?:(?:\\||, ) ?\\w+)?=?[}\\]]?`;
  const typeFirst = `${alone} +\\[?\\$?${object}\\b`;
  const nameFirst = `${object}(?:: | (?=\\[))${alone}(?!\\S)`;
  const tag = new RegExp(`[@:](?:param|var|type|property) +(?:${typeFirst}|${nameFirst})`);
  const inline = new RegExp(`@type ${alone} \\*/[ (]*(?:(?:const|let|var) )?${object}\\b`);
  return lines.some((text) => tag.test(text) || inline.test(text));
}

/** Whether the last line runs only if the object has passed a test for the type. */
function isTested(lines: readonly string[], object: string, type: string): boolean {
  const named = `[\\w.:\\\\]*\\b${type}`;
  const test = new RegExp(
    `\\b${object}(?: instanceof |\\.(?:is_a|kind_of)\\?[( ])${named}|\\b(?:isinstance|assertIsInstance)\\((?:\\w+\\.)?${object}, ${named}|\\bassertInstanceOf\\(${named}::class, \\$(?:this->)?${object}\\)`,
  );
  const at = lines.findLastIndex((text) => test.test(text));
  const [guard, ...below] = at < 0 ? [] : lines.slice(at);
  if (guard === undefined) return false;
  const depth = (text: string): number => text.search(/\S/);
  const isInBranch = below.every((text) => /^\s*\{?\s*$/.test(text) || depth(text) > depth(guard));
  const lead = guard.slice(0, guard.search(test));
  if (NEGATES.test(lead) || / instanceof [\w\\]+\)? === false/.test(guard)) return !isInBranch;
  return isInBranch || /\bassert(True|IsInstance|InstanceOf)?\b/.test(guard);
}
