import type { Part } from '@rehearsal/xsd';
import type { SoapVersion } from '../envelope/soap-version';

// What a WSDL says about one operation at one port, before any schema is compiled.

/** The parts that make up a body, a header block or a fault's detail. */
export interface BodyBinding {
  /** Of the rpc wrapper, the header's part or the fault. */
  readonly name: string;
  readonly parts: readonly Part[];
  /** Where the binding states no namespace for the wrapper, stacks disagree on it, so any is accepted. */
  readonly rpc?: { readonly namespace: string; readonly isStated: boolean } | undefined;
  /** The `encodingStyle`; undefined for literal use. */
  readonly encoding: string | undefined;
}

export interface MessageBinding {
  readonly body: BodyBinding;
  readonly headers: readonly BodyBinding[];
  /** Those that the contract declares only for other messages. */
  readonly otherHeaders?: readonly BodyBinding[] | undefined;
  /** For WS-Addressing. */
  readonly action: string;
}

export interface FaultBinding extends BodyBinding {
  readonly action: string;
}

/** What the contract demands of every message. */
export interface Policy {
  readonly mtom: boolean;
  /** The namespace of its version of WS-Addressing. */
  readonly addressing: string | undefined;
}

export interface OperationBinding {
  readonly name: string;
  /** What tells it from its overloads. */
  readonly inputName: string;
  readonly documentation: string | undefined;
  readonly port: string;
  /** Every name that picks its port: the port's own, `Service/Port`, and the binding's. */
  readonly portNames: readonly string[];
  readonly address: string | undefined;
  /** The service's own, which qualifies its fault codes. */
  readonly namespace: string;
  readonly version: SoapVersion;
  readonly policy: Policy;
  readonly soapAction: string;
  readonly request: MessageBinding;
  readonly response: MessageBinding | undefined;
  readonly faults: readonly FaultBinding[];
}
