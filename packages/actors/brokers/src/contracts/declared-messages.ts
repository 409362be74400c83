import type { DeclaredMessage, EventMatch } from '@rehearsal/contract';
import { isStructuredCloudEvent } from '@rehearsal/http';
import { fieldsIn, type Field, type Shape } from '@rehearsal/shapes';
import { bindingOf } from './channel-names';
import type { Declaration } from './declarations';

type Fields = ReadonlyMap<string, Field>;

const FIELDS = new WeakMap<DeclaredMessage, Fields>();
const MARKED = new WeakMap<DeclaredMessage, boolean>();

function fieldsInShape(shape: Shape | undefined): readonly Field[] {
  if (shape?.kind === 'union') return shape.options.flatMap(fieldsInShape);
  return shape?.kind === 'object' ? fieldsIn(shape.content) : [];
}

export function messagesOf({ operation, direction }: Declaration): readonly DeclaredMessage[] {
  return bindingOf(operation)[direction]?.messages ?? [];
}

export function messageIn(match: EventMatch): DeclaredMessage | undefined {
  return messagesOf(match).find(({ name }) => name === match.message);
}

/** The fields at the top of its payload. */
export function fieldsOf(message: DeclaredMessage): Fields {
  let fields = FIELDS.get(message);
  if (fields === undefined) {
    const { payload } = message;
    fields = new Map(
      fieldsInShape(payload.refusal ? undefined : payload.shape()).map((one) => [one.name, one]),
    );
    FIELDS.set(message, fields);
  }
  return fields;
}

/** Whether its schema is that of a whole structured CloudEvent. */
export function hasEnvelopeSchema(message: DeclaredMessage): boolean {
  return fieldsOf(message).has('specversion');
}

/** Whether its content type is that of a structured CloudEvent, whichever part its schema describes. */
export function hasEnvelopeType(message: DeclaredMessage): boolean {
  let isMarked = MARKED.get(message);
  if (isMarked === undefined) {
    isMarked = isStructuredCloudEvent({ 'content-type': message.contentType });
    MARKED.set(message, isMarked);
  }
  return isMarked;
}

/** The values that its schema allows for a field `type`, where it lists them. */
export function fixedTypesOf(message: DeclaredMessage): readonly unknown[] {
  return fieldsOf(message).get('type')?.shape.values ?? [];
}
