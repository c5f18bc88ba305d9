// Deals with the preprocessor of C and C++. The grammar reads a conditional or a macro only where a
// whole statement could stand, so the others are blanked before parsing.

import type { Node } from "web-tree-sitter";
import type { Collector } from "../collector.ts";
import { childOf, childrenOf } from "../nodes.ts";
import {
  allButFirstBranch,
  blankSpans,
  cuttingConditionals,
  type Span,
  withoutDirectives,
  withoutProse,
} from "./conditionals.ts";

const STRAY_MACROS = [
  // As in `class UI_EXPORT View`.
  /(?<=\b(?:class|struct) )[A-Z][A-Z\d_]{2,}(?= +(?!final\b)\w+\s*(?:final\b|:|\{))/g,
  // As in `extern LIB_DECLSPEC int LIBCALL f(`.
  /(?<=^(?:extern |static )?)[A-Z][A-Z_]*(?:DECLSPEC|_EXPORT|_EXTERN|_PUBLIC|_API|_INLINE)(?= +\w+[ *&]+\w)/gm,
  /\b[A-Z_]*(?:CALL|WINAPI|_EXPORT|_API)(?= +\*?\w+\s*\()(?<=\w[ *]+\w+)/g,
  // The macro and both brackets around a return type, as in `LIB_EXTERN(int) f(`.
  /^\w*[A-Z]{2}\w*\((?=[\w *]+\)\s{1,40}\w+\()/gm,
  /\)(?=\s{1,40}\w+\()(?<=^\w*[A-Z]{2}\w*\([\w *]+\))/gm,
  // As in `f(FORMAT_STRING const char *format, ...) PRINTF_FUNC(1);`.
  /(?<=[(,] ?)[A-Z][A-Z_]{5,}(?= const \w)|(?<=^extern .*\) )[A-Z][A-Z_]{5,}(?:\([^()]*\))?(?=;)/gm,
  // As in `void NORETURN die(`.
  /\b(?:[A-Z][A-Z_]{3,}|__[a-z_]+)(?= +\*?[a-z]\w*\()(?<=^(?:static |extern )?(?:inline )?(?:void|int|bool|char \*|\w+_t) ?\b\w+)/gm,
  // As in `f(UNUSED int a, char *b UNUSED)`.
  /\b(?:[A-Z_]*UNUSED[A-Z_]*|__(?:maybe_|always_)?unused)\b(?:(?= +\w+[ *&]+\w)|(?=[,)])(?<=\w \w+))/g,
  // Qt's word before a signal's call.
  /\b(?:emit|Q_EMIT)(?= +\w)/g,
  // The keyword of a type that is a macro's argument, as in `container_of(link, struct item, next)`.
  /\bstruct(?= \w+,)(?<=, struct)/g,
  // A macro with no semicolon, on lines of its own. The letter is tested first: to look back from
  // every space of a blanked comment takes minutes.
  /(?=[A-Z])(?<=[;{}:]\s*\n[ \t]+)[A-Z][A-Z\d_]{3,}\([^();]*\)(?=[ \t]*\r?\n\s*[A-Za-z_])/g,
];
// Matches a macro between two strings, as in `"%" PRIu64 " bytes"`.
const BETWEEN_STRINGS = /(?<=" ?)[A-Z]\w+(?= ?")/g;
/** Matches `new` where it is a variable of C, which the grammar of C++ cannot read. */
const NEW_AS_NAME = /\bnew(?= *(?:->|[.,;)=]))/g;
/**
 * Matches a plain call in a macro's body. After a type, a member's dot or `##`, a name with
 * brackets is something else.
 */
const CALL_IN_MACRO =
  /\b(?=\w+\()(?<=(?:^|[;{}(,=!?|&+]|\b(?:return|else))[\s\\]*)(?!\d)\w+(?=\()/g;

/**
 * Records a macro, and the names that it calls. Its body is only text, but those names must exist
 * wherever the macro is used.
 */
export function declareMacro(node: Node, out: Collector): void {
  out.define(node, childOf(node, "name"), "variable");
  const body = childOf(node, "value");
  const parameters = childrenOf(childOf(node, "parameters")).map(({ text }) => text);
  const code = withoutProse(body?.text ?? "");
  for (const { 0: name, index } of code.matchAll(CALL_IN_MACRO)) {
    if (body && !parameters.includes(name)) out.referWithin(body, index, name);
  }
  out.skip(node);
}

/** Blanks stray macros, and all but the first branch of a conditional that cuts through a statement. */
export function blankUnparsable(text: string): string {
  const code = withoutProse(text);
  const bare = withoutDirectives(code);
  const macros = [
    ...STRAY_MACROS.flatMap((pattern) => [...bare.matchAll(pattern)]),
    ...[...text.matchAll(BETWEEN_STRINGS)].filter(({ index }) => bare[index] !== " "),
  ].map(({ 0: macro, index }): Span => [index, index + macro.length]);
  const branches = cuttingConditionals(code, bare).flatMap(allButFirstBranch);
  return blankSpans(text, [...macros, ...branches]).replace(NEW_AS_NAME, "neW");
}
