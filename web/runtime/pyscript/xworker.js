// Replaces polyscript's worker factory. ../launcher.js makes the workers, so that one can be fed, or ended, before it
// is ready.

/** Each is taken over by the next `PyWorker` call. @type {Worker[]} */
export const unclaimed = [];

export default () => unclaimed.shift();
