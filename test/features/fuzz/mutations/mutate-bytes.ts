import { AWKWARD_TEXTS, repeated, type Mutation, type SeededRandom } from './mutation';

const AWKWARD_BYTES = [0, 1, 2, 9, 10, 13, 0x7f, 0x80, 0xc0, 0xfe, 0xff, ...Buffer.from('"&-:;<=>')];

function mutateOnce(bytes: Buffer, random: SeededRandom): Buffer {
  const at = random.integer(0, bytes.length);
  const length = random.pick([1, 1, 2, 4, 16, 200]);
  const splice = (removed: number, added: Buffer): Buffer =>
    Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  const stretch = bytes.subarray(random.integer(0, bytes.length)).subarray(0, length);
  return random.pick([
    () => splice(1, Buffer.of((bytes[at] ?? 0) ^ (1 << random.integer(0, 7)))),
    () => splice(1, Buffer.of(random.pick(AWKWARD_BYTES))),
    () => splice(0, Buffer.of(random.pick(AWKWARD_BYTES))),
    () => splice(random.pick([0, length]), Buffer.from(random.pick(AWKWARD_TEXTS))),
    () => splice(length, Buffer.alloc(0)),
    () => splice(stretch.length, stretch),
    () => splice(0, Buffer.concat(Array<Buffer>(random.pick([1, 2, 300])).fill(stretch))),
    () => bytes.subarray(0, at),
  ])();
}

/** Flips, replaces, inserts, removes, repeats and cuts off bytes. */
export const mutateBytes: Mutation = (sample, random) =>
  repeated(sample, random, (bytes) => mutateOnce(bytes, random));
