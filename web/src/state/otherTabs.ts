// Which stored work the other tabs show. Each tab keeps a list of its own in localStorage for as long as it is open.

import { newId } from "../project/store";

const PREFIX = "tohit.tab.";
const OWN_KEY = PREFIX + newId();

export const announceShown = (ids: string[]) => localStorage.setItem(OWN_KEY, ids.join(" "));
export const announceClosed = () => localStorage.removeItem(OWN_KEY);

export function isShownElsewhere(id: string): boolean {
  const others = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== OWN_KEY);
  return others.some((key) => localStorage.getItem(key)?.split(" ").includes(id));
}
