import type { Contract, RequestReading } from '@rehearsal/contract';
import { requestRecord, type Exchange } from '@rehearsal/exchange';
import { isGrpc } from '@rehearsal/http';
import { HttpService } from '../http-service';
import type { StubSpec } from '../mock-response';
import type { MockSettings } from '../mock-settings';
import type { MockArrival } from '../mount-fastify';
import type { Performer } from '../performer';
import { compileGrpcReply } from './compile-grpc-reply';
import { GrpcPerformer } from './grpc-performer';

/** Decides how to answer a mock's gRPC calls between two resets. */
export class GrpcService extends HttpService {
  constructor(settings: MockSettings, contract: Contract) {
    super(settings, contract, compileGrpcReply);
  }

  override addStub(name: string, spec: StubSpec): void {
    const { wire, codecs } = this.contract.operation(name);
    const looksAtBody = spec.pattern.body !== undefined || typeof spec.args[0] === 'function';
    // The codec refuses any choice by a body that has yet to come.
    if (looksAtBody && wire.framed?.streams.request) codecs.request.patternFrom(spec.args);
    super.addStub(name, spec);
  }

  override overlooks(name: string): boolean {
    const { contract } = this;
    const standard = contract.wire.standardCalls?.().map(({ operation }) => contract.operation(operation));
    const found = standard?.find(({ names }) => names.includes(name));
    // A bare `Watch` means the health service's only where the contract lists that.
    const isMeant = found !== undefined && (name.includes('/') || contract.operations.includes(found));
    return isMeant && !this.stubs.has(found);
  }

  /** Whether the call is for a stub, or else is one that must be recorded as unreadable. */
  claims(arrival: MockArrival, earlier: Exchange | undefined): boolean {
    const { name, trace } = this.settings;
    const reading = this.read(arrival);
    const { matched, problem, operation } = reading;
    if (matched === undefined || problem !== undefined) return true;
    if (!this.stubs.has(matched)) return false;
    const { from, fromService } = earlier?.request ?? {};
    const parties = { from, fromService, to: name, mocked: true };
    const draft = trace.recorder.draft(
      requestRecord(parties, arrival.request, reading, 'delivered', operation),
    );
    try {
      return this.stubs.takes(matched, draft);
    } catch {
      // The predicate will throw again, and then be reported.
      return true;
    }
  }

  protected override createPerformer(): Performer {
    return new GrpcPerformer(this.settings, this.reader, this.followUps, {
      noteProblem: (complaint, request) => this.noteProblem(complaint, request),
      objection: (request, violations) => this.objection(request, violations, 'a frame'),
    });
  }

  protected override read({ request, call }: MockArrival): RequestReading {
    const reading = this.reader.contract.wire.readRequest(request);
    const { version } = call.head;
    if (version === '2' || !isGrpc(request.headers)) return reading;
    const problem = `gRPC needs HTTP/2, and this call came in HTTP/${version}.`;
    return { ...reading, problem, violations: [{ path: '', message: problem }] };
  }
}
