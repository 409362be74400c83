import { percentileOf } from '@rehearsal/load';
import type { Backlog } from '../result-data';
import { meanOf } from '../statistics/moments';
import { FEWEST_JOBS, type Span } from './load-flows';
import type { Flow, Job } from './work-log';

/** A hiccup of the machine's can delay work by this many milliseconds. */
export const SLACK = 250;

/** Jobs that end within this many milliseconds may have been acknowledged as one batch. */
const TOGETHER = 10;

interface Lag extends Backlog {
  readonly flow: Flow;
  /** Whether the messages waited for their receiver, rather than inside their sender. */
  readonly isAtReceiver: boolean;
}

type Delays = Pick<Backlog, 'before' | 'after'>;

/** The time by which a share of the load had come. */
type Pace = (share: number) => number;

/** Medians around the first and the third quartile, which the start and the end of a load do not bend. */
function earlyAndLate(delays: readonly number[]): Delays {
  const around = (share: number): number => {
    const [from, to] = [Math.floor((share - 0.1) * delays.length), Math.ceil((share + 0.1) * delays.length)];
    return percentileOf(Float64Array.from(delays.slice(from, to)).sort(), 0.5);
  };
  return { before: around(0.25), after: around(0.75) };
}

function chiefDebtor(jobs: readonly Job[], { to, consumers }: Flow): string | undefined {
  if (to !== undefined) return to;
  const debts = new Map<string | undefined, number>();
  for (const { debtors = consumers } of jobs) {
    for (const role of debtors) debts.set(role, (debts.get(role) ?? 0) + 1);
  }
  return [...debts].sort(([, one], [, other]) => other - one)[0]?.[0];
}

/** The delay of each finished job. Those of a batch share theirs, since its first job waits for its last. */
function delaysOf(done: readonly Job[]): number[] {
  const batches: Job[][] = [];
  for (const job of done.toSorted((one, other) => Number(one.end) - Number(other.end))) {
    const batch = batches.at(-1);
    if (batch && Number(job.end) - Number(batch[0]?.end) <= TOGETHER) batch.push(job);
    else batches.push([job]);
  }
  const delays = new Map<Job, number>();
  for (const batch of batches) {
    const delay = meanOf(batch.map(({ start, end }) => Number(end) - start));
    for (const job of batch) delays.set(job, delay);
  }
  return done.map((job) => delays.get(job) as number);
}

/** Whether what is undone is only a last batch that never filled: while the load lasted, others waited as long. */
function isRemainder(undone: readonly Job[], done: readonly Job[], { jobs }: Flow): boolean {
  const longest = done.reduce((most, { start, end }) => Math.max(most, Number(end) - start), 0);
  const earliest = (jobs.at(-1) as Job).start - longest - SLACK;
  const overdue = undone.filter(({ start, isHandedOver }) => !isHandedOver || start < earliest);
  return overdue.length < FEWEST_JOBS && undone.length <= done.length;
}

/** Each message takes longer than those before it to be answered or acknowledged, or it never is. */
function lagAtReceiver(flow: Flow, span: Span): Lag | undefined {
  const isAbandoned = ({ isUntaken }: Job): boolean => isUntaken === true && flow.consumers.size > 0;
  const endOf = (job: Job): number => (isAbandoned(job) ? Infinity : (job.end ?? Infinity));
  const left = flow.jobs.filter((job) => endOf(job) > Math.max(span.end, job.start) + SLACK);
  if (left.length < FEWEST_JOBS) return undefined;
  const done = flow.jobs.filter((job) => endOf(job) < Infinity);
  const undone = flow.jobs.filter((job) => endOf(job) === Infinity);
  const { before, after } = earlyAndLate(delaysOf(done));
  const isGrowing = after > before * 1.5 + SLACK;
  if (!isGrowing && (undone.length < FEWEST_JOBS || isRemainder(undone, done, flow))) return undefined;
  const role = chiefDebtor(left, flow);
  const { queue } = undone.at(-1) ?? {};
  return { role, queue, messages: left.length, before, after, isGrowing, flow, isAtReceiver: true };
}

/** When each share of the load came, by the busiest flow that began before this one and ended with the load. */
function observedPace(flow: Flow, all: readonly Flow[], { end }: Span): Pace | undefined {
  const [jobs] = all
    .slice(0, all.indexOf(flow))
    .map((other) => other.jobs)
    .filter((other) => other.every(({ start }) => start <= end + SLACK))
    .sort((one, other) => other.length - one.length);
  return jobs && ((share) => (jobs[Math.floor(share * jobs.length)] as Job).start);
}

/** The sender passes its work on more slowly than the load came, as from a queue of its own. */
function lagAtSender(flow: Flow, all: readonly Flow[], span: Span): Lag | undefined {
  const { jobs, from: role } = flow;
  const { start, end, evenSends } = span;
  const messages = jobs.filter((job) => job.start > end + SLACK).length;
  if (messages < FEWEST_JOBS) return undefined;
  const delaysAt = (pace: Pace): Delays =>
    earlyAndLate(jobs.map((job, place) => Math.max(0, job.start - pace(place / jobs.length))));
  // Unless every request causes one, chance alone moves the messages off an even pace: by this, at two deviations.
  const chance = jobs.length >= (evenSends ?? Infinity) ? 0 : (end - start) / Math.sqrt(jobs.length);
  const grows = ({ before, after }: Delays): boolean => after > before + Math.max(SLACK, chance);
  const delays = delaysAt((share) => start + share * (end - start));
  // A test's own load may well have begun slowly.
  const observed = evenSends === undefined ? observedPace(flow, all, span) : undefined;
  if (!grows(delays) || (observed && !grows(delaysAt(observed)))) return undefined;
  return { role, messages, ...delays, isGrowing: true, flow, isAtReceiver: false };
}

/** A role that waits for one which has fallen behind is not to blame itself. */
function rootOf(lag: Lag, others: readonly Lag[]): Lag {
  const cause = others.find(
    ({ flow, isAtReceiver }) => isAtReceiver && flow.kind === 'request' && flow.from === lag.role,
  );
  return cause
    ? rootOf(
        cause,
        others.filter((other) => other !== cause),
      )
    : lag;
}

/** Where work piled up. Whatever follows a backlog comes late too, so the first in the order of flow counts. */
export function findBacklog(flows: readonly Flow[], span: Span): Backlog | undefined {
  const lags = flows
    .toSorted((one, other) => (one.jobs[0]?.start ?? 0) - (other.jobs[0]?.start ?? 0))
    .flatMap((flow, _, all) => lagAtReceiver(flow, span) ?? lagAtSender(flow, all, span) ?? []);
  const growing = lags.filter(({ isGrowing }) => isGrowing);
  const suspects = growing.length > 0 ? growing : lags;
  const [first, ...others] = suspects;
  if (first === undefined) return undefined;
  const { role, queue, messages, before, after, isGrowing } = rootOf(first, others);
  return { role, ...(queue !== undefined && { queue }), messages, before, after, isGrowing };
}
