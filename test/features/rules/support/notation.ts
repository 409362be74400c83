import type { Label, Precedence, RuleDefinition, Scenario } from 'choreo-rehearsal';

/** A proposition is a field of the payload, so that several can be true of one message. */
export function atom(name: string): Label {
  return { body: { [name]: true } };
}

type Meaning = (letter: string) => Label;

function parseLabel(text: string, meaning: Meaning): Label {
  if (text.includes('&')) return { allOf: text.split('&').map((part) => parseLabel(part, meaning)) };
  if (text.startsWith('!')) return { not: parseLabel(text.slice(1), meaning) };
  return text === 'true' ? true : meaning(text.toLowerCase());
}

function parseScenario(text: string, meaning: Meaning): Scenario {
  const points: Record<string, Label> = {};
  const order: Precedence[] = [];
  const same: string[][] = [];
  for (const part of text.split(',').filter((piece) => piece.trim() !== '')) {
    const [, left = '', sign, ban, right = ''] =
      /^\s*(\w+)\s*([:<=])(?:\[(.+)\])?\s*(\S+)\s*$/.exec(part) ?? [];
    if (sign === ':') points[left] = parseLabel(right, meaning);
    else if (sign === '=') same.push([left, right]);
    else order.push({ from: left, to: right, ...(ban && { without: parseLabel(ban, meaning) }) });
  }
  return { points, order, same };
}

/** Reads `p:P, q:Q, p <[R] q => s:S, q < s OR ...`. */
export function parseRule(name: string, text: string, meaning: Meaning = atom): RuleDefinition {
  const [when = '', required = ''] = text.split('=>');
  const consequents = required.trim() === '' ? [] : required.split(' OR ');
  return {
    name,
    when: parseScenario(when, meaning),
    require: consequents.map((part) => parseScenario(part, meaning)),
  };
}
