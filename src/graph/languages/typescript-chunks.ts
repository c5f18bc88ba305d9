// Cuts TypeScript and JavaScript files into chunks that can be parsed one at a time.

import type { Chunk } from "../language.ts";

const TOKEN =
  /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|[`{}()/]|\n(?=(?:export|import|const|let|var|function|async|class|abstract|interface|type|enum|namespace|declare|module|exports|describe|test|it)\b)/g;
const TEMPLATE_TEXT = /(?:[^`\\$]+|\\[\s\S]|\$(?!\{))*(`|\$\{)?/y;
const REGEX_LITERAL = /\/(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const BEFORE_REGEX = /(?:[(,=:[!&|?{;+*%~^-]|=>|\breturn|\bcase|^)\s*$/;

const UNFINISHED = /(?:[=,.|&?:]|=>|\b(?:export|default|else|do))$/;
const DECORATOR_LAST = /^(?:\s*\n)?@[^{]*$|\n@[\w.]+(?:\([\s\S]*\))?$/;
/** Each matches a sign that a statement declares more than one name, or that others follow it. */
const DECLARES_MORE = [
  /^(?:export )?const [^\n]*,\s*[\w$]+ =[^>]/,
  /\n(?:[^\s})\]>|&]|\s{0,6}[\w$]+ = [^\n]*[,;]\n*$)/,
  /[;}] *(?:export|import|const|let|var|class|function|async|interface|enum)\b/,
];
const DECLARES =
  /^(?:export )?(?:declare )?(?:async |abstract )?(?:const enum|const|function\*?|class|interface|type|enum|namespace) ([\w$]+)/;
const ALWAYS = /(?:^|[;}] *)export ?(?:type )?(?:\*|=|default\b|\s*\n)|\bexports\b/;

/**
 * Cuts a file between its top-level statements, and takes its comments out. The grammar stumbles
 * on much real TypeScript; this way an error costs one declaration, and most are never parsed.
 */
export function splitStatements(text: string): Chunk[] {
  const chunks: Chunk[] = [];
  const open: string[] = [];
  let [code, copied, line] = ["", 0, 1];
  const finish = (end: number): void => {
    code += text.slice(copied, end);
    chunks.push(new Statement(code, line));
    line += countLines(code);
    [code, copied] = ["", end];
  };
  const skip = (pattern: RegExp, from: number): RegExpExecArray | null => {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    if (match) TOKEN.lastIndex = pattern.lastIndex;
    return match;
  };

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: token, index } = match;
    if (token === "{" || token === "(") open.push(token);
    else if (token === "`" || ((token === "}" || token === ")") && open.pop() === "${")) {
      if (skip(TEMPLATE_TEXT, index + 1)?.[1] === "${") open.push("${");
    } else if (token === "/") {
      if (BEFORE_REGEX.test(text.slice(Math.max(0, index - 12), index))) skip(REGEX_LITERAL, index);
    } else if (token.startsWith("/")) {
      code += text.slice(copied, index) + ("\n".repeat(countLines(token)) || " ");
      copied = index + token.length;
    } else if (token === "\n" && open.length === 0) {
      if (!continuesOnNextLine((code + text.slice(copied, index)).trimEnd())) finish(index + 1);
    }
  }
  finish(text.length);
  // If brackets do not close, the file stays one chunk. This scan went wrong, as it can in JSX
  // text.
  return open.length === 0 ? chunks : [{ firstLine: 1, code: text, always: true }];
}

/**
 * Whether the next line belongs to the same statement, as it does after an operator or a decorator.
 */
function continuesOnNextLine(code: string): boolean {
  const tail = code.slice(-400);
  return UNFINISHED.test(tail.slice(-8)) || (tail.includes("@") && DECORATOR_LAST.test(tail));
}

/** What it declares is worked out on demand, since most files are only compared with their other version. */
class Statement implements Chunk {
  private traits?: Pick<Chunk, "declares" | "always">;

  constructor(
    readonly code: string,
    readonly firstLine: number,
  ) {}

  get declares(): string | undefined {
    this.traits ??= traitsOf(this.code);
    return this.traits.declares;
  }

  get always(): boolean | undefined {
    this.traits ??= traitsOf(this.code);
    return this.traits.always;
  }
}

function traitsOf(code: string): Pick<Chunk, "declares" | "always"> {
  const first = DECLARES.exec(code)?.[1];
  // `const a = 1, b = 2` declares more than its first words tell, and so may what follows it.
  const declares = first && !DECLARES_MORE.some((sign) => sign.test(code)) ? first : undefined;
  return { declares, always: ALWAYS.test(code.trimStart()) };
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
