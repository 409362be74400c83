import { listIn, objectIn, textIn, type References, type SchemaSet } from '@rehearsal/json-schema';
import { getField, type PlainObject } from '@rehearsal/support';
import { defaultStyle, identityOf, type Dialect } from './dialect';
import type { Described, FieldEncoding, Media, Parameter, Serialization } from './operation-model';

function serializationOf(node: PlainObject, usual: string): Serialization {
  const style = textIn(node.style) ?? usual;
  const explode = typeof node.explode === 'boolean' ? node.explode : style === 'form';
  return { style, explode, allowReserved: node.allowReserved === true };
}

function encodingOf(node: PlainObject): FieldEncoding {
  const isStyled = (node.style ?? node.explode ?? node.allowReserved) !== undefined;
  return {
    serialization: isStyled ? serializationOf(node, 'form') : undefined,
    contentType: textIn(node.contentType)?.split(',')[0]?.trim(),
  };
}

function serverUrl({ url, variables }: PlainObject): string {
  const fill = (whole: string, name: string): string =>
    textIn(getField(getField(variables, name), 'default')) ?? whole;
  return (textIn(url) ?? '/').replace(/\{([^{}]+)\}/g, fill);
}

export function openApi3(root: PlainObject, references: References, schemas: SchemaSet): Dialect {
  const described = ({ schema, example, examples }: PlainObject): Described => ({
    schema: schemas.of(schema === undefined ? [] : [schema]),
    examples: [
      example,
      ...Object.values(objectIn(examples)).map((named) => references.follow(named).value),
    ].filter((value) => value !== undefined),
  });

  const mediaIn = (content: unknown): Media[] =>
    Object.entries(objectIn(content)).map(([mediaType, written]) => {
      const node = references.follow(written);
      const fields = Object.entries(objectIn(node.encoding));
      const encoding = new Map(fields.map(([name, field]) => [name, encodingOf(objectIn(field))]));
      return { mediaType, encoding, ...described(node) };
    });

  const parameterOf = (node: PlainObject): Parameter[] => {
    const identity = identityOf(node);
    if (identity === undefined) return [];
    // The specification leaves this header to the security schemes.
    if (identity.location === 'headers' && identity.name === 'authorization') return [];
    const [content] = mediaIn(node.content);
    const own = described(node);
    return [
      {
        ...identity,
        ...serializationOf(node, defaultStyle(identity.location)),
        schema: (content ?? own).schema,
        examples: [...own.examples, ...(content?.examples ?? [])],
        isJson: content?.mediaType.includes('json'),
      },
    ];
  };

  return {
    securitySchemes: getField(root.components, 'securitySchemes'),
    request(operation, parameters) {
      const body = references.follow(operation.requestBody);
      const media = mediaIn(body.content);
      const needsBody = body.required === true && media.length > 0;
      return { parameters: parameters.flatMap(parameterOf), media, needsBody };
    },
    reply: (_operation, { headers, content }) => ({
      headers: Object.entries(objectIn(headers)).flatMap(([name, header]) =>
        parameterOf({ ...references.follow(header), name, in: 'header' }),
      ),
      media: mediaIn(content),
    }),
    server: (operation, pathItem) =>
      serverUrl(objectIn([operation, pathItem, root].flatMap(({ servers }) => listIn(servers))[0])),
  };
}
