import type { Contract, Operation } from '@rehearsal/contract';
import { RestOperation } from '@rehearsal/openapi';
import { docComment, propertyKey, TypeWriter, unionOf, type Shape, type TypeView } from '@rehearsal/shapes';
import { SoapOperation, type SoapMessage } from '@rehearsal/wsdl';

/** The alternatives of each member of `OperationTypes`. */
type Members = Record<'request' | 'args' | 'received' | 'response' | 'reply' | 'faults', string[]>;

const RESERVED_WORDS =
  `break case catch class const continue debugger default delete do else enum export extends false
  finally for function if import in instanceof new null return super switch this throw true try typeof var void while with`.split(
    /\s+/,
  );

function labelOf(name = ''): string {
  const label = name.replace(/^[@#]/, '').replace(/[^\w$]/g, '_');
  return /^(\d|$)/.test(label) || RESERVED_WORDS.includes(label) ? `_${label}` : label;
}

/** By position, a REST request is its path's parameters and then its body. */
function restArgumentsOf(writer: TypeWriter, { wire: { request } }: RestOperation, hint: string): string {
  const body = request.body.shape();
  const entry = (name: string, shape: Shape, mark = ''): string =>
    `${labelOf(name)}${mark}: ${unionOf(writer.typeOf(shape, 'input', `${hint} ${name}`))}`;
  const entries = request.parameters.path.codecs.map(({ model, shape }) => entry(model.name, shape()));
  return `[${[...entries, ...(body ? [entry('body', body, request.model.needsBody ? '' : '?')] : [])].join(', ')}]`;
}

/** Of each reply that is no fault. */
function replyShapesOf(operation: Operation): (Shape | undefined)[] {
  const statuses =
    operation instanceof RestOperation ? operation.model.replies.map(({ status }) => status) : [];
  const { wire, faults } = operation;
  return [
    wire.shape('response'),
    ...statuses.filter((status) => !faults.includes(status)).map((status) => wire.faultShape(status)),
  ];
}

function argumentsOf(writer: TypeWriter, { fields, body }: SoapMessage, hint: string): string {
  const { object, names } = fields;
  if (!object || !names) return `[value: ${unionOf(writer.typeOf(body.shape, 'input', hint))}]`;
  const all = names.map((name) => writer.fieldOf(object, name, 'input', object.name ?? hint));
  const lastRequired = all.findLastIndex(({ isOptional }) => !isOptional);
  const tuple = (fields: typeof all, required: number): string => {
    const entries = fields.map(({ types, isOptional }, index) => {
      return `${labelOf(names[index])}${index < required ? '' : '?'}: ${unionOf(isOptional ? [...types, 'undefined'] : types)}`;
    });
    return `[${entries.join(', ')}]`;
  };
  const [first] = names;
  const lone =
    first === undefined ? undefined : writer.fieldOf(object, first, 'input', object.name ?? hint, isNoObject);
  if (lastRequired > 0 || lone === undefined || lone.types.join() === all[0]?.types.join())
    return tuple(all, lastRequired + 1);
  // A lone object is the whole message, so it is the first field only when another argument follows.
  return unionOf([tuple([lone], lastRequired + 1), ...(all.length > 1 ? [tuple(all, 2)] : [])]);
}

/** A SOAP message with one field may be given as that field's value, unless that would be taken for the whole. */
function shortFormsOf(writer: TypeWriter, message: SoapMessage | undefined, hint: string): string[] {
  const { object, onlyName } = message?.fields ?? {};
  return object && onlyName
    ? writer.fieldOf(object, onlyName, 'input', object.name ?? hint, isNoObject).types
    : [];
}

function isNoObject(shape: Shape): boolean {
  return shape.kind !== 'object';
}

function membersOf(writer: TypeWriter, operation: Operation): Members {
  const { name, wire } = operation;
  const soap = operation instanceof SoapOperation ? operation.wire : undefined;
  const typeOf = (shape: Shape | undefined, view: TypeView, hint: string): string[] =>
    shape ? writer.typeOf(shape, view, `${name} ${hint}`) : ['undefined'];
  const request = typeOf(wire.shape('request'), 'input', 'Request');
  const replies = replyShapesOf(operation);
  const faults = operation.faults.map((fault) => {
    const detail = typeOf(wire.faultShape(fault), 'input', `Fault ${fault}`);
    const shortForms = shortFormsOf(writer, soap?.faults.find(fault), `${name} Fault ${fault}`);
    return `${propertyKey(fault)}: ${unionOf([...shortForms, ...detail])}`;
  });
  return {
    request,
    args: [
      operation instanceof RestOperation
        ? restArgumentsOf(writer, operation, `${name} Request`)
        : soap
          ? argumentsOf(writer, soap.request, `${name} Request`)
          : '[]',
    ],
    received: typeOf(wire.shape('request'), 'decoded', 'Request'),
    response:
      soap && operation.oneWay
        ? ['Record<string, never>']
        : replies.flatMap((shape) => typeOf(shape, 'decoded', 'Response')),
    reply: [
      ...shortFormsOf(writer, soap?.response, `${name} Response`),
      ...replies.flatMap((shape) => typeOf(shape, 'input', 'Response')),
    ],
    faults: [faults.length === 0 ? 'Record<never, never>' : `{ ${faults.join('; ')} }`],
  };
}

function entryOf(writer: TypeWriter, contract: Contract, operation: Operation): string {
  const overloads = contract.wire.variants(operation.name).filter(({ port }) => port === operation.port);
  const all = overloads.map((overload) => membersOf(writer, overload));
  const lines = (Object.keys(all[0] ?? {}) as (keyof Members)[]).map(
    (member) => `    ${member}: ${unionOf(all.flatMap((members) => members[member]))};\n`,
  );
  return `${docComment(operation.documentation, '  ')}  ${propertyKey(operation.name)}: {\n${lines.join('')}  };\n`;
}

/**
 * A TypeScript module with the types of a contract's messages, and one interface, `name`, that is the type argument
 * for its clients and mocks.
 */
export function typeScriptOf(
  contract: Contract,
  wantedName = contract.name,
): { name: string; source: string } {
  const writer = new TypeWriter();
  const name = writer.claimName(wantedName);
  const entries = contract.operations.map((operation) => entryOf(writer, contract, operation));
  const declarations = [`export interface ${name} {\n${entries.join('')}}\n`, ...writer.declarations()];
  const header = '// Written by `rehearsal types`. Run it again instead of editing this file.\n';
  const imports = writer.usesItem ? ["import type { Item } from 'choreo-rehearsal';\n"] : [];
  return { name, source: [header, ...imports, ...declarations].join('\n') };
}
