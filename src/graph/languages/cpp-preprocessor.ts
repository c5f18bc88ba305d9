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

/** Matches what is blanked. A letter is always tested first: to look back from every space of a blanked comment takes minutes. */
const STRAY_MACROS = [
  // As in `class UI_EXPORT View` and `class View UI_FINAL`.
  /(?<=\b(?:class|struct) )(?:[A-Z][A-Z\d_]{2,} +)+(?=(?!final\b|[A-Z_]*_FINAL)\w+\s*(?:final\b|:(?!:)|\{|[A-Z_]*_FINAL))/g,
  /\b[A-Z]+_FINAL[A-Z_]*(?=\s*[:{])(?<=\b(?:class|struct) [\w ]+ \w+)/g,
  // Before a declaration that has a type of its own, as in `LIB_API LIB_PURE(1) int f(` or `Q_OBJECT explicit View(`.
  /\b(?=[A-Z])(?<=(?:^|[;{}:>])\s*(?:(?:extern|static|inline|virtual) )?)(?:[A-Z][A-Z\d_]{3,}(?:\([^()]*\))?\s+){1,4}(?=(?:static|inline|extern|virtual|explicit|constexpr|void|int|bool|char|unsigned|struct|class|enum|template|typedef|public|protected|private)\b|(?:const )?[A-Z]?[a-z][\w:]*(?:<[^;(){}]{1,80}>)?[\s*&]+[\w:]+\(|$)/g,
  // As in `extern LIB_DECLSPEC Uint32 LIBCALL f(`.
  /(?<=^(?:extern |static )?)[A-Z][A-Z_]*(?:DECLSPEC|_EXPORT|_EXTERN|_PUBLIC|_API|_INLINE)(?= +\w+[ *&]+\w)/gm,
  /\b[A-Z_]*(?:CALL|WINAPI|_EXPORT|_API)(?= +\*?\w+\s*\()(?<=\w[ *]+\w+)/g,
  // As in `void NORETURN die(`.
  /\b(?:[A-Z][A-Z_]{3,}|__[a-z_]+)(?= +\*?[a-z]\w*\()(?<=\b(?:void|int|bool|char \*|\w+_t) ?\b\w+)/g,
  // The macro and both brackets around a return type, as in `LIB_EXTERN(int) f(`.
  /^\w*[A-Z]{2}\w*\((?=[\w *]+\)\s{1,40}\w+\()/gm,
  /\)(?=\s{1,40}\w+\()(?<=^\w*[A-Z]{2}\w*\([\w *]+\))/gm,
  // As in `f(FORMAT_STRING const char *format, ...) PRINTF_FUNC(1);` and `f() LIB_OVERRIDE {`.
  /(?<=[(,] ?)[A-Z][A-Z_]{5,}(?= const \w)|(?<=^extern .*\) )[A-Z][A-Z_]{5,}(?:\([^()]*\))?(?=;)/gm,
  /\b[A-Z_]*(?:OVERRIDE|NOEXCEPT|NOTHROW)(?=\s*[;{:=])(?<=\)(?: const)? \w+)/g,
  // As in `f(UNUSED int a, char *b UNUSED, LIST_OF(item) *c)`.
  /\b(?:[A-Z_]*UNUSED[A-Z_]*|__(?:maybe_|always_)?unused)\b(?:(?= +\w+[ *&]+\w)|(?=[,)])(?<=\w \w+))|\((?<=_OF\()\w+\)(?= ?\*)/g,
  // A macro with no semicolon, on lines of its own.
  /(?=[A-Z])(?<=[;{}:]\s*\n[ \t]+)[A-Z][A-Z\d_]{3,}\([^();]*\)(?=[ \t]*\r?\n\s*[A-Za-z_}])/g,
  // The arguments of a macro that are no expressions, as in `container_of(p, struct item, next)` and `check(a, ==, b)`.
  /\bstruct(?= \w+,)(?<=, struct)|(?:[=!<>]=|[<>]),(?<=, [^ ]+)(?<!\w[<>]+,)/g,
  // Qt's keywords.
  /\b(?:Q_OBJECT|Q_GADGET)\b|\b(?:emit|Q_EMIT)(?= +\w)|\b(?:slots|Q_SLOTS)(?= ?:(?!:))(?<=(?:public|protected|private) \w+)|\b(?:signals|Q_SIGNALS) ?:(?=\s*\n)/g,
  // What Qt connects by name is the class's own only after `this`, and has types for its arguments.
  /\b(?<=\b(?:SIGNAL|SLOT)\()(?<!(?:\bthis|\)\)),\s*\w+\()\w+\([^()]*\)|\((?<=\b(?:SIGNAL|SLOT)\(\w+\()[^()]*\)/g,
];
/** Matches a macro beside a string, as in `"%" PRIu64 " bytes"` and `f(ROOT "/bin")`. */
const BESIDE_STRING = /\b[A-Z]\w+(?:(?= ?")(?<=" ?\w+)|(?= ")(?<=[(,] ?\w+)|(?=[,)])(?<=" \w+))/g;
/** What the grammar cannot read, with something of the same length that it can. */
const RESPELLINGS: [RegExp, string][] = [
  // Variables of C with the names of C++'s keywords.
  [/\b(ne)w(?= *(?:->|[.,;)=]))|\b(templat|privat)e(?= *(?:->|[.,;)=]))/g, "$1$2_"],
  [/= \{\}(?=[,)])/g, "= 0 "],
  [/\bforeach( ?\((?:const )?[\w:]+[ *&]+\w+),/g, "for    $1:"],
];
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
    ...[...text.matchAll(BESIDE_STRING)].filter(({ index }) => bare[index] !== " "),
  ].map(({ 0: macro, index }): Span => [index, index + macro.length]);
  const branches = cuttingConditionals(code, bare).flatMap(allButFirstBranch);
  return RESPELLINGS.reduce(
    (tidied, [pattern, spelling]) => tidied.replace(pattern, spelling),
    blankSpans(text, [...macros, ...branches]),
  );
}
