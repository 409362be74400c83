// The steps by which the types of stubs are worked out. Users have them as `StubTyping`.
export type { BodyOf, IsInParts, Literal, Offered, PartOf, PatternOf, SequenceEntry } from './serving-types';
export type {
  AnyFunction,
  Below,
  EntryOf,
  FieldOf,
  Leaf,
  Misfits,
  Missing,
  Slips,
  Strays,
} from './stub-slips';
export type {
  CallSlips,
  CheckedStub,
  DetailOf,
  EventTypes,
  FaultCalls,
  Faults,
  FaultSlips,
  GivenStub,
  Loose,
  PayloadIn,
  Positions,
  PublicationSlips,
  Replies,
  SlipsOf,
  StatusesOf,
  StubsFor,
  StubTest,
  TypedFrames,
  TypesIn,
} from './stub-types';
export type { FramesIn, Published, RepliesIn, Source, Waiver } from './told';
