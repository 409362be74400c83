import { isPlainObject, type PlainObject } from '@rehearsal/support';
import type { ComposePort, ComposeService } from './project';
import type { Spot } from './spot';

const SHORT = /^(?:(?:\[(.*)\]|(.*)):(?=[^:]*:))?(?:([\d-]*):)?([\d-]+)(?:\/(tcp|udp|sctp)?)?$/i;

/** The ports of `80` or `8000-8002`. */
export function portRange(text: string, spot: Spot): number[] {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (!(Number(first) <= Number(last) && Number(last) <= 65_535))
    throw spot.error('a port must be a number up to 65535, or a rising range such as 8000-8002.');
  return Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => Number(first) + step);
}

/** One item under `ports` in the long syntax. A range gives a mapping for each port. */
export function longPorts(item: unknown, spot: Spot): PlainObject[] {
  if (isPlainObject(item)) {
    const published = item.published ?? '';
    return [
      {
        protocol: 'tcp',
        ...item,
        target: spot.at('target').count(item.target ?? ''),
        published: spot.at('published').text(published) || undefined,
      },
    ];
  }
  const [, bracketed, bare, outer, inner, protocol = 'tcp'] = SHORT.exec(spot.text(item)) ?? [];
  if (inner === undefined) throw spot.error('a port must be like 80, 8080:80 or 127.0.0.1:8080:80/tcp.');
  const targets = portRange(inner, spot);
  const published = outer ? portRange(outer, spot) : undefined;
  if (published && targets.length > 1 && published.length !== targets.length)
    throw spot.error('the two ranges must have the same length.');
  return targets.map((target, index) => ({
    target,
    published: published && (targets.length === 1 ? outer : String(published[index])),
    host_ip: (bracketed ?? bare) || undefined,
    protocol: protocol.toLowerCase(),
  }));
}

export function tcpPortsOf({ ports }: ComposeService): ComposePort[] {
  return ports.filter(({ protocol }) => protocol === 'tcp');
}
