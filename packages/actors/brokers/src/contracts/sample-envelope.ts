import { randomUUID } from 'node:crypto';
import type { DeclaredMessage } from '@rehearsal/contract';
import { clock, type PlainObject } from '@rehearsal/support';

const SOURCE = '/rehearsal';

function typeOf({ aliases, name }: DeclaredMessage): string | undefined {
  return aliases.find((alias) => alias.includes('.')) ?? name;
}

/** The attributes for a message whose schema describes only the data. */
export function attributesFor(message: DeclaredMessage, operation: string): PlainObject {
  return { specversion: '1.0', id: randomUUID(), source: SOURCE, type: typeOf(message) ?? operation };
}

/** Most schemas say only that an attribute is a string, and SDKs ask for more. One that is undefined is left out. */
function betterAttributes(sample: PlainObject, message: DeclaredMessage): PlainObject {
  const unless = (attribute: string, form: RegExp, better: unknown): PlainObject => {
    const value = sample[attribute];
    return typeof value === 'string' && form.test(value) ? {} : { [attribute]: better };
  };
  return {
    ...unless('specversion', /^(1\.0|0\.3)$/, '1.0'),
    // Consumers drop an event whose id they have seen.
    id: randomUUID(),
    ...unless('source', /^[!-~]+$/, SOURCE),
    ...unless('type', /[.:]/, typeOf(message) ?? 'event'),
    ...('time' in sample &&
      unless('time', /^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/, new Date(clock.now()).toISOString())),
    ...('datacontenttype' in sample && unless('datacontenttype', /^\w+\/[\w.+-]+/, 'application/json')),
    ...('dataschema' in sample && unless('dataschema', /^[a-z][\w+.-]*:\S+$/, 'urn:rehearsal:data')),
    ...('data' in sample && { data_base64: undefined }),
  };
}

/** A sample of an envelope's schema as a valid CloudEvent, as far as the schema allows that. */
export function asValidEnvelope(sample: PlainObject, message: DeclaredMessage): PlainObject {
  const flawsOf = (value: PlainObject): number => message.payload.validate(value).length;
  return Object.entries(betterAttributes(sample, message)).reduce((envelope, [name, value]) => {
    const changed = { ...envelope, [name]: value };
    if (value === undefined) delete changed[name];
    return flawsOf(changed) <= flawsOf(envelope) ? changed : envelope;
  }, sample);
}
