// The place of an error, in words.

import type { Problem } from "../engine/protocol";

/** A spreadsheet's name for a column: A for 1, and AA for 27. */
export const columnLetters = (column: number): string =>
  column === 0 ? "" : columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));

export function placeText(place: NonNullable<Problem["place"]>): string {
  return "start" in place
    ? `${place.file}, line ${place.start[0]}`
    : `${place.file}, row ${place.row}, column ${columnLetters(place.column)}`;
}
