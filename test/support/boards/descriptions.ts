// Holds the stand-ins, and what is asked of them, to the vendors' own descriptions. No registry has
// those, so this happens only where BOARD_DESCRIPTIONS names a folder with them: see CONTRIBUTING.md.

import { readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.env.BOARD_DESCRIPTIONS;
const read = (name) => readFileSync(join(folder, name), "utf8");

export async function jiraValidator() {
  if (!folder) return () => {};
  const { default: Ajv } = await import("ajv");
  const { $schema, ...adf } = JSON.parse(read("adf.json"));
  const { paths, components } = JSON.parse(read("jira.json"), (key, value) =>
    key === "nullable" || key === "discriminator" ? undefined : value,
  );
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  ajv.addSchema({ components }, "jira").addSchema(adf, "adf");
  const hold = (name, value) => {
    if (!ajv.validate(name, value))
      throw new Error(`Not as ${name} describes it: ${ajv.errorsText()}`);
  };
  const schemaOf = ({ content }) => `jira${content["application/json"].schema.$ref}`;
  return ({ method, url, body }, answer) => {
    const operation =
      paths[url.pathname.replace(/[A-Z]+-\d+/, "{issueIdOrKey}")][method.toLowerCase()];
    for (const name of url.searchParams.keys())
      if (!operation.parameters.some((known) => known.name === name))
        throw new Error(`Jira has no ${name}.`);
    if (body) hold(schemaOf(operation.requestBody), body);
    hold(schemaOf(operation.responses[200]), answer);
    for (const { fields } of answer.issues ?? [])
      if (fields.description) hold("adf", fields.description);
  };
}

/** Runs a query on Linear's schema. Without that, `root` answers with all that it has. */
export async function linearExecutor(root) {
  if (!folder) {
    return ({ query, variables }) => ({
      data: query.includes("organization")
        ? { organization: root.organization }
        : query.includes("issues(")
          ? { issues: root.issues(variables) }
          : { issue: root.issue(variables) },
    });
  }
  const { buildSchema, graphql } = await import("graphql");
  const schema = buildSchema(read("linear.graphql"));
  return ({ query, variables }) =>
    graphql({ schema, source: query, variableValues: variables, rootValue: root });
}
