import { parseMediaType } from '@rehearsal/http';

/** Libraries use these labels where nobody told them better. */
const VAGUE = /^[^/]*$|\*|^text\/plain$|\/octet-stream$/;

/** Without its parameters, and with one name for all that Avro or Protobuf goes by. Undefined for one that tells nothing. */
export function mediaTypeOf(contentType: string | undefined): string | undefined {
  const { type } = parseMediaType(contentType);
  if (VAGUE.test(type)) return undefined;
  if (type.includes('protobuf') && !/json|cloudevents/.test(type)) return 'application/x-protobuf';
  return type.includes('avro') && !/json|cloudevents/.test(type) ? 'application/avro' : type;
}

/** Whether a consumer that goes by the event's label would decode it in another way than the contract says. */
export function contradicts(label: string, declared: string | undefined): boolean {
  if (label === declared) return false;
  const [one, other] = [label, declared].map(mediaTypeOf);
  // A CloudEvent's envelope has a notation of its own, whatever its data is in.
  if (one === undefined || other === undefined || `${one} ${other}`.includes('cloudevents')) return false;
  const notationOf = (type: string): string => /json|xml/.exec(type)?.[0] ?? type;
  return notationOf(one) !== notationOf(other);
}
