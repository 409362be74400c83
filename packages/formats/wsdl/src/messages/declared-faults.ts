import type { Fault, WriteOptions } from '@rehearsal/contract';
import { sampleShape, type Field, type Shape } from '@rehearsal/shapes';
import { formatValue, suggest, UsageError } from '@rehearsal/support';
import type { SchemaSet } from '@rehearsal/xsd';
import type { Reply } from '../envelope/write-envelope';
import { writeFault } from '../envelope/write-fault';
import type { BodyCodec } from './body-codec';
import type { FaultValue } from './fault-value';
import type { OperationBinding } from './operation-binding';
import { SoapMessage } from './soap-message';
import { untypedDetail } from './untyped-detail';

/** The faults of one operation, and the way to raise any other. */
export class DeclaredFaults {
  readonly codecs: readonly BodyCodec[];
  /** Has an empty body, and the header blocks of the operation's reply. */
  readonly undeclared: SoapMessage;
  readonly #messages: readonly SoapMessage[];
  readonly #operation: OperationBinding;

  constructor(operation: OperationBinding, schemas: SchemaSet) {
    const { headers, otherHeaders } = operation.response ?? operation.request;
    const empty = { name: 'Fault', parts: [], encoding: undefined };
    this.#operation = operation;
    this.#messages = operation.faults.map(
      (body) =>
        new SoapMessage(
          `The ${body.name} fault of ${operation.name}`,
          { body, headers, otherHeaders, action: body.action },
          schemas,
        ),
    );
    this.codecs = this.#messages.map(({ body }) => body);
    this.undeclared = new SoapMessage(
      `The fault of ${operation.name}`,
      { body: empty, headers, otherHeaders, action: '' },
      schemas,
    );
  }

  /** Of the value of any of its faults. One that is not declared has no name, and any detail. */
  get shape(): Shape {
    const text: Shape = { kind: 'string' };
    const fields: Record<keyof FaultValue, Shape> = {
      name: { kind: 'string', values: this.codecs.map(({ name }) => name) },
      code: text,
      subcodes: { kind: 'array', items: text },
      reason: text,
      detail: { kind: 'any' },
    };
    const members = Object.entries(fields).map(([name, shape]): Field => ({
      kind: 'field',
      name,
      shape,
      repeated: false,
      minOccurs: 0,
      maxOccurs: 1,
    }));
    return { kind: 'object', content: { kind: 'all', members, minOccurs: 1, maxOccurs: 1 } };
  }

  /** By the fault's name or that of its element. */
  find(name: string): SoapMessage | undefined {
    return (
      this.#messages.find(({ body }) => body.name === name) ??
      this.#messages.find(({ body }) => body.firstElement?.name === name)
    );
  }

  reply(fault: Fault, options: WriteOptions): Reply {
    const { version, namespace } = this.#operation;
    const declared = fault.name === undefined ? undefined : this.#get(String(fault.name));
    const { code = 'Server', reason = declared?.body.name ?? 'The service failed.' } = fault;
    for (const [name, text] of Object.entries({ code, reason })) {
      if (typeof text !== 'string')
        throw new UsageError(`A fault's ${name} must be a string, not ${formatValue(text)}.`);
    }
    const write = (detail: string): ReturnType<typeof writeFault> =>
      writeFault(version, { code, reason, detail, namespace });
    const input = declared ? detailOf(declared, fault.detail) : {};
    return {
      status: fault.status ?? options.status ?? write('').status,
      action: declared?.action,
      encode: (asMtom) => {
        const content = (declared ?? this.undeclared).encode(input, asMtom, options);
        return { ...content, body: write(declared ? content.body : untypedDetail(fault.detail)).xml };
      },
    };
  }

  #get(name: string): SoapMessage {
    const found = this.find(name);
    if (found !== undefined) return found;
    const names = this.codecs.map((codec) => codec.name);
    throw new UsageError(`${this.#operation.name} declares no fault "${name}". ${suggest(name, names)}`);
  }
}

function detailOf(fault: SoapMessage, given: unknown): unknown {
  return given === undefined ? sampleShape(fault.body.shape, { seed: 1 }) : fault.fields.fromReply(given);
}
