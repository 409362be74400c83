// The steps by which the types of a run's clients and mocks are worked out. Users have them as `RunTyping`.
export type {
  ContractNamed,
  EndName,
  Mockable,
  MockName,
  Parties,
  PartyName,
  RoleNamed,
} from './party-names';
export type { AsNumber, Digit, OtherStatuses, RestReplies, StatusesIn, StatusesUnder } from './rest-results';
export type {
  AnyClient,
  ByProtocol,
  ClientFor,
  Frames,
  ReplyMessage,
  RequestIn,
  ResponseIn,
  RestArguments,
  RestResultIn,
  SendMany,
  SoapArguments,
  SoapFields,
  Validated,
  Validating,
} from './role-clients';
export type { MockFor, MockTrace, Publish, Subscribed } from './role-mocks';
