import { useRef, useState } from "preact/hooks";

/** The names that a form lists. One stays while its box is empty, and so is not `given`, until it is removed. */
export function useListedNames(given: string[]) {
  const names = useRef(new Set<string>()).current;
  const [latest, setLatest] = useState<{ added?: string }>({});
  for (const name of given) names.add(name);
  return {
    names: [...names],
    has: (name: string) => names.has(name),
    isNew: (name: string) => name === latest.added,
    add: (name: string) => {
      names.add(name);
      setLatest({ added: name });
    },
    remove: (name: string) => {
      names.delete(name);
      setLatest({});
    },
  };
}
