/** Runs at most `capacity` jobs at once, in the order they arrive. */
export class Semaphore {
  private readonly waiting: (() => void)[] = [];

  constructor(private capacity = 1) {}

  async run<T>(job: () => Promise<T>): Promise<T> {
    if (this.capacity > 0) this.capacity--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await job();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.capacity++;
    }
  }
}
