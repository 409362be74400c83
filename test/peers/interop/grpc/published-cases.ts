/** A case of gRPC's interop test descriptions that grpc-go's client runs. */
export interface PublishedCase {
  /** What the trace must hold, as linesOf writes it. */
  readonly calls: readonly string[];
  /** The case's name in grpc-go, if it has another. */
  readonly as?: string;
  readonly flags?: readonly string[];
  /** For a server's id, which grpc-go's does not give. */
  readonly needsGrpcio?: boolean;
}

const LARGE = 'TestService/UnaryCall [271828] [314159] OK';
/** The soak cases also judge latency, which is not ours to judge. */
const soak = (count: number, ...flags: string[]): PublishedCase => ({
  calls: Array(count).fill(LARGE),
  flags: [
    `-soak_iterations=${count}`,
    '-soak_per_iteration_max_acceptable_latency_ms=100000',
    '-soak_overall_timeout_seconds=200',
    ...flags,
  ],
});

export const ORCA_BALANCER =
  '-service_config_json={"loadBalancingConfig":[{"test_backend_metrics_load_balancer":{}}]}';

export const PUBLISHED_CASES: Record<string, PublishedCase> = {
  empty_unary: { calls: ['TestService/EmptyCall [0] [0] OK'] },
  large_unary: { calls: [LARGE] },
  client_streaming: { calls: ['TestService/StreamingInputCall [27182,8,1828,45904] [74922] OK'] },
  server_streaming: { calls: ['TestService/StreamingOutputCall [0] [31415,9,2653,58979] OK'] },
  ping_pong: { calls: ['TestService/FullDuplexCall [27182,8,1828,45904] [31415,9,2653,58979] OK'] },
  empty_stream: { calls: ['TestService/FullDuplexCall [] [] OK'] },
  custom_metadata: { calls: ['TestService/UnaryCall [1] [1] OK', 'TestService/FullDuplexCall [1] [1] OK'] },
  status_code_and_message: {
    calls: [
      'TestService/UnaryCall [0] [] UNKNOWN "test status message"',
      'TestService/FullDuplexCall [0] [] UNKNOWN "test status message"',
    ],
  },
  special_status_message: {
    calls: [
      `TestService/UnaryCall [0] [] UNKNOWN ${JSON.stringify('\t\ntest with whitespace\r\nand Unicode BMP ☺ and non-BMP 😈\t\n')}`,
    ],
  },
  cancel_after_first_response: { calls: ['TestService/FullDuplexCall [27182] [31415] aborted'] },
  rpc_soak: soak(20),
  channel_soak: soak(10),
  long_lived_channel: { ...soak(3, '-soak_min_time_ms_between_rpcs=200'), as: 'rpc_soak' },
  concurrent_large_unary: { ...soak(50, '-soak_num_threads=50'), as: 'rpc_soak' },
  pick_first_unary: { calls: Array(100).fill('TestService/UnaryCall [1] [1] OK'), needsGrpcio: true },
  orca_per_rpc: { calls: ['TestService/UnaryCall [0] [0] OK'], flags: [ORCA_BALANCER] },
};
