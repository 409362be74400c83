import { ProtocolError } from '@rehearsal/support';
import type { ResponseOf } from '../wire/api';
import { ApiVersions } from '../wire/apis/cluster';
import { Produce } from '../wire/apis/records';
import { Reader } from '../wire/bytes';
import { ERRORS } from '../wire/error-codes';
import { writeResponse, type RequestHead } from '../wire/frames';
import { follow, type Follower } from './follower';

type Range = ResponseOf<typeof ApiVersions>['apis'][number];

/** Records would reach consumers by way of these, and we would not know who has got what. */
const WITHHELD = new Map([
  [76, 'ShareGroupHeartbeat'],
  [78, 'ShareFetch'],
  [79, 'ShareAcknowledge'],
  [88, 'StreamsGroupHeartbeat'],
]);

/** The requests and versions that services may use: all that we need not read, and what we can follow. */
export class Offer {
  readonly #followers = new Map<number, Follower[]>();

  constructor(followers: readonly Follower[]) {
    const versions = follow(ApiVersions, {
      plan: () => ({
        onResponse: (response) => ({
          ...response,
          apis: response.apis.flatMap((one) => this.#narrowed(one)),
        }),
      }),
    });
    for (const follower of [versions, ...followers])
      this.#followers.set(follower.api.key, [...(this.#followers.get(follower.api.key) ?? []), follower]);
  }

  /** Throws for a request that was not offered. */
  followersOf({ key, version }: RequestHead): readonly Follower[] {
    const withheld = WITHHELD.get(key);
    if (withheld)
      throw new ProtocolError(
        `It sent ${withheld}, which was not offered: share groups and streams groups are not followed. Use a consumer group.`,
      );
    const followers = this.#followers.get(key) ?? [];
    for (const { api } of followers) {
      const [oldest, newest] = api.versions;
      if (version >= oldest && version <= newest) continue;
      throw new ProtocolError(
        `It sent ${api.name} in version ${version}, but only ${oldest} to ${newest} are followed. Let the client ask for the broker's versions, or set it to those of a Kafka from 1.0 to 3.0.`,
      );
    }
    return followers;
  }

  #narrowed(range: Range): Range[] {
    let { oldest, newest } = range;
    for (const { api } of this.#followers.get(range.key) ?? []) {
      // librdkafka compresses only if Produce goes back to version 0, so Kafka 4 itself lists versions that it refuses.
      if (api.key !== Produce.key) oldest = Math.max(oldest, api.versions[0]);
      newest = Math.min(newest, api.versions[1]);
    }
    return WITHHELD.has(range.key) || oldest > newest ? [] : [{ ...range, oldest, newest }];
  }
}

/** To one who asks for the versions in too new a version, Kafka says in version 0 which to ask in. */
export function fallbackFor(head: RequestHead): Buffer | undefined {
  const { key, versions } = ApiVersions;
  if (head.key !== key || head.version <= versions[1]) return undefined;
  const apis = [{ key, oldest: versions[0], newest: versions[1] }];
  return writeResponse(ApiVersions, { ...head, version: 0 }, { errorCode: ERRORS.UNSUPPORTED_VERSION, apis });
}

/** Whether an older broker has said so. Its response then does not have the layout that was asked for. */
export function isFallback({ key }: RequestHead, response: Buffer): boolean {
  return key === ApiVersions.key && new Reader(response, 8).integer(2) === ERRORS.UNSUPPORTED_VERSION;
}
