import type { DescEnum, DescExtension, DescField, DescMessage, DescOneof } from '@bufbuild/protobuf';
import { SCALARS } from './scalars';
import type { MessageCodec, ScalarCodec, ValueCodec } from './value-codec';
import { SIZED, START_GROUP } from './wire';

/** As descriptors number the kinds of presence. */
const IMPLICIT: number = 2;
const REQUIRED: number = 3;

export interface Codecs {
  ofMessage(desc: DescMessage): MessageCodec;
  ofEnum(desc: DescEnum): ScalarCodec;
  extensionsOf(desc: DescMessage): readonly DescExtension[];
}

/** All that reading and writing need to know of one field, worked out once. */
export interface FieldPlan {
  readonly desc: DescField | DescExtension;
  /** Its place among the fields of its message. */
  readonly index: number;
  readonly key: string;
  /** What it adds to a path. */
  readonly step: string | undefined;
  /** `implicit` is a single value without presence. */
  readonly form: 'implicit' | 'optional' | 'required' | 'list' | 'map';
  /** Of one value, or one entry of a map. */
  readonly tag: number;
  /** The tag of all its values in one piece, if they can come so. */
  readonly packedTag: number | undefined;
  readonly writesPacked: boolean;
  /** Of its value, or of each value of a list or a map. */
  readonly codec: ValueCodec;
  readonly keyCodec: ScalarCodec | undefined;
  readonly oneof: DescOneof | undefined;
}

function codecOf(desc: DescField | DescExtension, codecs: Codecs): ValueCodec {
  if (desc.message) return codecs.ofMessage(desc.message);
  return desc.enum ? codecs.ofEnum(desc.enum) : SCALARS[desc.scalar];
}

function formOf({ fieldKind, presence }: DescField | DescExtension): FieldPlan['form'] {
  if (fieldKind === 'list' || fieldKind === 'map') return fieldKind;
  const kind: number = presence;
  if (kind === REQUIRED) return 'required';
  return kind === IMPLICIT && fieldKind !== 'message' ? 'implicit' : 'optional';
}

export function wireTypeOf(codec: ValueCodec): number {
  return codec.kind === 'scalar' ? codec.wireType : SIZED;
}

/** @param isShown Whether plain values have these fields, as those of most well-known types do not. */
export function planFields(message: DescMessage, codecs: Codecs, isShown: boolean): FieldPlan[] {
  return [...message.fields, ...codecs.extensionsOf(message)].map((desc, index) => {
    const codec = codecOf(desc, codecs);
    const form = formOf(desc);
    const key = desc.kind === 'extension' ? `[${desc.typeName}]` : desc.name;
    const isGroup = 'delimitedEncoding' in desc && desc.delimitedEncoding;
    const wireType = isGroup ? START_GROUP : form === 'map' ? SIZED : wireTypeOf(codec);
    const canPack = form === 'list' && wireTypeOf(codec) !== SIZED;
    return {
      desc,
      index,
      key,
      step: isShown ? key : undefined,
      form,
      tag: desc.number * 8 + wireType,
      packedTag: canPack ? desc.number * 8 + SIZED : undefined,
      writesPacked: canPack && desc.fieldKind === 'list' && desc.packed,
      codec,
      keyCodec: desc.fieldKind === 'map' ? SCALARS[desc.mapKey] : undefined,
      oneof: desc.oneof,
    };
  });
}

/** The fields of one message type, and the ways to find one. */
export class MessagePlan {
  readonly byNumber = new Map<number, FieldPlan>();
  /** Also by JSON name. */
  readonly byKey = new Map<string, FieldPlan>();
  readonly inWireOrder: readonly FieldPlan[];

  constructor(readonly fields: readonly FieldPlan[]) {
    for (const field of fields) if (field.desc.kind === 'field') this.byKey.set(field.desc.jsonName, field);
    for (const field of fields) {
      this.byKey.set(field.key, field);
      this.byNumber.set(field.desc.number, field);
    }
    this.inWireOrder = fields.toSorted((a, b) => a.desc.number - b.desc.number);
  }
}
