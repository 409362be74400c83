import type { ContractOptions, OperationWire } from '@rehearsal/contract';
import { Redactor, type Limits } from '@rehearsal/core';
import {
  authHeaders,
  checkHeaders,
  DEFAULT_TIMEOUT,
  grpcStatusOf,
  isGrpc,
  urlAuth,
  type HttpCaller,
  type WireResponse,
} from '@rehearsal/http';
import { ContractError, messageOf } from '@rehearsal/support';
import { GrpcContract } from '../grpc/grpc-contract';
import { onlyPayloadOf } from '../grpc/read-body';

interface Answer {
  readonly list_services_response?: { readonly service: readonly { readonly name: string }[] };
  readonly file_descriptor_response?: { readonly file_descriptor_proto: readonly Buffer[] };
  readonly error_response?: { readonly error_message: string };
}

/** The server gives no contract, as against a broken one. */
export class NoReflection extends ContractError {
  constructor(
    problem: string,
    file: string,
    /** Whether it answered in gRPC all the same. */
    readonly speaksGrpc: boolean,
  ) {
    super(problem, { file });
  }
}

/** Puts questions to one server's reflection, each in a call of its own. */
export class ReflectionAsker {
  readonly #contract: GrpcContract;
  #version = 'v1';

  constructor(
    private readonly address: URL,
    private readonly http: HttpCaller,
    private readonly options: ContractOptions,
    private readonly limits: Limits,
  ) {
    this.#contract = new GrpcContract(undefined, limits);
  }

  /** The first question, which also finds the version that the server has. */
  async services(): Promise<string[]> {
    const question = { list_services: '*' };
    let response = await this.#send(question);
    if (grpcStatusOf(response).code === 'UNIMPLEMENTED') {
      this.#version = 'v1alpha';
      response = await this.#send(question);
    }
    const { list_services_response: list, error_response: error } = this.#read(response);
    if (list) return [...new Set(list.service.map(({ name }) => name))];
    throw this.#broken(`lists no services. ${error?.error_message ?? ''}`.trim());
  }

  /** Serialized `FileDescriptorProto`s; none if the server does not know what was asked for. */
  async files(
    question: { file_by_filename: string } | { file_containing_symbol: string },
  ): Promise<readonly Buffer[]> {
    const response = await this.#send(question);
    if (grpcStatusOf(response).code === 'NOT_FOUND') return [];
    return this.#read(response).file_descriptor_response?.file_descriptor_proto ?? [];
  }

  get #wire(): OperationWire {
    return this.#contract.operation(`grpc.reflection.${this.#version}.ServerReflection/ServerReflectionInfo`)
      .wire;
  }

  get #credentials(): Record<string, string | string[]> {
    const { auth = urlAuth(this.address), headers = {} } = this.options;
    return { ...checkHeaders(authHeaders(auth)), ...checkHeaders(headers) };
  }

  #send(question: object): Promise<WireResponse> {
    const { timeout = DEFAULT_TIMEOUT, signal } = this.options;
    const request = this.#wire.writeRequest(question);
    const headers = { ...this.#credentials, ...request.headers };
    const { maxBodyBytes } = this.limits;
    return this.http.send(this.address, { ...request, headers }, { timeout, signal, maxBodyBytes });
  }

  #read(response: WireResponse): Answer {
    if (!isGrpc(response.headers) || grpcStatusOf(response).code !== 'OK') throw this.#refusal(response);
    try {
      const reading = this.#wire.framed?.readFrame('response', onlyPayloadOf(response, this.limits));
      if (reading?.body) return reading.body.value as Answer;
      throw new Error(reading?.problem);
    } catch (error) {
      throw this.#broken(`gave an answer that cannot be read. ${messageOf(error)}`);
    }
  }

  #refusal(response: WireResponse): NoReflection {
    const { origin } = this.address;
    const { code, message, problem } = grpcStatusOf(response);
    const advice = /UNAUTHENTICATED|PERMISSION_DENIED/.test(code)
      ? ' Give credentials with the option auth or headers.'
      : '';
    if (problem !== undefined && !isGrpc(response.headers))
      return new NoReflection(
        `answered gRPC's reflection with HTTP ${response.status}, and not in gRPC.${advice}`,
        origin,
        false,
      );
    if (code === 'UNIMPLEMENTED') {
      const remedy = 'Turn that on in the server, or give its .proto file or descriptor set as the contract.';
      return new NoReflection(`speaks gRPC, but has no reflection. ${remedy}`, origin, true);
    }
    const reason = message === '' ? '' : ` (${Redactor.of([this.#credentials]).text(message)})`;
    return new NoReflection(`its reflection answered ${code}${reason}.${advice}`, origin, true);
  }

  #broken(problem: string): ContractError {
    return new ContractError(`its reflection ${problem}`, { file: this.address.origin });
  }
}
