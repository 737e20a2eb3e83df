import type { LoggedRequest } from '@agent-loop/stand-in';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import description from './github.generated.json' with { type: 'json' };

interface Content {
  content?: Record<string, { schema?: object }>;
}

interface Operation {
  operationId: string;
  method: string;
  path: string;
  parameters?: { name: string; in: string; required?: boolean; schema: { type?: string } }[];
  requestBody?: Content & { required?: boolean };
  responses: Record<string, Content>;
}

export interface Exchange {
  request: Pick<LoggedRequest, 'method' | 'path' | 'url' | 'body' | 'headers'>;
  reply: { status: number; text: string };
}

const ajv = new Ajv({ strict: false, logger: false });
addFormats(ajv);
for (const [name, schema] of Object.entries(description.schemas)) ajv.addSchema(schema, name);

/** Longest path first, so that `commits/{ref}/status` wins over `commits/{ref}`. */
export const OPERATIONS = (description.operations as unknown as Operation[]).toSorted(
  (a, b) => b.path.split('/').length - a.path.split('/').length,
);

export function operationOf({ method, path }: Exchange['request']): Operation | undefined {
  // `Link` headers name a repository by its id, which the description leaves out.
  const named = path.replace(/^\/repositories\/\d+/, '/repos/owner/repo');
  return OPERATIONS.find((operation) => operation.method === method && patternOf(operation).test(named));
}

/** Everything in one exchange that GitHub's description does not allow. */
export function problemsIn(exchange: Exchange): string[] {
  const { method, url } = exchange.request;
  const operation = operationOf(exchange.request);
  if (operation === undefined) return [`${method} ${url}: no such operation`];
  const problems = [
    ...queryProblems(operation, exchange),
    ...bodyProblems(operation, exchange),
    ...replyProblems(operation, exchange),
  ];
  return problems.map((problem) => `${method} ${url}: ${problem}`);
}

function patternOf(operation: Operation): RegExp {
  const source = operation.path.replace(/\{(\w+)\}/g, (_, name: string) => {
    if (/_(id|number)$/.test(name)) return '\\d+';
    return ['path', 'ref', 'branch', 'basehead'].includes(name) ? '.*' : '[^/]+';
  });
  return new RegExp(`^${source}$`);
}

function queryProblems(operation: Operation, { request }: Exchange): string[] {
  return [...new URLSearchParams(request.url.slice(request.path.length))].flatMap(([name, value]) => {
    const parameter = operation.parameters?.find((known) => known.in === 'query' && known.name === name);
    if (parameter === undefined) return [`unknown parameter ${name}`];
    const isText = parameter.schema.type === 'string' || parameter.schema.type === undefined;
    return violations(name, parameter.schema, isText ? value : JSON.parse(value));
  });
}

function bodyProblems({ requestBody }: Operation, { request }: Exchange): string[] {
  if (request.body === undefined) return requestBody?.required ? ['the body is missing'] : [];
  const schema = requestBody?.content?.['application/json']?.schema;
  if (schema === undefined) return ['it takes no body'];
  // GitHub ignores a field that it does not know, so a misspelt `sha` would silently merge any head.
  const unknown = Object.keys(request.body as object).filter((field) => !fieldsOf(schema).includes(field));
  return [...violations('body', schema, request.body), ...unknown.map((field) => `unknown field ${field}`)];
}

function fieldsOf(schema: { properties?: object; oneOf?: object[]; else?: object }): string[] {
  const alternatives = [...(schema.oneOf ?? []), ...(schema.else ? [schema.else] : [])];
  return [...Object.keys(schema.properties ?? {}), ...alternatives.flatMap(fieldsOf)];
}

function replyProblems({ responses }: Operation, { request, reply }: Exchange): string[] {
  // Any read can be conditional, though the description says so only for some.
  if (reply.status === 304) return [];
  const response = responses[reply.status];
  if (response === undefined) return [`undocumented status ${reply.status}`];
  const schema = response.content?.['application/json']?.schema;
  if (request.headers.accept?.includes('diff')) return [];
  return schema === undefined ? [] : violations('reply', schema, JSON.parse(reply.text));
}

function violations(name: string, schema: object, value: unknown): string[] {
  return ajv.validate(schema, value) ? [] : [ajv.errorsText(ajv.errors, { dataVar: name })];
}
