/** The layers and their packages, lowest first. A package may import only from those before it. */
export const LAYERS = {
  model: ['support', 'xml', 'drawing', 'core', 'http', 'shapes', 'contract'],
  formats: [
    'documents',
    'xsd',
    'json-schema',
    'wsdl',
    'openapi',
    'protobuf',
    'asyncapi',
    'contracts',
    'compose',
    'otlp',
  ],
  checkers: ['conformance', 'rules'],
  actors: [
    'transport',
    'exchange',
    'faults',
    'frames',
    'load',
    'brokers',
    'clients',
    'mocks',
    'interceptor',
    'telemetry',
    'deployers',
    'redirects',
    'containers',
  ],
  stage: ['choreography'],
  experiments: ['metamorphic', 'compliance', 'mutation', 'exploration', 'scalability', 'inference'],
  surface: ['report', 'testing', 'watch', 'jest', 'vitest', 'node-test', 'cli', 'main'],
};

export const PACKAGES = Object.entries(LAYERS).flatMap(([layer, names]) =>
  names.map((name) => ({ name, layer, source: `packages/${layer}/${name}/src` })),
);
