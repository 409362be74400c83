import type { DescEnum, DescExtension, DescMessage, Registry } from '@bufbuild/protobuf';
import type { Limits } from '@rehearsal/core';
import { memo } from '@rehearsal/json-schema';
import { isDataObject, lazy, type PlainObject } from '@rehearsal/support';
import { builtInSchema } from '../schema/built-in';
import { anyForm, type Packable } from './any-form';
import { enumCodec } from './enum-codec';
import { MessagePlan, planFields, type Codecs } from './field-plan';
import { messageShape } from './message-shape';
import type { MessageType } from './message-type';
import { readMessage } from './read-message';
import type { MessageCodec, ScalarCodec } from './value-codec';
import { PLAIN_FORMS, type PlainForm } from './well-known';
import { decodeWhole, encodeWhole } from './whole-message';
import { writeMessage } from './write-message';

/** A hint lists these after the contract's own. */
const BUILT_IN_NAME = /^(google\.(protobuf|rpc)|grpc|pb)\./;

const ANY = 'google.protobuf.Any';

/** An `Any` may hold a well-known type or a standard error detail that the contract does not import. */
function builtIn(name: string): DescMessage | undefined {
  return name.startsWith('google.') ? builtInSchema().registry.getMessage(name) : undefined;
}

function hasPlainForm({ typeName }: DescMessage): boolean {
  return typeName === ANY || PLAIN_FORMS.has(typeName);
}

/** The message types of one schema. Each is compiled when it is first used. */
export class MessageTypes {
  readonly #types = new Map<DescMessage, MessageType>();
  readonly #messages = new Map<DescMessage, MessageCodec>();
  readonly #enums = new Map<DescEnum, ScalarCodec>();
  readonly #extensions = lazy(() =>
    [...this.registry].filter((desc): desc is DescExtension => desc.kind === 'extension'),
  );
  readonly #codecs: Codecs = {
    ofMessage: (desc) => memo(this.#messages, desc, () => this.#compile(desc)),
    ofEnum: (desc) => memo(this.#enums, desc, () => enumCodec(desc)),
    extensionsOf: ({ proto, typeName }) =>
      proto.extensionRange.length === 0
        ? []
        : this.#extensions().filter(({ extendee }) => extendee.typeName === typeName),
  };

  /** @param registry Resolves extensions, and the type in an `Any`. */
  constructor(
    private readonly registry: Registry,
    private readonly limits: Limits,
  ) {}

  of(desc: DescMessage): MessageType {
    return memo(this.#types, desc, () => {
      const codec = this.#codecs.ofMessage(desc);
      const { maxDepth } = this.limits;
      const nothing = hasPlainForm(desc) ? undefined : {};
      return {
        name: desc.typeName,
        shape: codec.shape,
        decode: (bytes) => decodeWhole(desc.typeName, codec, bytes, maxDepth),
        encode: (value, violations) =>
          encodeWhole(codec, value === undefined ? nothing : value, violations, maxDepth),
      };
    });
  }

  #compile(desc: DescMessage): MessageCodec<PlainObject> {
    const plan = lazy(() => new MessagePlan(planFields(desc, this.#codecs, !hasPlainForm(desc))));
    const form: PlainForm | undefined =
      desc.typeName === ANY ? anyForm(this.#packable()) : PLAIN_FORMS.get(desc.typeName)?.(plan);
    return {
      kind: 'message',
      shape: form?.shape ?? messageShape(desc, plan),
      takesNull: form?.takesNull ?? false,
      read(input, spans) {
        const fields = readMessage(plan(), input, spans);
        return form ? form.fromFields(fields, input) : fields;
      },
      check(value, output) {
        if (form) return form.toFields(value, output);
        return isDataObject(value) ? value : output.mismatch('an object', value);
      },
      write: (fields, output) => writeMessage(plan(), fields, output),
    };
  }

  #packable(): Packable {
    return {
      maxDepth: this.limits.maxDepth,
      find: (name) => {
        const desc = this.registry.getMessage(name) ?? builtIn(name);
        return desc && { codec: this.#codecs.ofMessage(desc), isBare: hasPlainForm(desc) };
      },
      names: () =>
        [...this.registry, ...builtInSchema().registry]
          .filter(({ kind }) => kind === 'message')
          .map(({ typeName }) => typeName)
          .sort((one, other) => Number(BUILT_IN_NAME.test(one)) - Number(BUILT_IN_NAME.test(other))),
    };
  }
}
