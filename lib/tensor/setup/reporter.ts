/** How set-up reports its waits, and what it had to do without. */
export interface Reporter {
  onStatus?: (message: string) => void;
  onWarning?: (message: string) => void;
}
