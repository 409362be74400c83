import type { Surroundings } from '@rehearsal/json-schema';

/** What lies around the schemas in an OpenAPI document. */
export const SURROUNDINGS: Surroundings = {
  nameMaps: new Set([
    ...['schemas', 'responses', 'parameters', 'headers', 'requestBodies'],
    ...['examples', 'encoding', 'securitySchemes', 'links'],
  ]),
  // An example's `value`, and Swagger's examples of a reply by media type.
  isData: (key, steps) =>
    key === 'value' || (key === 'examples' && !steps.includes('components') && steps.at(-2) === 'responses'),
};
