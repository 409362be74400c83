import { objectIn, textIn, textsIn, type References, type SchemaSet } from '@rehearsal/json-schema';
import { getField, type PlainObject } from '@rehearsal/support';
import { defaultStyle, identityOf, type Dialect } from './dialect';
import type { Media, Parameter, Serialization } from './operation-model';

const STYLES = new Map<unknown, string>([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);
const NOT_OF_THE_SCHEMA = ['$ref', 'name', 'in', 'required', 'collectionFormat', 'allowEmptyValue'];

/** A parameter holds its schema's keywords itself. */
function schemaIn(parameter: PlainObject): unknown {
  const keywords = Object.entries(parameter).filter(([key]) => !NOT_OF_THE_SCHEMA.includes(key));
  return parameter.schema ?? { example: parameter['x-example'], ...Object.fromEntries(keywords) };
}

function serializationOf({ collectionFormat }: PlainObject, usual: string): Serialization {
  return { style: STYLES.get(collectionFormat) ?? usual, explode: collectionFormat === 'multi' };
}

export function swagger2(
  root: PlainObject,
  references: References,
  schemas: SchemaSet,
  home: URL | undefined,
): Dialect {
  const listed = (operation: PlainObject, key: string): string[] => textsIn(operation[key] ?? root[key]);
  const orJson = (types: string[]): string[] => (types.length > 0 ? types : ['application/json']);

  const parameterOf = (node: PlainObject): Parameter[] => {
    const identity = identityOf(node);
    if (identity === undefined) return [];
    const serialization = serializationOf(node, defaultStyle(identity.location));
    return [{ ...identity, ...serialization, schema: schemas.of([schemaIn(node)]), examples: [] }];
  };

  const formOf = (operation: PlainObject, fields: readonly PlainObject[]): Media[] => {
    const properties = Object.fromEntries(fields.map((field) => [String(field.name), schemaIn(field)]));
    const required = fields.filter((field) => field.required === true).map(({ name }) => name);
    const schema = schemas.of([{ type: 'object', properties, required }]);
    const encoding = new Map(
      fields.map((field) => [String(field.name), { serialization: serializationOf(field, 'form') }]),
    );
    const hasFile = fields.some(({ type }) => type === 'file');
    const usable = listed(operation, 'consumes').filter((type) =>
      (hasFile ? /^multipart\// : /^multipart\/|urlencoded/).test(type),
    );
    const usual = hasFile ? 'multipart/form-data' : 'application/x-www-form-urlencoded';
    const types = usable.length > 0 ? usable : [usual];
    return types.map((mediaType) => ({ mediaType, schema, encoding, examples: [] }));
  };

  return {
    securitySchemes: root.securityDefinitions,
    request(operation, nodes) {
      const parameters = nodes.flatMap(parameterOf);
      const fields = nodes.filter((node) => node.in === 'formData');
      const body = nodes.find((node) => node.in === 'body');
      const needsBody = (body ? [body] : fields).some(({ required }) => required === true);
      if (!body) return { parameters, needsBody, media: fields.length > 0 ? formOf(operation, fields) : [] };
      const schema = schemas.of([body.schema]);
      const examples = Object.values(objectIn(body['x-examples']));
      const types = orJson(listed(operation, 'consumes'));
      return { parameters, needsBody, media: types.map((mediaType) => ({ mediaType, schema, examples })) };
    },
    reply(operation, { headers, schema, examples }) {
      const shown = Object.keys(objectIn(examples));
      const produced = schema === undefined ? [] : orJson(listed(operation, 'produces'));
      return {
        headers: Object.entries(objectIn(headers)).flatMap(([name, header]) =>
          parameterOf({ ...references.follow(header), name, in: 'header' }),
        ),
        media: [...new Set([...produced, ...shown])].map((mediaType) => ({
          mediaType,
          schema: schemas.of(schema === undefined ? [] : [schema]),
          examples: shown.includes(mediaType) ? [getField(examples, mediaType)] : [],
        })),
      };
    },
    server(operation) {
      const host = textIn(root.host);
      const basePath = (textIn(root.basePath) ?? '').replace(/^\/?/, '/');
      const schemes = listed(operation, 'schemes').filter((scheme) => scheme.startsWith('http'));
      const own = home?.protocol.slice(0, -1) ?? '';
      const scheme = schemes.includes(own) ? own : (schemes[0] ?? (own || 'http'));
      return host === undefined ? basePath : `${scheme}://${host}${basePath}`;
    },
  };
}
