// Reads Checkstyle's XML.

import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { ToolResult } from "../../../core/formats/tool-runs.ts";
import { linesOf, severityOf, type ToolOutput } from "./tool-output.ts";

export function readCheckstyle(text: string): ToolOutput {
  // Plain lines after the document are a tool's closing words.
  const { root } = parseXml(text.replace(/(?<=<\/checkstyle>)[^<]*$/, ""));
  if (root?.name !== "checkstyle") throw new Error("its XML is not Checkstyle's");
  const files = childrenOf(root, "file");
  const results = files.flatMap((file) =>
    childrenOf(file, "error")
      .filter(({ attributes }) => attributes.severity !== "ignore")
      .map((error) => toResult(file.attributes.name ?? "", error)),
  );
  const hasCrashed = [root, ...files].some((node) => childrenOf(node, "exception").length > 0);
  return { results, ...(hasCrashed && { failure: "it reports an exception" }) };
}

function toResult(path: string, { attributes }: XmlElement): ToolResult {
  const { line, severity = "", message = "", source = "" } = attributes;
  // A source is a class, such as `eslint.rules.no-undef`, whose last part names the rule.
  const rule = source.slice(source.lastIndexOf(".") + 1);
  return {
    path,
    lines: linesOf(Number(line)),
    rule,
    // ESLint puts the rule after the message too.
    message: message.replace(` (${rule})`, ""),
    severity: severityOf(severity),
  };
}

function childrenOf({ children }: XmlElement, name: string): XmlElement[] {
  return children.flatMap((node) => (node instanceof XmlElement && node.name === name ? node : []));
}
