import type { Vocabulary } from '@rehearsal/core';
import type { Definition } from '../definition/definition';
import { callerOf } from '../definition/reference';
import { isStartedByRun } from '../definition/service-plan';
import type { Casting } from './casting';
import { advertisedIn, traceableIn } from './senders';

/** Tells a run's trace who is there and who can call whom. The interceptors and brokers add their contracts. */
export function introduceCast(
  vocabulary: Vocabulary,
  { cast, tester, addresses }: Definition,
  casting: Casting,
): void {
  vocabulary.isComplete = true;
  vocabulary.tester = tester;
  vocabulary.addParty(tester);
  for (const { name, player } of cast.callees) vocabulary.addParty(name, player?.name);
  const advertised = advertisedIn(casting.started);
  const traceable = traceableIn(casting.started);
  for (const { player, references } of casting.started) {
    const dialled = (isStartedByRun(player.service) ? addresses : []).flatMap(({ owner }) =>
      owner.kind === 'partner' ? [{ callee: owner.callee, caller: callerOf(player, owner.callee) }] : [],
    );
    const learnt = (traceable.includes(player) ? advertised : [])
      .filter((callee) => callee.player !== player)
      .map((callee) => ({ callee, caller: callerOf(player, callee) }));
    for (const to of [
      ...references.filter((reference) => reference.kind === 'partner'),
      ...dialled,
      ...learnt,
    ]) {
      // A service with several roles may call for any of them.
      const senders = to.caller && (to.caller.role ? [to.caller.role] : player.roles.map(({ name }) => name));
      for (const from of senders ?? [undefined]) vocabulary.addLink({ from, to: to.callee.name });
    }
  }
  const outside = casting.started
    .map(({ player }) => player)
    .filter(({ service }) => !isStartedByRun(service));
  for (const role of cast.roles) {
    const players = casting.mocked.has(role) || role.name === tester ? [] : cast.playersOf(role);
    if (players.length > 0 && players.every((player) => outside.includes(player)))
      vocabulary.unheard.add(role.name);
  }
}
