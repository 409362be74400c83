import type { ContractFormat } from '@rehearsal/contract';
import { compareAdded, compareEvents } from './compatibility/compare-events';
import { counterpartsOf } from './compatibility/counterparts';
import { eventRunTypes, eventTypes } from './event-types';
import { ASYNCAPI_NAME } from './format-name';
import { loadAsyncApi } from './load-asyncapi';

const VERSION_FIELD = /^["']?asyncapi["']?\s*:|"asyncapi"\s*:\s*"?\d/m;
const KNOWN_VERSION = /^["']?asyncapi["']?\s*:|"asyncapi"\s*:\s*"[23]\.\d\.\d+"/m;
/** Further down in an OpenAPI document, `asyncapi` is only somebody's field. */
const OTHER_FORMAT = /^\s*<|^\s*\{\s*"(openapi|swagger)"|(^|\n)(openapi|swagger)\s*:/;

export const ASYNCAPI: ContractFormat = {
  name: ASYNCAPI_NAME,
  wording: { contract: 'an AsyncAPI contract', client: 'Broker', mock: 'EventMock' },
  loader: {
    fileName: /\.(ya?ml|json)$/i,
    isWhole: ({ glance }) => KNOWN_VERSION.test(glance) && /\b(channels|operations)["']?\s*:/.test(glance),
    detect: ({ glance }) =>
      VERSION_FIELD.test(glance) && !OTHER_FORMAT.test(glance) ? 'certain' : undefined,
    load: loadAsyncApi,
  },
  counterpartsOf,
  compare: compareEvents,
  compareAdded,
  typesOf: eventTypes,
  runTypesOf: eventRunTypes,
  inputOf: () => undefined,
};
