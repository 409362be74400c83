import { html, type Child } from '../dom';
import type { Lanes } from './lanes';

/** A name wraps, and one that is longer than this loses its middle. */
const LONGEST_NAME = 96;

function shortened(name: string): string {
  const letters = [...name];
  if (letters.length <= LONGEST_NAME) return name;
  return `${letters.slice(0, LONGEST_NAME / 4).join('')}…${letters.slice(-LONGEST_NAME * 0.75).join('')}`;
}

function breakable(name: string): Child[] {
  return name.split(/(?<=[./_:])/).flatMap((part) => [part, html('wbr')]);
}

function kindOf(role: string, { mocks }: Lanes): string {
  return mocks.has(role) ? 'mock' : role.startsWith('(') ? 'nameless' : '';
}

export function drawHeads(lanes: Lanes): HTMLElement[] {
  return lanes.roles.map((role) =>
    html(
      'div',
      { class: kindOf(role, lanes), title: role },
      html('b', {}, ...breakable(shortened(role)), lanes.mocks.has(role) && html('small', {}, 'mock')),
    ),
  );
}

export function drawLines(lanes: Lanes): HTMLElement[] {
  return lanes.roles.map((role) => html('i', kindOf(role, lanes)));
}
