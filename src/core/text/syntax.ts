// Finds syntax errors in JSON, YAML and TOML files, allowing for templates and placeholders.

import { findJsonProblem, isReadStrictly } from "./json-syntax.ts";
import { extensionOf, pathMatcher } from "./paths.ts";
import { replaceEach } from "./text.ts";
import { findTomlProblem } from "./toml-syntax.ts";
import { findYamlProblem } from "./yaml-syntax.ts";

export interface SyntaxProblem {
  language: "JSON" | "YAML" | "TOML";
  line: number;
  problem: string;
  /** What would make the file right as it is. It completes "unless …". */
  doubt?: string;
}

const isTemplatePath = pathMatcher([
  "{template,templates}",
  "*[.-]{tpl,tmpl,template,j2,jinja,erb}.*",
]);
/** Matches the first line of a file that only stands for one that is stored elsewhere, or encrypted. */
const POINTER = /^(version https:\/\/git-lfs\.|\/annex\/objects\/|\$ANSIBLE_VAULT;)/;
// GitHub's `${{ … }}` is plain YAML, so it does not make a file a template.
const TEMPLATE_SYNTAX =
  /(?<!\$)\{\{(?:[^{}\n]*\}\}|-? *(?:$|\/\*))|\{%|\{#|<%|<\?(?:php|=)|<#\w|^[ \t]*(?:#(?:if|set|foreach) *\(|%\{~? *(?:if|for) |% *(?:if|for) .*:$)/m;
/** Matches those tags of templates that source code does not hold by chance. */
const TEMPLATE_TAG =
  /\{%[- ]|<%[-= ]|\{\{[-~]? ?(?:[#/]\w|(?:end|else) ?-?\}\})|^[ \t]*#(?:if|foreach) *\(\$/m;
const JSON_STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
const YAML_STRING_OR_COMMENT = /"[^"\n]*"|'[^'\n]*'|(?<!\S)# .*/g;
/** Matches `${A}`, `${A:-${B}}`, `$(A)`, `#{A}`, `%{A}`, `@A@`, `%A%` and `<A>`. */
const PLACEHOLDER =
  /[$#%]\{(?:[^{}\n]|\$\{[^{}\n]*\}){1,200}\}#?|\$\([\w. -]+\)|@[\w.-]+@|%[\w.()-]+%|<[\w -]+>/g;
/** Matches `$A` and `__A__`, which are plain text in YAML. */
const BARE_PLACEHOLDER = /\$\w+|\b__[A-Z]\w*/g;
const EXPRESSION = /\$\{\{[^{}\n]*\}\}/g;
const FILLING = "1";
/** Matches a line of dots, by which a sample shows that it leaves something out. */
const ELLIPSIS = /^[ \t]*(?:\.{3,}|…)[ \t]*$/gm;
const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\//;

/**
 * The first syntax error of a JSON, YAML or TOML file. Undefined also for other files, for templates, and
 * for what the file's reader is known to allow. With `lenient`, JSON may be as loose as JSON5.
 */
export function findSyntaxProblem(
  path: string,
  text: string,
  lenient = false,
): SyntaxProblem | undefined {
  const extension = extensionOf(path);
  const isJson = ["json", "jsonc", "ipynb"].includes(extension);
  if (!isJson && !["yml", "yaml", "toml"].includes(extension)) return undefined;
  if (isTemplatePath(path.toLowerCase()) || POINTER.test(text)) return undefined;
  // An empty file is mostly a placeholder, but a package manager refuses it.
  if (text.trim() === "" && !isReadStrictly(path.toLowerCase())) return undefined;
  const findInOther = extension === "toml" ? findTomlProblem : findYamlProblem;
  const find = (code: string): SyntaxProblem | undefined =>
    isJson ? findJsonProblem(path, code, lenient) : findInOther(code);
  const found = find(text);
  if (!found) return undefined;
  // Inside a string, template syntax is data: translations and workflows are full of it.
  const bare = replaceEach(text, isJson ? JSON_STRING : YAML_STRING_OR_COMMENT, emptied);
  if (TEMPLATE_SYNTAX.test(bare)) return undefined;

  const filled = fillPlaceholders(path, text, isJson);
  const problem = filled === text ? found : find(filled);
  if (!problem) return undefined;
  if (mayStandForMore(path, bare, isJson, problem.line))
    return { ...problem, doubt: "a placeholder stands for more than one value" };
  return isShortenedSample(path, filled) ? { ...problem, doubt: "it is only an excerpt" } : problem;
}

/** Whether lines of dots are the only fault, in a file that no tool is known to read. */
function isShortenedSample(path: string, text: string): boolean {
  if (WORKFLOW.test(path) || isReadStrictly(path.toLowerCase())) return false;
  const rest = text.replace(ELLIPSIS, "");
  // It is read leniently, since in JSON the dots may leave a trailing comma behind.
  return rest !== text && !findSyntaxProblem(path, rest, true);
}

/** Whether a file's path, or a tag in its text, shows that it is filled in before it is read. */
export function mayBeTemplate(path: string, text: string): boolean {
  return isTemplatePath(path.toLowerCase()) || TEMPLATE_TAG.test(text);
}

/** Empties a string. One that ends inside a template's tag is cut short by the tag's own quotes. */
function emptied([literal]: RegExpExecArray): string {
  const endsInTag = (open: string, close: string): boolean =>
    literal.lastIndexOf(open) > literal.lastIndexOf(close);
  return endsInTag("{{ ", "}}") || endsInTag("<%", "%>") ? "{{}}" : '""';
}

/** Puts a plain value for each placeholder. A forge reads a workflow before it fills anything in. */
function fillPlaceholders(path: string, text: string, isJson: boolean): string {
  if (WORKFLOW.test(path)) return text;
  const filled = text.replace(EXPRESSION, FILLING).replace(PLACEHOLDER, FILLING);
  const isYaml = !isJson && extensionOf(path) !== "toml";
  return isYaml ? filled : filled.replace(BARE_PLACEHOLDER, FILLING);
}

/** Whether a placeholder has a line to itself, or is outside a string on JSON's faulty line. */
function mayStandForMore(path: string, bare: string, isJson: boolean, faulty: number): boolean {
  if (fillPlaceholders(path, bare, isJson) === bare) return false;
  return bare.split("\n").some((line, index) => {
    const filled = fillPlaceholders(path, line, isJson);
    return filled !== line && (filled.trim() === FILLING || (isJson && index + 1 === faulty));
  });
}
