// The browser's storage, which may be full or forbidden.

import { notice } from "./view";

export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    notice.value = "This browser cannot store your work, so a reload would lose it. Save it under “Share”.";
  }
}
