// Finds the slash command in a comment, and has its entry in the table read the rest.

import type { Policy } from "../../core/config/policy.ts";
import { clip } from "../../core/text/text.ts";
import {
  COMMAND_VERBS,
  type CommandVerb,
  definitionOf,
  PLAIN_REVIEW,
  SHORT_FORM_VERBS,
  type SlashCommand,
} from "./table.ts";

/** A command, or the reason why a comment that was meant as one cannot be read. */
export type ParsedCommand = SlashCommand | { verb: "refuse"; reason: string };

const MAX_TEXT_LENGTH = 2000;
const BLANK = "\0";
const ANY_VERB = COMMAND_VERBS.join("|");
const LIKE_A_COMMAND = new RegExp(`^[^\\S\\n]*/([\\w-]+[^\\S\\n]+)?(${ANY_VERB})\\b`, "m");

/** Whether a comment could hold a command under some policy. Other comments cost no request to the forge. */
export function mayBeCommand(body: string): boolean {
  return LIKE_A_COMMAND.test(body);
}

/** The verb of what may be a comment's command, whatever the policy. */
export function likelyVerb(body: string): string | undefined {
  return LIKE_A_COMMAND.exec(body)?.[2];
}

/** Whether a text begins like a command, in any namespace. */
export function startsWithCommand(text: string): boolean {
  return LIKE_A_COMMAND.exec(text)?.index === 0;
}

/** Reads the first command in a comment. It returns undefined if there is none. */
export function parseCommand(
  body: string,
  triggers: Policy["triggers"],
): ParsedCommand | undefined {
  const { namespace } = triggers;
  if (triggers.exact_command) {
    const forms = [`/${namespace} review`, ...(namespace === "assay" ? ["/review"] : [])];
    return forms.includes(body.trim()) ? PLAIN_REVIEW : undefined;
  }
  const pattern = new RegExp(
    `^ {0,3}/(?:${namespace}[^\\S\\n]+(${ANY_VERB})|(${SHORT_FORM_VERBS.join("|")}))(?!\\S)([\\s\\S]*)`,
    "m",
  );
  const whole = body.replace(/\r\n?/g, "\n");
  const match = pattern.exec(ownWords(whole));
  if (!match) return undefined;
  const [, longForm, shortForm, rest = ""] = match;
  const verb = (longForm ?? shortForm) as CommandVerb;
  const parsed = definitionOf(verb).parse({
    text: clip(whole.slice(whole.length - rest.length).trim(), MAX_TEXT_LENGTH),
    ownText: clip(rest.replaceAll(BLANK, "").trim(), MAX_TEXT_LENGTH),
    usage: `Write \`${usageOf(verb, namespace)}\`.`,
    verbs: COMMAND_VERBS,
    triggers,
  });
  return typeof parsed === "string"
    ? { verb: "refuse", reason: parsed }
    : ({ ...parsed, verb } as SlashCommand);
}

/** How a command is written, such as `/assay dismiss ID REASON`. */
export function usageOf(verb: CommandVerb, namespace: string): string {
  return [`/${namespace}`, verb, definitionOf(verb).syntax].filter(Boolean).join(" ");
}

/** Blanks what is quoted, fenced or hidden, and keeps all offsets. A quote runs on to the next blank line. */
function ownWords(body: string): string {
  const blank = (text: string): string => BLANK.repeat(text.length);
  return body
    .replace(
      /^[ \t]*(?:[-*+] +)?(`{3,}|~{3,}|>>>)[\s\S]*?(?:^[ \t]*\1[`~]*[ \t]*$|(?![\s\S]))/gm,
      blank,
    )
    .replace(/<!--[\s\S]*?(?:-->|$)|<(pre|code|blockquote)\b[\s\S]*?(?:<\/\1>|$)/gi, blank)
    .replace(/^ {0,3}>.*(?:\n.*\S.*)*/gm, blank);
}
