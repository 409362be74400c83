import type { ContractFormat } from '@rehearsal/contract';
import { compareRest, counterpartsOf } from './compatibility/compare-rest';
import { loadOpenApi } from './document/load-openapi';
import { OPENAPI_NAME, PLAIN_HTTP_NAME } from './format-names';
import { restRunTypes, restTypes } from './rest-types';

const VERSION_FIELD = /^(openapi|swagger)\s*:|"(openapi|swagger)"\s*:/m;
const KNOWN_VERSION = /^(openapi|swagger)\s*:|"(openapi|swagger)"\s*:\s*"[23]\.\d(\.\d+)?"/m;

/** HTTP with no document, whose contracts `plainHttpContract` makes. */
export const PLAIN_HTTP: ContractFormat = {
  name: PLAIN_HTTP_NAME,
  wording: { contract: 'an open contract', client: 'RSClient', mock: 'RSMock' },
  loader: undefined,
  counterpartsOf,
  compare: compareRest,
  typesOf: restTypes,
  runTypesOf: restRunTypes,

  inputOf({ method, path, query, body }) {
    if (method === undefined) return undefined;
    const parameters = Object.entries({ path, query }).filter(([, fields]) => Object.keys(fields).length > 0);
    return {
      input: { ...Object.fromEntries(parameters), ...(body?.value !== undefined && { body: body.value }) },
    };
  },
};

export const OPENAPI: ContractFormat = {
  ...PLAIN_HTTP,
  name: OPENAPI_NAME,
  wording: { ...PLAIN_HTTP.wording, contract: 'an OpenAPI contract' },
  loader: {
    fileName: /\.(ya?ml|json)$/i,
    isWhole: ({ glance }) => KNOWN_VERSION.test(glance),
    detect({ glance }) {
      if (/^\s*</.test(glance)) return undefined;
      return VERSION_FIELD.test(glance) ? 'certain' : 'possible';
    },
    load: loadOpenApi,
  },
};
