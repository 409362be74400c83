export { SpanReceiver, type SpanReceiverOptions } from './span-receiver';
