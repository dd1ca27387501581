const LIST_NUMBER = new RegExp(
  "^\\s*(?:" + [
    String.raw`(?:problem|question|exercise|example|task|no\.|q|#) ?\d{1,4}(?:[.:：)](?!\d)|(?= +[-–—] ))`,
    String.raw`(?:第 ?\d{1,4} ?题|[例题] ?\d{1,3}(?=[.．、:： ](?!\d)))`,
    String.raw`[(（[【]\d{1,3}[)）\]】](?! ?[-+*/×÷=班])`,
    String.raw`\d{1,4}(?:[.．)）](?= +\S|[\p{L}$“"]))(?! ?[-+*/×÷=])`,
    // Not the first of several numbers, as in `12、18和24`.
    String
      .raw`\d{1,3}、(?![一二三四五六七八九十](?:[、班月]|年级)| ?\d[\d./%]* ?(?:[、，,和与及的这两三四等是中都各]|[^\p{sc=Han}\d./% ]|$))`,
  ].join("|") + ")",
  "iu",
);

/** How many characters at the start of `text` only number the problem, as `1.`, `(2)`, `Q3:` and `第4题` do. */
export function listNumberLength(text: string): number {
  return LIST_NUMBER.exec(text)?.[0].length ?? 0;
}
