// Prints the operations that @asyncapi/parser finds in each file.
const { fromFile, Parser } = require('@asyncapi/parser');

// After an error the parser would try its own resolver, and so the network.
function refuse(uri) {
  console.error(`A document needs the network: ${uri}`);
  process.exit(1);
}

const resolvers = ['http', 'https'].map((schema) => ({ schema, order: 1, canRead: true, read: refuse }));
const parser = new Parser({ __unstable: { resolver: { resolvers } } });

// The parser leaves OpenAPI's schemas to a plug-in. Only `nullable` sets those of our documents apart.
parser.registerSchemaParser({
  getMimeTypes: () => ['application/vnd.oai.openapi;version=3.0.0'],
  validate: () => [],
  parse: ({ data }) =>
    JSON.parse(JSON.stringify(data), (_, node) =>
      node?.nullable === true ? { ...node, type: [node.type, 'null'] } : node,
    ),
});

function schemasOf(messages) {
  return messages.all().map((message) => message.payload()?.json() ?? true);
}

function describe(operation) {
  const reply = operation.reply();
  const answers = reply?.messages().length ? reply.messages() : reply?.channel()?.messages();
  return {
    id: operation.id(),
    action: operation.action(),
    channel: operation.channels().all()[0].address() ?? undefined,
    request: schemasOf(operation.messages()),
    response: reply && (answers ? schemasOf(answers) : []),
  };
}

async function read(file) {
  const { document, diagnostics } = await fromFile(parser, file).parse();
  const errors = diagnostics.filter(({ severity }) => severity === 0).map(({ message }) => message);
  return document ? { operations: document.operations().all().map(describe) } : { errors };
}

(async () => {
  const found = {};
  for (const file of process.argv.slice(2)) found[file] = await read(file);
  process.stdout.write(JSON.stringify(found, (key, value) => (key === '$id' ? undefined : value)));
})();
