/** The progress bar appears only after this delay, so that fast jobs print none. */
const PROGRESS_DELAY_MILLISECONDS = 400;
const PROGRESS_BAR_WIDTH = 30;

/** Replaces control characters, so that text from a file cannot inject terminal escapes. */
export function sanitizeText(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, '�');
}

/** Writes messages to stderr, and a progress bar if it is a TTY. */
export class Terminal {
  private readonly startTime = performance.now();
  private readonly reportedNotices = new Set<string>();
  private progressLine = '';

  readonly progress = (fraction: number, label = ''): void => {
    if (!process.stderr.isTTY || performance.now() - this.startTime < PROGRESS_DELAY_MILLISECONDS) return;
    const percentage = Math.max(0, Math.min(99, Math.floor(100 * fraction)));
    const bar = '█'.repeat(Math.round((PROGRESS_BAR_WIDTH * percentage) / 100)).padEnd(PROGRESS_BAR_WIDTH, '░');
    // A wrapped line could not be overwritten.
    this.setProgressLine(`${bar} ${percentage}% ${sanitizeText(label)}`.slice(0, (process.stderr.columns || 80) - 1));
  };

  readonly notice = (message: string): void => {
    if (!this.reportedNotices.has(message)) this.writeLine(`notice: ${message}`);
    this.reportedNotices.add(message);
  };

  writeLine(message: string): void {
    this.clear();
    process.stderr.write(`${sanitizeText(message)}\n`);
  }

  clear(): void {
    this.setProgressLine('');
  }

  private setProgressLine(line: string): void {
    if (line === this.progressLine) return;
    this.progressLine = line;
    process.stderr.cursorTo(0);
    process.stderr.write(line);
    process.stderr.clearLine(1);
  }
}
