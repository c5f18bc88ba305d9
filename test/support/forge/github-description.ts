// Holds requests to GitHub's own OpenAPI description and GraphQL schema.
// The description is 13 MB, so only `npm run test:e2e` fetches it, and names it in GITHUB_OPENAPI.

import { readFileSync } from "node:fs";

let validator = null;

export function githubValidator() {
  validator ??= process.env.GITHUB_OPENAPI && load(process.env.GITHUB_OPENAPI);
  return validator || undefined;
}

async function load(path) {
  const [{ default: Ajv }, graphql] = await Promise.all([
    import("ajv"),
    import("@octokit/graphql-schema"),
  ]);
  const { paths, components } = JSON.parse(readFileSync(path, "utf8"));
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  const resolve = (item) =>
    item.$ref
      ? item.$ref
          .split("/")
          .slice(2)
          .reduce((inner, key) => inner[key], components)
      : item;
  /** Unknown fields are faults too: GitHub would pass over a misspelled one. */
  const closed = (value) => {
    if (Array.isArray(value)) return value.map(closed);
    if (typeof value !== "object" || value === null) return value;
    const { example, examples, discriminator, nullable, ...rest } = resolve(value);
    const isWhole = rest.type === "object" && rest.properties && !rest.oneOf && !rest.anyOf;
    return {
      ...(isWhole && { additionalProperties: false }),
      ...Object.fromEntries(Object.entries(rest).map(([key, inner]) => [key, closed(inner)])),
    };
  };
  const templates = Object.keys(paths)
    .sort((a, b) => a.split("{").length - b.split("{").length)
    .map((template) => [
      new RegExp(`^/api/v3${template.replace(/\{[^}]+\}/g, "[^/]+")}$`),
      paths[template],
    ]);
  const compiled = new Map();

  return ({ method, url, query, body }) => {
    const fault = (what) =>
      new Error(`${method} ${url.pathname} is not as GitHub describes it: ${what}`);
    if (url.pathname === "/api/graphql") {
      const [error] = graphql.validate(body.query);
      if (error) throw fault(error.message);
      return;
    }
    const operation = templates.find(
      ([pattern, item]) => pattern.test(url.pathname) && item[method.toLowerCase()],
    )?.[1][method.toLowerCase()];
    if (!operation) throw fault("there is no such operation");
    for (const [name, value] of Object.entries(query)) {
      const parameter = operation.parameters
        ?.map(resolve)
        .find((known) => known.in === "query" && known.name === name);
      if (!parameter || parameter.schema.enum?.includes(value) === false)
        throw fault(`${name}=${value}`);
    }
    const schema = operation.requestBody?.content["application/json"].schema;
    if (!schema) {
      if (body !== undefined) throw fault("it takes no body");
      return;
    }
    if (!compiled.has(operation)) compiled.set(operation, ajv.compile(closed(schema)));
    const check = compiled.get(operation);
    if (!check(body)) throw fault(JSON.stringify(check.errors));
  };
}
