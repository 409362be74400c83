import { echoWsdl } from '../../support/small-wsdl';
import { testChanges } from './compare';

const [STRING, INTEGER] = [{ type: 'string' }, { type: 'integer' }];
const DONE = { 204: { description: '' } };

function api(
  operation: object,
  { path = '/pets', method = 'post', openapi = '3.0.3', schemas = {} } = {},
): string {
  const paths = { [path]: { [method]: { operationId: 'add', responses: DONE, ...operation } } };
  return JSON.stringify({ openapi, info: { title: 'Pets', version: '1' }, paths, components: { schemas } });
}
const content = (schema: object, ...types: string[]): object => ({
  description: '',
  content: Object.fromEntries(
    (types.length > 0 ? types : ['application/json']).map((type) => [type, { schema }]),
  ),
});
const object = (properties: object, ...required: string[]): object => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});
const takes = (schema: object, ...types: string[]): string => api({ requestBody: content(schema, ...types) });
const gives = (schema: object, ...types: string[]): string =>
  api({ responses: { 200: content(schema, ...types) } });
const asks = (parameter: object): string =>
  api({ parameters: [{ name: 'q', in: 'query', schema: STRING, ...parameter }] });
const at = (name: string, schema: object): string =>
  api({ parameters: [{ name, in: 'path', required: true, schema }] }, { path: `/pets/{${name}}` });
const answers = (...statuses: string[]): string =>
  api({ responses: Object.fromEntries(statuses.map((status) => [status, { description: '' }])) });
const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });

const securitySchemes = {
  key: { type: 'apiKey', in: 'header', name: 'X-Key' },
  token: { type: 'http', scheme: 'Bearer' },
  oauth: { type: 'oauth2', flows: {} },
};
const guarded = (security: object[], operation: object = {}): string =>
  JSON.stringify({ ...(JSON.parse(api(operation)) as object), security, components: { securitySchemes } });

const PLAIN = api({});
const PET = object({ name: STRING }, 'name');
const LIST = { type: 'array', items: STRING };
const KINDS = Object.fromEntries(
  ['Cat', 'Dog', 'Fish'].map((kind) => [kind, object({ kind: { enum: [kind] }, friend: ref(kind) }, 'kind')]),
);
const givesOneOf = (...kinds: string[]): string =>
  api(
    { responses: { 200: content({ oneOf: kinds.map(ref), discriminator: { propertyName: 'kind' } }) } },
    { schemas: KINDS },
  );
const WITH_LOCATION = api({
  responses: { 204: { description: '', headers: { Location: { required: true, schema: STRING } } } },
});
const SWAGGER = JSON.stringify({
  swagger: '2.0',
  info: { title: 'Pets', version: '1' },
  paths: {
    '/pets': {
      post: {
        consumes: ['application/json'],
        parameters: [{ name: 'pet', in: 'body', schema: PET }],
        responses: DONE,
      },
    },
  },
});

