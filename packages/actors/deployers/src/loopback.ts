import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';

/** A program that listens on "localhost" gets one of these, and which one depends on the system. */
export const LOOPBACKS: readonly string[] = ['127.0.0.1', '::1'];

const lookUpBoth: LookupFunction = (host, options, callback) => {
  if (host !== 'localhost') return lookup(host, options, callback);
  const addresses = LOOPBACKS.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  process.nextTick(callback, null, addresses);
};

/** Socket options under which `localhost` means either loopback address, whatever the hosts file says. */
export const EITHER_LOOPBACK = {
  lookup: lookUpBoth,
  autoSelectFamily: true,
  // A node under load is slow to accept, which is no reason to give its address up.
  autoSelectFamilyAttemptTimeout: 10_000,
} as const;
