import type { ComposeService } from '@rehearsal/compose';

const USUAL = [80, 443, 8080];
/** A range of thousands would take as many sockets in each relay. */
const MOST = 200;

function namedBy({ environment, command = [] }: ComposeService): number[] {
  const settings = Object.entries(environment).map(([name, value]) => `${name}=${value}`);
  const found = [...settings, ...command].join(' ').matchAll(/(?:[a-z\d]:|port=)(\d{2,5})(?=$|[\s/,;?])/gi);
  return [...found].map(([, port]) => Number(port));
}

/** The ports that a container may well dial. A relay hears of a call only where it listens. */
export function likelyPorts(stated: readonly number[], services: readonly ComposeService[]): number[] {
  const declared = services.flatMap(({ ports, expose }) => [...ports.map(({ target }) => target), ...expose]);
  const all = new Set([...stated, ...USUAL, ...services.flatMap(namedBy), ...declared]);
  return [...all].filter((port) => port > 0 && port <= 65_535).slice(0, stated.length + MOST);
}
