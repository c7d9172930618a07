// Shows the OpenAPI description.

import { byId, element } from "./dom.js";

const spec = await (await fetch("openapi.json")).json();

function outline(schema, indent = "") {
  if (schema.$ref) return outline(spec.components.schemas[schema.$ref.split("/").pop()], indent);
  if (schema.anyOf) return schema.anyOf.map((each) => outline(each, indent)).join(" | ");
  if (schema.enum) return schema.enum.map((each) => JSON.stringify(each)).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map((each) => outline(each, indent)).join(", ")}]`;
  if (schema.items) return `[${outline(schema.items, indent)}]`;
  if (!schema.properties) return schema.format ?? schema.type;
  const lines = Object.entries(schema.properties).map(([name, each]) => {
    const key = schema.required?.includes(name) ? name : `${name}?`;
    return `${indent}  ${key}: ${outline(each, `${indent}  `)}${each.description ? `  // ${each.description}` : ""}`;
  });
  return `{\n${lines.join("\n")}\n${indent}}`;
}

function querySchema(parameters) {
  const properties = Object.fromEntries(parameters.map((each) => [each.name, each.schema]));
  return { properties, required: parameters.filter((each) => each.required).map((each) => each.name) };
}

const part = (title, schema) => schema && [element("h2", {}, title), element("pre", {}, outline(schema))];
const schemaOf = (message) => message?.content["application/json"].schema;

byId("routes").append(element("p", {}, spec.info.description.replaceAll("`", "")));
for (const [path, methods] of Object.entries(spec.paths)) {
  for (const [method, route] of Object.entries(methods)) {
    const title = element("strong", {}, `${method.toUpperCase()} ${path} `);
    const summary = element("summary", {}, title, element("span.faint", {}, route.description));
    const query = part("Query", route.parameters && querySchema(route.parameters));
    const [body, answer] = [part("Body", schemaOf(route.requestBody)), part("Answer", schemaOf(route.responses[200]))];
    byId("routes").append(element("details.card", {}, summary, query, body, answer));
  }
}
