import type { DescMessage, DescOneof } from '@bufbuild/protobuf';
import { UNKNOWN_KEY } from '@rehearsal/core';
import type { Field, Group, ObjectShape, Shape } from '@rehearsal/shapes';
import { lazy } from '@rehearsal/support';
import { commentOf } from '../schema/comments';
import type { FieldPlan, MessagePlan } from './field-plan';

export function groupOf(members: Group['members']): Group {
  return { kind: 'sequence', minOccurs: 1, maxOccurs: 1, members };
}

export function requiredField(name: string, shape: Shape): Field {
  return { kind: 'field', name, shape, minOccurs: 1, maxOccurs: 1, repeated: false };
}

function fieldOf({ key, desc, form, codec, keyCodec, oneof }: FieldPlan): Field {
  const shape: Shape = keyCodec
    ? { kind: 'object', content: groupOf([]), additional: codec.shape, keys: keyCodec.shape }
    : codec.shape;
  return {
    kind: 'field',
    name: key,
    alias: desc.kind === 'field' && desc.jsonName !== key ? desc.jsonName : undefined,
    description: commentOf(desc),
    shape,
    minOccurs: form === 'required' || oneof ? 1 : 0,
    maxOccurs: form === 'list' ? Infinity : 1,
    repeated: form === 'list',
    defaulted: form === 'implicit' || form === 'map',
    whenAbsent:
      form === 'list'
        ? []
        : form === 'map'
          ? {}
          : form === 'implicit' && codec.kind === 'scalar'
            ? codec.zero
            : undefined,
  };
}

function contentOf({ fields }: MessagePlan): Group {
  const members: (Field | Group)[] = [];
  const choices = new Map<DescOneof, Field[]>();
  for (const field of fields) {
    const { oneof } = field;
    if (oneof && !choices.has(oneof)) {
      const branches: Field[] = [];
      choices.set(oneof, branches);
      members.push({ kind: 'choice', minOccurs: 0, maxOccurs: 1, members: branches });
    }
    ((oneof && choices.get(oneof)) ?? members).push(fieldOf(field));
  }
  return groupOf(members);
}

/** Such as `OrderLine` for `shop.Order.Line`. */
function nameOf({ name, parent }: DescMessage): string {
  return parent ? nameOf(parent) + name : name;
}

export function messageShape(desc: DescMessage, plan: () => MessagePlan): ObjectShape {
  const content = lazy(() => contentOf(plan()));
  return {
    kind: 'object',
    name: nameOf(desc),
    description: commentOf(desc),
    reserved: UNKNOWN_KEY,
    get content() {
      return content();
    },
  };
}
