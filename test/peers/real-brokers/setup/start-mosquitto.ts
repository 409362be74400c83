import { startMosquitto } from './real-broker';
import { setUp } from './start-brokers';

export default setUp('mosquitto', async (workers, keep) => {
  const places = [];
  while (places.length < workers.length) places.push({ url: keep(await startMosquitto()).url });
  return places;
});
