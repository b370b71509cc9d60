import { type CancellationToken, ProgressLocation, window } from "vscode";

import { plain } from "./problem";

export interface Job {
  token: CancellationToken;
  signal: AbortSignal;
  report: (message: string, percentage?: number) => void;
}

/** Run a job under a notification with a Cancel button. The result is undefined if that was pressed. */
export async function withProgress<T>(title: string, work: (job: Job) => Promise<T>): Promise<T | undefined> {
  const options = { title: plain(`C3PO: ${title}`), location: ProgressLocation.Notification, cancellable: true };
  return window.withProgress(options, async (progress, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => {
      stop.abort();
    });
    let shown = 0;
    const report = (message: string, percentage = shown) => {
      progress.report({ message: plain(message), increment: percentage - shown || undefined });
      shown = percentage;
    };
    try {
      const result = await work({ token, signal: stop.signal, report });
      return token.isCancellationRequested ? undefined : result;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
