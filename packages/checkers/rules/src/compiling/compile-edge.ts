import { formatValue, suggest } from '@rehearsal/support';
import type { DefinitionSite } from '../definition/definition-site';
import type { Precedence } from '../definition/rule-definition';
import { compileLabel } from './compile-label';
import { BEGIN, END, type Ban, type Edge, type Point } from './compiled-rule';

const KEYS = ['from', 'to', 'without', 'next', 'previous', 'within'];

export function pointNamed(name: string, names: readonly string[], site: DefinitionSite): number {
  if (names.includes(name)) return names.indexOf(name);
  if (typeof name !== 'string') throw site.error(`expected the name of a point, not ${formatValue(name)}.`);
  throw site.error(`there is no point "${name}". ${suggest(name, names)}`);
}

/** "The next reading" is the next of any value, so a variable that only this point has is left free. */
function banOwnLabel(isWanted: unknown, id: number, points: readonly Point[], site: DefinitionSite): Ban[] {
  if (isWanted === undefined || isWanted === false) return [];
  if (isWanted !== true) throw site.error(`expected true or false, not ${formatValue(isWanted)}.`);
  const label = points.find((point) => point.id === id)?.label;
  if (label === undefined) throw site.error('begin and end have no label. Use "without" instead.');
  const shared = points.flatMap((point) => (point.id === id ? [] : point.label.uses));
  return [{ label, uses: label.uses.filter((variable) => shared.includes(variable)), pointId: id }];
}

/** `names` and `points` are all that are in sight. */
export function compileEdge(
  source: Precedence,
  names: readonly string[],
  points: readonly Point[],
  site: DefinitionSite,
): Edge {
  const { without, within, next, previous } = site.object(source, KEYS);
  const from = pointNamed(source.from, names, site.at('from'));
  const to = pointNamed(source.to, names, site.at('to'));
  if (from === END) throw site.at('from').error('nothing comes after "end".');
  if (to === BEGIN) throw site.at('to').error('nothing comes before "begin".');
  if (within !== undefined && !(typeof within === 'number' && within >= 0)) {
    throw site
      .at('within')
      .error(`expected a number of milliseconds, 0 or more, not ${formatValue(within)}.`);
  }
  if (within !== undefined && (from === BEGIN || to === END)) {
    throw site.at('within').error('begin and end have no time. Put the bound between two messages.');
  }
  const forbidden = without === undefined ? [] : [compileLabel(without, site.at('without'))];
  const bans = [
    ...forbidden.map((label) => ({ label, uses: label.uses })),
    ...banOwnLabel(next, to, points, site.at('next')),
    ...banOwnLabel(previous, from, points, site.at('previous')),
  ];
  return { from, to, bans, within, source };
}
