/** Asks glowtool. Its answer is a line of JSON, and then any pixels. Throws its reason for a refusal. */
export async function ask(path, request) {
  const options = request ? { method: "POST", body: JSON.stringify(request) } : {};
  const response = await fetch(path, options).catch(() => {
    throw new Error("glowtool tune has ended; the look file and the command can still be copied");
  });
  if (!response.ok) throw new Error(await response.text());
  const bytes = new Uint8ClampedArray(await response.arrayBuffer());
  const end = bytes.indexOf(10) + 1;
  const answer = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  if (answer.size) answer.picture = new ImageData(bytes.subarray(end), ...answer.size);
  return answer;
}

/**
 * Gives a function that runs jobs, one at a time, until `nextJob` has none. Jobs are chosen only when the
 * last has ended, so whatever has been superseded in the meantime is never asked for.
 */
export function worker(nextJob) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    document.body.ariaBusy = isBusy = true;
    try {
      for (let job; (job = nextJob()); ) await job();
    } finally {
      document.body.ariaBusy = isBusy = false;
    }
  };
}
