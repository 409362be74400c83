export { BaseOperation } from './base-operation';
export type { Codecs, MessageCodec, RequestCodec, RequestParts, ResponseCodec } from './codecs';
export { Findings, type ContractDifference, type Sides } from './compatibility/findings';
export { formatContractDifferences } from './compatibility/format-contract-differences';
export type { Contract, Protocol } from './contract';
export type { ContractFormat, DocumentLoader, RunTypeSources, TypeSources } from './contract-format';
export { checkContractOptions, CONTRACT_OPTION_NAMES, type ContractOptions } from './contract-options';
export type { ContractTypes, OperationTypes, Untyped } from './contract-types';
export type {
  ChannelBinding,
  ChannelParameters,
  DeclaredMessage,
  EventPlace,
  EventReading,
  EventWriteOptions,
  ProtocolFacts,
  WireEvent,
  WrittenEvent,
} from './event-binding/channel-binding';
export { combineEvents, verdictOf } from './event-binding/combine-events';
export type { ContractEvents, EventMatch, EventVerdict } from './event-binding/contract-events';
export type { OperationEvents } from './event-binding/operation-events';
export type { Fault } from './fault';
export {
  FORMAT_OPTION_NAMES,
  formatOptionsOf,
  type FormatOptions,
  type SoapOptions,
  type WsSecurity,
} from './format-options';
export type { ContractWire, StandardCall, RequestReading } from './http-binding/contract-wire';
export type { FramedWire } from './http-binding/framed-wire';
export type { OperationWire, PreparedResponse } from './http-binding/operation-wire';
export type { Reading, WriteOptions } from './http-binding/reading';
export { replaceBody } from './http-binding/replace-body';
export type { ReplyCheck, ReplyChecker, ReplyProblem } from './http-binding/reply-check';
export type { Direction } from './direction';
export type { InteractionStyle, Operation, SampleOptions } from './operation';
export type { ImportReader, ImportSearch, SourceDocument } from './source-document';
export { below } from './violations/below';
export { bodyMisfits } from './violations/body-misfits';
export { distinctViolations } from './violations/distinct-violations';
export { isLikelier, isRuledOut, type Likeness } from './event-binding/likeness';
export { isSlip } from './is-slip';
export type { DeclaredKey, WireKey } from './event-binding/channel-binding';
