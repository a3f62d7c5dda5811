// No event tells a page that its worker has died, and a busy Python answers nothing. So the worker starts a tiny
// worker of its own, which is never busy and dies with its parent, and the page takes the pulse of that one.

const BEAT_MS = 400;
const MISSED_BEATS = 6;
const ECHO = "onmessage = ({ ports: [port] }) => { port.onmessage = () => port.postMessage(0); port.postMessage(0); }";

/** In the worker: starts the echo. Resolves, once it runs, to the port on which it answers.
 * @returns {Promise<MessagePort>} */
export function startPulse() {
  const { port1, port2 } = new MessageChannel();
  new Worker(`data:text/javascript,${encodeURIComponent(ECHO)}`).postMessage(null, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1);
  });
}

/**
 * In the page. Counts beats, not seconds: a throttled tab or a sleeping computer skips beats and misses none.
 * @param {MessagePort} port @param {() => void} onSilence
 * @returns {() => void} stops watching
 */
export function watchPulse(port, onSilence) {
  let missed = 0;
  port.onmessage = () => {
    missed = 0;
  };
  const timer = setInterval(() => (++missed > MISSED_BEATS ? onSilence() : port.postMessage(0)), BEAT_MS);
  return () => {
    clearInterval(timer);
    port.close();
  };
}
