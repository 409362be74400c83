import { ApiVersions } from '../wire/apis/cluster';
import { follow, type Follower } from './follower';

/** The requests and versions that services may use: all that we need not read, and what we can follow. */
export class Offer {
  readonly followers = new Map<number, Follower[]>();

  constructor(followers: readonly Follower[]) {
    const versions = follow(ApiVersions, {
      plan: () => ({
        onResponse: (response) => ({
          ...response,
          apis: response.apis.map((range) => {
            const newest = this.followers.get(range.key)?.[0]?.api.versions[1] ?? Infinity;
            return { ...range, newest: Math.min(range.newest, newest) };
          }),
        }),
      }),
    });
    for (const follower of [versions, ...followers])
      this.followers.set(follower.api.key, [...(this.followers.get(follower.api.key) ?? []), follower]);
  }
}
