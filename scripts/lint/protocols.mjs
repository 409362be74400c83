/** The packages that each know one kind of contract. */
export const FORMAT_NAMES = ['xsd', 'wsdl', 'openapi', 'asyncapi', 'protobuf'];

/** They hand a format's public names on to users. */
export const MAY_IMPORT_A_FORMAT = [
  'packages/surface/main/src/contracts.ts',
  'packages/actors/clients/src/ws-client.ts',
  'packages/actors/clients/src/grpc-client.ts',
];

/** Each declares a public class or field that is named after a protocol. */
const MAY_NAME_A_PROTOCOL = [
  ...MAY_IMPORT_A_FORMAT,
  'packages/model/core/src/messages/{message,header-items-field}.ts',
  'packages/model/core/src/patterns/message-pattern.ts',
  'packages/model/contract/src/{contract,format-options}.ts',
  'packages/actors/clients/src/{ws-client,rs-client}.ts',
  'packages/actors/mocks/src/{ws-mock,rs-mock,grpc-mock}.ts',
  'packages/stage/choreography/src/typing/role-clients.ts',
];

/** The one header that has no contract at hand: it tells requests apart unread, and has a spelling of its own. */
const MAY_NAME_THE_ACTION = [
  'packages/model/core/src/messages/rough-operation.ts',
  'packages/actors/transport/src/client/http1-connections.ts',
];

const COMPARISON = 'BinaryExpression[operator=/^[!=]==$/]';
const named = (name) =>
  `:matches(Identifier[name="${name}"], MemberExpression[property.name="${name}"], ChainExpression[expression.property.name="${name}"])`;

const QUESTIONS = [
  'Literal[value=/^(soap|rest|grpc|soapHeaders|soapaction)$/]',
  'Identifier[name=/^(soapHeaders|soapaction|SoapFault|RestOperation|isSoap|isRest)$/]',
  // A URL's protocol ends in a colon.
  `${COMPARISON}:not([right.value=/:$|^false$/]):not([right.value=false]) > ${named('protocol')}.left`,
  `SwitchStatement > ${named('protocol')}.discriminant`,
  `${COMPARISON}[right.type="Identifier"][right.name="undefined"] > ${named('method')}.left`,
];

export const protocolsStayInFormats = {
  files: ['packages/**/*.ts'],
  // An AMQP frame has a `method` of its own.
  ignores: [
    'packages/formats/**',
    '**/brokers/src/amqp/**',
    '**/*.test.ts',
    ...MAY_NAME_A_PROTOCOL,
    ...MAY_NAME_THE_ACTION,
  ],
  rules: {
    'no-restricted-syntax': [
      'error',
      ...QUESTIONS.map((selector) => ({
        selector,
        message:
          'Only a format may ask for the protocol. Have the contract or its operation answer the real question.',
      })),
    ],
  },
};
