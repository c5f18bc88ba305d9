// Parses one POM into plain data, as it is written.

import { parseXml, XmlElement } from "@rgrove/parse-xml";

export interface PomReference {
  /** As `group:artifact`. */
  name: string;
  version: string | undefined;
  scope: string | undefined;
}

export interface Pom {
  group: string;
  artifact: string;
  version: string;
  parent: PomReference | undefined;
  properties: [string, string][];
  dependencies: PomReference[];
  managed: PomReference[];
  /** The plugins of its build for which it sets a version. */
  plugins: PomReference[];
  /** The addresses of the repositories from which it takes dependencies and plugins. */
  repositories: string[];
}

/** Nothing is loaded for an entity. The dependencies of every profile count, active or not. */
export function parsePom(text: string): Pom {
  const project = parseXml(text.trimStart(), { ignoreUndefinedEntities: true }).root as XmlElement;
  const [parent] = below(project, "parent");
  const inherited = (name: string): string =>
    textIn(project, name) ?? (parent && textIn(parent, name)) ?? "";
  const profiles = below(project, "profiles", "profile");
  const references = (...path: string[]): PomReference[] =>
    [project, ...profiles].flatMap((part) => below(part, ...path)).map(toReference);
  return {
    group: inherited("groupId"),
    artifact: textIn(project, "artifactId") ?? "",
    version: inherited("version"),
    parent: parent && toReference(parent),
    // A later value wins, so a profile only supplies what the project leaves unset.
    properties: [...profiles, project]
      .flatMap((part) => below(part, "properties").flatMap(childrenOf))
      .map(({ name, text }) => [name, text.trim()]),
    dependencies: references("dependencies", "dependency"),
    managed: references("dependencyManagement", "dependencies", "dependency"),
    plugins: [
      ...references("build", "plugins", "plugin"),
      ...references("build", "pluginManagement", "plugins", "plugin"),
    ].filter(({ version }) => version),
    repositories: [project, ...profiles]
      .flatMap((part) => [
        ...below(part, "repositories", "repository"),
        ...below(part, "pluginRepositories", "pluginRepository"),
      ])
      .flatMap((repository) => textIn(repository, "url") ?? []),
  };
}

function toReference(element: XmlElement): PomReference {
  const usualGroup = element.name === "plugin" ? "org.apache.maven.plugins" : undefined;
  return {
    name: `${textIn(element, "groupId") ?? usualGroup}:${textIn(element, "artifactId")}`,
    version: textIn(element, "version"),
    scope: textIn(element, "scope"),
  };
}

function childrenOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}

function below(element: XmlElement, ...path: string[]): XmlElement[] {
  return path.reduce(
    (found, name) => found.flatMap(childrenOf).filter((child) => child.name === name),
    [element],
  );
}

function textIn(element: XmlElement, name: string): string | undefined {
  return below(element, name)[0]?.text.trim();
}
