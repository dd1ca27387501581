/** How set-up reports its waits, and what it had to do without. */
export interface Progress {
  onStatus?: (message: string) => void;
  onWarning?: (message: string) => void;
}
