import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { loadModel, Trace, type MessageOutline, type Model, type ModelOptions } from 'choreo-rehearsal';
import { choreography, definitions } from './bpmn-text';

export * from './bpmn-text';

export const FUTURE_MARKET = path.join(__dirname, '../../../../examples/future-market/future-market.bpmn');

const folder = mkdtempSync(path.join(tmpdir(), 'rehearsal-models-'));
let files = 0;
afterAll(() => rmSync(folder, { recursive: true }));

export function save(content: string | Buffer, name = `model-${++files}.bpmn`): string {
  writeFileSync(path.join(folder, name), content);
  return path.join(folder, name);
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
