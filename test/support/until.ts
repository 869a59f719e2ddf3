/** Retries `check` until it returns something truthy, and returns that. */
export async function until(check, timeoutMs = 60_000) {
  const deadline = performance.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 1.5, 100)) {
    try {
      const value = await check();
      if (value) return value;
      throw new Error(`Never came true: ${check}`);
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await Bun.sleep(pause);
  }
}

/** Retries `assertions` until they pass. */
export function eventually(assertions, timeoutMs = undefined) {
  return until(async () => {
    await assertions();
    return true;
  }, timeoutMs);
}
