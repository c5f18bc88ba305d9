// Respells the valid Kotlin that the grammar cannot read. Every name that stays keeps its place.

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** What the grammar misreads, each with a way to write something of the same length. */
const RESPELLINGS: [RegExp, (text: string) => string][] = [
  // A primary constructor on a line of its own. Its bracket moves up to the class's name.
  [
    /\n(?<=\bclass \w+(?:<[^\n]{0,200}>)?\r?\n)(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/)){0,2000}\*\/|@\w+\b(?:\([^()]{0,400}\))?|private|internal|protected|public|actual){0,200}constructor\(/g,
    (text) => `(${blank(text.slice(0, -1))}`,
  ],
  // An annotation at the margin, after which a declaration can be taken for an expression.
  [
    /^@(?!file:)[\w.:]+(?:\((?:"(?:[^"\\\n]|\\.){0,400}"|[^()"]|\([^()]{0,400}\)){0,400}\))?(?![\w.:(])/gm,
    blank,
  ],
  // The `by x` that ends a type's head. The type's body would be taken for a lambda of `x`.
  [
    / by (?<=[\w>] by )(?<!\bva[lr] [\w.]{1,99}(?: ?: [^\n=:]{1,200})? by )[\w.]{1,200}(?:\([^()\n]{0,200}\))?(?= \{)/g,
    blank,
  ],
  // The `fun` of `fun interface`, and the `actual` of a parameter.
  [/\bfun(?= interface\b)|\bactual(?= va[lr] [^\n=]{0,200},\r?$)/gm, blank],
  // A trailing comma in square brackets, in a function's type, or among the conditions of a `when`.
  [/,(?=(?: \/\/[^\n]{0,200})?\s{1,200}(?:\]|\)? ?->))/g, blank],
  // Context parameters, and the keyword of an explicit backing field.
  [/context\((?<=^[ \t]{0,40}context\()[^()\n]{1,200}\)(?=\s{1,80}[@a-z])/gm, blank],
  [/field(?= = )(?<=\bval \w+: [^\n=]{1,200}\n[ \t]{1,40}field)/g, blank],
  // An assignment to a part of a call's result, as in `find(id).title = text`. It becomes a sum.
  [
    / [-+*/]?=(?=\s)(?<=\)(?:!!|\s{0,80}\??\.\w+|\[[^[\]\n]{1,80}\]){1,8} .?=)/g,
    (text) => " +".padEnd(text.length),
  ],
  // A receiver with a dot in a function's type, as in `Cart.Builder.() -> Unit`. It becomes one unknown name.
  [/\.(?=(?:[A-Z]\w{0,80}\.){1,4}\()/g, () => "_"],
  // A string with several dollars before it, in which one dollar is only text.
  [
    /\$\$(?:"""[\s\S]{0,20000}?"""|"(?:[^"\\\n]|\\.){0,400}")/g,
    (text) => text.replaceAll("$", " "),
  ],
  // The `<` of a range, the `b` of a binary number, and a `!` that would be read as `!is` or `!in`.
  [/<(?<=\.\.<)|!(?=i[sn]\w)(?<=^[ \t]{1,80}!)/gm, blank],
  [/\b0b(?=[01])/g, () => "10"],
  // A guard in a `when`, which becomes a further condition.
  [/ if (?<=^[ \t]{1,80}is [\w.<>*]{1,200} if )/gm, () => ",   "],
  // A condition of a `when` that could go on from the branch before it. A semicolon parts them.
  [
    / (?=(?:(?:in |!in |\(|-\d)[^\n]{1,200}|else) ->)(?<=^[ \t]{0,80}[^\s/*][^\n]{0,200}[\w)"'}\]]\r?\n {1,80})/gm,
    () => ";",
  ],
];

export function respellUnparsable(code: string): string {
  return RESPELLINGS.reduce(
    (tidied, [pattern, respell]) => tidied.replace(pattern, respell),
    // The grammar needs the last line to end.
    code.endsWith("\n") ? code : `${code}\n`,
  );
}
