/** A failure whose message tells the user what to do. `setting` names the setting that can mend it. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly setting?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn `[label](command:…)` into a link. A zero-width space keeps the user's text as text. */
export function plain(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
