import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { loadModel, Trace, type MessageOutline, type Model, type ModelOptions } from 'choreo-rehearsal';

export const FUTURE_MARKET = path.join(__dirname, '../../../examples/future-market/future-market.bpmn');

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-models-'));
let files = 0;
afterAll(() => rmSync(folder, { recursive: true }));

export function save(content: string | Buffer, name = `model-${++files}.bpmn`): string {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
}

export function definitions(...parts: string[]): string {
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">\n${parts.join('\n')}\n</definitions>`;
}

/** Sequence flows along a path of ids, such as `start pay end`; commas separate several paths. */
export function flows(paths: string): string {
  return paths
    .split(',')
    .map((one) => one.trim().split(/\s+/))
    .flatMap((ids) =>
      ids
        .slice(1)
        .map((to, at) => `<sequenceFlow id="${ids[at]}-${to}" sourceRef="${ids[at]}" targetRef="${to}"/>`),
    )
    .join('\n');
}

/** Elements of one type, by their ids. */
export function nodes(type: string, ids: string): string {
  return ids
    .split(' ')
    .map((id) => `<${type} id="${id}"/>`)
    .join('\n');
}

/** A task written `A>B name`, or `A<>B name` if it is two-way. Its participants are A to D, or M, which has many. */
export function task(id: string, text: string, loopType = 'None'): string {
  const [, from, arrow, to, name = id] = /^(\w+)(<?>)(\w+)(?: (.*))?$/.exec(text) ?? [];
  const routes = arrow === '>' ? [`${from}${to}`] : [`${to}${from}`, `${from}${to}`];
  const refs = routes.map((route) => `<messageFlowRef>${route}</messageFlowRef>`).join('');
  const bands = `<participantRef>${from}</participantRef><participantRef>${to}</participantRef>`;
  return `<choreographyTask id="${id}" name="${name}" initiatingParticipantRef="${from}" loopType="${loopType}">${bands}${refs}</choreographyTask>`;
}

export function sub(id: string, loopType: string, ...parts: string[]): string {
  return `<subChoreography id="${id}" loopType="${loopType}"><participantRef>M</participantRef>\n${parts.join('\n')}\n</subChoreography>`;
}

export function choreography(...parts: string[]): string {
  const roles = [...'ABCDM'];
  const participants = roles.map(
    (id) =>
      `<participant id="${id}" name="${id}">${id === 'M' ? '<participantMultiplicity/>' : ''}</participant>`,
  );
  const routes = roles.flatMap((from) =>
    roles.map((to) => `<messageFlow id="${from}${to}" sourceRef="${from}" targetRef="${to}"/>`),
  );
  return `<choreography id="main">${[...participants, ...routes].join('')}\n${parts.join('\n')}\n</choreography>`;
}

export function modelOf(xml: string, options?: ModelOptions): Promise<Model> {
  return loadModel(save(definitions(xml)), options);
}

export function drawn(...parts: string[]): Promise<Model> {
  return modelOf(choreography(...parts));
}

/** Messages written `A>B pay, B>A pay fault`. `M:north` names a service, and `?` is an unknown role. */
export function outlines(text: string): MessageOutline[] {
  return text
    .split(',')
    .filter((one) => one.trim() !== '')
    .map((one) => {
      const [route = '', operation, kind] = one.trim().split(' ');
      const [[from, fromService] = [], [to, toService] = []] = route
        .split('>')
        .map((end) => (end === '?' ? [] : end.split(':')));
      return { from, fromService, to, toService, operation, kind: kind as MessageOutline['kind'] };
    });
}

export function traceOf(text: string): Trace {
  return Trace.from(outlines(text));
}

/** The verdict, and for a deviation the number of the message: `deviates at 2`. */
export function judge(model: Model, trace: string | Trace): string {
  const { verdict, deviation } = model.check(typeof trace === 'string' ? traceOf(trace) : trace);
  return deviation ? `${verdict} at ${deviation.message.id}` : verdict;
}

/** Checks each trace, given as a key, for the verdict beside it. */
export function expectVerdicts(model: Model, expected: Record<string, string>): void {
  expect(Object.fromEntries(Object.keys(expected).map((trace) => [trace, judge(model, trace)]))).toEqual(
    expected,
  );
}
