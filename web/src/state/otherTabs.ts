// Which stored work the other tabs show. Each tab keeps a list of its own in localStorage for as long as it is open.

import { newId } from "../project/store";

const PREFIX = "tohit.tab.";
const OWN_KEY = PREFIX + newId();

const otherKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== OWN_KEY);

export const announceShown = (ids: string[]) => localStorage.setItem(OWN_KEY, ids.join(" "));
export const announceClosed = () => localStorage.removeItem(OWN_KEY);

export const isShownElsewhere = (id: string) =>
  otherKeys().some((key) => localStorage.getItem(key)?.split(" ").includes(id));

/** A tab that is killed leaves its list behind, but not the lock that it holds. */
export async function forgetKilledTabs() {
  await new Promise((granted, refused) => {
    navigator.locks.request(OWN_KEY, () => new Promise(() => granted(true))).catch(refused);
  });
  const keys = otherKeys();
  const { held = [] } = await navigator.locks.query();
  for (const key of keys) if (!held.some(({ name }) => name === key)) localStorage.removeItem(key);
}
