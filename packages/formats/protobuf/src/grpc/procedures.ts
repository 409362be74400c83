import type { DescMethod, DescService } from '@bufbuild/protobuf';
import { formatValue } from '@rehearsal/support';
import type { MessageType } from '../values/message-type';
import type { MessageTypes } from '../values/message-types';
import { namesIn, pathOf, type Procedure } from './procedure';

const BYTES: MessageType = {
  name: 'bytes',
  shape: { kind: 'binary' },
  decode: (bytes) => ({ value: Buffer.from(bytes), violations: [] }),
  encode(value, violations) {
    if (ArrayBuffer.isView(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    violations.push({ path: '', message: `with no contract it is a Buffer, not ${formatValue(value, 60)}` });
    return Buffer.alloc(0);
  },
};

/** Each method goes by those of its names that no other has. */
export function proceduresOf(services: readonly DescService[], types: MessageTypes): Procedure[] {
  const methods = services.flatMap((service) => service.methods);
  const namesOf = (method: DescMethod): string[] => [...new Set(namesIn(pathOf(method)))];
  const counts = new Map<string, number>();
  for (const name of methods.flatMap(namesOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return methods.map((descriptor) => {
    const { methodKind, input, output } = descriptor;
    const path = pathOf(descriptor);
    const names = namesOf(descriptor).filter((name, index) => index === 0 || counts.get(name) === 1);
    const name = names.findLast((one) => one.includes('/')) as string;
    return {
      name,
      otherNames: names.filter((other) => other !== name),
      path,
      descriptor,
      streams: {
        request: methodKind === 'client_streaming' || methodKind === 'bidi_streaming',
        response: methodKind === 'server_streaming' || methodKind === 'bidi_streaming',
      },
      typeOf: (direction) => types.of(direction === 'request' ? input : output),
    };
  });
}

/** A method of which only the path is known. Undefined if that is no method's. */
export function undescribedProcedure(path: string): Procedure | undefined {
  const names = namesIn(path);
  if (names === undefined) return undefined;
  const [full, name, short] = names;
  return {
    name,
    otherNames: full === name ? [short] : [full, short],
    path,
    descriptor: undefined,
    streams: { request: false, response: false },
    typeOf: () => BYTES,
  };
}
