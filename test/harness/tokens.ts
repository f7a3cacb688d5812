/** Cuts text into pieces of about a model token: a few letters, or two CJK characters. They join back to the text. */
export const tokens = (text: string): string[] => text.match(/ ?[!-~]{1,4}|\p{Script=Han}{1,2}|[^]/gu) ?? []
