import { OUR_MARK } from '@rehearsal/core';
import { GOLDEN_RATIO } from '../generator/schedule';

export const K6_IMPORTS = `// A k6 script written by Rehearsal. Run it with: k6 run <this file>
// ORIGIN in the environment sends it to another host. Its metrics are planned_latency, failed and dropped.
import { sleep } from 'k6';
import { SharedArray } from 'k6/data';
import { b64decode } from 'k6/encoding';
import execution from 'k6/execution';
import http from 'k6/http';
import { Counter, Rate, Trend } from 'k6/metrics';
`;

/**
 * What follows the constants `load`, `requests`, `checkBody` and `sendTimes`. k6's own arrival-rate executors know neither Poisson
 * arrivals nor when a send was due, so each iteration takes the next planned time and sleeps until then.
 */
export const K6_PROGRAM = String.raw`
function secret(name) {
  if (__ENV[name] === undefined) throw new Error('Set ' + name + ' in the environment.');
  return __ENV[name];
}

function filled(text) {
  return Array.isArray(text) ? text.map((part, place) => (place % 2 ? secret(part) : part)).join('') : text;
}

export const options = {
  scenarios: {
    load: { executor: 'shared-iterations', vus: load.vus, iterations: load.sends, maxDuration: load.maxDuration },
  },
  maxRedirects: 0,
  insecureSkipTLSVerify: load.trustsAnyCertificate,
  tlsAuth: load.hasClientCertificate ? [{ cert: secret('TLS_CERT'), key: secret('TLS_KEY') }] : [],
};

const latency = new Trend('planned_latency', true);
const failed = new Rate('failed');
const dropped = new Counter('dropped');

const prepared = requests.map((request) => ({
  method: request.method,
  url: (__ENV.ORIGIN || load.origin) + filled(request.path),
  headers: Object.assign(request.headers, ...request.secretHeaders.map(([header, name]) => ({ [header]: secret(name) }))),
  body: request.base64 ? b64decode(request.base64) : filled(request.text) || null,
}));

function traceparent(number) {
  const hex = () => Math.floor((1 + Math.random()) * 2 ** 32).toString(16).slice(1);
  const isRecorded = (number * ${GOLDEN_RATIO}) % 1 < load.recordedShare;
  return '00-${OUR_MARK}' + hex() + hex() + hex() + '-' + hex() + hex() + (isRecorded ? '-01' : '-00');
}

function problemOf({ status, body, error }) {
  if (status === 0) return error;
  const problem = checkBody && checkBody(body || '');
  const isOk = load.okStatuses ? load.okStatuses.includes(status) : (status >= 200 && status < 300) || status === 304;
  if (!isOk && !(problem && problem.isFault)) return 'HTTP ' + status;
  return problem ? problem.text : error || null;
}

function report(line) {
  if (__ENV.REPORT_EACH_SEND) console.log(JSON.stringify(line));
}

export default function () {
  const number = execution.scenario.iterationInTest;
  const start = execution.scenario.startTime + load.leadIn;
  const planned = sendTimes ? sendTimes[number] : (number * 1000) / load.rate;
  const wait = start + planned - Date.now();
  if (wait > 0) sleep(wait / 1000);
  const lag = Math.max(0, Date.now() - start - planned);
  const send = { start, number, planned, lag, wasHeldBack: wait < 0 };
  if (lag > load.dropAfter) {
    if (planned >= load.warmUp) dropped.add(1);
    return report(send);
  }
  const { method, url, headers, body } = prepared[number % prepared.length];
  const response = http.request(method, url, body, {
    headers: Object.assign({ traceparent: traceparent(number) }, headers),
    timeout: load.timeout,
    responseType: checkBody ? 'text' : 'none',
  });
  const taken = lag + response.timings.blocked + response.timings.duration;
  const error = problemOf(response);
  if (planned >= load.warmUp) {
    failed.add(error !== null);
    if (error === null) latency.add(taken);
  }
  report(Object.assign(send, { ended: planned + taken, error }));
}
`;
