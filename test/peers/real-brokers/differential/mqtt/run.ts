import { inTime, until, type OpenRoute, type Route } from '../route';
import { Device } from './device';
import { planOf } from './generate';
import { Onlooker } from './onlooker';
import type { Action, Step } from './program';

interface Seen {
  readonly wills: string[];
}

/** One run of one program. */
class Run {
  readonly devices = new Map<string, Device>();
  readonly published: string[] = [];

  constructor(
    private readonly route: Route,
    private readonly onlooker: Onlooker,
  ) {}

  /** `wills` are those that the direct run had seen by the end of this step. */
  async take({ action, ousts, timedWill }: Step, wills?: string[]): Promise<Seen> {
    const { devices, onlooker } = this;
    if (action.do === 'connect') {
      const device = new Device(await this.route.urlFor(action.on), action.login);
      devices.set(action.on, device);
      await device.connected();
    }
    const [device, involved] = [devices.get(action.on)!, [...devices]];
    if (ousts) await inTime('A takeover', devices.get(ousts)!.closed);
    if (action.do === 'end') await onlooker.watchEnd(device.login.clientId, () => device.perform(action));
    else await device.perform(action).then(() => device.ping());
    if (ousts) devices.delete(ousts);
    if (action.do === 'end') devices.delete(action.on);
    if (action.do === 'publish')
      this.published.push(...action.messages.map(({ label }) => `${action.on} ${label}`));
    if (timedWill) await until(`The will ${timedWill}`, true, () => onlooker.wills.includes(timedWill));
    if (wills) await until(`The wills after ${JSON.stringify(action)}`, wills, () => onlooker.wills);
    await this.#quiesce();
    const packets = Object.fromEntries(involved.map(([role, one]) => [role, one.take()]));
    return { ...packets, wills: [...onlooker.wills] };
  }

  /** Pings all until a round brings nothing new, so that every handshake is over. */
  async #quiesce(): Promise<void> {
    const all = [...this.devices.values(), this.onlooker.device];
    const count = (): number => all.reduce((sum, { packets }) => sum + packets, 0);
    for (let quiet = 0; quiet < 2;) {
      const before = count();
      await Promise.all(all.map((device) => device.ping()));
      quiet = count() === before ? quiet + 1 : 0;
    }
  }
}

export async function run(
  program: readonly Action[],
  open: OpenRoute,
  seen: unknown[],
  first?: unknown[],
): Promise<void> {
  const plan = planOf(program);
  // While a client owes an acknowledgement, nothing settles.
  for (const on of [...plan.model.muted] as Action['on'][]) plan.add({ on, do: 'end', how: 'abruptly' });
  const onlooker = new Onlooker();
  await onlooker.start();
  try {
    await using route = await open();
    const one = new Run(route, onlooker);
    try {
      for (const step of plan.steps) {
        const { wills } = (first?.[seen.length] ?? {}) as Partial<Seen>;
        seen.push({ step: seen.length, action: step.action.do, ...(await one.take(step, wills)) });
      }
      const wills = onlooker.wills.map((label) => `${label['will-'.length]} ${label}`);
      await route.check({ effective: [...one.published, ...wills], voided: [] });
    } finally {
      for (const { client, closed } of one.devices.values()) {
        client.end(!client.connected);
        await inTime('Disconnecting', closed).catch(() => client.stream.destroy());
      }
    }
  } finally {
    await onlooker.cleanUp();
  }
}