testChanges([
  ['another protocol', PLAIN, echoWsdl(''), ': old is REST, but new is SOAP'],
  ['Swagger 2.0 rewritten as OpenAPI 3', SWAGGER, takes(PET)],
  [
    'nullable rewritten for OpenAPI 3.1',
    gives({ ...STRING, nullable: true }),
    api({ responses: { 200: content({ type: ['string', 'null'] }) } }, { openapi: '3.1.0' }),
  ],
  ['another operationId', PLAIN, api({ operationId: 'create' })],
  [
    'another method',
    PLAIN,
    api({}, { method: 'put' }),
    ': old has the operation POST /pets, but new does not (it has PUT /pets)',
  ],
  [
    'another path',
    PLAIN,
    api({}, { path: '/animals' }),
    ': old has the operation POST /pets, but new does not (it has POST /animals)',
  ],
  ['a renamed path parameter', at('id', STRING), at('petId', STRING)],
  ['a path number that becomes text', at('id', INTEGER), at('id', STRING)],
  [
    'path text that becomes a number',
    at('id', STRING),
    at('petId', INTEGER),
    'request.path.id: old allows a string, but new requires an integer',
  ],
  ['a new optional query parameter', PLAIN, asks({})],
  [
    'a new required query parameter',
    PLAIN,
    asks({ required: true }),
    'request.query.q: old allows no such field, but new requires it',
  ],
  [
    'a removed query parameter',
    asks({}),
    PLAIN,
    'request.query.q: old allows this field, but new does not know it',
  ],
  [
    'a removed query value',
    asks({ schema: { enum: ['a', 'b'] } }),
    asks({ schema: { enum: ['a'] } }),
    'request.query.q: old allows "b", but new allows only "a"',
  ],
  [
    'another style of list',
    asks({ schema: LIST }),
    asks({ schema: LIST, explode: false }),
    'request.query.q: old has the style form, exploded, but new has form',
  ],
  ['another style of simple value', asks({}), asks({ explode: false })],
  [
    'a header in another case',
    asks({ in: 'header', name: 'X-Id', required: true }),
    asks({ in: 'header', name: 'x-id', required: true }),
  ],
  [
    'a new required header',
    PLAIN,
    asks({ in: 'header', required: true }),
    'request.headers.q: old allows no such field, but new requires it',
  ],
  ['a removed header', asks({ in: 'header', required: true }), PLAIN],

  [
    'a body made required',
    takes(PET),
    api({ requestBody: { ...content(PET), required: true } }),
    'request.body: old allows it to be absent, but new requires it',
  ],
  [
    'a new request media type',
    takes(PET),
    takes(PET, 'application/json', 'application/x-www-form-urlencoded'),
  ],
  [
    'a replaced request media type',
    takes(PET),
    takes(PET, 'application/xml'),
    'request.body: old has application/json, but new has application/xml',
  ],
  ['a new optional property', takes(PET), takes(object({ name: STRING, age: INTEGER }, 'name'))],
  [
    'a new required property',
    takes(PET),
    takes(object({ name: STRING, age: INTEGER }, 'name', 'age')),
    'request.body.age: old allows no such field, but new requires it',
  ],
  [
    'a new required property that is read-only',
    takes(PET),
    takes(object({ name: STRING, id: { ...INTEGER, readOnly: true } }, 'name', 'id')),
  ],
  [
    'a request object split over allOf',
    takes(PET),
    takes({ allOf: [object({ name: STRING }), { required: ['name'] }] }),
  ],
  [
    'a closed request object',
    takes(PET),
    takes({ ...PET, additionalProperties: false }),
    'request.body: old allows fields that it does not name, but new does not',
  ],
  ['a request integer that becomes a number', takes(INTEGER), takes({ type: 'number' })],
  [
    'a request integer that becomes a string',
    takes(INTEGER),
    takes(STRING),
    'request.body: old allows an integer, but new requires a string',
  ],
  [
    'a new minimum in a request',
    takes(INTEGER),
    takes({ ...INTEGER, minimum: 1 }),
    'request.body: old allows numbers however low, but new requires at least 1',
  ],
  [
    'a new format in a request',
    takes(STRING),
    takes({ ...STRING, format: 'uuid' }),
    'request.body: old allows text in any format, but new requires the format uuid',
  ],
  [
    'a shorter request list',
    takes(LIST),
    takes({ ...LIST, maxItems: 3 }),
    'request.body: old allows any number of entries, but new allows at most 3',
  ],
  [
    'a request value ruled out by not',
    takes({ ...INTEGER, minimum: 0, maximum: 2 }),
    takes({ ...INTEGER, not: { enum: [0] } }),
    'request.body: old allows 0, but new does not',
  ],

  ['a new reply property', gives(PET), gives(object({ name: STRING, age: INTEGER }, 'name', 'age'))],
  [
    'a reply property made optional',
    gives(PET),
    gives(object({ name: STRING })),
    'response.200.body.name: new allows it to be absent, but old requires it',
  ],
  [
    'a nullable property in a list',
    gives({ type: 'array', items: PET }),
    gives({ type: 'array', items: object({ name: { ...STRING, nullable: true } }, 'name') }),
    'response.200.body[].name: new allows null, but old requires a string',
  ],
  [
    'a list that becomes an object',
    gives(LIST),
    gives(object({ items: LIST })),
    'response.200.body: new allows an object, but old requires an array',
  ],
  [
    'a new variant in a reply',
    givesOneOf('Cat', 'Dog'),
    givesOneOf('Cat', 'Dog', 'Fish'),
    'response.200.body: new allows an object whose kind is "Fish", but old does not',
  ],
  ['a removed variant in a reply', givesOneOf('Cat', 'Dog', 'Fish'), givesOneOf('Dog', 'Cat')],
  ['a new reply media type', gives(PET), gives(PET, 'application/json', 'application/xml')],
  [
    'a removed reply body',
    gives(PET),
    answers('200'),
    'response.200.body: old has application/json, but new has no body',
  ],
  [
    'another status of success',
    answers('200'),
    answers('201'),
    'response.201: new declares this status, but old does not',
  ],
  [
    'a new error status',
    answers('200'),
    answers('200', '404'),
    'response.404: new declares this status, but old does not',
  ],
  ['a new error status within a range', answers('200', '4XX'), answers('200', '404')],
  ['a removed error status', answers('200', '404'), answers('200')],
  [
    'new credentials',
    PLAIN,
    guarded([{ key: [] }]),
    'request.security: old allows no credentials, but new requires the header x-key',
  ],
  [
    'a removed way to sign in',
    guarded([{ key: [] }, { token: [] }]),
    guarded([{ token: [] }]),
    'request.security: old allows the header x-key alone, but new requires bearer authentication',
  ],
  ['optional credentials', PLAIN, guarded([{ key: [] }, {}])],
  ['credentials that the operation waives', PLAIN, guarded([{ key: [] }], { security: [] })],
  ['another scheme that sends the same', guarded([{ token: [] }]), guarded([{ oauth: [] }])],
  [
    'a header that becomes a key',
    asks({ name: 'x-key', in: 'header', required: true }),
    guarded([{ key: [] }]),
  ],
  ['a new reply header', PLAIN, WITH_LOCATION],
  [
    'a removed reply header',
    WITH_LOCATION,
    PLAIN,
    'response.204.headers.location: new allows no such field, but old requires it',
  ],
]);
