import type { Vocabulary } from '@rehearsal/core';
import { ADDON, isLoopbackHost, plainHost, STRIPPED } from '@rehearsal/redirects';
import type { Definition } from '../definition/definition';
import type { FixedAddress } from '../definition/fixed-address';
import { callerOf } from '../definition/reference';
import type { ServicePlan } from '../definition/service-plan';
import { runtimeAt, type Dialler } from './dialler';
import type { RealPorts } from './real-ports';

interface Scene {
  readonly definition: Definition;
  readonly started: readonly ServicePlan[];
  readonly diallers: readonly Dialler[];
  readonly realPorts: RealPorts;
}

function isGiven({ references }: ServicePlan, { owner }: FixedAddress): boolean {
  return references.some((to) =>
    owner.kind === 'partner'
      ? to.kind === 'partner' && (to.callee === owner.callee || to.callee.role === owner.callee.role)
      : to.kind === 'broker' && to.broker === owner.name,
  );
}

function whyUncaught(dialler: Dialler, address: FixedAddress, realPorts: RealPorts): string | undefined {
  const { owner, host } = address;
  const { plan } = dialler;
  const runtime = runtimeAt(dialler, address);
  const isOwn = plan.player.roles.some(({ name }) => name === owner.name);
  if (owner.kind === 'dependency' || isOwn || isGiven(plan, address)) return undefined;
  if (runtime === undefined) return 'is a function, which shares its sockets with the test';
  if (runtime === 'preloaded') return undefined;
  if (isLoopbackHost(plainHost(host)))
    return realPorts.covers(address)
      ? undefined
      : 'may take no proxy to a port at which the run cannot listen';
  if (runtime === 'Java') return undefined;
  if (runtime === 'stripped') return STRIPPED;
  if (runtime === 'addon') return ADDON;
  if (owner.kind === 'broker') return 'is not Node, Python or Java, so its plain TCP is not caught';
  // Go's default transport takes the proxy, but one that a program has made itself does not.
  return 'is not Node, Python or Java, and has made no call through http_proxy';
}

function remedyFor({ runtime }: Dialler, owner: string): string {
  const given = `Have it take \${${owner}.url} from its "env"`;
  if (runtime === 'stripped') return `${given}, or move that setting there.`;
  return runtime === undefined ? `${given}, or run it as a command.` : `${given}.`;
}

/** Tells the trace who may dial a fixed address past the run, so that no negation passes for that. */
export function noteUncaughtWays(vocabulary: Vocabulary, scene: Scene): void {
  const { definition, started, diallers, realPorts } = scene;
  const { addresses, cast } = definition;
  for (const address of addresses) {
    const { owner, host, port } = address;
    const isLoopback = isLoopbackHost(plainHost(host));
    const others = started.filter(({ player }) => !player.roles.some(({ name }) => name === owner.name));
    for (const dialler of diallers) {
      const why = whyUncaught(dialler, address, realPorts);
      if (why === undefined) continue;
      const { player } = dialler.plan;
      const isCall = owner.kind === 'partner';
      vocabulary.uncaught.push({
        senders: [player.name, callerOf(player).role ?? [], player.roles.map(({ name }) => name)].flat(),
        role: isCall ? owner.name : undefined,
        callees: cast.roles.filter(({ options }) => options.address !== undefined).map(({ name }) => name),
        isOnlyCaller: isCall && others.length === 1,
        isDisproved: () =>
          (isCall || isLoopback) && dialler.hasLed?.[isLoopback ? 'loopback' : 'other'] === true,
        reason:
          `"${player.name}" ${why}. What it sends to ${host}:${port} may not be seen, so it cannot be ruled out. ` +
          remedyFor(dialler, owner.name),
      });
    }
  }
}
