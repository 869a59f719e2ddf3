import type { Connection } from "./connection";

/** As short as compositors accept: after this long without input, the next input is reported. */
const QUIET_MS = 1;

/** Tells input that is ours from input that is not, by when the compositor reports it. */
class Activity {
  private causing = 0;
  private watchers = 0;

  constructor(private readonly connection: Connection) {}

  /** While true, long input should leave short gaps, since only then can someone else's be noticed. */
  get watched(): boolean {
    return this.watchers > 0;
  }

  /** Runs `work`, which may cause input, and waits until the compositor has handled it. */
  async ours<T>(work: () => T | Promise<T>): Promise<T> {
    this.causing++;
    try {
      const result = await work();
      await this.connection.sync();
      return result;
    } finally {
      this.causing--;
    }
  }

  /** Calls `noticed` on input that is not ours. Undefined where the compositor does not report activity. */
  watch(noticed: () => void): Disposable | undefined {
    const notification = this.notify(() => this.causing === 0 && noticed());
    if (!notification) return undefined;
    this.watchers++;
    this.connection.flush();
    return {
      [Symbol.dispose]: () => {
        this.watchers--;
        notification[Symbol.dispose]();
        this.connection.flush();
      },
    };
  }

  private notify(resumed: () => void): Disposable | undefined {
    const { connection } = this;
    const seat = connection.global("wl_seat");
    if (connection.offers("ext_idle_notifier_v1")) {
      const notifier = connection.global("ext_idle_notifier_v1");
      // Version 1 also reports a video that starts to keep the screen awake, and nothing while it does.
      const request = notifier.version < 2 ? "get_idle_notification" : "get_input_idle_notification";
      return notifier.request(request, QUIET_MS, seat).on({ resumed });
    }
    if (!connection.offers("org_kde_kwin_idle")) return undefined;
    return connection.global("org_kde_kwin_idle").request("get_idle_timeout", seat, QUIET_MS).on({ resumed });
  }
}

function createActivity(connection: Connection): Activity {
  return new Activity(connection);
}

export function activityOn(connection: Connection): Activity {
  return connection.once(createActivity);
}
