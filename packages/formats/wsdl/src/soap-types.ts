import type { RunTypeSources, TypeSources } from '@rehearsal/contract';
import {
  propertyKey,
  quoted,
  tupleLabel,
  unionOf,
  type Shape,
  type TypeView,
  type TypeWriter,
} from '@rehearsal/shapes';
import type { SoapMessage } from './messages/soap-message';
import type { SoapOperation } from './soap-operation';

function argumentsOf(writer: TypeWriter, { fields, body }: SoapMessage, hint: string): string {
  const { object, names } = fields;
  if (!object || !names) return `[value: ${unionOf(writer.typeOf(body.shape, 'input', hint))}]`;
  const all = names.map((name) => writer.fieldOf(object, name, 'input', object.name ?? hint));
  const lastRequired = all.findLastIndex(({ isOptional }) => !isOptional);
  const tuple = (fields: typeof all, required: number): string => {
    const entries = fields.map(({ types, isOptional }, index) => {
      return `${tupleLabel(names[index])}${index < required ? '' : '?'}: ${unionOf(isOptional ? [...types, 'undefined'] : types)}`;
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

export function soapTypes({ name, faults, codecs }: SoapOperation, writer: TypeWriter): TypeSources {
  const { request, response } = codecs;
  const typeOf = (shape: Shape | undefined, view: TypeView, hint: string): string[] =>
    shape ? writer.typeOf(shape, view, `${name} ${hint}`) : ['undefined'];
  const given = typeOf(request.shape(), 'input', 'Request');
  const details = faults.map((fault) => {
    const message = response.faults.find(fault);
    const detail = typeOf(message?.body.shape, 'input', `Fault ${fault}`);
    const shortForms = shortFormsOf(writer, message, `${name} Fault ${fault}`);
    return `${propertyKey(fault)}: ${unionOf([...shortForms, ...detail])}`;
  });
  return {
    request: given,
    args: [argumentsOf(writer, request.message, `${name} Request`)],
    received: typeOf(request.shape(), 'decoded', 'Request'),
    response: response.message ? typeOf(response.shape(), 'decoded', 'Response') : ['Record<string, never>'],
    reply: [
      ...shortFormsOf(writer, response.message, `${name} Response`),
      ...typeOf(response.shape(), 'input', 'Response'),
    ],
    faults: [details.length === 0 ? 'Record<never, never>' : `{ ${details.join('; ')} }`],
  };
}

export function soapRunTypes({ name, faults, codecs }: SoapOperation, writer: TypeWriter): RunTypeSources {
  const failure = (declared: string): string =>
    `{ name?: ${declared}; code: string; subcodes?: string[]; reason: string; detail?: unknown }`;
  return {
    members: {
      body: writer.typeOf(codecs.request.shape() ?? { kind: 'any' }, 'decoded', `${name} Request`),
      frame: [],
      failure: [failure(unionOf(faults.map(quoted)))],
    },
    aliases: [],
    otherNames: [],
    isStreamed: false,
  };
}
